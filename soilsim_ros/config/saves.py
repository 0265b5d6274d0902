"""Keep ~/save and ~/load inside one folder. A caller gives a name, never a path."""

from __future__ import annotations

import os
import re
from pathlib import Path
from typing import TYPE_CHECKING

from soilsim_core import Simulator

if TYPE_CHECKING:
    from soilsim_core.dynamics import Fleet

_SUFFIX = ".soilsim"
_EXPORTS = (".tif", ".tiff", ".npy")
_NAME = re.compile(r"\w[\w.-]{0,99}")
_NAMES_LISTED = 12


def default_folder() -> str:
    return os.path.join(os.environ.get("ROS_HOME") or "~/.ros", "soilsim")


class Saves:
    def __init__(self, folder: Path) -> None:
        self._folder = folder

    def save(self, simulator: Simulator, name: str, *, overwrite: bool, fleet: Fleet | None = None) -> Path:
        """The whole simulation, or the ground alone if the name ends as a raster's does."""
        path = self._path(name)
        for file in _files_of(path):
            if file.exists() and not overwrite:
                raise FileExistsError(f"{file} exists: choose another name, or set overwrite")
        self._folder.mkdir(parents=True, exist_ok=True)
        if path.suffix == _SUFFIX:
            (fleet or simulator).save(path, overwrite=overwrite)
        else:
            simulator.survey().save(path)
        return path

    def load(self, name: str) -> tuple[Simulator, Fleet | None]:
        """The fleet is that of a save which has machines."""
        path = self._path(name)
        if path.suffix != _SUFFIX:
            raise ValueError(f"{name} would hold the ground alone: start the node with it as terrain.file")
        if not path.exists():
            names = sorted(each.stem for each in self._folder.glob(f"*{_SUFFIX}"))
            listed = ", ".join(names[:_NAMES_LISTED]) + (", ..." if len(names) > _NAMES_LISTED else "")
            raise FileNotFoundError(f"there is no {path} (saved there: {listed or 'nothing'})")
        simulator = Simulator.load(path)
        if not any("/" in body for body in simulator.bodies):  # as each of a machine's has
            return simulator, None
        from soilsim_core.dynamics import Fleet

        fleet = Fleet.load(path)
        return fleet.sim, fleet

    def _path(self, name: str) -> Path:
        if not _NAME.fullmatch(name):
            raise ValueError(
                f"{name!r} is not a name in {self._folder}: "
                "start with a letter or digit, and use at most 100 of those, _, - and ."
            )
        path = self._folder / name
        if path.suffix != _SUFFIX and path.suffix.lower() not in _EXPORTS:
            path = self._folder / f"{name}{_SUFFIX}"
        for file in _files_of(path):
            if file.is_symlink():
                raise ValueError(f"{file} is a link, which could lead out of the folder")
        return path


def _files_of(path: Path) -> list[Path]:
    """All that a save writes: the core puts the place of a .npy file beside it."""
    return [path, path.with_name(f"{path.name}.json")] if path.suffix.lower() == ".npy" else [path]
