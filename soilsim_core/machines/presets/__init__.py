"""List the machines that come with soilsim. Their URDFs have real masses, efforts and speeds."""

from pathlib import Path
from typing import Any

from ..parts import Tracks

_FOLDER = Path(__file__).parent
_WHEELS = [f"{end}_{side}_wheel" for end in ("front", "rear") for side in ("left", "right")]

# The arguments of `MachineModel.from_urdf` for each.
PRESETS: dict[str, dict[str, Any]] = {
    name: {"file": _FOLDER / f"{name}.urdf", **arguments}
    for name, arguments in {
        "excavator": {
            "tools": ["bucket_link"],
            "tracks": Tracks(3.5, 0.6, 2.2, 0.9),
            "posture": {"boom_joint": -0.7, "arm_joint": 1.9},
        },
        "dozer": {
            "tools": ["blade_link"],
            "tracks": Tracks(2.6, 0.55, 1.8, 0.8),
            "posture": {"lift_joint": -0.1},
            "max_speed": 2.5,
        },
        "loader": {
            "tools": ["bucket_link"],
            "wheels": _WHEELS,
            "steering": "steering_joint",
            "posture": {"lift_joint": -0.1},
            "max_speed": 5.0,
        },
        "carrier": {"tools": ["bed_link"], "tracks": Tracks(3.6, 0.7, 2.1, 0.9), "max_speed": 3.0},
    }.items()
}

# For those whose own posture is one to travel in.
READY_POSTURES = {"excavator": {"boom_joint": -0.5, "arm_joint": 1.3, "bucket_joint": -1.5}}
