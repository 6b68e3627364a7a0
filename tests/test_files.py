"""Output is neither lost, nor exposed, nor put in place of what it should not replace."""

import errno
import io
import os
import shutil
import signal
import socket
import stat
import struct
import subprocess
import sys
import tempfile
import threading
from pathlib import Path
from unittest.mock import Mock

import numpy as np
import pytest
from support import COMMAND, random_grids, run

import nightmare
from nightmare import _files
from nightmare._extras import require
from nightmare._files import sole_writer, whole_file

posix_only = pytest.mark.skipif(os.name != "posix", reason="uses POSIX descriptors, modes and signals")
GENERATE = ["generate", "--size", "2x3"]
SURVEY = ["survey", "--size", "2x3", "--count", "5", "--walls", "0", "--resets", "0"]


@posix_only
@pytest.mark.parametrize("command", [GENERATE, SURVEY, ["export", "--judge", "hdu", "--language", "c"]])
@pytest.mark.parametrize("name", ["/dev/stdout", "/dev/fd/1", "link"])
@pytest.mark.parametrize("mode", ["ab", "r+b"])
def test_a_descriptor_is_written_to(tmp_path, command, name, mode):
    (tmp_path / "log").write_text("kept\n")
    (tmp_path / "link").symlink_to("/dev/stdout")
    with open(tmp_path / "log", mode, buffering=0) as log:
        log.seek(0, os.SEEK_END)
        subprocess.run([*COMMAND, *command, "-o", name], stdout=log, cwd=tmp_path, check=True)
        log.write(b"after\n")
    assert (tmp_path / "log").read_text() == f"kept\n{run(*command, '-o', '/dev/stdout')[1]}after\n"
    assert sorted(os.listdir(tmp_path)) == ["link", "log"]


@posix_only
@pytest.mark.parametrize("command", [GENERATE, SURVEY])
def test_a_read_only_file_is_not_replaced(command):
    program = (
        "import os, sys; from nightmare._cli import main; main([*sys.argv[1:-1], os.devnull]);"
        "os.getuid() or os.setuid(65534); sys.exit(main())"  # root may write anything; the first run did the imports
    )
    with tempfile.TemporaryDirectory() as folder:
        os.chmod(folder, 0o777)
        (path := Path(folder, "kept")).write_text("kept")
        path.chmod(0o444)
        done = subprocess.run([sys.executable, "-c", program, *command, "-o", path], capture_output=True, text=True)
        assert (done.returncode, done.stderr) == (2, f"nightmare: {path}: Permission denied\n")
        assert path.read_text() == "kept"


@posix_only
def test_a_private_file_stays_private(tmp_path):
    (path := tmp_path / "private").touch(0o640)
    with whole_file(path) as file:
        assert stat.S_IMODE(os.fstat(file.fileno()).st_mode) == 0o600
    assert stat.S_IMODE(path.stat().st_mode) == 0o640


@posix_only
@pytest.mark.parametrize("name", ["SIGTERM", "SIGHUP"])
def test_a_fatal_signal_leaves_nothing_behind(tmp_path, name):
    program = f"""
import signal, time
from nightmare._cli.signals import tidy_termination
from nightmare._files import sole_writer, whole_file
signal.signal(signal.{name}, signal.SIG_DFL)
with tidy_termination(), sole_writer("out"), whole_file("out"):
    signal.raise_signal(signal.{name})
    time.sleep(60)
"""
    (tmp_path / "out").write_text("kept")
    assert subprocess.run([sys.executable, "-c", program], cwd=tmp_path).returncode == -getattr(signal, name)
    assert [path.read_text() for path in tmp_path.iterdir()] == ["kept"]


def test_a_second_survey_on_one_output_is_refused(tmp_path):
    with sole_writer(str(tmp_path / "a.csv")):
        status, _, err = run(*SURVEY, "-o", "a.csv", cwd=tmp_path)
        assert status == 2 and "a.csv is being written by another survey" in err
    assert run(*SURVEY, "-o", "a.csv", cwd=tmp_path)[0] == 0 and os.listdir(tmp_path) == ["a.csv"]


