"""Output files that appear whole or not at all."""

import contextlib
import errno
import os
import shutil
import stat
import sys
import tempfile
from collections.abc import Iterator
from typing import IO, BinaryIO

from nightmare._rules import InputError

MOST_LINKS = 40

# Why a file that may be written cannot be renamed over: it is a mount point, or another user's in a folder like /tmp.
FIXED_IN_PLACE = (errno.EBUSY, errno.EXDEV, errno.EPERM)


def descriptor_behind(name: str) -> str | None:
    """The entry for an open descriptor that a name such as /dev/stdout leads to, if it does."""
    for _ in range(MOST_LINKS):
        folder = os.path.realpath(os.path.dirname(name))
        if folder == "/dev/fd" or (folder.startswith("/proc/") and folder.endswith("/fd")):
            return os.path.join(folder, os.path.basename(name))
        if not os.path.islink(name):
            break
        name = os.path.join(folder, os.readlink(name))
    return None


def is_replaceable(name: str) -> bool:
    """A descriptor, a pipe or a device is written to instead."""
    is_new = not os.path.exists(name) and bool(os.path.basename(name))
    return descriptor_behind(name) is None and (is_new or os.path.isfile(name))


def has_room_beside(name: str) -> bool:
    """Whether a new file can be made in the same folder."""
    return os.access(os.path.dirname(os.path.realpath(name)), os.W_OK)


def check_writable(path: str) -> None:
    """Fail now, and not after hours of work."""
    folder = os.path.dirname(os.path.realpath(path))
    if os.path.isdir(path) or path.endswith(os.sep):
        problem = errno.EISDIR
    elif os.path.exists(path) and not os.access(path, os.W_OK):
        problem = errno.EACCES
    elif not is_replaceable(path):
        problem = 0 if os.path.exists(path) else errno.ENOENT
    elif not path or not os.path.isdir(folder):
        problem = errno.ENOENT
    else:
        problem = 0 if os.path.exists(path) or has_room_beside(path) else errno.EACCES
    if problem:
        raise OSError(problem, os.strerror(problem), path)


@contextlib.contextmanager
def whole_file(path: str | os.PathLike[str]) -> Iterator[BinaryIO]:
    """Open a temporary file that takes the place of `path` once the block has succeeded. Errors name `path`."""
    name = os.fsdecode(path)
    target = os.path.realpath(name)
    temporary = os.path.join(os.path.dirname(target), f".nightmare-{os.urandom(6).hex()}.part")
    try:
        with _opened(name, temporary) as file:
            yield file
    except OSError as error:
        if error.errno and error.filename in (None, temporary):
            raise OSError(error.errno, error.strerror, name) from None
        raise


def _opened(name: str, temporary: str) -> contextlib.AbstractContextManager[BinaryIO]:
    if not is_replaceable(name):
        return _open_in_place(name)
    if os.path.exists(name) and not has_room_beside(name):
        return _overwriting(name)
    return _replacing(name, temporary)


def _open_in_place(name: str) -> BinaryIO:
    folder, number = os.path.split(descriptor_behind(name) or "")
    if number.isdecimal() and (folder == "/dev/fd" or folder.startswith(f"/proc/{os.getpid()}/")):
        return open(os.dup(int(number)), "wb")  # which shares its place in the file, as opening it again would not
    return open(name, "ab")


@contextlib.contextmanager
def _replacing(name: str, temporary: str) -> Iterator[BinaryIO]:
    try:
        os.close(os.open(name, os.O_WRONLY))  # a file that may not be written may not be replaced either
        is_taken = True
    except FileNotFoundError:
        is_taken = False

    def create(path: str, flags: int) -> int:
        return os.open(path, flags, 0o600 if is_taken else 0o666)

    try:
        with open(temporary, "xb", opener=create) as file:
            yield file
            file.flush()
            os.fsync(file.fileno())
        if not is_taken or _copy_rights(name, temporary):
            _move(temporary, os.path.realpath(name))
        else:
            with open(temporary, "rb") as content:
                _overwrite(name, content)
    finally:
        _remove(temporary)


