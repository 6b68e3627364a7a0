"""The vector kernels: one source, which `build.pxi` compiles for each instruction set."""
