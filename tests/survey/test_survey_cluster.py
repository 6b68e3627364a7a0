"""A real scheduler and real worker processes, all on loopback."""

import json
import os
import pickle
import signal
import socket
import subprocess
import sys
import time

import pytest
from support import run

import nightmare
from nightmare import InputError, survey
from nightmare._cli import main
from nightmare._survey import cluster, connection
from nightmare._survey.ledger import Ledger
from nightmare._survey.pace import Pace

distributed = pytest.importorskip("distributed")
pytestmark = pytest.mark.slow

LOOPBACK = ["--host", "127.0.0.1", "--no-dashboard", "--dashboard-address", "127.0.0.1:0"]
STUDY = {"count": 30_000, "shapes": [(8, 8), (20, 30)], "walls": [0.2], "resets": [0.1], "timers": [6, None], "seed": 0}
FLAGS = ["survey", "--size=8x8,20x30", "--count=30000", "--walls=0.2", "--resets=0.1", "--timer=6,none"]


class Cluster:
    def __init__(self, folder):
        self.folder, self.processes = folder, []

    def start(self, *words):
        quiet = {"stdout": subprocess.DEVNULL, "stderr": subprocess.DEVNULL}
        words = [sys.executable, "-m", "dask", *words, *LOOPBACK, "--scheduler-file", "scheduler.json"]
        self.processes.append(subprocess.Popen(words, cwd=self.folder, **quiet))
        return self.processes[-1]

    def start_worker(self):
        return self.start("worker", "--no-nanny", "--nthreads=1", "--local-directory", self.folder)

    def open(self, workers):
        self.scheduler = self.start("scheduler", "--port=0")
        self.workers = [self.start_worker() for _ in range(workers)]
        self.address = self.wait_for_address()

    def wait_for_address(self):
        deadline = time.monotonic() + 60
        while True:
            try:
                return json.loads((self.folder / "scheduler.json").read_text())["address"]
            except (OSError, ValueError):
                assert self.scheduler.poll() is None and time.monotonic() < deadline
                time.sleep(0.05)

    def close(self):
        for process in self.processes:
            process.kill()
            process.wait()


@pytest.fixture(scope="module")
def dask(tmp_path_factory):
    started = Cluster(tmp_path_factory.mktemp("cluster"))
    try:
        started.open(workers=2)
        with distributed.Client(started.address, set_as_default=False) as started.client:
            started.client.wait_for_workers(2, timeout=60)
            yield started
    finally:
        started.close()


@pytest.fixture(scope="module")
def expected(tmp_path_factory):
    path = tmp_path_factory.mktemp("local") / "study.csv"
    survey(output=path, **STUDY)
    return path.read_bytes()


@pytest.fixture
def output(tmp_path):
    return tmp_path / "study.csv"


def after_third_task(monkeypatch, action):
    """Call `action` midway, when most of the tasks have not even been sent."""
    add, calls = Ledger.add, iter(range(1, 10_000))

    def add_then_act(ledger, *arguments):
        add(ledger, *arguments)
        if next(calls) == 3:
            assert ledger.work_left() > 5 * ledger.work_done()
            action()

    monkeypatch.setattr(Pace, "grids_in", lambda *_: 1000)
    monkeypatch.setattr(cluster, "TASKS_AHEAD", 3)
    monkeypatch.setattr(Ledger, "add", add_then_act)


def test_the_command_gives_the_same_file_as_local_threads(dask, expected, output):
    assert run(*FLAGS, "--scheduler", dask.address, "-o", output) == (0, "", "")
    assert output.read_bytes() == expected


def test_crossings_on_the_cluster(dask):
    study = STUDY | {"count": 500, "shapes": [(8, 8), (100, 120)], "ends": "edges"}
    assert survey(client=dask.client, **study) == survey(**study)


def test_thresholds_on_the_cluster(dask):
    words = ["thresholds", "--size=8x8,100x120", "--count=200", "--timer=6,40", "-o", "-"]
    on_threads = run(*words)
    assert on_threads[0] == 0 and run(*words, "--scheduler", dask.client.scheduler.address)[:2] == on_threads[:2]


