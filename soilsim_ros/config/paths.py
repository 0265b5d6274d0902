"""Where the files that parameters name are."""

import os
from pathlib import Path
from urllib.parse import unquote


def resolve(location: str) -> Path:
    """A path, which may start with ~, or a file:// or package:// address."""
    if location.startswith("file://"):
        location = unquote(location.removeprefix("file://"))
    if not location.startswith("package://"):
        return Path(os.path.expanduser(location)).absolute()
    try:  # imported here, since no other kind of location needs ROS
        from ament_index_python import PackageNotFoundError, get_package_share_path
    except ModuleNotFoundError:
        raise FileNotFoundError(f"{location} needs a sourced ROS workspace: give a path instead") from None

    package, _, inside = unquote(location).removeprefix("package://").partition("/")
    try:
        return Path(get_package_share_path(package), inside)
    except PackageNotFoundError:
        raise FileNotFoundError(f"{location}: no sourced workspace has the package '{package}'") from None
