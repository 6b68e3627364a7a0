"""Tests as files: a coach's whole set, or one failure from a stress run."""

import hashlib
import os
from itertools import islice
from pathlib import Path

import nightmare
from nightmare._contest.aimed_grids import aimed_grids
from nightmare._contest.grids import Cases, drawn
from nightmare._contest.judges import Judge, output_text
from nightmare._contest.mistakes import LEFTOVER_STATE
from nightmare._contest.random_inputs import random_inputs
from nightmare._contest.verdicts import Trial
from nightmare._files import whole_file
from nightmare._rules import InputError

LAYOUTS = ("oj", "kattis")
SAMPLES = ("S..#/#.../#.#E", "S..#E/##.#./##R..", "S#..E/.#.##/...##")  # plain, with a reset, and too far
RANDOM_TESTS = 10
PADDED = "extra-spaces"


def named_tests(judge: Judge, seed: int) -> dict[str, Cases]:
    """The tests by name; each name says what the test is for."""
    tests: dict[str, Cases] = {f"sample-{number}": (drawn(picture),) for number, picture in enumerate(SAMPLES, 1)}
    tests |= {name: (grid,) for name, grid in aimed_grids(judge).items()}
    if judge.has_many_cases:
        tests[f"against-{LEFTOVER_STATE.key}"] = LEFTOVER_STATE.witnesses
    randoms = islice(random_inputs(judge, seed), RANDOM_TESTS)
    tests |= {f"random-{number}": cases for number, cases in enumerate(randoms, 1)}
    return tests | {PADDED: tests["sample-2"]}


def write_testset(folder: Path, judge: Judge, layout: str, seed: int, *, overwrite: bool) -> int:
    """Write the set and give the number of tests. If a file is in the way, nothing is written."""
    tests = named_tests(judge, seed)
    files = {}
    for number, (name, cases) in enumerate(tests.items(), 1):
        stem, answer_suffix = folder / f"{number:02}-{name}", ".out"
        if layout == "kattis":
            group = "sample" if number <= len(SAMPLES) else "secret"
            stem, answer_suffix = folder / "data" / group / stem.name, ".ans"
        files[stem.with_suffix(".in")] = (judge.padded() if name == PADDED else judge).input_text(cases)
        files[stem.with_suffix(answer_suffix)] = output_text(map(nightmare.solve, cases))
    if not overwrite and (taken := [path for path in files if os.path.lexists(path)]):
        others = f", and so do {len(taken) - 1} more of the set's files" if len(taken) > 1 else ""
        raise InputError(f"{taken[0]} exists{others}; nothing was written (--force overwrites)")
    _write(files)
    return len(tests)


def save_failure(folder: Path, judge: Judge, trial: Trial) -> Path:
    """Write NAME.in and the right NAME.out. The name comes from the input, so no other test is overwritten."""
    text = judge.input_text(trial.cases)
    path = folder / f"{trial.verdict.lower()}-{hashlib.sha256(text.encode()).hexdigest()[:8]}.in"
    _write({path: text, path.with_suffix(".out"): output_text(trial.expected)})
    return path


def _write(files: dict[Path, str]) -> None:
    for folder in dict.fromkeys(path.parent for path in files):
        if folder.exists() and not folder.is_dir():
            raise InputError(f"{folder} is not a folder")
        folder.mkdir(parents=True, exist_ok=True)
    for path, text in files.items():
        with whole_file(path) as file:
            file.write(text.encode())
