"""Work out the joints of the preset excavator from where its teeth are to be."""

import math
from typing import NamedTuple

from soilsim_core.machines import MachineModel
from soilsim_ros.session.machine_frames import LinkFrames
from soilsim_ros.tf.transform import Transform

MODEL = MachineModel.preset("excavator")
FRAMES = LinkFrames(MODEL)
PLACE_ON_SITE = Transform(-4.4, -1.8, 0.0)
TEETH = (1.4, -1.0)  # x and z in bucket_link, as in config/soilsim.yaml

_ORIGINS = {link.name: link.origin[:3, 3].tolist() for link in MODEL.links}
_BOOM_FOOT, _BOOM_LENGTH, _ARM_LENGTH = (
    _ORIGINS["boom_link"],
    _ORIGINS["arm_link"][0],
    _ORIGINS["bucket_link"][0],
)


class Posture(NamedTuple):
    """What an operator thinks in."""

    reach: float  # of the teeth from the swing axis
    height: float  # of the teeth
    pitch: float  # of the bucket's floor: positive lowers the teeth
    swing: float = 0.0


def joint_positions(posture: Posture) -> dict[str, float]:
    cos, sin = math.cos(posture.pitch), math.sin(posture.pitch)
    # The bucket's hinge, seen from the boom's foot. The teeth point back at the machine.
    ahead = posture.reach + TEETH[0] * cos + TEETH[1] * sin - _BOOM_FOOT[0]
    above = posture.height + TEETH[0] * sin - TEETH[1] * cos - _BOOM_FOOT[2]
    distance = math.hypot(ahead, above)
    boom = math.atan2(above, ahead) + _angle_between(_BOOM_LENGTH, distance, opposite=_ARM_LENGTH)
    arm = boom + _angle_between(_BOOM_LENGTH, _ARM_LENGTH, opposite=distance) - math.pi
    return {
        "swing_joint": posture.swing,
        "boom_joint": -boom,
        "arm_joint": boom - arm,
        "bucket_joint": arm - posture.pitch,
    }


def joint_transforms(posture: Posture) -> list[tuple[str, str, Transform]]:
    """Parent, child and transform of each moving link."""
    return FRAMES.moving(joint_positions(posture))


def _angle_between(a: float, b: float, *, opposite: float) -> float:
    return math.acos((a**2 + b**2 - opposite**2) / (2 * a * b))
