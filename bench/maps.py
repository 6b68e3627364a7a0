"""The real maps, which are not in the repository."""

import os
from pathlib import Path

import pytest

import nightmare

FOLDER = Path(os.environ.get("NIGHTMARE_MAPS", Path(__file__).parents[2] / "shared" / "maps"))


def read(name, small):
    """The map, or a corner of it if `small`. Without the file, the benchmark is skipped."""
    path = FOLDER / f"{name}.map"
    if not path.is_file():
        pytest.skip(f"NIGHTMARE_MAPS names no folder that has {path.name}")
    grid = next(nightmare.read(path, format="movingai"))
    return grid[:96, :96].copy() if small else grid
