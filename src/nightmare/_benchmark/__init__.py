"""`nightmare bench`: `workloads` picks the grids, `race` runs the methods on them, and `report` and `chart` tell."""
