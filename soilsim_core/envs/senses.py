"""Add lidars and depth cameras to an environment's observations."""

import math
from collections.abc import Mapping
from typing import Any

import numpy as np
from numpy.typing import NDArray

from .._support.arguments import instance
from ..dynamics import Fleet
from ..machines import MachineModel
from ..sensors import DepthCamera, Lidar, Scan, Sensor
from ._library import gymnasium

STATE = "state"
Values = NDArray[np.float32]


class Senses:
    """Each is read at its own rate, and keeps its last reading until the next."""

    def __init__(self, sensors: Mapping[str, Lidar | DepthCamera], model: MachineModel) -> None:
        instance("sensors", sensors, Mapping)
        links = [link.name for link in model.links]
        for name, sensor in sensors.items():
            instance(f"sensors[{name!r}]", sensor, Sensor)
            if name == STATE:
                raise ValueError(f"a sensor cannot be named {STATE!r}, since the rest of the observation is")
            if sensor.link not in ("", *links):
                raise ValueError(
                    f"{name} is on the link {sensor.link!r}, but the links are {', '.join(links)}"
                )
        self._sensors = dict(sensors)

    def space(self, state: gymnasium.Space[Any]) -> gymnasium.Space[Any]:
        boxes = {
            name: gymnasium.spaces.Box(0.0, sensor.max_range, sensor.shape, np.float32)
            for name, sensor in self._sensors.items()
        }
        return gymnasium.spaces.Dict({STATE: state, **boxes}) if boxes else state

    def start(self, random: np.random.Generator) -> None:
        seed = int(random.integers(2**63))
        self._randoms = {
            name: np.random.default_rng([seed, number, sensor.seed])
            for number, (name, sensor) in enumerate(self._sensors.items())
        }
        self._readings: dict[str, Values] = {}
        self._ticks = dict.fromkeys(self._sensors, -1)

    def beside(self, state: Values, fleet: Fleet, machine: str) -> Values | dict[str, Values]:
        """No return reads as the sensor's greatest range."""
        if not self._sensors:
            return state
        for name, sensor in self._sensors.items():
            if (tick := math.floor(fleet.time * sensor.rate + 1e-6)) > self._ticks[name]:
                reading = fleet.sense(machine, sensor, self._randoms[name])
                ranges = reading.ranges if isinstance(reading, Scan) else reading
                self._readings[name], self._ticks[name] = np.fmin(ranges, np.float32(sensor.max_range)), tick
        return {STATE: state} | {name: reading.copy() for name, reading in self._readings.items()}
