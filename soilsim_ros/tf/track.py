"""Follow one body through TF: give a pose at every stamp of every link in its chain, and mark the jumps."""

from bisect import bisect_left
from collections import deque
from typing import NamedTuple

from soilsim_core import Mesh
from soilsim_ros.errors import RecurringWarning, Warn
from soilsim_ros.tf.extent import Extent
from soilsim_ros.tf.jumps import JumpDetector, LinkMove, MotionLimits, StrayError, UndecidedError
from soilsim_ros.tf.links import MovingLink
from soilsim_ros.tf.stamps import FOREVER, NEVER, SECOND
from soilsim_ros.tf.transform import Transform
from soilsim_ros.tf.tree import Chain, TransformTree


class Jump(NamedTuple):
    cause: str
    distance: float  # metres


class Waypoint(NamedTuple):
    stamp: int  # NEVER if the whole chain is static
    pose: Transform
    jump: Jump | None = None  # None if the body moves there through the soil


class MotionRecord(NamedTuple):
    """What a body has done."""

    stamp: int = NEVER  # of its pose
    followed: int = 0  # the time of all its moves
    skipped: int = 0  # the time that its jumps passed over
    jumps: int = 0
    last_jump: str = ""

    def after(self, waypoint: Waypoint) -> "MotionRecord":
        stamp, _, jump = waypoint
        passed = max(stamp - self.stamp, 0) if self.stamp > NEVER else 0
        if jump is None:
            return MotionRecord(stamp, self.followed + passed, self.skipped, self.jumps, self.last_jump)
        text = f"jumped {jump.distance:.2f} m, skipping {passed / SECOND:.2f} s: {jump.cause}"
        return MotionRecord(stamp, self.followed, self.skipped + passed, self.jumps + 1, text)


class Track:
    def __init__(
        self,
        tree: TransformTree,
        reference: str,
        frame: str,
        shape: Mesh,
        limits: MotionLimits,
        warn: Warn,
    ) -> None:
        """`warn` is told of each stray pose."""
        self._tree, self._reference, self.frame, self._warn = tree, reference, frame, warn
        self.extent = Extent(shape)
        self._detector = JumpDetector(shape, limits)
        self._longest_gap = limits.longest_gap
        self.waypoints: deque[Waypoint] = deque()  # for the timeline to take
        self.reached = NEVER  # the last stamp looked at
        self.is_undecided = False  # whether the next pose is a jump, a stray or a motion
        self._last: Waypoint | None = None
        self._last_chain = Chain([], [])
        self._break: str | None = None  # why the next waypoint is a jump
        # By child: the stamp that ends the interval last judged, and why it is a jump.
        self._verdicts: dict[str, tuple[int, str | None]] = {}

    @property
    def latest_chain(self) -> Chain | None:
        return self._tree.find_chain(self._reference, self.frame)

    @property
    def children(self) -> set[str]:
        """Of the moving links that it depends on."""
        chains = (self._last_chain, self.latest_chain)
        return {link.child for chain in chains if chain for link in chain.moving}

    def skip_to(self, stamp: int) -> None:
        """Begin at the last pose up to `stamp`."""
        if chain := self.latest_chain:
            self.reached = max(chain.stamp_until(stamp) - 1, NEVER)

    def restart(self, cause: str) -> None:
        """Begin again at the oldest pose on TF."""
        self.reached, self._break = NEVER, cause
        self._verdicts.clear()

    def extend(self, horizon: int, *, can_wait: bool = True) -> None:
        """Add the waypoints that TF has settled, up to a stamp."""
        latest, self.is_undecided = self.latest_chain, False
        if latest and not latest.moving:
            self._stand(latest)
            return
        if latest and self._last and self._last.stamp == NEVER and self.reached == NEVER:
            self.skip_to(horizon)  # it did not share the past of the links that it has joined
        while (found := self._next(latest)) and found[0] <= horizon:
            try:
                self._visit(*found, can_wait)
            except StrayError as stray:
                self._warn(RecurringWarning(f"stray pose of {self.frame}", f"ignored {stray}"))
            except UndecidedError:
                self.is_undecided = True
                return

    def _stand(self, chain: Chain) -> None:
        self.reached = NEVER
        if not self._last or chain.links != self._last_chain.links:
            self._add(NEVER, chain.at(NEVER), chain, is_same_chain=False)

    def _next(self, latest: Chain | None) -> tuple[int, Chain] | None:
        """The next stamp at which every link is known, and the chain then."""
        stamp = self.reached
        if chain := self._tree.find_chain(self._reference, self.frame, stamp):
            stamp = chain.stamp_after(stamp)
        while chain and stamp < FOREVER:
            chain = self._tree.find_chain(self._reference, self.frame, stamp)
            if not chain or stamp > chain.end:
                break
            if stamp >= chain.start:
                return stamp, chain
            stamp = chain.start
        # A frame may have left a parent that has stopped, or that led nowhere.
        if latest and latest.end - self.reached > self._longest_gap:
            formed = max(link.parent_since() for link in latest.moving)
            if self.reached < formed <= latest.end:
                return formed, latest
        return None

    def _visit(self, stamp: int, chain: Chain, can_wait: bool) -> None:
        poses = chain.poses_along(stamp)
        is_known, is_same_chain, cause = True, chain.links == self._last_chain.links, None
        for number, link in enumerate(chain.links):
            if not isinstance(link, MovingLink):
                continue
            index = bisect_left(link.stamps, stamp)
            is_between = link.stamps[index] > stamp
            if index and link.parents[index - 1] != link.parents[index]:
                is_known, is_same_chain = is_known and not is_between, False
            elif index and (is_between or (self._last and not self._break)):
                is_inverted, carries_others = number >= chain.upward_count, link is not chain.moving[0]
                move = LinkMove(link, index, poses[number], is_inverted, carries_others, can_wait)
                verdict = self._judge(move)
                is_known &= not (verdict and is_between)
                cause = cause or verdict
        if NEVER < self.reached < chain.start and is_same_chain:
            cause = f"its TF history overflowed by {(chain.start - self.reached) / SECOND:.2f} s"
        self.reached, self._break = stamp, self._break or cause
        if is_known:
            self._add(stamp, poses[-1], chain, is_same_chain=is_same_chain)

    def _judge(self, move: LinkMove) -> str | None:
        """Once for each interval, so that all the poses within it fare alike."""
        link, index = move.link, move.index
        end, verdict = self._verdicts.get(link.child, (NEVER, None))
        if end != link.stamps[index]:
            try:
                verdict = self._detector.in_link(move)
            except StrayError:
                link.discard(index, self._longest_gap)
                raise
            self._verdicts[link.child] = link.stamps[index], verdict
        return verdict

    def _add(self, stamp: int, pose: Transform, chain: Chain, *, is_same_chain: bool) -> None:
        last, jump = self._last, None
        if last:
            duration = stamp - last.stamp if is_same_chain else None
            if cause := self._break or self._detector.in_pose(last.pose, pose, duration):
                jump = Jump(cause, self._detector.distance(last.pose, pose))
        if not is_same_chain:
            for child in self._verdicts.keys() - {link.child for link in chain.moving}:
                del self._verdicts[child]
        self._last, self._last_chain, self._break = Waypoint(stamp, pose, jump), chain, None
        self.waypoints.append(self._last)
        self.extent.note(stamp, pose, is_motion=jump is None)
