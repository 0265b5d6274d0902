"""Write a file whole or not at all, and say why a path names no file."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path
from shutil import copymode

from .drafts import DraftFolder

AnyPath = str | os.PathLike[str]


def why_no_file(path: Path) -> str:
    return "it is a folder, not a file" if path.is_dir() else "there is no such file"


@contextmanager
def atomically(path: AnyPath, overwrite: bool = True) -> Iterator[Path]:
    """Yield a draft to write, which then takes the name `path`. After an error, `path` is as it was."""
    target = Path(path).resolve()
    if not target.parent.is_dir():
        raise FileNotFoundError(f"cannot write {path}: there is no folder {target.parent}")
    if target.is_dir():
        raise IsADirectoryError(f"cannot write {path}: it is a folder")
    try:
        drafts = DraftFolder(target.parent)
    except OSError as error:  # which would name the folder of drafts
        raise type(error)(error.errno, error.strerror, str(path)) from None
    with drafts as folder:
        draft = folder / target.name
        yield draft
        with draft.open("rb") as written:
            os.fsync(written.fileno())
        if not overwrite:
            target.touch(exist_ok=False)
        elif target.exists():
            copymode(target, draft)
        draft.replace(target)
