"""The searches; begin with scalar/best_timer.pyx. Only `_core`, which asks the CPU first, imports a vector build."""
