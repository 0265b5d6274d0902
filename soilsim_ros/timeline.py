"""Puts the waypoints of all bodies in one order.

The order is settled as each message comes, from its stamps. The clock only says when a moment is due. So what
the simulator is asked to do depends neither on when a timer fires nor on how many messages it finds.
"""

from collections import deque
from typing import NamedTuple

from soilsim_core import Mesh
from soilsim_ros.jumps import MotionLimits
from soilsim_ros.stamps import FOREVER, NEVER, SECOND
from soilsim_ros.track import Track, Waypoint
from soilsim_ros.transform_tree import Rewind, TransformTree

# How far one body's TF may lag another's before that one goes on alone. It covers a late link at 1 Hz.
PATIENCE = 5 * SECOND // 4

# After a stall the clock has run on, and the messages that waited need a moment to come in.
_CALLS_TO_BELIEVE_SILENCE = 5


class Moment(NamedTuple):
    """The bodies that have a waypoint at one stamp."""

    stamp: int
    waypoints: dict[str, Waypoint]


class Timeline:
    def __init__(self, tree: TransformTree, reference: str, limits: MotionLimits) -> None:
        """Poses are given in the frame `reference`."""
        self._tree, self._reference, self._limits = tree, reference, limits
        self._tracks: dict[str, Track] = {}
        self._settled: deque[Moment] = deque()
        self._overdue = 0  # how many of those are from before a rewind, and wait for no clock
        self._present = NEVER  # where a new body begins
        self._now = NEVER
        # When the clock goes back, TF from before may still be on its way. For a while it counts as due.
        self._old_lap_end = self._old_lap_expiry = NEVER
        self._last_news = NEVER  # by the clock
        self._silent_calls = 0

    def follow(self, body: str, frame: str, shape: Mesh) -> None:
        """Give a body's poses from where the timeline has got to. What it did before that is past."""
        self.forget(body)
        self._tracks[body] = Track(self._tree, self._reference, frame, shape, self._limits)
        self._tracks[body].skip_to(self._present)

    def forget(self, body: str) -> None:
        self._tracks.pop(body, None)
        for moment in self._settled:
            moment.waypoints.pop(body, None)

    def close_past(self, now: int) -> None:
        """A body that is followed after this starts no earlier than at its pose at `now`."""
        self._present = max(self._present, now)

    def set_clock(self, now: int) -> None:
        if now < self._now:
            self._tree.expect_rewind(self._now, now)
            self._old_lap_end, self._old_lap_expiry = self._horizon, now + PATIENCE
            self._last_news = now
        self._now = now

    def rewind(self, rewind: Rewind) -> None:
        """Restart the bodies that depend on a link, and their other links, so that no two laps are mixed."""
        restarted = {rewind.child}
        waiting = {track: track.children for track in self._tracks.values()}
        while affected := [track for track, children in waiting.items() if children & restarted]:
            self._settle(FOREVER)
            self._overdue, self._present = len(self._settled), NEVER
            for track in affected:
                restarted |= self._tree.share_rewind(rewind, waiting.pop(track) - restarted)
                track.restart(f"TF went back by {(rewind.before - rewind.after) / SECOND:.2f} s")

    def update(self) -> None:
        """Take in what is new in the tree. Call it after each message."""
        horizon, tracks = self._horizon, self._tracks.values()
        for track in tracks:
            before = track.reached
            track.extend(horizon)
            if track.reached != before:
                self._last_news, self._silent_calls = self._now, 0
        if leads := [track.reached for track in tracks if track.waypoints]:
            earliest = max(leads) - PATIENCE
            self._settle(min([track.reached for track in tracks if track.reached >= earliest]))

    def advance(self, now: int) -> list[Moment]:
        """The moments that are due and were not given before."""
        self.set_clock(now)
        self.update()
        if now - self._last_news > PATIENCE:
            self._silent_calls += 1
            if self._silent_calls >= _CALLS_TO_BELIEVE_SILENCE:
                self._settle(FOREVER)
        due = self._take(max(now, self._old_lap_end))
        if now > self._old_lap_expiry:
            self._old_lap_end = NEVER
        return due

    def finish(self) -> list[Moment]:
        """All that is left, when no more TF will come."""
        for track in self._tracks.values():
            track.extend(FOREVER)
        self._settle(FOREVER)
        return self._take(FOREVER)

    @property
    def _horizon(self) -> int:
        """Poses later than this stay in the tree, which is bounded, and where they hold up no other body."""
        return max(self._now + PATIENCE, self._old_lap_end)

    def _settle(self, until: int) -> None:
        while queues := {body: track.waypoints for body, track in self._tracks.items() if track.waypoints}:
            stamp = min([queue[0].stamp for queue in queues.values()])
            if stamp > until:
                return
            waypoints = {body: queue.popleft() for body, queue in queues.items() if queue[0].stamp == stamp}
            self._settled.append(Moment(stamp, waypoints))
            self.close_past(stamp)

    def _take(self, until: int) -> list[Moment]:
        due: list[Moment] = []
        while self._settled and (len(due) < self._overdue or self._settled[0].stamp <= until):
            due.append(self._settled.popleft())
        self._overdue = 0
        return [moment for moment in due if moment.waypoints]
