"""`Recording`: what a body felt and held at each row of a path."""

from dataclasses import dataclass

import numpy as np
from numpy.typing import NDArray


@dataclass(frozen=True, eq=False)
class Recording:
    """From `Simulator.follow`. Row `k` is what `Body` would have given after the step to row `k`."""

    force: NDArray[np.float64]  # (n, 3), N
    torque: NDArray[np.float64]  # (n, 3), N·m
    payload_volume: NDArray[np.float64]  # (n,), m³
    payload_mass: NDArray[np.float64]  # (n,), kg
    work: NDArray[np.float64]  # (n,), J


def recording_of(readings: NDArray[np.float64]) -> Recording:
    """From the engine's rows of force, torque, work, and payload volume and mass."""
    parts = slice(3), slice(3, 6), 6, 7, 8
    force, torque, work, volume, mass = (readings[..., part] + 0.0 for part in parts)
    return Recording(force, torque, volume, mass, work)
