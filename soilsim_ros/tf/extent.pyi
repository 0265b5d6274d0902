from typing import final

from soilsim_core import Mesh
from soilsim_ros.tf.transform import Transform

@final
class Box:
    def __init__(self, shape: Mesh) -> None: ...
    def swept(self, start: Transform, end: Transform) -> tuple[float, float, float, float]: ...

@final
class Extent:
    def __init__(self, shape: Mesh) -> None: ...

def groups_of(bounds: dict[str, tuple[float, float, float, float]]) -> list[list[str]]: ...
