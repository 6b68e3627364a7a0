"""Open files of every kind, and what reading does to the program round it."""

import codecs
import io
import os
import select
import subprocess
import sys
import tempfile
import warnings
from types import SimpleNamespace

import pytest

import nightmare
from nightmare import LimitError


def test_a_spooled_text_file():
    with tempfile.SpooledTemporaryFile(mode="w+", encoding="utf-8") as file:
        file.write("S.E\n")
        file.seek(0)
        assert nightmare.solve_many(nightmare.read(file)).tolist() == [2]


@pytest.mark.parametrize("encoding", ["utf-8", "gbk", "cp500"])
def test_a_reader_of_the_codecs_module(encoding):
    data = io.BytesIO("S.E\n".encode(encoding))
    info = codecs.lookup(encoding)
    file = codecs.StreamReaderWriter(data, info.streamreader, info.streamwriter)  # as codecs.open gives
    assert nightmare.solve_many(nightmare.read(file)).tolist() == [2]


@pytest.mark.skipif(os.name != "posix", reason="uses POSIX pipes")
@pytest.mark.parametrize(("mode", "buffering"), [("rb", 0), ("rb", -1), ("r", -1)])
def test_a_non_blocking_pipe_is_waited_for(mode, buffering, monkeypatch):
    reader, writer = os.pipe()
    os.set_blocking(reader, False)
    os.write(writer, b"S.E\n\n")
    late, wait = [b"SE\n"], select.select

    def send_the_rest(*files):
        if late:
            os.write(writer, late.pop())
            os.close(writer)
        return wait(*files)

    monkeypatch.setattr(select, "select", send_the_rest)
    with open(reader, mode, buffering) as file:
        assert nightmare.solve_many(nightmare.read(file)).tolist() == [2, 1]


@pytest.mark.parametrize(
    ("case", "format"),
    [
        *((case, "auto") for case in (b"1 3\n2 1 3\n", b"1 3\n2.0 1 3\n", b"S.E\n\n", b"[[2, 1, 3]]\n")),
        (b"1 3 2\n1 3\n", "cases"),
    ],
)
def test_finished_cases_come_before_more_is_read(case, format):
    chunks = iter([case * 5 + case[:2]])
    grids = nightmare.read(SimpleNamespace(read=lambda size: next(chunks)), format=format)
    assert [next(grids).tolist() for _ in range(5)] == [[[2, 1, 3]]] * 5


@pytest.mark.parametrize("take", [list, next, nightmare.solve_many])
def test_a_warning_points_at_the_caller(take):
    with warnings.catch_warnings(record=True, action="always") as notes:
        take(nightmare.read(io.StringIO("Title\nS.E\n")))
    assert [note.filename for note in notes] == [__file__]


@pytest.mark.skipif(sys.platform != "linux" or "ASAN_OPTIONS" in os.environ, reason="asks glibc's allocator")
def test_reading_leaves_the_allocator_as_it_was():
    """Freeing a large block would make glibc take the next from its heap, and not map it."""
    program = """
import ctypes, io, nightmare
libc = ctypes.CDLL(None)
if not hasattr(libc, "mallinfo"):
    raise SystemExit
class Counts(ctypes.Structure):
    _fields_ = [("before", ctypes.c_int * 3), ("mapped", ctypes.c_int), ("after", ctypes.c_int * 6)]
libc.mallinfo.restype = Counts
def is_mapped(kept=[]):
    before = libc.mallinfo().mapped
    kept.append(bytes(1_900_000))
    return libc.mallinfo().mapped > before
read = nightmare.read
was_mapped = is_mapped()
list(read(io.BytesIO(b"SE")))
assert is_mapped() == was_mapped
"""
    subprocess.run([sys.executable, "-c", program], check=True)


class Endless(io.RawIOBase):
    def __init__(self, piece):
        self.chunk = piece * 50_000

    def read(self, size):
        return self.chunk


@pytest.mark.slow
@pytest.mark.skipif(sys.maxsize < 2**32 or "ASAN_OPTIONS" in os.environ, reason="holds 2 GiB")
def test_an_endless_row_is_refused():
    with pytest.raises(LimitError, match=r"line 1: .*2\^30"):
        next(nightmare.read(Endless(b"R")))
