"""Shape wheels and tracks, which bear a machine on the ground and leave ruts in it."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._support.arguments import number
from .limits import GEAR_SIZES
from .shapes import Mesh

_FACETS = 16  # in a half circle


class Gear(Mesh):
    """A `Wheel` or a `Track`. Its triangles are for drawing: the soil meets the true outline."""

    def __init__(self, radius: float, run: float, width: float, lug_height: float, middle: float) -> None:
        self._outline = radius, run, width, lug_height
        super().__init__(*_drum(radius, run, width, middle))

    @property
    def width(self) -> float:
        return self._outline[2]


class Wheel(Gear):
    """A rigid wheel about the body's y axis. Lugs stand beyond `radius`, and with none it is a roller.

    >>> Wheel(radius=0.5, width=0.4)
    Wheel(radius=0.5, width=0.4, lug_height=0.0)
    """

    def __init__(self, radius: float, width: float, lug_height: float = 0.0) -> None:
        radius, width = number("radius", radius, *GEAR_SIZES), number("width", width, *GEAR_SIZES)
        super().__init__(radius, 0.0, width, number("lug_height", lug_height, 0.0, radius), 0.0)

    @property
    def radius(self) -> float:
        return self._outline[0]

    @property
    def lug_height(self) -> float:
        return self._outline[3]

    def __repr__(self) -> str:
        return f"Wheel(radius={self.radius}, width={self.width}, lug_height={self.lug_height})"


class Track(Gear):
    """A rigid track that runs along the body's x axis, with the middle of its sole at the origin.

    `length` is that of the sole, between the axles. Its ends are half circles, as high as it is.
    """

    def __init__(self, length: float, width: float, height: float, grouser_height: float = 0.025) -> None:
        length, width = number("length", length, *GEAR_SIZES), number("width", width, *GEAR_SIZES)
        radius = number("height", height, *GEAR_SIZES) / 2
        super().__init__(
            radius, length, width, number("grouser_height", grouser_height, 0.0, GEAR_SIZES[1]), radius
        )

    @property
    def length(self) -> float:
        return self._outline[1]

    @property
    def height(self) -> float:
        return 2 * self._outline[0]

    @property
    def grouser_height(self) -> float:
        return self._outline[3]

    def __repr__(self) -> str:
        return (
            f"Track(length={self.length}, width={self.width}, height={self.height}, "
            f"grouser_height={self.grouser_height})"
        )


def stored_shape(shape: Mesh) -> dict[str, Any]:
    """For a save, which keeps gear by its outline and any other shape by its triangles."""
    if isinstance(shape, Gear):
        return {"outline": shape._outline}
    return {"vertices": shape.vertices, "faces": shape.faces}


def restored_shape(state: Any) -> Mesh:
    if "outline" not in state:
        return Mesh(**state)
    radius, run, width, lug_height = state["outline"]
    return Track(run, width, 2 * radius, lug_height) if run else Wheel(radius, width, lug_height)


def _drum(
    radius: float, run: float, width: float, middle: float
) -> tuple[NDArray[np.float64], NDArray[np.int64]]:
    angles = np.linspace(0, np.pi, _FACETS + 1)
    front = np.column_stack([run / 2 + radius * np.sin(angles), -radius * np.cos(angles)])
    x, z = np.concatenate([front, -front]).T
    vertices = np.concatenate(
        [np.column_stack([x, np.full_like(x, y), z + middle]) for y in (-width / 2, width / 2)]
    )
    count = len(x)
    start, inner = np.arange(count), np.arange(1, count - 1)
    end, corner = (start + 1) % count, np.zeros_like(inner)
    rim = [(start, start + count, end + count), (start, end + count, end)]
    sides = [(corner, inner, inner + 1), (corner + count, inner + count + 1, inner + count)]
    return vertices, np.concatenate([np.column_stack(faces) for faces in rim + sides])
