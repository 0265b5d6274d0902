"""Find the file or folder that a parameter names."""

import os
from pathlib import Path
from urllib.parse import unquote

from soilsim_core.urdf import installed_package, split_package_address


def resolve(location: str) -> Path:
    """A path, which may start with ~, or a file:// or package:// address."""
    if location.startswith("file://"):
        location = unquote(location.removeprefix("file://"))
    if not location.startswith("package://"):
        return Path(os.path.expanduser(location)).absolute()
    package, inside = split_package_address(location)
    if share := installed_package(package):
        return share / inside
    if not os.environ.get("AMENT_PREFIX_PATH"):
        raise FileNotFoundError(f"{location} needs a sourced ROS workspace: give a path instead")
    raise FileNotFoundError(f"{location}: no sourced workspace has the package '{package}'")
