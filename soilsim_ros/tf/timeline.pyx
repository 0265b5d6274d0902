"""Put the waypoints of all bodies in one order: that of their stamps, among bodies that may meet.

The order is settled as each message comes, from its stamps. The clock only says when a moment is due. So what
the simulator is asked to do depends neither on when a timer fires nor on how many messages it finds.
"""

cimport cython
from libc.stdint cimport int64_t

from soilsim_ros.tf.message cimport TfMessage
from soilsim_ros.tf.track cimport Track
from soilsim_ros.tf.tree cimport ChainFinder, TransformTree

from collections import deque

from soilsim_ros.tf import stamps
from soilsim_ros.tf.motion import Moment

cdef int64_t SECOND = stamps.SECOND, NEVER = stamps.NEVER, FOREVER = stamps.FOREVER

# How far one body's TF may lag another's before that one goes on alone. It covers a late link at 1 Hz.
PATIENCE = 5 * SECOND // 4
cdef int64_t LONGEST_WAIT = PATIENCE
# A pose that is further ahead of the clock overtakes nobody, since all that came after it would have to wait.
cdef int64_t MOST_LEAD = SECOND // 4

# After a stall the clock has run on, and the messages that waited need a moment to come in.
cdef int64_t CALLS_TO_BELIEVE_SILENCE = 5


@cython.final
cdef class _Silence:
    """The time, by the clock, since there was news."""

    cdef int64_t since, calls

    def __init__(self, now):
        self.end(now)

    cdef void end(self, int64_t now) noexcept:
        self.since, self.calls = now, 0

    cdef bint is_believed(self, int64_t now) noexcept:
        """Ask once for each tick."""
        self.calls += now - self.since > LONGEST_WAIT
        return self.calls >= CALLS_TO_BELIEVE_SILENCE


