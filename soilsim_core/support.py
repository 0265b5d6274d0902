"""Lend the core's handling of errors, extras and files to the programs built on it, such as the node."""

from ._support.drafts import DraftFolder
from ._support.errors import blaming
from ._support.extras import needing

__all__ = ["DraftFolder", "blaming", "needing"]
