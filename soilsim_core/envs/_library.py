"""Import Gymnasium, or name the extra that brings it."""

from .._support.extras import needing

with needing("envs"):
    import gymnasium

__all__ = ["gymnasium"]
