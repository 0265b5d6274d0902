"""Run out of memory at a point where that raises `MemoryError`."""

import numpy as np

_SPARE = 2**22  # bytes


def require_spare_memory() -> None:
    """Call it before NumPy's arithmetic, or zipfile.

    If they cannot get their small working buffers, the first crashes, and the second blames the file.
    """
    np.empty(_SPARE, np.uint8)
