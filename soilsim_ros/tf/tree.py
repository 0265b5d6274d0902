"""Keep the frames of /tf and /tf_static with their recent history, and look up poses among them."""

import sys
from bisect import bisect_right
from collections.abc import Container, Iterable
from difflib import get_close_matches
from typing import Any, NamedTuple

from soilsim_ros.tf.links import LAP_SETBACK, Link, MovingLink, StaticLink
from soilsim_ros.tf.noise_filter import NoiseFilter
from soilsim_ros.tf.stamps import FOREVER, NEVER, nanoseconds
from soilsim_ros.tf.transform import Transform

# A full tree takes 300 MiB.
MAX_LINKS = 1024

_FRAMES_NAMED = 24

Sample = tuple[str, str, int, Transform]  # with the parent, the child and the stamp


def sample_of(message: Any) -> Sample:
    """Of anything with the fields of geometry_msgs/TransformStamped."""
    header, p, q = message.header, message.transform.translation, message.transform.rotation
    pose = Transform(p.x, p.y, p.z, q.x, q.y, q.z, q.w)
    return header.frame_id, message.child_frame_id, nanoseconds(header.stamp), pose


class NoChainError(LookupError):
    """Two frames are not connected."""


class Rewind(NamedTuple):
    """A link's newest stamp has gone back, and its history has started again."""

    child: str
    before: int
    after: int


class Chain:
    """The links from a frame to a reference frame."""

    def __init__(self, upward: list[Link], downward: list[Link]) -> None:
        """Up from the frame to the common ancestor, and then down to the reference."""
        self.links = upward + downward
        self.upward_count = len(upward)
        self.moving = [link for link in self.links if isinstance(link, MovingLink)]

    @property
    def start(self) -> int:
        """The chain is known from `start` to `end`, both included."""
        return max([link.stamps[0] for link in self.moving], default=NEVER)

    @property
    def end(self) -> int:
        return min([link.stamps[-1] for link in self.moving], default=FOREVER)

    def stamp_after(self, stamp: int) -> int:
        """The next at which some link has a sample, or FOREVER."""
        found = FOREVER
        for link in self.moving:
            if link.stamps[-1] > stamp:
                found = min(found, link.stamps[bisect_right(link.stamps, stamp)])
        return found

    def stamp_until(self, stamp: int) -> int:
        """The last at which some link has a sample, up to `stamp` and to `end`, or NEVER."""
        stamp = min(stamp, self.end)
        begun = (link.stamps for link in self.moving if link.stamps[0] <= stamp)
        return max((stamps[bisect_right(stamps, stamp) - 1] for stamps in begun), default=NEVER)

    def poses_along(self, stamp: int) -> list[Transform]:
        """The frame's pose before each link, and last in the reference frame."""
        poses = [Transform()]
        for index, link in enumerate(self.links):
            across = link.at(stamp) if index < self.upward_count else link.at(stamp).inverse()
            poses.append(across @ poses[-1] if index else across)
        return poses

    def at(self, stamp: int) -> Transform:
        """The frame's pose in the reference frame."""
        return self.poses_along(stamp)[-1]


