"""Small grids, side by side in the lanes of a vector."""
