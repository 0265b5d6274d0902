"""Recognise the numbers that surveys write where they have no height."""

from typing import Any, Literal

import numpy as np
from numpy.typing import NDArray

ALWAYS = (-9999, -32768)
EXTREME = 1e9  # and beyond: the ends of the float and 32-bit types
# These can be true heights too, on the sea bed or in millimetres. Then there are others near them.
_WHOLE = (-999, -10000, -32767, -99999, -999999, 9999, 32767, 65535, 99999)
_DECIMAL = (-999.9, -999.99, -999.999, -9999.9, -9999.99, -9999.999)
IF_ALONE = (*_WHOLE, *_DECIMAL, *np.array(_DECIMAL, np.float32).tolist())
NEAR = 50


def unmasked(array: NDArray[Any], order: Literal["K", "F"] = "K") -> NDArray[np.float64]:
    """A plain copy, with NaN where `array` is masked."""
    values = np.array(array, np.float64, order=order)
    if isinstance(array, np.ma.MaskedArray):
        np.copyto(values, np.nan, where=array.mask)
    return values


def blank_missing(values: NDArray[np.float64], nodata: float | None = None) -> NDArray[np.float64]:
    """Turn them into NaN, in place."""
    if nodata is not None:
        with np.errstate(over="ignore"):
            values[(values == nodata) | (values == float(np.float32(nodata)))] = np.nan
    least, most = np.fmin.reduce(values, None, initial=0), np.fmax.reduce(values, None, initial=0)
    if least > -999 and most < 9999:
        return values
    values[np.isin(values, ALWAYS) | (np.abs(values) >= EXTREME)] = np.nan
    marked = np.isin(values, IF_ALONE)
    for mark in np.unique(values[marked]):
        if not (np.abs(values[~marked] - mark) < NEAR).any():
            values[values == mark] = np.nan
    return values
