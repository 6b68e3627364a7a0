"""No reader finishes without its container's checksum having been checked."""

import gzip
import io
import zipfile
import zlib

import numpy as np
import pytest
from saved_files import outcome, written
from support import random_grids, run

import nightmare

GRIDS = random_grids(1, 3, 4, 5)
TAIL = b"1\n" * 200_000  # more than a chunk, so that a reader has its last case long before the checksum


def with_wrong_checksum(data):
    packed = bytearray(gzip.compress(data))
    packed[-8] ^= 1
    return bytes(packed)


@pytest.mark.filterwarnings("ignore")
@pytest.mark.parametrize("format", ["npy", "hdu", "zoj"])
def test_every_flipped_bit_is_refused_or_harmless(format):
    packed = gzip.compress(written(GRIDS, format), mtime=0)
    for bit in range(8 * len(packed)):
        damaged = bytearray(packed)
        damaged[bit // 8] ^= 1 << bit % 8
        grids, _, error = outcome(bytes(damaged))
        assert error or grids == GRIDS.tolist(), bit


@pytest.mark.parametrize("format", ["hdu", "zoj", "luogu"])
def test_data_after_the_last_case_does_not_hide_damage(format):
    damaged = with_wrong_checksum(written(GRIDS[:1], format) + TAIL)
    assert "the gzip data is damaged" in outcome(damaged, format)[2]
    with pytest.raises(gzip.BadGzipFile), pytest.warns(UserWarning, match="ignored"):
        list(nightmare.read(gzip.open(io.BytesIO(damaged)), format=format))  # noqa: SIM115


def damaged_archive(data):
    with zipfile.ZipFile(file := io.BytesIO(), "w") as archive:
        archive.writestr("a.npy", data)
    return file.getvalue().replace(zlib.crc32(data).to_bytes(4, "little"), bytes(4))


def test_an_array_in_an_archive_is_read_to_its_checksum():
    assert "damaged" in outcome(damaged_archive(written(GRIDS, "npy")))[2]


@pytest.mark.parametrize("pack", [with_wrong_checksum, damaged_archive])
@pytest.mark.parametrize("command", ["show", "bench"])
def test_a_command_that_needs_only_the_first_cases_checks_too(pack, command):
    status, out, err = run(command, "-", stdin=pack(written(np.tile(GRIDS, (100_000, 1, 1)), "npy")))
    assert (status, out) == (2, "") and "damaged" in err


def test_padding_after_gzip_is_no_damage():
    assert outcome(gzip.compress(b"2 1 3\n") + bytes(300), sizes=[7]) == ([[[2, 1, 3]]], [], None)
