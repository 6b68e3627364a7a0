import errno
import json
import os
import signal
import subprocess
import sys
import time

import pytest
from support import COMMAND, run

from nightmare import InputError, survey
from nightmare._survey import checkpoint, local
from nightmare._survey.ledger import Ledger
from nightmare._survey.pace import Pace

STUDY = {"count": 50_000, "shapes": [(8, 8)], "walls": [0.2], "resets": [0.1, 0.2], "timers": [6, None], "seed": 1}

# The tally is made up, so that work done again would show.
SAVED_IN_VERSION_1 = """{
    "format": "nightmare survey", "version": 1,
    "study": {
        "count": 10, "shapes": [[1, 2]], "walls": [0.2], "resets": [0.1], "timers": [6], "seed": 1, "ends": "random"
    },
    "points": [[[[0, 3], [7, 8]], [[2, 70, 30, 40]]]],
    "checksum": 775443640
}"""


@pytest.fixture(autouse=True)
def many_tasks(monkeypatch):
    """However fast this machine is."""
    monkeypatch.setattr(Pace, "grids_in", lambda *_: 4000)


@pytest.fixture
def output(tmp_path):
    return tmp_path / "study.csv"


@pytest.fixture
def state(output):
    return output.with_name("study.csv.resume")


@pytest.fixture
def interrupted(output, monkeypatch):
    """Run STUDY until Ctrl-C comes, after its third task."""
    add, calls = Ledger.add, iter(range(1, 100))

    def add_then_interrupt(*arguments):
        add(*arguments)
        if next(calls) == 3:
            raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        patch.setattr(Ledger, "add", add_then_interrupt)
        survey(output=output, threads=1, **STUDY)


def grids_saved(state):
    return sum(last - first for spans, _ in json.loads(state.read_text())["points"] for first, last in spans)


def test_resuming_does_only_the_rest_and_gives_the_same_file(interrupted, output, state, monkeypatch):
    assert os.listdir(output.parent) == [state.name]
    saved, redone, run_task = grids_saved(state), [], local.run_task
    with monkeypatch.context() as patch:
        patch.setattr(Pace, "grids_in", lambda *_: 777)
        patch.setattr(local, "run_task", lambda task, searcher: redone.append(task) or run_task(task, searcher))
        survey(output=output, threads=3, **STUDY)
    assert saved > 0 and saved + sum(task.last - task.first for task in redone) == 100_000
    assert os.listdir(output.parent) == [output.name]
    survey(output=output.with_name("unbroken.csv"), **STUDY)
    assert output.read_bytes() == output.with_name("unbroken.csv").read_bytes()


@pytest.mark.parametrize(
    "change",
    [
        {"count": 50_001},
        {"shapes": [(4, 16)]},
        {"walls": [0.200001]},
        {"resets": [0.2, 0.1]},
        {"timers": [6, 7]},
        {"seed": 2},
        {"ends": "corners"},
    ],
    ids=lambda change: next(iter(change)),
)
def test_other_parameters_are_refused_and_the_work_is_kept(interrupted, output, state, change):
    before = state.read_bytes()
    with pytest.raises(InputError, match=rf"study.csv.resume holds .* other parameters \({next(iter(change))} "):
        survey(output=output, **{**STUDY, **change})
    assert state.read_bytes() == before and not output.exists()


@pytest.mark.parametrize(
    ("damage", "message"),
    [
        (lambda text: text[:50], "is damaged, or is not a saved survey"),
        (lambda text: b"\xff\xfe\x00", "is not a saved survey"),
        (lambda text: b"[1, 2]", "is not a saved survey"),
        (lambda text: b"[" * 100_000, "is not a saved survey"),
        (lambda text: text.replace(b'"version": 3', b'"version": 4'), "format version 4, and this release reads"),
        (lambda text: text.replace(b"[[0, ", b"[[1, "), "its checksum does not match"),
    ],
)
def test_a_state_that_cannot_be_trusted_is_refused_and_kept(interrupted, output, state, damage, message):
    damaged = damage(state.read_bytes())
    state.write_bytes(damaged)
    with pytest.raises(InputError, match=message):
        survey(output=output, **STUDY)
    assert state.read_bytes() == damaged


def test_format_version_1_can_be_read(output, state):
    state.write_text(SAVED_IN_VERSION_1)
    (row,) = survey(10, shapes=[(1, 2)], walls=[0.2], resets=[0.1], seed=1, output=output)
    # Each of the 6 grids left takes one step.
    assert (row["solved"], row["mean_steps"], row["min_steps"], row["max_steps"]) == (8, 76 / 8, 1, 40)
    assert row["sd_steps"] is row["mean_straight"] is None  # which it did not record


