from collections.abc import Iterable, Iterator

from typing_extensions import disjoint_base

from soilsim_ros.tf.samples import Sample

@disjoint_base
class TfMessage:
    def __init__(self, samples: Iterable[Sample] = ()) -> None: ...
    def __iter__(self) -> Iterator[Sample]: ...
    @property
    def newest(self) -> int: ...

def decode_tf(serialized: bytes) -> TfMessage: ...
