"""Expand a xacro file with the xacro library, with or without ROS."""

import re
from collections.abc import Callable, Mapping
from pathlib import Path
from threading import Lock
from typing import Any

from ..._support.extras import needing

_PACKAGE = "package://"
_LOCK = Lock()  # xacro keeps its state in globals


class _Arguments(dict[str, str]):
    """Notes the names that xacro asks for, since it passes over a misspelt one in silence."""

    def __init__(self, given: Mapping[str, object]) -> None:
        super().__init__({name: _spelled(value) for name, value in given.items()})
        self.asked: set[str] = set()

    def __contains__(self, name: object) -> bool:
        self.asked.add(str(name))
        return super().__contains__(name)

    def __getitem__(self, name: str) -> str:
        self.asked.add(name)
        return super().__getitem__(name)


def expand(path: Path, given: Mapping[str, object], find: Callable[[str], Path]) -> str:
    """`$(find NAME)` becomes `package://NAME`, so a package is looked for only when a file of it is read."""
    from unittest.mock import patch  # it imports asyncio, which would slow every start

    with needing("meshes"):
        import xacro
        from xacro import substitution_args

    arguments = _Arguments(given)
    with _LOCK:
        beside_its_includer = xacro.abs_filename_spec

        def locate(name: str) -> str:
            if not name.startswith(_PACKAGE):
                return str(beside_its_includer(name))
            if wildcard := re.search(r"/[^/]*[*?[].*", name):
                return str(find(name[: wildcard.start()] + "/")) + wildcard[0]
            try:
                return str(find(name))
            except FileNotFoundError:
                return name  # the include may be optional

        # xacro has no option for either look-up.
        with (
            patch.object(substitution_args, "_eval_find", lambda package: _PACKAGE + package),
            patch.object(xacro, "abs_filename_spec", locate),
        ):
            try:
                document = xacro.process_file(str(path), mappings=arguments)
            except MemoryError:
                raise
            except Exception as error:  # an expression may raise anything
                raise _explained(error, xacro.filestack[1:], find) from None
    if unused := sorted(given.keys() - arguments.asked):
        known = ", ".join(sorted(arguments.asked)) or "none"
        raise ValueError(f"it has no xacro argument {unused[0]!r}. Its arguments are: {known}")
    return re.sub(f"file:/+{_PACKAGE}", _PACKAGE, document.documentElement.toxml())


def _spelled(value: object) -> str:
    return str(value).lower() if isinstance(value, bool) else str(value)


def _explained(error: Exception, includes: list[str], find: Callable[[str], Path]) -> Exception:
    cause: Any = error
    while getattr(cause, "exc", None):
        cause = cause.exc
    where = f" in {includes[-1]}" if includes else ""
    if isinstance(cause, FileNotFoundError):
        _, scheme, address = str(cause.filename).partition(_PACKAGE)
        try:
            if scheme:
                find(scheme + address)
        except FileNotFoundError as search:
            error = search
        return FileNotFoundError(f"xacro failed{where}: {error}")
    hint = ". Give it in xacro_arguments" if type(cause).__name__ == "ArgException" else ""
    return ValueError(f"xacro failed{where}: {' '.join(str(error).split())}{hint}")
