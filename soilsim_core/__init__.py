"""Simulate earthmoving on a height field: bodies cut, push, carry and dump soil. SI units, z up."""

from .body import Body, TrackBody
from .design import CutFill, Volumes, load_design
from .earthmoving import Cut, earthmoving_equation
from .gear import Track, Wheel
from .pose import Pose
from .recording import Recording
from .shapes import Blade, Bucket, Mesh, check_fits
from .simulator import Ledger, Simulator
from .soil import Bekker, Soil
from .stratum import Stratum
from .terrain import Terrain, Window

__all__ = [
    "Bekker",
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
    "Track",
    "TrackBody",
    "Volumes",
    "Wheel",
    "Window",
    "check_fits",
    "earthmoving_equation",
    "load_design",
]
