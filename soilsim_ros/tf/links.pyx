"""Keep what TF has said of one frame's place in its parent."""

cimport cython
from libcpp.algorithm cimport lower_bound

from soilsim_ros.tf.rigid cimport are_equal, interpolated

import sys

from soilsim_ros.tf import stamps

cdef int64_t SECOND = stamps.SECOND, NEVER = stamps.NEVER

# A link keeps at least this many samples, of 72 bytes each.
KEPT_SAMPLES = 4096
cdef size_t TRIMMED_AT_ONCE = 256, MOST_SAMPLES = KEPT_SAMPLES + TRIMMED_AT_ONCE
cdef Py_ssize_t RECENT_SAMPLES = 4  # most look-ups are among them

# Samples that are merely late come a few at a time, among newer ones. A new lap goes on.
cdef size_t LAP_SAMPLES = 3
cdef int64_t LAP_LENGTH = SECOND // 2
LAP_SETBACK = SECOND


cdef class Link:
    def __str__(self):
        return f"{self.parent} -> {self.child}"

    cdef str parent_at(self, int64_t stamp):
        return self.parent

    cdef Rigid at(self, int64_t stamp) except *:
        """In `parent_at(stamp)`."""
        raise NotImplementedError

    cdef bint is_like(self, Link other) except -1:
        return other is self


@cython.final
cdef class StaticLink(Link):
    @staticmethod
    cdef StaticLink of(str parent, str child, Rigid pose):
        cdef StaticLink self = StaticLink()
        self.parent, self.child, self.pose, self.has_one_parent = parent, child, pose, True
        return self

    cdef Rigid at(self, int64_t stamp) except *:
        return self.pose

    cdef bint is_like(self, Link other) except -1:
        return (
            isinstance(other, StaticLink)
            and (other.parent, other.child) == (self.parent, self.child)
            and are_equal((<StaticLink>other).pose, self.pose)
        )


