"""Export the helpers for errors, optional libraries and draft folders that `soilsim_ros` also uses."""

from ._support.drafts import DraftFolder
from ._support.errors import blaming
from ._support.extras import needing

__all__ = ["DraftFolder", "blaming", "needing"]
