"""Studies over many random grids, on local threads or a Dask cluster."""

from nightmare._survey.running import survey

__all__ = ["survey"]