@cython.final
cdef class Timeline:
    cdef TransformTree tree
    cdef object reference, limits, warn
    cdef dict tracks  # by body
    cdef object settled  # a queue of moments
    cdef Py_ssize_t overdue  # how many of those are from before a rewind, and wait for no clock
    cdef int64_t present  # where a new body begins
    cdef readonly int64_t now  # by the clock
    # When the clock goes back, TF from before may still be on its way. For a while it counts as due.
    cdef int64_t old_lap_end, old_lap_expiry
    cdef _Silence silence  # of all bodies
    cdef dict doubts  # the silence of each body that is undecided about a pose

    def __init__(self, TransformTree tree not None, reference, limits, warn=lambda _: None):
        """Poses are given in the frame `reference`. `warn` is told of each stray pose."""
        self.tree, self.reference, self.limits, self.warn = tree, reference, limits, warn
        self.tracks, self.settled, self.silence, self.doubts = {}, deque(), _Silence(NEVER), {}
        self.present = self.now = self.old_lap_end = self.old_lap_expiry = NEVER

    def follow(self, body, frame, shape, axle=None):
        """Give a body's poses from where the timeline has got to. What it did before that is past.

        `axle` is the two ends of a wheel's, about which no spin is a jump.
        """
        self.forget(body)
        chains = ChainFinder(self.tree, self.reference, frame)
        cdef Track track = Track(body, chains, shape, axle, self.limits, self.warn)
        track.skip_to(self.present)
        self.tracks[body] = track

    def forget(self, body):
        self.tracks.pop(body, None)
        self.doubts.pop(body, None)
        for moment in self.settled:
            moment.waypoints.pop(body, None)

    def is_undecided(self, body):
        """Whether only further samples can tell what the body's next pose is."""
        return body in self.doubts

    def close_past(self, now):
        """A body that is followed after this starts no earlier than at its pose at `now`."""
        self.present = max(self.present, within_range(now))

    def receive(self, TfMessage message not None, now, bint static, drop):
        """Take a message that came at `now`. `drop` is told what is unusable, and the ValueError."""
        cdef size_t i
        self.set_clock(within_range(now))
        for i in range(message.stamps.size()):
            parent, child = message.parents[i], message.children[i]
            try:
                rewind = self.tree.record(
                    parent, child, NEVER if static else message.stamps[i], message.poses[i]
                )
            except ValueError as error:
                drop(f"a pose of '{parent}' -> '{child}'", error)
            else:
                if rewind is not None:
                    self.rewind(rewind)
        self.update()

    def advance(self, now):
        """The moments that are due and were not given before."""
        cdef _Silence doubt
        self.set_clock(within_range(now))
        for body, doubt in self.doubts.items():
            if doubt.is_believed(self.now):
                (<Track>self.tracks[body]).extend(self.horizon(), False)
        self.update()
        if self.silence.is_believed(self.now):
            self.settle(FOREVER, [])
        due = self.take(max(self.now, self.old_lap_end))
        if self.now > self.old_lap_expiry:
            self.old_lap_end = NEVER
        return due

    def finish(self):
        """All that is left, when no more TF will come."""
        cdef Track track
        for track in self.tracks.values():
            track.extend(FOREVER, False)
        self.settle(FOREVER, [])
        return self.take(FOREVER)

    cdef int set_clock(self, int64_t now) except -1:
        cdef _Silence silence
        if now < self.now:
            self.tree.expect_rewind(self.now, now)
            self.old_lap_end, self.old_lap_expiry = self.horizon(), now + LONGEST_WAIT
            for silence in [self.silence, *self.doubts.values()]:
                silence.end(now)
        self.now = now
        return 0

    cdef int64_t horizon(self) noexcept:
        """Poses later than this stay in the tree, which is bounded, and where they hold up no other body."""
        return max(self.now + LONGEST_WAIT, self.old_lap_end)

    cdef int rewind(self, rewind) except -1:
        """Restart the bodies that depend on a link, and their other links, so that no two laps are mixed."""
        cdef Track track
        restarted = {rewind.child}
        waiting = {track: track.children() for track in self.tracks.values()}
        while affected := [track for track, children in waiting.items() if children & restarted]:
            self.settle(FOREVER, [])
            self.overdue, self.present = len(self.settled), NEVER
            for track in affected:
                restarted |= self.tree.share_rewind(rewind, waiting.pop(track) - restarted)
                track.restart(f"TF went back by {(rewind.before - rewind.after) / SECOND:.2f} s")
        return 0

    cdef int update(self) except -1:
        """Take in what is new in the tree."""
        cdef Track track
        cdef int64_t lead = NEVER, last = FOREVER
        cdef bint has_waypoints = False
        for track in self.tracks.values():
            self.extend(track)
            if track.has_waypoint_until(FOREVER):
                lead, has_waypoints = max(lead, track.reached), True
        if has_waypoints:
            awaited = [track for track in self.tracks.values() if track.reached >= lead - LONGEST_WAIT]
            for track in awaited:
                last = min(last, track.reached)
            self.settle(last, [])
            self.settle(self.now + MOST_LEAD, awaited)
        return 0

    cdef int extend(self, Track track) except -1:
        cdef int64_t before = track.reached
        track.extend(self.horizon(), True)
        cdef bint has_news = track.reached != before
        if has_news:
            self.silence.end(self.now)
        if track.is_undecided:
            if has_news or track.body not in self.doubts:
                self.doubts[track.body] = _Silence(self.now)
        elif self.doubts:
            self.doubts.pop(track.body, None)
        return 0

    cdef int settle(self, int64_t until, list awaited) except -1:
        """Up to a stamp, except for the bodies that are near an awaited one that has not got so far."""
        cdef Track track
        cdef int64_t stamp
        cdef list free = [track for track in self.tracks.values() if track.has_waypoint_until(until)]
        cdef list held = [], due, waiting
        while free:
            stamp = FOREVER
            for track in free:
                stamp = min(stamp, track.next_stamp)
            due = [track for track in free if track.next_stamp == stamp]
            waiting = hold_back(due, held + [track for track in awaited if track.reached < stamp], stamp)
            if due:
                self.settled.append(Moment(stamp, {track.body: track.take_waypoint() for track in due}))
                self.present = max(self.present, stamp)
            held += waiting
            free = [track for track in free if track.has_waypoint_until(until) and track not in waiting]
        return 0

    cdef list take(self, int64_t until):
        cdef list due = []
        while self.settled and (len(due) < self.overdue or <int64_t>self.settled[0].stamp <= until):
            due.append(self.settled.popleft())
        self.overdue = 0
        return [moment for moment in due if moment.waypoints]


cdef list hold_back(list due, list obstacles, int64_t stamp):
    """Take out of `due` the tracks that may meet an obstacle, and give them."""
    cdef Track track, obstacle
    cdef Py_ssize_t given = len(obstacles), place
    for obstacle in obstacles:  # which grow, since a body that waits holds up its own neighbours
        for place in reversed(range(len(due))):
            track = due[place]
            if track.extent.may_meet(obstacle.extent, stamp):
                obstacles.append(due.pop(place))
    return obstacles[given:]


cdef int64_t within_range(now) except? -1:
    """A recording may give any time at all."""
    return min(max(now, NEVER), FOREVER - 2 * LONGEST_WAIT)
