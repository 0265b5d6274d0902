"""Draft the results beside their folder, and move them in only once they are all whole."""

import os
from collections.abc import Iterator
from contextlib import contextmanager
from pathlib import Path

from soilsim_core.support import DraftFolder

TERRAIN, TABLE, PICTURE, STATE = FILES = ("terrain.tif", "bodies.csv", "picture.png", "final.soilsim")
CUT_FILL = "cut_fill.tif"  # only with a design


@contextmanager
def drafting(folder: Path, *, overwrite: bool) -> Iterator[Path]:
    """Yield a folder to write FILES in, and perhaps CUT_FILL. After an error, `folder` is as it was."""
    _check_free(folder, overwrite)
    home = folder if folder.is_dir() else folder.parent
    try:
        scratch = DraftFolder(home)
    except OSError as error:  # which would name the folder of drafts
        raise OSError(f"cannot write in {home}: {error.strerror}") from error
    with scratch as drafts:
        yield drafts
        names = [draft.name for draft in drafts.iterdir()]
        for name in names:
            with (drafts / name).open("rb") as written:
                os.fsync(written.fileno())
        _check_free(folder, overwrite)
        if folder.is_dir():
            for name in names:
                (drafts / name).replace(folder / name)
            if CUT_FILL not in names:  # an earlier replay's would pass for this one's
                (folder / CUT_FILL).unlink(missing_ok=True)
        else:
            drafts.rename(folder)


def _check_free(folder: Path, overwrite: bool) -> None:
    if os.path.lexists(folder) and not folder.is_dir():
        raise FileExistsError(f"{folder} is not a folder: choose another --output")
    for path in (folder / name for name in (*FILES, CUT_FILL)):
        if path.is_dir():
            raise FileExistsError(f"{path} is a folder: choose another --output")
        if os.path.lexists(path) and not overwrite:
            raise FileExistsError(f"{path} exists: choose another --output, or add --overwrite")
