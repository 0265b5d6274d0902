"""Simulate earthmoving on a height field: bodies cut, push, carry and dump soil. SI units, z up."""

from .body import Body
from .design import CutFill, Volumes, load_design
from .earthmoving import Cut, earthmoving_equation
from .pose import Pose
from .recording import Recording
from .shapes import Blade, Bucket, Mesh, check_fits
from .simulator import Ledger, Simulator
from .soil import Soil
from .stratum import Stratum
from .terrain import Terrain, Window

__all__ = [
    "Blade",
    "Body",
    "Bucket",
    "Cut",
    "CutFill",
    "Ledger",
    "Mesh",
    "Pose",
    "Recording",
    "Simulator",
    "Soil",
    "Stratum",
    "Terrain",
    "Volumes",
    "Window",
    "check_fits",
    "earthmoving_equation",
    "load_design",
]
