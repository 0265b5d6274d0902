"""`Body`: read the pose, load and force of a tool or a bed in a simulator."""

import os
from collections.abc import Iterable
from dataclasses import dataclass, field

import numpy as np
from numpy.typing import NDArray

from ._engine.engine import Engine
from ._engine.sampling import height_map
from ._support.arguments import number
from .gear import Gear, Track
from .limits import MAX_BELT
from .pose import Pose
from .shapes import Mesh


@dataclass(frozen=True)
class Label:
    """Stands for one body in the engine and in its copies and pickles, and for no later one of that name."""

    name: str
    shape: Mesh = field(compare=False)
    token: bytes = field(default_factory=lambda: os.urandom(16))

    @property
    def is_gear(self) -> bool:
        return isinstance(self.shape, Gear)

    def fits(self, other: "Label") -> bool:
        ours, theirs = self.shape, other.shape
        if isinstance(ours, Gear) or isinstance(theirs, Gear):
            return repr(ours) == repr(theirs)
        return np.array_equal(ours.vertices, theirs.vertices) and np.array_equal(ours.faces, theirs.faces)


class Body:
    """A live view of one body, from `Simulator.add_body` or `Simulator.bodies`."""

    def __init__(self, engine: Engine, label: Label) -> None:
        self._engine, self._label, self._name = engine, label, label.name

    @property
    def name(self) -> str:
        return self._name

    @property
    def shape(self) -> Mesh:
        return self._label.shape

    @property
    def pose(self) -> Pose:
        row = self._present.pose(self._name)
        return Pose(row[:3], row[3:])

    @property
    def payload_volume(self) -> float:
        """The room, in m³, of the soil that would stay in the body if it were lifted clear now."""
        return self._present.payload_volume(self._name)

    @property
    def payload_mass(self) -> float:
        """Of that soil, in kg."""
        return self._present.payload_mass(self._name)

    @property
    def soil_volume(self) -> float:
        """The room, in m³, of all the soil that rests on it. In a pile, that is more than its payload."""
        return self._present.soil_volume(self._name)

    @property
    def force(self) -> NDArray[np.float64]:
        """What the soil does to the body, its load's weight included: newtons along the world's axes."""
        return self._present.force(self._name)

    @property
    def torque(self) -> NDArray[np.float64]:
        """The moment of those forces about the body's origin: newton-metres along the world's axes."""
        return self._present.torque(self._name)

    @property
    def stiffness(self) -> NDArray[np.float64]:
        """Minus d(force, torque) / d(move, turn), 6 by 6: along the world's axes, about the body's origin.

        Each contact counts as going on the way that it last went: soft if it yields, and stiff if it holds.
        """
        return self._present.stiffness(self._name)

    @property
    def work(self) -> float:
        """Joules that the body has spent against `force` and `torque` since it was added."""
        return self._present.work(self._name)

    def soil_points(self) -> NDArray[np.float64]:
        """The load's surface in the world frame, shape (n, 3): a point for each column of soil."""
        return self._present.soil_points(self._name)

    def height_map(
        self, shape: Iterable[int] = (32, 32), spacing: float = 0.1, center: Iterable[float] = (0.0, 0.0)
    ) -> NDArray[np.float64]:
        """The ground around it, as `Simulator.height_map` gives it for the body's pose."""
        return height_map(self._present, self._name, shape, spacing, center)

    def __repr__(self) -> str:
        try:
            return f"<Body {self._name!r} with {self.payload_volume:.4g} m³>"
        except KeyError:
            return f"<Body {self._name!r} removed>"

    @property
    def _present(self) -> Engine:
        """The engine knows bodies by name, and another may have taken this one's."""
        label = self._engine.labels.get(self._name)
        if label is not self._label and label != self._label:
            raise KeyError(f"the body {self._name!r} has been removed")
        return self._engine


class TrackBody(Body):
    """The body of a `Track`, which has a belt to run."""

    @property
    def belt(self) -> float:
        """Metres of belt that the next step of this body runs. Positive drives it along its x axis."""
        return self._present.belt(self._name)

    @belt.setter
    def belt(self, metres: float) -> None:
        self._present.set_belt(self._name, number("belt", metres, -MAX_BELT, MAX_BELT))

    @property
    def belt_force(self) -> float:
        """Newtons with which the soil holds back the belt from running forwards."""
        return self._present.belt_force(self._name)


def body_of(engine: Engine, label: Label) -> Body:
    return TrackBody(engine, label) if isinstance(label.shape, Track) else Body(engine, label)
