"""Define the parameters of a body that is a wheel or a track, and read its shape and its place."""

import math

from soilsim_core import Pose, Track, Wheel
from soilsim_core.gear import Gear
from soilsim_core.limits import GEAR_SIZES
from soilsim_ros.config.parameter_types import Angles, Parameter, Real, Vector
from soilsim_ros.tf.transform import Transform

GEAR: dict[str, type[Wheel | Track]] = {"wheel": Wheel, "track": Track}
_GROUSER_HEIGHT = Track(1.0, 1.0, 1.0).grouser_height  # the core's default


def gear_parameters(shape: str, body: str) -> list[Parameter]:
    def size(key: str, description: str, default: float | None = None) -> Real:
        least = GEAR_SIZES[0] if default is None else 0.0
        return Real(f"{body}.{key}", description, default, low=least, high=GEAR_SIZES[1], unit="m")

    if shape == "wheel":
        origin = "the middle of the axle"
        sizes = [size("radius", "Without the lugs."), size("lug_height", "0 for a smooth wheel.", 0.0)]
    else:
        origin = "the middle of the sole"
        sizes = [
            size("length", "Of the sole, between the axles."),
            size("height", "The diameter of its round ends."),
            size("grouser_height", "0 for a smooth belt.", _GROUSER_HEIGHT),
        ]
    return [
        *sizes,
        size("width", "Along its y axis."),
        Vector(f"{body}.offset", f"Where {origin} is in the frame.", [0.0] * 3, axes="xyz"),
        Angles(
            f"{body}.rpy",
            "How it is turned in the frame, as in a URDF. Unturned, it rolls along x, about y.",
            [0.0] * 3,
        ),
    ]


def read_gear(
    shape: str, offset: list[float], rpy: list[float], **sizes: float
) -> tuple[Gear, Transform | None]:
    """The shape, and its pose in the body's frame unless that is the frame's own."""
    if math.hypot(*offset) > GEAR_SIZES[1]:
        raise ValueError(
            f"offset must be within {GEAR_SIZES[1]:g} m of the frame, not {offset}. Is it in metres?"
        )
    mount = Transform.of(Pose.from_angles(offset, *rpy))
    return GEAR[shape](**sizes), None if mount == Transform() else mount
