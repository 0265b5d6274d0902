"""Turn arguments into plain values, or say what is wrong with them."""

import math
from collections.abc import Iterable
from numbers import Real

from ..limits import MAX_COORDINATE


def number(name: str, value: float, least: float = -MAX_COORDINATE, most: float = MAX_COORDINATE) -> float:
    if not isinstance(value, float | Real):
        raise TypeError(f"{name} must be a number, not {value!r}")
    if not least <= value <= most:
        if value != value or abs(value) == math.inf:
            raise ValueError(f"{name} must be finite, not {value}")
        raise ValueError(f"{name} must be from {least:g} to {most:g}, not {value}")
    return float(value)


def numbers(name: str, values: Iterable[float], count: int) -> tuple[float, ...]:
    try:
        result = tuple([number(name, value) for value in values])
    except TypeError:
        raise TypeError(f"{name} must be {count} numbers, not {values!r}") from None
    if len(result) != count:
        raise ValueError(f"{name} must be {count} numbers, not {len(result)}")
    return result


def instance(name: str, value: object, kind: type) -> None:
    if not isinstance(value, kind):
        raise TypeError(f"{name} must be a {kind.__name__}, not {type(value).__name__}")


def checked_window(window: tuple[slice, slice] | None) -> tuple[slice, slice]:
    """None stands for the whole site."""
    if window is None:
        return slice(None), slice(None)
    if not (isinstance(window, tuple) and [type(part) for part in window] == [slice, slice]):
        raise TypeError(f"window must be two slices, as from terrain.window(bounds), not {window!r}")
    return window
