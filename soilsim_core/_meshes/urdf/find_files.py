"""Find the file that a URDF names, by its path or in a ROS package."""

import os
from collections.abc import Iterator, Sequence
from contextlib import suppress
from pathlib import Path
from urllib.parse import unquote

from ..reading import xml_root

_MANIFESTS = ("package.xml", "*/package.xml", "*/*/package.xml", "*/*/*/package.xml")


def find_file(name: str, urdf_folder: Path | None, package_paths: Sequence[Path]) -> Path:
    """Or a folder, if the name ends in a slash."""
    tried, exists = [], os.path.isdir if name.endswith("/") else os.path.isfile
    for path in _candidates(name, urdf_folder, package_paths):
        if exists(path):
            return path
        tried.append(f"\n  {path}")
    raise FileNotFoundError(
        f"cannot find {name}. Source the workspace that has it, or add its folder to package_paths. "
        f"Tried:{''.join(dict.fromkeys(tried)) or ' nothing, for lack of a folder to look in'}"
    )


def split_package_address(address: str) -> tuple[str, str]:
    """The package that `package://NAME/FILE` names, and the path inside it."""
    package, _, inside = unquote(address.removeprefix("package://")).lstrip("/").partition("/")
    return package, inside.lstrip("/")


def installed_package(package: str) -> Path | None:
    """Its share folder, by the ament index of the sourced workspaces. An overlay hides what is under it."""
    for prefix in filter(None, os.environ.get("AMENT_PREFIX_PATH", "").split(os.pathsep)):
        if os.path.isfile(Path(prefix, "share/ament_index/resource_index/packages", package)):
            return Path(prefix, "share", package)
    return None


def _candidates(name: str, urdf_folder: Path | None, package_paths: Sequence[Path]) -> Iterator[Path]:
    scheme, _, rest = name.rpartition("://")
    beside = [urdf_folder] if urdf_folder else []
    if scheme == "package":
        package, inside = split_package_address(name)
        for folder in _package_folders(package, beside, package_paths):
            yield folder / inside
    elif scheme in ("", "file"):
        path = Path(unquote(rest) if scheme else rest)
        yield from [path] if path.is_absolute() else [folder / path for folder in (*beside, *package_paths)]
    else:
        raise ValueError(f"cannot open {name}: a mesh is named by package://, file:// or a path")


def _package_folders(package: str, beside: list[Path], package_paths: Sequence[Path]) -> Iterator[Path]:
    """Where a package may be, the surest place first."""
    for folder in package_paths:
        yield folder / package
        for pattern in _MANIFESTS:
            yield from (path.parent for path in sorted(folder.glob(pattern)) if _is(path.parent, package))
    if share := installed_package(package):
        yield share
    around = [folder for start in beside for folder in (start, *start.parents)]
    for folder in around:
        yield folder if _is(folder, package) else folder / package
    # A package's files copied out of it. Another package's file of the same name is not the one meant.
    yield from (
        folder for folder in (*package_paths, *around[:2]) if not os.path.isfile(folder / "package.xml")
    )


def _is(folder: Path, package: str) -> bool:
    with suppress(OSError, ValueError):
        return xml_root((folder / "package.xml").read_bytes()).findtext("name", "").strip() == package
    return False
