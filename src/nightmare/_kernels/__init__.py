"""The searches; begin with best_timer.pyx. Only `_core`, which asks the CPU first, imports a vector build."""
