"""Turn a machine's model into the plain values that a save holds, and back."""

from typing import Any

from ..gear import restored_shape, stored_shape
from .model import MachineModel
from .parts import Inertial, Joint, Link, Mount, Visual


def stored_model(model: MachineModel) -> dict[str, Any]:
    links = [
        link._asdict()
        | {"joint": link.joint and link.joint._asdict(), "inertial": link.inertial._asdict()}
        | {"visuals": [visual._asdict() for visual in link.visuals]}
        for link in model.links
    ]
    mounts = {
        name: each._asdict() | {"shape": stored_shape(each.shape)} for name, each in model.mounts.items()
    }
    # As pairs, since a name could be one of the archive's own keys.
    return vars(model) | {
        "links": links,
        "mounts": list(mounts.items()),
        "posture": list(model.posture.items()),
    }


def restored_model(state: Any) -> MachineModel:
    links = tuple(
        Link(**link)._replace(
            joint=link["joint"] and Joint(**link["joint"]),
            inertial=Inertial(**link["inertial"]),
            visuals=tuple(Visual(**visual) for visual in link["visuals"]),
        )
        for link in state["links"]
    )
    mounts = {
        name: Mount(**each | {"shape": restored_shape(each["shape"])}) for name, each in state["mounts"]
    }
    parts = {"links": links, "mounts": mounts, "posture": dict(state["posture"])}
    return MachineModel(**state | parts | {"warnings": tuple(state["warnings"])})
