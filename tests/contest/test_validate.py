import io
import re

import pytest
from contestants import JUDGE_NAMES, judge_text, parsed
from hypothesis import given
from hypothesis import strategies as st
from support import CASES, needs_cases, run

from nightmare._contest.judges import JUDGES
from nightmare._contest.validation import InvalidFileError, validate


def check(judge, text):
    return validate(io.BytesIO(text.replace("/", "\n").encode()), JUDGES[judge])


@pytest.mark.parametrize(
    ("judge", "text", "count"),
    [
        ("hdu", "2/1 2/2 3/2 1/3 /2 /", 2),
        ("luogu", "1 9/2 0 1 4 1 1 1 1 3/", 1),
        ("zoj", "2 1/2 3/1 2/3/2/0 0/", 2),
        ("zoj", "7  1/2   4 4  4 4 4 3/7 1/2 4 4 4 4 4 3/0 0/", 2),
        ("hdu", "1/1 8/2 4 4 4 4 4 4 3/", 1),
    ],
)
def test_valid(judge, text, count):
    assert check(judge, text) == count


@pytest.mark.parametrize(
    ("judge", "text", "line", "cause"),
    [
        ("hdu", "", 1, "the file ends"),
        ("hdu", "0/", 1, "at least 1"),
        ("hdu", "1 2/2 3/", 1, "1 number, not 2"),
        ("hdu", "2/1 2/2 3/", 4, "case 2, but the file ends"),
        ("hdu", "1/1 2/2 3/1 2/2 3/", 4, "should end after case 1"),
        ("hdu", "1/1 9/2 1 1 1 1 1 1 1 3/", 2, "from 1 to 8"),
        ("hdu", "1/0 0/", 2, "from 1 to 8"),
        ("hdu", "\ufeff1/1 2/2 3/", 1, "byte-order mark"),
        ("hdu", "9" * 5000 + "/", 1, "too long"),
        ("luogu", "10 1/", 1, "from 1 to 9"),
        ("luogu", "1 2\r/2 3\r/", 1, "carriage return"),
        ("luogu", "1 2/2 3", 2, "newline"),
        ("luogu", "1 2/2 3//", 3, "should end"),
        ("luogu", "1 2//2 3/", 2, "blank"),
        ("luogu", "1 2/2  3/", 2, "stray space"),
        ("luogu", "1 2/ 2 3/", 2, "stray space"),
        ("luogu", "1 2/2 3  /", 2, "stray space"),
        ("luogu", "1 2/2\t3/", 2, "plain digits"),
        ("luogu", "1 2/02 3/", 2, "'02'"),
        ("luogu", "1 3/2 -1 3/", 2, "'-1'"),
        ("luogu", "1 3/2 5 3/", 2, "5 is not a cell"),
        ("luogu", "2 2/2 3/1/", 3, "2 numbers, not 1"),
        ("luogu", "2 2/2 3/2 9/", 3, "second start; the first is on line 2"),
        ("luogu", "1 3/2 3 3/", 2, "second exit"),
        ("luogu", "1 2/1 3/", 1, "no start"),
        ("luogu", "1 2/2 1/", 1, "no exit"),
        ("zoj", "1 2/2 3/0 0/", 2, "1 number, not 2"),
        ("zoj", "2 1/2 3/", 3, "final `0 0`, but the file ends"),
        ("zoj", "2 1/2 3/0 0/1/", 4, "should end"),
        ("zoj", "2 1/2 3 /0 0/", 2, "stray space"),
        ("zoj", "8 1/2 4 4 4 4 4 4 3/0 0/", 2, "too much food"),
        ("zoj", "4 2/2 4 4 4/4 4 4 3/0 0/", 3, "too much food"),
        ("zoj", "0 0/", 1, "before any case"),
    ],
    ids=lambda value: str(value)[:20],
)
def test_the_first_bad_line_is_named(judge, text, line, cause):
    with pytest.raises(InvalidFileError, match=f"^line {line}: .*{cause}"):
        check(judge, text)


@given(st.sampled_from(JUDGE_NAMES), st.integers(0, 24), st.integers(0, 2), st.text("0123459 \n\r-x\0é", max_size=2))
def test_a_damaged_file_is_refused_or_still_legal(judge, at, cut, insert):
    text = judge_text(judge, [[[2, 1, 4], [0, 1, 3]]])
    text = text[:at] + insert + text[at + cut :]
    try:
        count = check(judge, text)
    except InvalidFileError:
        return
    assert len(parsed(judge, re.sub(" +", " ", text).replace(" \n", "\n"))) == count


def test_exit_statuses(tmp_path):
    bad = tmp_path / "bad.in"
    bad.write_text("1 2\n2 7\n")
    command = ("validate", "--judge", "luogu")
    assert run(*command, stdin="1 2\n2 3\n") == (0, "valid for luogu: 1 case\n", "")
    assert run(*command, "--kattis", stdin="1 2\n2 3\n")[0] == 42
    status, output, message = run(*command, bad)
    assert (status, output) == (1, "") and f"{bad}: line 2: " in message
    assert run(*command, "--kattis", bad)[0] == 43
    assert run(*command, "--kattis", tmp_path / "absent")[0] == 2


def test_several_files_are_all_checked(tmp_path):
    good, bad, absent = (tmp_path / name for name in ("good", "bad", "absent"))
    good.write_text("1 2\n2 3\n")
    bad.write_text("1 2\n2 7\n")
    line = f"{good}: valid for luogu: 1 case\n"
    assert run("validate", good, "--judge", "luogu", good) == (0, 2 * line, "")
    status, output, message = run("validate", "--judge", "luogu", bad, good, bad)
    assert (status, output, message.count(f"{bad}: line 2")) == (1, line, 2)
    status, output, message = run("validate", "--judge", "luogu", absent, good)
    assert (status, output) == (2, line) and f"{absent}: No such file" in message


@pytest.mark.parametrize("more", [[], ["--method", "best-timer"]])
def test_solve_takes_the_judge_as_its_format(more):
    assert run("solve", "--judge", "zoj", *more, stdin="3 2 2 0 3 1 1 1 0 0") == (0, "4\n", "")
    assert run("solve", "--judge", "ascii", *more, stdin="SE")[0] == 2


@needs_cases
@pytest.mark.parametrize("judge", JUDGE_NAMES)
def test_the_judges_own_files_are_valid(judge):
    paths = list(CASES.glob(f"{judge}*.in"))
    assert paths
    for path in paths:
        assert check(judge, path.read_text()) == len(path.with_suffix(".ans").read_text().split())