@pytest.mark.skipif(os.name == "nt", reason="sends POSIX signals")
@pytest.mark.slow
def test_the_command_keeps_its_work_through_a_kill_and_ctrl_c(output, state):
    flags = f"survey --size 8x8 --count {10**14} --walls 0.2 --resets 0.1 --threads 2 -o"

    def run_until_more_is_saved(than, then):
        with subprocess.Popen([*COMMAND, *flags.split(), output], stderr=subprocess.PIPE, text=True) as process:
            try:
                deadline = time.monotonic() + 60
                while not state.exists() or grids_saved(state) <= than:
                    assert process.poll() is None and time.monotonic() < deadline
                    time.sleep(0.02)
                process.send_signal(then)
                return process.wait(60), process.stderr.read()
            finally:
                process.kill()

    output.write_text("an earlier result")
    assert run_until_more_is_saved(0, signal.SIGKILL) == (-signal.SIGKILL, "")
    status, messages = run_until_more_is_saved(grids_saved(state), signal.SIGINT)
    assert status == 130 and "resuming from" in messages and "the same command resumes" in messages
    assert output.read_text() == "an earlier result"


KILLED_AT_THE_FOURTH_SAVE = """
import itertools, os, sys
from nightmare._cli import main
from nightmare._survey import checkpoint, pace

pace.Pace.grids_in = lambda *_: 1000
checkpoint.SAVE_SECONDS, saves, replace = 0, itertools.count(1), os.replace
os.replace = lambda *names: os._exit(9) if next(saves) == 4 else replace(*names)
main(sys.argv[1:])
"""


def test_a_kill_in_the_middle_of_a_save_still_leads_to_the_same_file(output, state):
    words = "survey --size 8x8,30x30 --count 20000 --walls 0.2 --resets 0.1 --timer 6,none --threads 2 -o"
    killed = subprocess.run([sys.executable, "-c", KILLED_AT_THE_FOURTH_SAVE, *words.split(), output], timeout=60)
    assert killed.returncode == 9 and 0 < grids_saved(state) < 40_000
    status, _, messages = run(*words.split(), output)
    assert status == 0 and "resuming from" in messages and not state.exists()
    assert output.read_text() == run(*words.split(), "-")[1]


@pytest.fixture
def refuse(monkeypatch):
    """Give a function that makes some of the attempts to replace a file fail, counting from 0."""
    monkeypatch.setattr(checkpoint, "SAVE_SECONDS", 0)
    monkeypatch.setattr(checkpoint, "LAST_TRY_SECONDS", 0.2)
    replace = os.replace

    def set_up(path, attempts):
        count = iter(range(10**6))

        def replace_unless_held(source, target):
            if target == str(path) and next(count) in attempts:
                raise PermissionError(errno.EACCES, "Access is denied", source)
            replace(source, target)

        monkeypatch.setattr(os, "replace", replace_unless_held)

    return set_up


def test_a_passing_fault_in_saving_gets_one_note(refuse, output, state):
    refuse(state, range(1, 4))
    with pytest.warns(UserWarning, match=r"could not save .*resume \(Access is denied\); going on") as notes:
        assert survey(output=output, threads=1, **STUDY) == survey(**STUDY)
    assert len(notes) == 1 and os.listdir(output.parent) == [output.name]


def test_a_passing_fault_in_writing_the_result_is_outlived(refuse, output):
    refuse(output, range(2))
    survey(output=output, **STUDY)
    assert os.listdir(output.parent) == [output.name]


def test_a_lasting_fault_in_saving_is_an_error_that_keeps_the_last_save(refuse, output, state, monkeypatch):
    monkeypatch.setattr(checkpoint, "PATIENT_SECONDS", 0)
    refuse(state, range(2, 10**6))
    with pytest.raises(PermissionError, match="resume"), pytest.warns(UserWarning, match="could not save"):
        survey(output=output, threads=1, **STUDY)
    assert 0 < grids_saved(state) < 100_000


def test_a_lasting_fault_in_writing_the_result_keeps_all_the_work(refuse, output, state):
    refuse(output, range(10**6))
    with pytest.raises(PermissionError, match=r"study\.csv"):
        survey(output=output, **STUDY)
    assert grids_saved(state) == 100_000
