"""Give the transform of each of a machine's links from its parent, as TF has them."""

import math
from collections.abc import Mapping

from soilsim_core.machines import MachineModel
from soilsim_core.machines.parts import Floats
from soilsim_ros.tf.transform import Transform


def transform_of(pose: Floats) -> Transform:
    """From a 4 by 4 matrix."""
    from scipy.spatial.transform import Rotation  # slow to import, and only machines need it

    return Transform(*pose[:3, 3].tolist(), *Rotation.from_matrix(pose[:3, :3]).as_quat().tolist())


class LinkFrames:
    """Each transform comes with its parent and its child. Frames are the links' names, after `prefix`."""

    def __init__(self, model: MachineModel, prefix: str = "") -> None:
        self.root = prefix + model.links[0].name
        self._links = [
            (prefix + link.parent, prefix + link.name, transform_of(link.origin), link.joint)
            for link in model.links[1:]
        ]
        self.fixed = [(parent, child, origin) for parent, child, origin, joint in self._links if not joint]

    def moving(self, positions: Mapping[str, float]) -> list[tuple[str, str, Transform]]:
        found = []
        for parent, child, origin, joint in self._links:
            if joint:
                position, (x, y, z) = positions[joint.name], joint.axis.tolist()
                if joint.slides:
                    motion = Transform(x * position, y * position, z * position)
                else:
                    sin = math.sin(position / 2)
                    motion = Transform(0.0, 0.0, 0.0, x * sin, y * sin, z * sin, math.cos(position / 2))
                found.append((parent, child, origin @ motion))
        return found
