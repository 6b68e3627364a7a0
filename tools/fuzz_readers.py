"""A coverage-guided fuzzer for the readers; tools/fuzz.sh builds and runs it.

Any input must give grids or an InputError, and the same result however it is split into chunks.
An input's first two bytes choose the format, the legend, the chunks and the wrapping.
"""

import gzip
import io
import sys
import warnings
from pathlib import Path

import atheris
import numpy as np

with atheris.instrument_imports(include=["nightmare"]):
    import nightmare
    import nightmare._calls.read
    import nightmare._formats.blocks
    import nightmare._formats.lists
    import nightmare._formats.movingai
    import nightmare._formats.npy
    from nightmare._formats import READ_FORMATS, WRITE_FORMATS

LEGENDS = (
    *({"road": " "}, {"start": "A", "exit": "B", "wall": "+-|\u2588"}, {"wall": "1/", "road": "0"}),
    {"wall": ",\t\0", "road": "\u2b1c\ufe0f~", "start": "1\ufe0f\u20e3"},
)
READINGS = [{}] * 8 + [{"format": format} for format in READ_FORMATS] + [{"legend": legend} for legend in LEGENDS]
CHUNK_SIZES = (1, 2, 3, 17, 64)
# Random bytes seldom find these. Each stands in for a byte, so that an input can be long without being slow to mutate.
LONG_PIECES = {b"\xf8": b"9" * 70, b"\xf9": b" " * 70_000, b"\xfa": b"1 " * 40_000, b"\xfb": b"32768 32768\n"}
SAMPLES = (
    *("type octile\nheight 2\nwidth 3\nmap\n.@G\nST.\n", ",0,1,2\n0,2,1,1\n1,0,4,3\n", "2,0;1,0\n4,0;3,0\n"),
    *("Sample Input\n2 3\nS.#\n..E\nSample Output\n3\n", "#####\n#S E#\n#####\n", "+-+\n|A B|\n", "2\t1\t\n\t1\t3"),
    *("```\n2 1 3 // a note\n```\n", "array([[2, 1, ..., 3]], dtype=uint8)", "Unnamed: 0,a,b\n0,2.0e0,3\n"),
    "\ufeff\u6837\u4f8b\r\n\uff12\u3000\uff13\u00a01\r\n\x1a",
    *('grid = [["S.", "#E"]];', "[2, 1]\n[0, 3]\n", "   \n#S \n   \n E \n", "3 2\n S \n#E\n0 0\n", "1,2,3\n0,1,0\n"),
    *("3\nS.#\n\nfirst:\ns.e\nsecond:\nSE\n", 'a,b\n0,"2,0",3\n', "2 2\nS \n E\nCase 2\n1 2\n2 3\n"),
    "type octile-corner\nheight 2\nwidth 2\nmap\n22\n22\ngO\nOO\n",
)


class Pipe(io.RawIOBase):
    def __init__(self, data: bytes, size: int) -> None:
        self.data, self.size = io.BytesIO(data), size

    def read(self, size: int = -1) -> bytes:
        return self.data.read(min(size, self.size))


def outcome(data: bytes, reading: dict, chunk_size: int) -> tuple[list, list[str]]:
    grids = []
    with warnings.catch_warnings(record=True, action="always") as notes:
        try:
            for grid in nightmare.read(Pipe(data, chunk_size), **reading):
                assert grid.size and grid.max() <= 4
                grids.append((grid.shape, grid.tobytes()))
        except nightmare.InputError as error:
            warnings.warn(str(error), stacklevel=1)
    return grids, [str(note.message) for note in notes]


def check(given: bytes) -> None:
    (choice, shape), data = given[:2].ljust(2, b"\0"), given[2:]
    if shape // 16 == 13:
        for byte, piece in LONG_PIECES.items():
            data = data.replace(byte, piece, 2)
    elif shape // 16 == 14:
        data = data.decode("latin-1").encode("utf-16")
    elif shape // 16 == 15:
        data = gzip.compress(data, mtime=0)
    reading, chunk_size = READINGS[choice % len(READINGS)], CHUNK_SIZES[shape % 5] if len(data) < 9000 else 999
    whole, split = outcome(data, reading, 1 << 30), outcome(data, reading, chunk_size)
    # zlib gives nothing of a chunk that has damage in it, so there the chunks do matter.
    assert whole == split or "gzip data is damaged" in "".join(whole[1]), (data[:999], reading, whole[1], split[1])


def first_inputs() -> list[bytes]:
    files = [io.BytesIO(sample.encode()) for sample in SAMPLES]
    for shape in [(1, 2), (3, 3), (2, 9), (5, 17)]:
        grids = nightmare.generate(5, shape, seed=0)
        for format in WRITE_FORMATS:
            nightmare.write(grids[:1] if format == "luogu" else grids, file := io.BytesIO(), format=format)
            files.append(file)
        np.savez(file := io.BytesIO(), grids, grids[0].T.astype(">f4"))
        files.append(file)
    return [b"\0\0" + file.getvalue() for file in files]


if __name__ == "__main__":
    for number, data in enumerate(first_inputs()):
        Path(sys.argv[1], f"first-{number}").write_bytes(data)
    atheris.Setup(sys.argv, check)
    atheris.Fuzz()