@pytest.mark.skipif(not os.path.exists("/dev/full"), reason="needs /dev/full")
@pytest.mark.parametrize("command", [GENERATE, SURVEY])
def test_a_full_device_is_named(command):
    assert run(*command, "-o", "/dev/full") == (2, "", "nightmare: /dev/full: No space left on device\n")


def test_an_unbuffered_socket_gets_every_byte():
    grids, (ours, theirs), received = random_grids(1, 30_000, 8, 8), socket.socketpair(), []
    ours.settimeout(60)
    reader = threading.Thread(target=lambda: received.extend(iter(lambda: theirs.recv(4096), b"")))
    with theirs:
        reader.start()
        with ours, ours.makefile("wb", buffering=0) as file:
            nightmare.write(grids, file)
        reader.join()
    assert np.array_equal(list(nightmare.read(io.BytesIO(b"".join(received)))), grids)


def test_a_file_that_would_block_is_an_error():
    ours, theirs = socket.socketpair()
    ours.setblocking(False)
    with ours, theirs, ours.makefile("wb", buffering=0) as file, pytest.raises(BlockingIOError):
        nightmare.write(np.ones((100_000, 8, 8), np.uint8), file)


def test_an_extra_that_fails_to_load_is_not_called_missing(tmp_path, monkeypatch):
    (tmp_path / "starved.py").write_text("raise ImportError('failed to map segment')")
    monkeypatch.syspath_prepend(tmp_path)
    with pytest.raises(ImportError, match="it is installed, but could not be loaded: failed to map segment"):
        require("starved", "image", "a picture")


def test_validate_names_standard_input_as_the_others_do():
    assert run("validate", "--judge", "hdu", stdin="x")[2].startswith("nightmare: <stdin>: ")


def test_a_name_that_ends_in_a_slash_is_no_file(tmp_path):
    with pytest.raises(OSError, match="new"):
        nightmare.write([[[2, 3]]], f"{tmp_path}/new/")
    assert not list(tmp_path.iterdir())


