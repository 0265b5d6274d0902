"""Simulate earthmoving on a height field: bodies cut, push, carry and dump soil. SI units, z up."""

from .batch import Batch, BatchBody
from .body import Body, TrackBody
from .design import CutFill, Volumes, load_design
from .earthmoving import Cut, earthmoving_equation
from .gear import Track, Wheel
from .pose import Pose
from .rays import Hits, Prop, Surface
from .recording import Recording
from .sensors import DepthCamera, Lidar, Scan, Sensor
from .shapes import Blade, Bucket, Mesh, check_fits
from .simulator import Ledger, Simulator
from .soil import Bekker, Soil
from .stratum import Stratum
from .terrain import Terrain, Window

__all__ = [
    "Batch",
    "BatchBody",
    "Bekker",
    "Blade",
    "Body",
    "Bucket",
    "Cut",
    "CutFill",
    "DepthCamera",
    "Hits",
    "Ledger",
    "Lidar",
    "Mesh",
    "Pose",
    "Prop",
    "Recording",
    "Scan",
    "Sensor",
    "Simulator",
    "Soil",
    "Stratum",
    "Surface",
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
