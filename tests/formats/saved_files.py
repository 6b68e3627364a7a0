"""Reading and writing in memory, for the tests of the formats."""

import io
import warnings

import nightmare
from nightmare import InputError


class Trickle(io.RawIOBase):
    """A pipe that gives its bytes in pieces of the given sizes, over and over."""

    def __init__(self, data, sizes):
        self.data, self.sizes = io.BytesIO(data), sizes

    def read(self, size):
        self.sizes = self.sizes[1:] + self.sizes[:1]
        return self.data.read(min(size, self.sizes[0]))


def outcome(data, format="auto", sizes=None, legend=None):
    """Give the grids, the warnings, and the error or None."""
    data = data.encode() if isinstance(data, str) else data
    grids, error = [], None
    with warnings.catch_warnings(record=True, action="always") as notes:
        try:
            for grid in nightmare.read(
                Trickle(data, sizes) if sizes else io.BytesIO(data), format=format, legend=legend
            ):
                grids.append(grid.tolist())
        except InputError as refusal:
            error = str(refusal)
    return grids, [str(note.message) for note in notes], error


def written(grids, format):
    file = io.BytesIO()
    nightmare.write(grids, file, format=format)
    return file.getvalue()
