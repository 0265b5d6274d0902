"""Import MuJoCo, or name the extra that brings it."""

from .._support.extras import needing

with needing("dynamics"):
    import mujoco

__all__ = ["mujoco"]
