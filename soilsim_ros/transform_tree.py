"""The frames of /tf and /tf_static, with their recent history. Stamps are integer nanoseconds."""

from array import array
from bisect import bisect_left, bisect_right
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any

from soilsim_core import Pose
from soilsim_ros.transform import Transform

# A sample takes 64 bytes, so a full tree takes 256 MiB.
MAX_SAMPLES = 4096
MAX_LINKS = 1024

_FIELDS = len(Transform._fields)
_FRAMES_NAMED = 12


class NoChainError(LookupError):
    """Two frames are not connected."""


@dataclass(frozen=True)
class StaticLink:
    parent: str
    child: str
    transform: Transform

    def at(self, stamp: int) -> Transform:
        return self.transform


class MovingLink:
    """The newest samples of one frame in its parent, in the order of their stamps."""

    def __init__(self, parent: str, child: str) -> None:
        self.parent = parent
        self.child = child
        self.stamps = array("q")
        self._values = array("d")

    def insert(self, stamp: int, transform: Transform) -> None:
        """Of two samples with one stamp the first stays, since it may have been stepped already."""
        index = bisect_left(self.stamps, stamp)
        if index < len(self.stamps) and self.stamps[index] == stamp:
            return
        self.stamps.insert(index, stamp)
        self._values[index * _FIELDS : index * _FIELDS] = array("d", transform)
        if len(self.stamps) > MAX_SAMPLES:
            del self.stamps[0], self._values[:_FIELDS]

    def at(self, stamp: int) -> Transform:
        if not self.stamps[0] <= stamp <= self.stamps[-1]:
            raise LookupError(f"{self.parent} -> {self.child} is not known at {stamp} ns")
        index = bisect_left(self.stamps, stamp)
        if self.stamps[index] == stamp:
            return self._sample(index)
        before, after = self.stamps[index - 1 : index + 1]
        return self._sample(index - 1).towards(self._sample(index), (stamp - before) / (after - before))

    def _sample(self, index: int) -> Transform:
        return Transform(*self._values[index * _FIELDS : (index + 1) * _FIELDS])


Link = StaticLink | MovingLink


class Chain:
    """The links between a reference frame and another, each side listed up to their common ancestor."""

    def __init__(self, from_reference: Sequence[Link], from_frame: Sequence[Link]) -> None:
        self._from_reference = from_reference
        self._from_frame = from_frame
        self.moving = [link for link in (*from_reference, *from_frame) if isinstance(link, MovingLink)]

    @property
    def slowest(self) -> MovingLink:
        """The link whose newest sample is oldest. The chain is known up to that sample."""
        return min(self.moving, key=lambda link: link.stamps[-1])

    def stamps(self, after: int, until: int) -> list[int]:
        """The stamps in (after, until] at which some link has a sample and every link is known."""
        after = max(after, *(link.stamps[0] - 1 for link in self.moving))
        until = min(until, self.slowest.stamps[-1])
        found: set[int] = set()
        for link in self.moving:
            found.update(link.stamps[bisect_right(link.stamps, after) : bisect_right(link.stamps, until)])
        return sorted(found)

    def at(self, stamp: int) -> Transform:
        """The frame's pose in the reference frame."""
        return _compose(self._from_reference, stamp).inverse() @ _compose(self._from_frame, stamp)


class TransformTree:
    def __init__(self) -> None:
        self._links: dict[str, Link] = {}  # by child, the one heard of longest ago first

    def add(self, parent: str, child: str, stamp: int | None, transform: Transform) -> None:
        """Record a transform, static if it has no stamp. An unusable one raises ValueError."""
        parent, child = parent.removeprefix("/"), child.removeprefix("/")
        if not parent or not child or parent == child:
            raise ValueError("a transform needs two different frame names")
        transform = Transform.of(Pose(transform.position, transform.orientation))

        link = self._links.pop(child, None)
        if stamp is None:
            link = StaticLink(parent, child, transform)
        else:
            if not isinstance(link, MovingLink) or link.parent != parent:
                link = MovingLink(parent, child)
            link.insert(stamp, transform)
        self._links[child] = link
        if len(self._links) > MAX_LINKS:
            # Static links are sent only once, so they are the last to go.
            moving = (name for name, each in self._links.items() if isinstance(each, MovingLink))
            del self._links[next(moving, next(iter(self._links)))]

    def add_message(self, message: Any, *, static: bool) -> None:
        """Record anything with the fields of geometry_msgs/TransformStamped."""
        p, q = message.transform.translation, message.transform.rotation
        stamp = None if static else nanoseconds(message.header.stamp)
        transform = Transform(p.x, p.y, p.z, q.x, q.y, q.z, q.w)
        self.add(message.header.frame_id, message.child_frame_id, stamp, transform)

    def forget_motion(self) -> None:
        self._links = {child: link for child, link in self._links.items() if isinstance(link, StaticLink)}

    def chain(self, reference: str, frame: str) -> Chain:
        """The links from `reference` to `frame`, or NoChainError with the cause."""
        from_reference, from_frame = self._to_root(reference), self._to_root(frame)
        reference_root = from_reference[-1].parent if from_reference else reference
        frame_root = from_frame[-1].parent if from_frame else frame
        if reference_root != frame_root:
            raise NoChainError(f"TF does not connect '{frame}' to '{reference}' (frames: {self._names()})")
        while from_reference and from_frame and from_reference[-1] is from_frame[-1]:
            del from_reference[-1], from_frame[-1]
        return Chain(from_reference, from_frame)

    def lookup(self, reference: str, frame: str, stamp: int) -> Transform:
        """The frame's pose in `reference`, or LookupError. As in tf2, stamp 0 means the latest."""
        chain = self.chain(reference, frame)
        return chain.at(chain.slowest.stamps[-1] if chain.moving and stamp == 0 else stamp)

    def _to_root(self, frame: str) -> list[Link]:
        links: dict[str, Link] = {}
        while frame in self._links:
            if frame in links:
                raise NoChainError(f"TF has a loop through '{frame}'")
            links[frame] = self._links[frame]
            frame = links[frame].parent
        return list(links.values())

    def _names(self) -> str:
        names = sorted({*self._links, *(link.parent for link in self._links.values())})
        more = f" and {len(names) - _FRAMES_NAMED} more" if len(names) > _FRAMES_NAMED else ""
        return (", ".join(names[:_FRAMES_NAMED]) or "none yet") + more


def nanoseconds(stamp: Any) -> int:
    """Of anything with the fields of builtin_interfaces/Time."""
    return int(stamp.sec) * 1_000_000_000 + int(stamp.nanosec)


def _compose(links: Sequence[Link], stamp: int) -> Transform:
    result = Transform()
    for link in links:
        result = link.at(stamp) @ result
    return result
