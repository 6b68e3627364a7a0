"""Large grids, a tile of cells at a time."""