class TransformTree:
    def __init__(self, max_noise: float = 0.0) -> None:
        """Noise of up to `max_noise` metres is filtered out of each link."""
        self._max_noise = max_noise
        self._links: dict[str, Link] = {}  # by child, the one heard of longest ago first

    def add(self, parent: str, child: str, stamp: int | None, transform: Transform) -> Rewind | None:
        """Record a transform, static if it has no stamp. An unusable one raises ValueError."""
        parent, child = sys.intern(parent.removeprefix("/")), child.removeprefix("/")
        if not parent or not child or parent == child:
            raise ValueError("a transform needs two different frame names")
        if stamp is not None and isinstance(known := self._links.get(child), MovingLink):
            known.last_heard = stamp
        transform = transform.checked()

        link, rewind = self._links.pop(child, None), None
        if stamp is None:
            link = StaticLink(parent, child, transform)
        elif not isinstance(link, MovingLink):
            link = MovingLink(parent, child, stamp, transform, NoiseFilter(self._max_noise, stamp, transform))
        else:
            link.insert(parent, stamp, transform)
            if link.next_lap and link.has_lapped:
                link, rewind = link.next_lap, Rewind(child, link.stamps[-1], stamp)
                link.last_heard = stamp
        self._links[child] = link
        if len(self._links) > MAX_LINKS:
            # Static links are sent only once, so they are the last to go.
            moving = (name for name, each in self._links.items() if isinstance(each, MovingLink))
            del self._links[next(moving, next(iter(self._links)))]
        return rewind

    def add_message(self, message: Any, *, static: bool) -> Rewind | None:
        parent, child, stamp, transform = sample_of(message)
        return self.add(parent, child, None if static else stamp, transform)

    def expect_rewind(self, before: int, after: int) -> None:
        """The clock has gone back, so the links that keep to it are about to."""
        if before - after > LAP_SETBACK:
            return  # TF will show it alone, and then it does not matter which of the two comes first
        for link in self._links.values():
            if isinstance(link, MovingLink) and link.is_still_at(before, after):
                link.expect_lap()

    def share_rewind(self, rewind: Rewind, children: Iterable[str]) -> set[str]:
        """Drop the old lap of those among some links that are still on it, and name them."""
        restarted = set()
        for child in children:
            link = self._links.get(child)
            if isinstance(link, MovingLink) and link.is_still_at(rewind.before, rewind.after):
                restarted.add(child)
                self._links[child] = link.on_next_lap()
        return restarted

    def forget_motion(self) -> None:
        self._links = {child: link for child, link in self._links.items() if isinstance(link, StaticLink)}

    def chain(self, reference: str, frame: str, stamp: int = FOREVER) -> Chain:
        """By the parents that frames have at `stamp`. Raises NoChainError, with the cause."""
        chain = self.find_chain(reference, frame, stamp)
        if chain is None:
            raise NoChainError(self._why_apart(reference, frame, stamp))
        return chain

    def find_chain(self, reference: str, frame: str, stamp: int = FOREVER) -> Chain | None:
        """As `chain`, without the cost of explaining a failure."""
        upward, top = self._climb(frame, stamp, (reference,))
        if top == reference:
            return Chain(list(upward.values()), [])
        ancestors = [*upward, top]
        downward, common = self._climb(reference, stamp, ancestors)
        # Past where a loop begins, there would be two ways round.
        if common not in ancestors[: ancestors.index(top) + 1]:
            return None
        return Chain(list(upward.values())[: ancestors.index(common)], list(downward.values())[::-1])

    def lookup(self, reference: str, frame: str, stamp: int) -> Transform:
        """The frame's pose in `reference`, or LookupError. As in tf2, stamp 0 means the latest."""
        stamp = stamp or self.chain(reference, frame).end
        return self.chain(reference, frame, stamp).at(stamp)

    def _climb(self, frame: str, stamp: int, goals: Container[str]) -> tuple[dict[str, Link], str]:
        """The links up from a frame, and where they end: at a goal, at the root, or where a loop closes."""
        links: dict[str, Link] = {}
        while frame not in goals and frame not in links and (link := self._links.get(frame)):
            links[frame] = link
            frame = link.parent_at(stamp)
        return links, frame

    def _why_apart(self, reference: str, frame: str, stamp: int) -> str:
        for start in (frame, reference):
            links, top = self._climb(start, stamp, ())
            if top in links:
                loop = list(links)[list(links).index(top) :]
                return f"TF has a loop: {' -> '.join([top, *reversed(loop)])}"
        names = sorted({*self._links, *(link.parent for link in self._links.values())})
        more = ""
        if len(names) > _FRAMES_NAMED:
            more = f" and {len(names) - _FRAMES_NAMED} more"
            wanted = frame if reference in names else reference
            names = get_close_matches(wanted, names, _FRAMES_NAMED, cutoff=0.0)
        listed = ", ".join(names) or "none yet"
        return f"TF does not connect '{frame}' to '{reference}' (frames: {listed}{more})"
