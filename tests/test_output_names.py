"""A file holds what its name promises."""

import codecs
import gzip
import io

import numpy as np
import pytest
from support import random_grids

import nightmare
from nightmare import InputError
from nightmare._cli import main

GRIDS = [[[2, 1, 0], [4, 1, 3]], [[3, 2]]]


@pytest.mark.parametrize(
    ("name", "begins"),
    [
        ("a.npy", b"\x93NUMPY"),
        ("a.JSON", b"[[["),
        ("a.txt", b"2\n2 3"),
        ("a.npz", b"PK"),
        ("a.csv", b"2,3,1\n"),
        ("a", b"2"),
    ],
)
def test_a_name_chooses_the_format(tmp_path, name, begins, capfd):
    path, grids = tmp_path / name, nightmare.generate(2, (2, 3), seed=0)
    assert main(["generate", "--size", "2x3", "--count", "2", "-o", str(path)]) == 0
    written = path.read_bytes()
    assert written.startswith(begins) and capfd.readouterr() == ("", "")
    assert np.array_equal(list(nightmare.read(path)), grids)
    for form in (np.asarray, list, iter):
        nightmare.write(form(grids), path)
        assert path.read_bytes() == written
    with path.open("wb") as file:
        nightmare.write(grids, file)
    assert path.read_bytes() == written
    nightmare.write(grids, path, format="hdu")
    assert path.read_bytes().startswith(b"2\n")


def test_csv_and_tsv(tmp_path):
    for name in ("a.csv", "a.tsv", "a.csv.gz"):
        nightmare.write(GRIDS, tmp_path / name)
        assert [grid.tolist() for grid in nightmare.read(tmp_path / name)] == GRIDS
    assert (tmp_path / "a.csv").read_text() == "2,1,0\n4,1,3\n\n3,2\n"
    assert (tmp_path / "a.tsv").read_text() == "2\t1\t0\n4\t1\t3\n\n3\t2\n"
    assert gzip.decompress((tmp_path / "a.csv.gz").read_bytes()) == (tmp_path / "a.csv").read_bytes()


def test_an_npz_has_an_array_for_each_run_of_one_shape(tmp_path):
    path, many = tmp_path / "a.npz", random_grids(1, 9000, 8, 8)
    for grids, arrays in [(many, [many.tolist()]), ([GRIDS[0], *GRIDS], [[GRIDS[0]] * 2, [GRIDS[1]]]), ([], [[]])]:
        nightmare.write(grids, path)
        with np.load(path) as archive:
            assert [archive[f"arr_{number}"].tolist() for number in range(len(archive))] == arrays
    with path.open("w") as file, pytest.raises(InputError, match="npz is binary"):
        nightmare.write(GRIDS, file)


@pytest.mark.parametrize("name", ["a.png", "a.XLSX", "a.parquet", "a.txt.bz2", "a.tar.gz"])
def test_a_name_that_would_mislead_is_refused_unless_a_format_is_named(tmp_path, name, capfd):
    (path := tmp_path / name).write_text("kept")
    with pytest.raises(InputError, match=r"cannot be written as .*format="):
        nightmare.write(GRIDS, path)
    with pytest.raises(InputError, match=r"cannot be written as .*\.csv"):
        nightmare.survey(10**15, shapes=[(8, 8)], walls=[0], resets=[0], seed=1, output=path)
    generate = ["generate", "--size", "2x3", "-o", str(path)]
    assert main(generate) == 2 and "--format" in capfd.readouterr().err
    assert [file.read_text() for file in tmp_path.iterdir()] == ["kept"]
    assert main([*generate, "--format", "ascii"]) == 0
    assert np.array_equal(list(nightmare.read(path)), nightmare.generate(1, (2, 3), seed=0))


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_a_codecs_writer_is_a_text_file(encoding):
    nightmare.write(GRIDS, codecs.getwriter(encoding)(file := io.BytesIO()), format="ascii")
    assert file.getvalue() == "S.#\nR.E\n\nES\n".encode(encoding)
