"""Tells ./run which Python this is: its path outside any virtual environment, then its version."""

import os
import platform
import sys

if sys.version_info < (3, 10):  # noqa: UP036 (this is what says so)
    sys.exit(f"run: python3 is {platform.python_version()}: soilsim needs 3.10 or later")

libc, libc_version = platform.libc_ver()
has_ros_wheels = (
    platform.machine() == "x86_64"
    and libc == "glibc"
    and tuple(map(int, libc_version.split(".")[:2])) >= (2, 28)
    and sys.version_info < (3, 15)
)
print(os.path.realpath(sys.executable))
print(platform.python_version(), "has-ros-wheels" if has_ros_wheels else "")
