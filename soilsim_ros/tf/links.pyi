from typing import final

from typing_extensions import disjoint_base

from soilsim_ros.tf.noise import Noise

KEPT_SAMPLES: int
LAP_SETBACK: int

@disjoint_base
class Link:
    @property
    def parent(self) -> str: ...
    @property
    def child(self) -> str: ...

@final
class StaticLink(Link): ...

@final
class MovingLink(Link):
    @property
    def oldest(self) -> int: ...
    @property
    def newest(self) -> int: ...
    @property
    def last_heard(self) -> int: ...
    @property
    def strays(self) -> int: ...
    @property
    def noise(self) -> Noise | None: ...
    @property
    def is_filtered(self) -> bool: ...
    def is_due_at(self, stamp: int) -> bool: ...
