"""Drawing random grids, whole or as far as a search needs."""
