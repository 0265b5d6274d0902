"""Make hidden folders in which to draft files, and clear those that killed writers have left.

A writer holds a lock on a file in its folder, which the system releases however the writer ends.
"""

import fcntl
import os
import re
from contextlib import ExitStack, suppress
from pathlib import Path
from shutil import rmtree
from typing import BinaryIO
from uuid import uuid4

_PREFIX = ".soilsim-draft-"
_NAME = re.compile(re.escape(_PREFIX) + "[0-9a-f]{32}")


class DraftFolder:
    """Use it in `with`, which gives an empty folder on the file system of `home`, and then removes it."""

    def __init__(self, home: Path) -> None:
        _clear_abandoned(home)
        lock = None
        while lock is None:  # until it is locked, another writer may take it for abandoned
            self._folder = home / f"{_PREFIX}{uuid4().hex}"
            self._folder.mkdir(mode=0o700)
            lock = _claim(self._folder, as_writer=True)
        self._lock = lock

    def __enter__(self) -> Path:
        drafts = self._folder / "drafts"
        try:
            drafts.mkdir()
        except BaseException:
            self.__exit__()
            raise
        return drafts

    def __exit__(self, *_: object) -> None:
        _remove(self._folder, self._lock)


def _clear_abandoned(home: Path) -> None:
    """What cannot be read or removed, such as another user's draft, stays."""
    names = []
    with suppress(OSError):
        names = os.listdir(home)
    for folder in (home / name for name in names if _NAME.fullmatch(name)):
        with suppress(OSError):
            if not folder.is_symlink() and (lock := _claim(folder, as_writer=False)):
                _remove(folder, lock)


def _claim(folder: Path, *, as_writer: bool) -> BinaryIO | None:
    """The folder's lock, or None if another process holds it or has removed the folder."""
    path = folder / "lock"
    with ExitStack() as cleanup, suppress(BlockingIOError, FileNotFoundError):
        lock = cleanup.enter_context(path.open("ab", buffering=0))
        try:
            fcntl.flock(lock, fcntl.LOCK_EX | fcntl.LOCK_NB)
        except OSError as error:
            # Where the file system has no locks, saving still works, and nothing is cleared.
            if isinstance(error, BlockingIOError) or not as_writer:
                raise
        if os.path.samestat(os.fstat(lock.fileno()), path.lstat()):
            cleanup.pop_all()
            return lock
    return None


def _remove(folder: Path, lock: BinaryIO) -> None:
    with lock:
        rmtree(folder, ignore_errors=True)
    with suppress(OSError):  # NFS keeps a deleted file in its folder until it is closed
        folder.rmdir()
