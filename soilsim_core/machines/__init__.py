"""Describe a machine from its URDF: its links, masses, joints and running gear. This needs no MuJoCo.

`soilsim_core.dynamics.Fleet` puts such machines to work.
"""

from .model import MachineModel
from .parts import Joint, Link, Mount, Tracks, Visual
from .presets import PRESETS

__all__ = ["PRESETS", "Joint", "Link", "MachineModel", "Mount", "Tracks", "Visual"]
