"""Prints pip's constraints for an environment on top of a sourced ROS 2. The argument is the lock.

ROS is built on the system's NumPy, which must stay. The lock's libraries may need a later one, so pip
chooses their versions, and keeps those that the system has.
"""

import sys
from contextlib import suppress
from importlib.metadata import PackageNotFoundError, version
from pathlib import Path

# What builds and checks the code, and the readers of which an older release will not do.
PINNED = {"cython", "cython-lint", "mypy", "ruff", "setuptools", "types-pyyaml", "rosbags", "trimesh"}

for line in Path(sys.argv[1]).read_text().splitlines():
    if line.partition("==")[0] in PINNED:
        print(line)
with suppress(PackageNotFoundError):
    print(f"numpy=={version('numpy')}")
