"""Feed the readers damaged files:  tools/sanitized.sh tools/fuzz_readers.py --seconds 600

Any input must give grids or an InputError, and the same result however it is split into chunks.
Inputs that give a new kind of result are kept and mutated further.
"""

import argparse
import faulthandler
import gzip
import io
import random
import re
import sys
import time
import warnings

import nightmare
from nightmare._formats import READ_FORMATS, WRITE_FORMATS

PIECES = [
    *(bytes([byte]) for byte in b"0123459 \t\n\r,;\"'[]{}/#.SERe+-x\x00\x0b\x1a\x1c\xa0\xa1\xa3\xff"),
    *(b"//", b"\r\n", b"\n\n", b"0 0\n", b"1.0", b"1,0", b"1e9", b",0,1,2\n", b"Sample Input\n", b"Output\n"),
    *(b"9" * 70, b"1" * 70, b" " * 70_000, b"1 " * 40_000, b"32768 32768\n", b"4294967297"),
    *(char.encode() for char in "\ufeff\u00a0\u3000\uff12\u6837\u2028\u0663\u00b2"),
]


class Pipe(io.RawIOBase):
    def __init__(self, data: bytes, size: int) -> None:
        self.data, self.size = io.BytesIO(data), size

    def read(self, size: int = -1) -> bytes:
        return self.data.read(min(size, self.size))


def outcome(data: bytes, format: str, chunk_size: int) -> tuple[list, list[str]]:
    grids = []
    with warnings.catch_warnings(record=True, action="always") as notes:
        try:
            for grid in nightmare.read(Pipe(data, chunk_size), format=format):
                assert grid.size and grid.max() <= 4
                grids.append((grid.shape, grid.tobytes()))
        except nightmare.InputError as error:
            warnings.warn(str(error), stacklevel=1)
    return grids, [str(note.message) for note in notes]


def first_inputs() -> list[bytes]:
    inputs = [b"type octile\nheight 2\nwidth 3\nmap\n.@G\nST.\n", b",0,1,2\n0,2,1,1\n1,0,4,3\n", b"2,0;1,0\n4,0;3,0\n"]
    for format in WRITE_FORMATS:
        for shape in [(1, 2), (3, 3), (2, 9), (5, 17)]:
            file = io.BytesIO()
            nightmare.write(nightmare.generate(1 if format == "luogu" else 3, shape, seed=0), file, format=format)
            inputs.append(file.getvalue())
    return inputs


def mutate(rng: random.Random, data: bytes, others: list[bytes]) -> bytes:
    for _ in range(rng.choice([1, 1, 2, 5])):
        at = rng.choice([0, len(data), *[rng.randint(0, len(data))] * 6])
        piece = rng.choice([b"", rng.choice(others)[rng.randrange(40) :][:40], *rng.choices(PIECES, k=6)])
        data = data[:at] + piece + data[at + rng.choice([0, 0, 1, 1, 2, 9, 999]) :]
    wrapping = rng.random()
    if wrapping < 0.03:
        return gzip.compress(data, mtime=0)[: rng.choice([None, None, rng.randrange(60)])]
    return data.decode("latin-1").encode("utf-16") if wrapping < 0.06 else data


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--seconds", type=float, default=600)
    parser.add_argument("--seed", type=int, default=0)
    args = parser.parse_args()
    rng, inputs, kinds, tried = random.Random(args.seed), first_inputs(), set(), 0
    deadline = time.monotonic() + args.seconds
    while time.monotonic() < deadline:
        data, format = mutate(rng, rng.choice(inputs), inputs), rng.choice(["auto", rng.choice(READ_FORMATS)])
        chunk_size = rng.choice([1, 2, 3, 17, 64]) if len(data) < 2000 else rng.choice([999, 4096])
        faulthandler.dump_traceback_later(20, exit=True)  # a hang is a find too
        try:
            grids, messages = whole = outcome(data, format, 1 << 30)
            split = outcome(data, format, chunk_size)
            # zlib gives nothing of a chunk that has damage in it, so there the chunks do matter.
            assert whole == split or "gzip data is damaged" in messages[-1], (messages, split[1])
        except Exception:
            runs = re.sub(rb"(?s)(..)\1{50,}", lambda run: b"<%b x %d>" % (run[1], len(run[0]) // 2), data)
            print(f"format {format}, chunks of {chunk_size}: {runs!r}", file=sys.stderr)
            raise
        tried += 1
        kind = format, min(len(grids), 4), re.sub(r"""\d+|'.*'|".*"|`.*`""", "", "\n".join(messages))
        if kind not in kinds and len(data) < 2000:
            kinds.add(kind)
            inputs.append(data)
    print(f"no fault in {tried:,} inputs, with {len(kinds):,} kinds of result")


if __name__ == "__main__":
    main()
