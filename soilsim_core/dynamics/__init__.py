"""Let MuJoCo move machines through the soil, and the soil push back. This needs the extra `dynamics`."""

from ._errors import InstabilityError
from .coupling import Coupling
from .fleet import Fleet
from .machine import Machine, Motion

__all__ = ["Coupling", "Fleet", "InstabilityError", "Machine", "Motion"]
