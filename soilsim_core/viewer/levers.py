"""Put a machine's levers on the page, and turn their positions into its commands."""

from typing import NamedTuple

import viser

from ..dynamics import Machine
from .panel import set_value

_TURN_RATE = 0.5  # rad/s at full lever
_NOTCH = 0.1


class Lever(NamedTuple):
    label: str
    left: str  # what its ends do
    right: str
    joint: str = ""
    sign: int = 1  # of the joint's speed, with the lever to the right


_TRAVEL, _STEER = Lever("Travel", "back", "ahead"), Lever("Steer", "left", "right")
LEVERS = {
    "excavator": (
        Lever("Swing", "left", "right", "swing_joint", -1),
        Lever("Boom", "down", "up", "boom_joint", -1),
        Lever("Arm", "in", "out", "arm_joint", -1),
        Lever("Bucket", "curl", "dump", "bucket_joint", -1),
    ),
    "dozer": (Lever("Blade", "down", "up", "lift_joint", -1), Lever("Tilt", "left", "right", "tilt_joint")),
    "loader": (
        Lever("Arms", "down", "up", "lift_joint", -1),
        Lever("Bucket", "curl", "dump", "bucket_joint"),
    ),
    "carrier": (Lever("Bed", "down", "tip", "bed_joint", -1),),
}


class Levers:
    """Each sets a speed, up to the greatest, and stays where it is put."""

    def __init__(self, gui: viser.GuiApi, preset: str) -> None:
        self._sliders = {
            lever: gui.add_slider(
                lever.label,
                -1.0,
                1.0,
                _NOTCH,
                0.0,
                marks=((-1.0, lever.left), (0.0, "stop"), (1.0, lever.right)),
            )
            for lever in (*LEVERS[preset], _TRAVEL, _STEER)
        }

    def work(self, machine: Machine) -> None:
        shares = {lever: _share(slider.value) for lever, slider in self._sliders.items()}
        machine.drive(shares.pop(_TRAVEL) * machine.model.max_speed, -shares.pop(_STEER) * _TURN_RATE)
        joints = machine.model.joints
        machine.command(
            velocities={
                lever.joint: lever.sign * share * joints[lever.joint].speed for lever, share in shares.items()
            }
        )

    def centre(self) -> None:
        for slider in self._sliders.values():
            if slider.value:
                set_value(slider, 0.0)

    def remove(self) -> None:
        for slider in self._sliders.values():
            slider.remove()


def _share(position: float) -> float:
    """Finer near the middle. The position comes from a browser, so it may be anything."""
    return position * abs(position) if abs(position) <= 1 else 0.0
