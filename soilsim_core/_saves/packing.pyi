from collections.abc import Sequence
from typing import Any

import numpy as np
from numpy.typing import NDArray

def pack(levels: NDArray[np.int32]) -> dict[str, Any]: ...
def unpack(
    shape: Sequence[int], widths: NDArray[np.uint8], holes: NDArray[np.uint32], words: NDArray[np.uint32]
) -> NDArray[np.int32]: ...
