"""Define the parameters of the machines' timestep, and of the clock that the node may own."""

from dataclasses import dataclass
from typing import Any

from soilsim_core.limits import TIMESTEPS
from soilsim_ros.config.parameter_types import Flag, Real, section_values
from soilsim_ros.errors import ParameterError

CLOCK_PARAMETERS = (
    Real("clock.step", "The machines' timestep.", 0.01, low=TIMESTEPS[0], high=TIMESTEPS[1], unit="s"),
    Flag("clock.publish", "Keep a time of its own, and publish it on /clock.", False),
    Real("clock.speed", "Over real time. 0 is as fast as it can.", 1.0, low=0.0, high=1e6, unit="factor"),
    Flag("clock.paused", "Start paused.", False),
)


@dataclass(frozen=True)
class ClockSettings:
    step: float
    publish: bool
    speed: float
    paused: bool


def read_clock(given: dict[str, Any]) -> ClockSettings:
    clock = ClockSettings(**section_values(CLOCK_PARAMETERS, given))
    if not clock.publish and (clock.paused or clock.speed != 1):
        raise ParameterError("clock.speed and clock.paused are for the node's own clock: set clock.publish")
    return clock
