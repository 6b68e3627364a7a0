"""Studies over many random grids, on local threads or a Dask cluster."""