def test_workers_get_seeds_and_do_the_work(dask, monkeypatch):
    sent, send = [], dask.client.map
    monkeypatch.setattr(dask.client, "map", lambda job, tasks, **rest: sent.extend(tasks) or send(job, tasks, **rest))
    assert survey(client=dask.client, **STUDY) == survey(**STUDY)
    assert sum(task.last - task.first for task in sent) == 60_000
    assert max(len(pickle.dumps(task)) for task in sent) < 500


def test_a_survey_begun_on_the_cluster_can_end_on_local_threads(dask, expected, output, monkeypatch):
    def interrupt():
        raise KeyboardInterrupt

    with monkeypatch.context() as patch, pytest.raises(KeyboardInterrupt):
        after_third_task(patch, interrupt)
        survey(client=dask.client, output=output, **STUDY)
    assert os.listdir(output.parent) == ["study.csv.resume"]
    survey(output=output, **STUDY)
    assert output.read_bytes() == expected


@pytest.mark.parametrize(
    ("change", "message"),
    [("nightmare.__version__ = '0.9'", "has nightmare 0.9"), ("sys.modules['nightmare'] = None", "cannot import")],
)
def test_a_worker_with_another_version_or_none_is_named(dask, change, message, output, capfd):
    worker = min(dask.client.nthreads())
    dask.client.run(exec, f"import nightmare, sys; sys.kept = nightmare; {change}", {}, workers=[worker])
    try:
        assert main([*FLAGS, "--scheduler", dask.address, "-o", str(output)]) == 2
    finally:
        undo = f"import sys; sys.modules['nightmare'] = sys.kept; sys.kept.__version__ = {nightmare.__version__!r}"
        dask.client.run(exec, undo, {}, workers=[worker])
    assert f"the worker at {worker} {message}" in capfd.readouterr().err and os.listdir(output.parent) == []


def test_a_version_that_the_roll_call_missed_is_caught_by_the_task(dask, monkeypatch):
    after_third_task(monkeypatch, lambda: dask.client.run(exec, "import nightmare; nightmare.__version__ = '0.9'", {}))
    try:
        with pytest.raises(InputError, match=r"the worker at tcp://127.* has nightmare 0\.9"):
            survey(client=dask.client, **STUDY)
    finally:
        dask.client.run(exec, f"import nightmare; nightmare.__version__ = {nightmare.__version__!r}", {})


def test_ending_a_worker_midway_changes_nothing(dask, expected, output, monkeypatch):
    victim = dask.workers.pop()
    after_third_task(monkeypatch, victim.kill)
    survey(client=dask.client, output=output, **STUDY)
    assert victim.wait(10) != 0 and len(dask.client.nthreads()) == 1
    assert output.read_bytes() == expected


def test_a_survey_waits_for_workers_and_outlives_its_scheduler(expected, output, tmp_path, monkeypatch, capfd):
    own, call_roll = Cluster(tmp_path), cluster.Roster.call_roll

    def call_roll_then_start_a_worker(roster):
        call_roll(roster)
        own.workers = own.workers or [own.start_worker()]

    try:
        own.open(workers=0)
        with monkeypatch.context() as patch:
            patch.setattr(connection, "CONNECT_SECONDS", 2)
            patch.setattr(cluster.Roster, "call_roll", call_roll_then_start_a_worker)
            after_third_task(patch, own.scheduler.kill)
            assert main([*FLAGS, "--scheduler", own.address, "-o", str(output)]) == 2
    finally:
        own.close()
    waiting, stopped, lost = capfd.readouterr().err.splitlines()
    assert "no workers; waiting" in waiting and "the same command resumes" in stopped
    assert lost == f"nightmare: lost the Dask scheduler at {own.address}"
    assert main([*FLAGS, "-o", str(output)]) == 0 and output.read_bytes() == expected


