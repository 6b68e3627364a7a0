"""The index of a prepared Maze: the resets within reach of each cell, and the steps between all resets."""