def _move(temporary: str, target: str) -> None:
    """Once this returns, the file outlasts a power cut, so whatever stood in for it may be deleted."""
    try:
        os.replace(temporary, target)
    except OSError as error:
        if error.errno not in FIXED_IN_PLACE:
            raise
        with open(temporary, "rb") as content:
            _overwrite(target, content)
    else:
        _sync_folder(os.path.dirname(target))


def _sync_folder(folder: str) -> None:
    try:
        descriptor = os.open(folder, os.O_RDONLY)
        try:
            os.fsync(descriptor)
        finally:
            os.close(descriptor)
    except OSError as error:
        if error.errno in (errno.EIO, errno.ENOSPC):  # any other says that a folder cannot be opened or synced here
            raise


@contextlib.contextmanager
def _overwriting(name: str) -> Iterator[BinaryIO]:
    os.close(os.open(name, os.O_WRONLY))  # so that a refusal comes before the work
    with tempfile.TemporaryFile() as content:
        yield content
        _overwrite(name, content)


def _overwrite(name: str, content: IO[bytes]) -> None:
    """Copy into the file itself. It grows first, so that a full disk is met while the old bytes are still there."""
    old_size = os.path.getsize(name)
    try:
        _copy_from(old_size, content, name)
    except BaseException:
        os.truncate(name, old_size)
        raise
    _copy_from(0, content, name)


def _copy_from(place: int, content: IO[bytes], name: str) -> None:
    """Make the file the same as `content` from this place on."""
    with open(name, "wb", opener=lambda path, flags: os.open(path, flags & ~os.O_TRUNC)) as file:
        file.seek(content.seek(place))
        shutil.copyfileobj(content, file)
        file.truncate()
        os.fsync(file.fileno())


def _rights(path: str) -> tuple[int, int, int, dict[str, bytes]]:
    """Who may use a file: its owner, group and mode, and its access lists and labels."""
    status, lists = os.stat(path), {}
    with contextlib.suppress(OSError, AttributeError):  # where there are no such attributes
        keys = [key for key in os.listxattr(path) if "acl" in key.lower() or key == "security.selinux"]
        lists = {key: os.getxattr(path, key) for key in keys}
    return status.st_uid, status.st_gid, stat.S_IMODE(status.st_mode), lists


def _copy_rights(source: str, target: str) -> bool:
    """False unless the same people now have access to both. Until then, `target` stays private to its owner."""
    owner, group, mode, lists = wanted = _rights(source)
    with contextlib.suppress(OSError):
        if sys.platform != "win32":
            os.chown(target, owner, group)
        for key in _rights(target)[3].keys() - lists.keys():  # inherited from the folder
            os.removexattr(target, key)
        for key, value in lists.items():
            os.setxattr(target, key, value)
        os.chmod(target, mode)
    return _rights(target) == wanted


def _remove(path: str) -> None:
    with contextlib.suppress(OSError):
        os.unlink(path)


@contextlib.contextmanager
def sole_writer(name: str) -> Iterator[None]:
    """Keep anyone else who asks out of `name`, by a lock beside it that lasts no longer than this process."""
    folder, base = os.path.split(os.path.realpath(name))
    path = os.path.join(folder, f".{base}.lock")
    with open(path, "ab") as lock:
        try:
            if sys.platform == "win32":
                import msvcrt

                msvcrt.locking(lock.fileno(), msvcrt.LK_NBLCK, 1)
            else:
                import fcntl

                fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
            is_ours = os.path.samestat(os.fstat(lock.fileno()), os.stat(path))  # unless its holder has just removed it
        except (BlockingIOError, FileNotFoundError, PermissionError):
            is_ours = False
        except OSError:  # this file system has no locks
            is_ours = True
        if not is_ours:
            raise InputError(f"{name} is being written by another survey; wait for it, or name another output file")
        try:
            yield
        finally:
            if sys.platform == "win32":  # which removes no open file, and so none that another survey has just opened
                lock.close()
            _remove(path)