@pytest.mark.skipif(os.name != "posix", reason="uses SIGSTOP")
def test_a_frozen_scheduler_is_an_error_with_the_work_saved(expected, output, tmp_path, monkeypatch, capfd):
    own = Cluster(tmp_path)
    try:
        own.open(workers=1)
        with monkeypatch.context() as patch:
            patch.setattr(connection, "ANSWER_SECONDS", 3)
            after_third_task(patch, lambda: own.scheduler.send_signal(signal.SIGSTOP))
            assert main([*FLAGS, "--scheduler", own.address, "-o", str(output)]) == 2
    finally:
        own.close()
    *_, stopped, silent = capfd.readouterr().err.splitlines()
    assert "the same command resumes" in stopped and silent.endswith(f"{own.address} has not answered for 3 s")
    assert main([*FLAGS, "-o", str(output)]) == 0 and output.read_bytes() == expected


def local_cluster(workers):
    loopback = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "scheduler_kwargs": {"dashboard": False}}
    return distributed.LocalCluster(n_workers=workers, threads_per_worker=1, **loopback)


@pytest.mark.parametrize("action", ["restart", "cancel"])
def test_cancelled_work_is_not_called_a_lost_scheduler(action, monkeypatch):
    with local_cluster(1) as workers, distributed.Client(workers, set_as_default=False) as client:
        send = client.map

        def send_then_act(*arguments, **options):
            futures = send(*arguments, **options)
            client.restart() if action == "restart" else client.cancel(futures)
            return futures

        monkeypatch.setattr(client, "map", send_then_act)
        with pytest.raises(ConnectionError, match="cancelled the survey's tasks"):
            survey(client=client, **STUDY)


@pytest.mark.parametrize("grids", [{}, {"shapes": [(2048, 2048)], "resets": [0.01], "timers": [6]}])
def test_an_adaptive_cluster_grows(grids, monkeypatch):
    add = Ledger.add

    def add_until_grown(ledger, *arguments):
        add(ledger, *arguments)
        if len(client.nthreads()) > 1:
            raise InterruptedError

    monkeypatch.setattr(Ledger, "add", add_until_grown)
    with local_cluster(0) as workers, distributed.Client(workers, set_as_default=False) as client:
        workers.adapt(minimum=0, maximum=2)
        with pytest.raises(InterruptedError):
            survey(client=client, **STUDY | grids | {"count": 10**10})


@pytest.mark.parametrize(
    ("pattern", "listening", "cause"),
    [
        ("tcp://127.0.0.1:{port}", False, "no answer in 0.3 s"),
        ("tcp://127.0.0.1:{port}", True, "no answer in 0.3 s"),
        ("nonsense://127.0.0.1:{port}", False, "expected an address such as"),
        ("127.0.0.1:port", False, "expected an address such as"),
    ],
)
def test_an_unreachable_scheduler_is_one_line(pattern, listening, cause, output, monkeypatch, capfd):
    monkeypatch.setattr(connection, "CONNECT_SECONDS", 0.3)
    with socket.socket() as silent:
        silent.bind(("127.0.0.1", 0))
        if listening:
            silent.listen()
        address = pattern.format(port=silent.getsockname()[1])
        assert main([*FLAGS, "--scheduler", address, "-o", str(output)]) == 2
    (line,) = capfd.readouterr().err.splitlines()
    assert f"cannot reach a Dask scheduler at {address}" in line and cause in line
    assert os.listdir(output.parent) == []


def test_a_worker_is_not_taken_for_the_scheduler(dask, output, capfd):
    assert main([*FLAGS, "--scheduler", min(dask.client.nthreads()), "-o", str(output)]) == 2
    assert "that is the address of a Worker" in capfd.readouterr().err


def test_only_an_open_client_is_accepted(dask):
    with pytest.raises(InputError, match=r"must be a dask\.distributed\.Client, not 'tcp"):
        survey(client=dask.address, **STUDY)
    with distributed.Client(dask.address, set_as_default=False) as client:
        pass
    with pytest.raises(InputError, match="must be open"):
        survey(client=client, **STUDY)