@cython.final
cdef class MovingLink(Link):
    """The newest samples, in the order of their stamps, less their noise. There is always one.

    As in tf2, each has a parent of its own.
    """

    @staticmethod
    cdef MovingLink starting(str parent, str child, int64_t stamp, Rigid pose, NoiseFilter filter):
        cdef MovingLink self = MovingLink()
        self.parent, self.child, self.parents, self.has_one_parent = parent, child, [], True
        self.filter, self.last_heard, self.lap_expected_until = filter, stamp, NEVER
        self.put(0, parent, stamp, pose)
        return self

    @property
    def oldest(self):
        return self.stamps.front()

    @property
    def newest(self):
        return self.stamps.back()

    @property
    def noise(self):
        return self.filter.meter.noise

    @property
    def is_filtered(self):
        return self.filter.follower is not None

    def is_due_at(self, int64_t stamp):
        """Whether, at its last rate, the sample that it has yet to send would be about then."""
        if self.stamps.size() < 2 or self.last_heard == stamp:
            return False
        cdef int64_t period = self.stamps.back() - self.stamps[self.stamps.size() - 2]
        return 0.99 * period <= stamp - self.stamps.back() < 1.5 * period

    cdef bint has_lapped(self) noexcept:
        """Whether its stamps have gone back for good, as when a bag loops."""
        if self.next_lap is None:
            return False
        cdef deque[int64_t]* run = &self.next_lap.stamps
        cdef int64_t newest = self.stamps.back(), setback = newest - run.front()
        cdef bint is_plain = run.back() - run.front() >= LAP_LENGTH or setback > LAP_SETBACK
        return newest <= self.lap_expected_until or (run.size() >= LAP_SAMPLES and is_plain)

    cdef bint is_still_at(self, int64_t before, int64_t after) noexcept:
        """Whether its newest stamp is nearer to the time before a step back than to that after."""
        return 2 * self.stamps.back() > before + after

    cdef void expect_lap(self) noexcept:
        """For a while, take a single older sample as the start of a lap."""
        self.lap_expected_until = self.stamps.back() + LAP_SETBACK

    cdef MovingLink on_next_lap(self):
        """What has come of that lap. Failing that, the newest sample, for the lap's first to replace."""
        if self.next_lap is not None:
            return self.next_lap
        cdef MovingLink link = self.restarted(self.parent, self.stamps.back(), self.poses.back())
        link.expect_lap()
        return link

    cdef int insert(self, str parent, int64_t stamp, Rigid pose) except -1:
        """Of two samples with one stamp the first stays, since it may have been stepped already."""
        if stamp > self.stamps.back():
            if parent == self.parent:
                pose = self.filter.steady(stamp, pose)
            else:
                self.filter = self.filter.restarted(stamp, pose)
                self.parent, self.has_one_parent = sys.intern(parent), False
            self.stamps.push_back(stamp)
            self.poses.push_back(pose)
            self.parents.append(self.parent)
            self.next_lap = None
        elif stamp < self.stamps.back():
            self.insert_late(parent, stamp, pose)
        if self.stamps.size() >= MOST_SAMPLES:
            self.erase(0, TRIMMED_AT_ONCE)
        return 0

    cdef int discard(self, Py_ssize_t index, int64_t longest_gap) except -1:
        """Drop a stray, which has two neighbours. Where that leaves a silence, a pose between stands in."""
        cdef int64_t stamp = self.stamps[index]
        parent = self.parents[index]
        self.erase(index, index + 1)
        if self.stamps[index] - self.stamps[index - 1] > longest_gap:
            self.put(index, parent, stamp, self.on_way_to(index, stamp))
        self.strays += 1
        return 0

    cdef Py_ssize_t count_before(self, int64_t stamp) noexcept:
        """Of its samples. That is the index of the first one from `stamp` on."""
        cdef Py_ssize_t first = <Py_ssize_t>self.stamps.size() - RECENT_SAMPLES
        if first < 0 or self.stamps[first] >= stamp:
            first = 0
        return lower_bound(self.stamps.begin() + first, self.stamps.end(), stamp) - self.stamps.begin()

    cdef bint share_parent(self, Py_ssize_t index, Py_ssize_t other) except -1:
        return self.has_one_parent or self.parents[index] == self.parents[other]

    cdef str parent_at(self, int64_t stamp):
        """Outside its samples, that of the nearest."""
        return self.parents[max(self.count_before(stamp + 1) - 1, 0)]

    cdef int64_t parent_since(self) except? -1:
        """The stamp from which it has had its present parent."""
        cdef Py_ssize_t index = 0 if self.has_one_parent else self.stamps.size() - 1
        while index and self.share_parent(index - 1, index):
            index -= 1
        return self.stamps[index]

    cdef Rigid at(self, int64_t stamp) except *:
        if not self.stamps.front() <= stamp <= self.stamps.back():
            raise LookupError(f"{self} is not known at {stamp} ns")
        cdef Py_ssize_t index = self.count_before(stamp)
        return self.poses[index] if self.stamps[index] == stamp else self.on_way_to(index, stamp)

    cdef Rigid on_way_to(self, Py_ssize_t index, int64_t stamp) except *:
        """At a stamp between a sample and the one before."""
        if not self.share_parent(index - 1, index):
            return self.poses[index - 1]
        cdef int64_t before = self.stamps[index - 1], after = self.stamps[index]
        cdef double fraction = <double>(stamp - before) / (after - before)
        return interpolated(self.poses[index - 1], self.poses[index], fraction)

    cdef MovingLink restarted(self, str parent, int64_t stamp, Rigid pose):
        return MovingLink.starting(parent, self.child, stamp, pose, self.filter.restarted(stamp, pose))

    cdef int insert_late(self, str parent, int64_t stamp, Rigid pose) except -1:
        if self.next_lap is not None and stamp >= self.next_lap.stamps.back():
            self.next_lap.insert(parent, stamp, pose)
        else:
            self.next_lap = self.restarted(parent, stamp, pose)
        cdef Py_ssize_t index = self.count_before(stamp)
        if self.stamps[index] != stamp and not self.is_filtered:  # it would bring its noise along
            self.put(index, parent, stamp, pose)
        return 0

    cdef int put(self, Py_ssize_t index, str parent, int64_t stamp, Rigid pose) except -1:
        self.stamps.insert(self.stamps.begin() + index, stamp)
        self.poses.insert(self.poses.begin() + index, pose)
        self.parents.insert(index, sys.intern(parent))
        self.has_one_parent &= parent == self.parent
        return 0

    cdef int erase(self, Py_ssize_t start, Py_ssize_t end) except -1:
        self.stamps.erase(self.stamps.begin() + start, self.stamps.begin() + end)
        self.poses.erase(self.poses.begin() + start, self.poses.begin() + end)
        del self.parents[start:end]
        self.has_one_parent = self.has_one_parent or self.parents.count(self.parent) == len(self.parents)
        return 0
