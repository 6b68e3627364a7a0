"""Everything in this folder is compiled once for each instruction set, by `build.pxi`, and nowhere else."""
