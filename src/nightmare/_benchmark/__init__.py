"""What `nightmare bench` measures: `workloads` picks the grids, `race` times them, and `alarm` keeps it short."""
