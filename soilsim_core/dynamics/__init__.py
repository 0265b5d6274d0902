"""Let MuJoCo move machines through the soil, and the soil push back. This needs the extra `dynamics`."""

from ._errors import InstabilityError
from .coupling import Coupling

__all__ = ["Coupling", "InstabilityError"]
