"""Turn arguments into plain values, or say what is wrong with them.

It is compiled since a controller makes a `Pose` at every step.
"""

from libc.math cimport INFINITY

from numbers import Real

import numpy as np

from .. import limits

cdef object LEAST = -limits.MAX_COORDINATE, MOST = limits.MAX_COORDINATE
cdef object ARRAY = np.ndarray, DOUBLE = np.dtype(np.float64)


def number(name, value, least=LEAST, most=MOST):
    return checked_number(name, value, least, most)


cdef object checked_number(name, value, least, most):
    if not isinstance(value, (float, int, Real)):  # asking the abstract class is slow
        raise TypeError(f"{name} must be a number, not {value!r}")
    if not least <= value <= most:
        if value != value or abs(value) == INFINITY:
            raise ValueError(f"{name} must be finite, not {value}")
        raise ValueError(f"{name} must be from {least:g} to {most:g}, not {value}")
    return float(value)


cpdef tuple numbers(name, values, Py_ssize_t count):
    # Looping over an array is slow, since it makes a NumPy scalar of each number.
    items = values.tolist() if type(values) is ARRAY and values.dtype is DOUBLE else values
    try:
        result = tuple([checked_number(name, value, LEAST, MOST) for value in items])
    except TypeError:
        raise TypeError(f"{name} must be {count} numbers, not {values!r}") from None
    if len(result) != count:
        raise ValueError(f"{name} must be {count} numbers, not {len(result)}")
    return result


def instance(name, value, kind):
    if not isinstance(value, kind):
        raise TypeError(f"{name} must be a {kind.__name__}, not {type(value).__name__}")


def checked_window(window):
    """None stands for the whole site."""
    if window is None:
        return slice(None), slice(None)
    if not (isinstance(window, tuple) and [type(part) for part in window] == [slice, slice]):
        raise TypeError(f"window must be two slices, as from terrain.window(bounds), not {window!r}")
    return window
