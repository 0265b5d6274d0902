"""Which poses to step, and in what order.

A body is stepped at every stamp that a link of its chain has a sample for, once all the links have
reached that stamp. So the path depends on the messages alone, not on when the timer fires.
"""

from collections import defaultdict
from collections.abc import Mapping
from contextlib import suppress
from typing import NamedTuple

from soilsim_ros.transform import Transform
from soilsim_ros.transform_tree import Chain, NoChainError, TransformTree

# How far a body's transforms may lag the clock, in nanoseconds, before the others go on without it.
PATIENCE = 1_000_000_000

_NEVER = -(2**63)


class Moment(NamedTuple):
    """The bodies that have a pose at one stamp."""

    stamp: int
    poses: dict[str, Transform]


class Timeline:
    def __init__(self, tree: TransformTree, reference: str, frames: Mapping[str, str]) -> None:
        """`frames` gives each body's frame. Poses are given in the frame `reference`."""
        self._tree = tree
        self._reference = reference
        self._frames = dict(frames)
        self._last_stamp = dict.fromkeys(frames, _NEVER)
        self._last_static_pose: dict[str, Transform] = {}
        self._present = _NEVER

    def follow(self, body: str, frame: str) -> None:
        """Give a body's poses from where the timeline has got to. What it did before that is past."""
        self.forget(body)
        self._frames[body] = frame
        self._last_stamp[body] = _NEVER
        chain = self._chains().get(body)
        if chain and chain.moving and (past := chain.stamps(_NEVER, self._present)):
            self._last_stamp[body] = past[-1] - 1

    def forget(self, body: str) -> None:
        for record in (self._frames, self._last_stamp, self._last_static_pose):
            record.pop(body, None)

    def close_past(self, now: int) -> None:
        """A body that is followed after this starts no earlier than at its pose at `now`."""
        self._present = max(self._present, now)

    def advance(self, now: int) -> list[Moment]:
        """The moments up to `now` that are ready and were not given before, oldest first."""
        chains = self._chains()
        # Bodies wait for each other, so that they meet the soil in the order of their stamps.
        known_until = (chain.slowest.stamps[-1] for chain in chains.values() if chain.moving)
        until = min([now, *(stamp for stamp in known_until if stamp >= now - PATIENCE)])

        poses: defaultdict[int, dict[str, Transform]] = defaultdict(dict)
        for body, chain in chains.items():
            if chain.moving:
                for stamp in chain.stamps(self._last_stamp[body], until):
                    poses[stamp][body] = chain.at(stamp)
                    self._last_stamp[body] = stamp
                self.close_past(self._last_stamp[body])
            elif (pose := chain.at(until)) != self._last_static_pose.get(body):
                poses[until][body] = self._last_static_pose[body] = pose
        return [Moment(*item) for item in sorted(poses.items())]

    def obstacle(self, body: str, now: int) -> str | None:
        """What keeps a body from following the clock, if anything does."""
        try:
            chain = self._tree.chain(self._reference, self._frames[body])
        except NoChainError as error:
            return str(error)
        if not chain.moving:
            return None
        link = chain.slowest
        name, newest = f"{link.parent} -> {link.child}", link.stamps[-1]
        if newest == 0 and now > PATIENCE:
            return f"{name} is stamped 0: set header.stamp in its publisher, or give that a /clock"
        if newest < now - PATIENCE:
            return f"{name} has stopped, or is behind the clock: check use_sim_time"
        if newest > now + PATIENCE:
            return (
                f"{name} is ahead of the clock: check use_sim_time and /clock, or ~/reset if time went back"
            )
        return None

    def _chains(self) -> dict[str, Chain]:
        chains = {}
        for body, frame in self._frames.items():
            with suppress(NoChainError):
                chains[body] = self._tree.chain(self._reference, frame)
        return chains
