"""The searches; begin with scalar/best_timer.pyx. Only cpu.pyx, which asks the CPU first, imports a vector build."""
