"""The searches of small grids, side by side."""
