"""Put the waypoints of all bodies in one order: that of their stamps, among bodies that may meet.

The order is settled as each message comes, from its stamps. The clock only says when a moment is due. So what
the simulator is asked to do depends neither on when a timer fires nor on how many messages it finds.
"""

from collections import deque
from collections.abc import Sequence
from typing import NamedTuple

from soilsim_core import Mesh
from soilsim_ros.errors import Warn
from soilsim_ros.tf.jumps import MotionLimits
from soilsim_ros.tf.stamps import FOREVER, NEVER, SECOND
from soilsim_ros.tf.track import Track, Waypoint
from soilsim_ros.tf.tree import Rewind, TransformTree

# How far one body's TF may lag another's before that one goes on alone. It covers a late link at 1 Hz.
PATIENCE = 5 * SECOND // 4
# A pose that is further ahead of the clock overtakes nobody, since all that came after it would have to wait.
_MOST_LEAD = SECOND // 4

# After a stall the clock has run on, and the messages that waited need a moment to come in.
_CALLS_TO_BELIEVE_SILENCE = 5


class Moment(NamedTuple):
    """The bodies that have a waypoint at one stamp."""

    stamp: int
    waypoints: dict[str, Waypoint]


class _Silence:
    """The time, by the clock, since there was news."""

    def __init__(self) -> None:
        self.end(NEVER)

    def end(self, now: int) -> None:
        self._since, self._calls = now, 0

    def is_believed(self, now: int) -> bool:
        """Ask once for each tick."""
        self._calls += now - self._since > PATIENCE
        return self._calls >= _CALLS_TO_BELIEVE_SILENCE


class Timeline:
    def __init__(
        self,
        tree: TransformTree,
        reference: str,
        limits: MotionLimits,
        warn: Warn = lambda _: None,
    ) -> None:
        """Poses are given in the frame `reference`. `warn` is told of each stray pose."""
        self._tree, self._reference, self._limits, self._warn = tree, reference, limits, warn
        self._tracks: dict[str, Track] = {}
        self._settled: deque[Moment] = deque()
        self._overdue = 0  # how many of those are from before a rewind, and wait for no clock
        self._present = NEVER  # where a new body begins
        self.now = NEVER  # by the clock
        # When the clock goes back, TF from before may still be on its way. For a while it counts as due.
        self._old_lap_end = self._old_lap_expiry = NEVER
        self._silence = _Silence()  # of all bodies
        self._doubts: dict[str, _Silence] = {}  # of each body that is undecided about a pose

    def follow(self, body: str, frame: str, shape: Mesh) -> None:
        """Give a body's poses from where the timeline has got to. What it did before that is past."""
        self.forget(body)
        self._tracks[body] = Track(self._tree, self._reference, frame, shape, self._limits, self._warn)
        self._tracks[body].skip_to(self._present)

    def forget(self, body: str) -> None:
        self._tracks.pop(body, None)
        self._doubts.pop(body, None)
        for moment in self._settled:
            moment.waypoints.pop(body, None)

    def is_undecided(self, body: str) -> bool:
        """Whether only further samples can tell what the body's next pose is."""
        return body in self._doubts

    def close_past(self, now: int) -> None:
        """A body that is followed after this starts no earlier than at its pose at `now`."""
        self._present = max(self._present, now)

    def set_clock(self, now: int) -> None:
        if now < self.now:
            self._tree.expect_rewind(self.now, now)
            self._old_lap_end, self._old_lap_expiry = self._horizon, now + PATIENCE
            for silence in (self._silence, *self._doubts.values()):
                silence.end(now)
        self.now = now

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
        for body, track in self._tracks.items():
            before = track.reached
            track.extend(horizon)
            if has_news := track.reached != before:
                self._silence.end(self.now)
            if not track.is_undecided:
                self._doubts.pop(body, None)
            elif has_news or body not in self._doubts:
                self._doubts.setdefault(body, _Silence()).end(self.now)
        if leads := [track.reached for track in tracks if track.waypoints]:
            earliest = max(leads) - PATIENCE
            awaited = [track for track in tracks if track.reached >= earliest]
            self._settle(min([track.reached for track in awaited]))
            self._settle(self.now + _MOST_LEAD, awaited)

    def advance(self, now: int) -> list[Moment]:
        """The moments that are due and were not given before."""
        self.set_clock(now)
        for body, doubt in self._doubts.items():
            if doubt.is_believed(now):
                self._tracks[body].extend(self._horizon, can_wait=False)
        self.update()
        if self._silence.is_believed(now):
            self._settle(FOREVER)
        due = self._take(max(now, self._old_lap_end))
        if now > self._old_lap_expiry:
            self._old_lap_end = NEVER
        return due

    def finish(self) -> list[Moment]:
        """All that is left, when no more TF will come."""
        for track in self._tracks.values():
            track.extend(FOREVER, can_wait=False)
        self._settle(FOREVER)
        return self._take(FOREVER)

    @property
    def _horizon(self) -> int:
        """Poses later than this stay in the tree, which is bounded, and where they hold up no other body."""
        return max(self.now + PATIENCE, self._old_lap_end)

    def _settle(self, until: int, awaited: Sequence[Track] = ()) -> None:
        """Up to a stamp, except for the bodies that are near an awaited one that has not got so far."""
        free = {body: track for body, track in self._tracks.items() if track.waypoints}
        held: list[Track] = []
        while free and (stamp := min([track.waypoints[0].stamp for track in free.values()])) <= until:
            due = {body: track for body, track in free.items() if track.waypoints[0].stamp == stamp}
            obstacles = held + [track for track in awaited if track.reached < stamp]
            for obstacle in obstacles:  # which grow, since a body that waits holds up its own neighbours
                near = [body for body, track in due.items() if track.extent.may_meet(obstacle.extent, stamp)]
                for body in near:
                    held.append(due.pop(body))
                    obstacles.append(free.pop(body))
            if due:
                waypoints = {body: track.waypoints.popleft() for body, track in due.items()}
                self._settled.append(Moment(stamp, waypoints))
                self.close_past(stamp)
            free = {body: track for body, track in free.items() if track.waypoints}

    def _take(self, until: int) -> list[Moment]:
        due: list[Moment] = []
        while self._settled and (len(due) < self._overdue or self._settled[0].stamp <= until):
            due.append(self._settled.popleft())
        self._overdue = 0
        return [moment for moment in due if moment.waypoints]
