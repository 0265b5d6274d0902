"""Check for spare memory, so that a shortage raises `MemoryError` and does not crash a library."""

import numpy as np

_SPARE = 2**22  # bytes


def require_spare_memory() -> None:
    """Call it before NumPy's arithmetic, or zipfile.

    If they cannot get their small working buffers, the first crashes, and the second blames the file.
    """
    np.empty(_SPARE, np.uint8)