def test_a_file_is_replaced_where_chmod_is_refused(tmp_path, monkeypatch):
    (path := tmp_path / "a.txt").write_text("old")
    monkeypatch.setattr(os, "chmod", Mock(side_effect=PermissionError(errno.EPERM, "Operation not permitted")))
    nightmare.write([[[2, 3]]], path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["1\n1 2\n2 3\n"]


def test_windows_gets_its_lock_closed_before_it_is_removed(tmp_path, monkeypatch):
    opened, unlink = [], os.unlink

    def unlink_if_closed(path):
        if opened[0].closed:
            unlink(path)

    monkeypatch.setattr(_files, "sys", Mock(platform="win32"))
    monkeypatch.setitem(sys.modules, "msvcrt", Mock())
    monkeypatch.setattr(_files, "open", lambda *given: opened.append(open(*given)) or opened[0], raising=False)  # noqa: SIM115
    monkeypatch.setattr(os, "unlink", unlink_if_closed)
    with sole_writer(str(tmp_path / "a.csv")):
        assert os.listdir(tmp_path) == [".a.csv.lock"]
    assert os.listdir(tmp_path) == []


def in_namespace(script, folder):
    """Run a shell script as process 1, with mounts of its own. In it, "$@" is the command."""
    unshare = ["unshare", "--map-root-user", "--mount", "--pid", "--fork", "--kill-child"]
    if not shutil.which("unshare") or subprocess.run([*unshare, "true"], capture_output=True).returncode:
        pytest.skip("namespaces are not allowed here")
    words = [*unshare, "sh", "-ec", script, "sh", *COMMAND]
    return subprocess.run(words, cwd=folder, capture_output=True, text=True, timeout=100)


@pytest.mark.slow
def test_process_1_ends_on_sigterm_with_its_work_saved(tmp_path):
    survey = "survey --size 64x64 --count 1000000000000 --walls 0.2 --resets 0.2 --threads 1 -o a.csv"
    done = in_namespace(f'(until [ -e a.csv.resume ]; do sleep 0.1; done; kill 1) & exec "$@" {survey}', tmp_path)
    assert done.returncode == 143 and done.stderr.endswith("the same command resumes\n")
    assert os.listdir(tmp_path) == ["a.csv.resume"]


@pytest.mark.parametrize("command", [GENERATE, SURVEY])
@pytest.mark.parametrize("folder", ["rw", "ro"])
@pytest.mark.parametrize("old", ["", "old" * 999], ids=len)
def test_a_bind_mount_is_written(tmp_path, command, folder, old):
    (tmp_path / "outside").write_text(old)
    (tmp_path / "inside").mkdir()
    (tmp_path / "inside/out").touch()
    mounts = f"mount --bind -o {folder} inside inside; mount --bind outside inside/out"
    assert in_namespace(f'{mounts}; "$@" {" ".join(command)} -o inside/out', tmp_path).returncode == 0
    assert (tmp_path / "outside").read_text() == run(*command, "-o", "-")[1]
    assert os.listdir(tmp_path / "inside") == ["out"]


def test_a_mounted_file_outlives_a_full_disk(tmp_path, monkeypatch):
    def fill_up(source, target):
        target.write(source.read(2))
        raise OSError(errno.ENOSPC, "No space left on device")

    (path := tmp_path / "a.txt").write_text("old")
    monkeypatch.setattr(os, "replace", Mock(side_effect=OSError(errno.EBUSY, "Device or resource busy")))
    monkeypatch.setattr(shutil, "copyfileobj", fill_up)
    with pytest.raises(OSError, match=r"No space.*a\.txt"):
        nightmare.write([[[2, 3]]], path)
    assert [file.read_text() for file in tmp_path.iterdir()] == ["old"]


@posix_only
def test_a_result_is_on_the_disk_before_its_saved_work_is_deleted(tmp_path, monkeypatch):
    events = []

    def record(name, describe):
        real = getattr(os, name)
        monkeypatch.setattr(os, name, lambda *given: events.append(describe(*given)) or real(*given))

    record("replace", lambda _, target: f"rename {Path(target).name}")
    record("fsync", lambda descriptor: "sync folder" if stat.S_ISDIR(os.fstat(descriptor).st_mode) else "sync file")
    record("unlink", lambda path: f"delete {Path(path).name}")
    nightmare.survey(5, shapes=[(1, 2)], walls=[0], resets=[0], seed=1, output=tmp_path / "a.csv")
    assert "sync folder" in events[events.index("rename a.csv") : events.index("delete a.csv.resume")]


def access_list(user):
    """As Linux stores it: the owner and one other user may read and write, and the group and the rest nothing."""
    entries = [(0x01, 6, -1), (0x02, 6, user), (0x04, 0, -1), (0x10, 6, -1), (0x20, 0, -1)]
    return struct.pack("<I", 2) + b"".join(struct.pack("<HHi", *entry) for entry in entries)


@pytest.mark.parametrize("holder", ["file", "folder"])
def test_the_same_people_have_access_to_a_replaced_file(holder, tmp_path):
    path = tmp_path / "grids.txt"
    path.write_text("old")
    path.chmod(0o640)
    place, key = (path, "system.posix_acl_access") if holder == "file" else (tmp_path, "system.posix_acl_default")
    try:
        os.setxattr(place, key, access_list(1234))
    except (OSError, AttributeError):
        pytest.skip("this file system has no access lists")
    before = path.stat().st_mode, {key: os.getxattr(path, key) for key in os.listxattr(path)}
    nightmare.write([[[2, 3]]], path)
    assert (path.stat().st_mode, {key: os.getxattr(path, key) for key in os.listxattr(path)}) == before
    assert path.read_text() == "1\n1 2\n2 3\n"


def test_a_file_whose_rights_cannot_be_copied_is_written_in_place(tmp_path, monkeypatch):
    path = tmp_path / "grids.txt"
    path.write_text("old")
    path.chmod(0o664)
    before = path.stat()

    def refuse(*_):
        raise PermissionError

    monkeypatch.setattr(os, "chown", refuse, raising=False)
    nightmare.write([[[2, 3]]], path)
    assert (path.stat().st_ino, path.stat().st_mode) == (before.st_ino, before.st_mode)
    assert path.read_text() == "1\n1 2\n2 3\n" and os.listdir(tmp_path) == [path.name]
