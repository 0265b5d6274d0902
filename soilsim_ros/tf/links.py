"""Keep what TF has said of one frame's place in its parent."""

from __future__ import annotations

from array import array
from bisect import bisect_left, bisect_right
from dataclasses import dataclass

from soilsim_ros.tf.noise_filter import NoiseFilter
from soilsim_ros.tf.stamps import NEVER, SECOND
from soilsim_ros.tf.transform import Transform

# A link keeps at least this many samples, of 72 bytes each.
KEPT_SAMPLES = 4096
_TRIMMED_AT_ONCE = 256
_FIELDS = len(Transform._fields)

# Samples that are merely late come a few at a time, among newer ones. A new lap goes on.
_LAP_SAMPLES = 3
_LAP_LENGTH = SECOND // 2
LAP_SETBACK = SECOND


@dataclass(frozen=True)
class StaticLink:
    parent: str
    child: str
    transform: Transform

    def parent_at(self, stamp: int) -> str:
        return self.parent

    def at(self, stamp: int) -> Transform:
        return self.transform


class MovingLink:
    """The newest samples, in the order of their stamps, less their noise.

    As in tf2, each has a parent of its own.
    """

    def __init__(
        self, parent: str, child: str, stamp: int, transform: Transform, filter: NoiseFilter
    ) -> None:
        self.child = child
        self.filter = filter
        self.last_heard = stamp  # of the sample that came last, even if it was late or of no use
        self.strays = 0  # the samples that were discarded
        self.stamps = array("q", [stamp])
        self.parents = [parent]
        self._values = array("d", transform)
        # The run of ever later samples that have come since the newest, and are all older than it.
        self.next_lap: MovingLink | None = None
        self._lap_expected_until = NEVER

    def __str__(self) -> str:
        return f"{self.parent} -> {self.child}"

    @property
    def parent(self) -> str:
        return self.parents[-1]

    @property
    def has_lapped(self) -> bool:
        """Whether its stamps have gone back for good, as when a bag loops."""
        if self.next_lap is None:
            return False
        run = self.next_lap.stamps
        is_plain = run[-1] - run[0] >= _LAP_LENGTH or self.stamps[-1] - run[0] > LAP_SETBACK
        return self.stamps[-1] <= self._lap_expected_until or (len(run) >= _LAP_SAMPLES and is_plain)

    def is_due_at(self, stamp: int) -> bool:
        """Whether, at its last rate, the sample that it has yet to send would be about then."""
        if len(self.stamps) < 2 or self.last_heard == stamp:
            return False
        period = self.stamps[-1] - self.stamps[-2]
        return 0.99 * period <= stamp - self.stamps[-1] < 1.5 * period

    def is_still_at(self, before: int, after: int) -> bool:
        """Whether its newest stamp is nearer to the time before a step back than to that after."""
        return 2 * self.stamps[-1] > before + after

    def expect_lap(self) -> None:
        """For a while, take a single older sample as the start of a lap."""
        self._lap_expected_until = self.stamps[-1] + LAP_SETBACK

    def on_next_lap(self) -> MovingLink:
        """What has come of that lap. Failing that, the newest sample, for the lap's first to replace."""
        if self.next_lap:
            return self.next_lap
        link = self._restarted(self.parent, self.stamps[-1], self.sample(len(self.stamps) - 1))
        link.expect_lap()
        return link

    def insert(self, parent: str, stamp: int, transform: Transform) -> None:
        """Of two samples with one stamp the first stays, since it may have been stepped already."""
        if stamp > self.stamps[-1]:
            if parent == self.parents[-1]:
                transform = self.filter.steady(stamp, transform)
            else:
                self.filter = self.filter.restarted(stamp, transform)
            self.stamps.append(stamp)
            self.parents.append(parent)
            self._values.extend(transform)
            self.next_lap = None
        elif stamp < self.stamps[-1]:
            self._insert_late(parent, stamp, transform)
        if len(self.stamps) >= KEPT_SAMPLES + _TRIMMED_AT_ONCE:
            self._delete(0, _TRIMMED_AT_ONCE)

    def discard(self, index: int, longest_gap: int) -> None:
        """Drop a stray sample. Where that would leave a silence, a pose between its neighbours stands in."""
        stamp, parent = self.stamps[index], self.parents[index]
        self._delete(index, index + 1)
        if self.stamps[index] - self.stamps[index - 1] > longest_gap:
            self._put(index, parent, stamp, self.at(stamp))
        self.strays += 1

    def parent_at(self, stamp: int) -> str:
        """Outside its samples, that of the nearest."""
        if stamp >= self.stamps[-1]:
            return self.parents[-1]
        return self.parents[max(bisect_right(self.stamps, stamp) - 1, 0)]

    def parent_since(self) -> int:
        """The stamp from which it has had its present parent."""
        index = len(self.parents) - 1
        while index and self.parents[index - 1] == self.parents[-1]:
            index -= 1
        return self.stamps[index]

    def at(self, stamp: int) -> Transform:
        """In `parent_at(stamp)`."""
        if not self.stamps[0] <= stamp <= self.stamps[-1]:
            raise LookupError(f"{self} is not known at {stamp} ns")
        index = bisect_left(self.stamps, stamp)
        if self.stamps[index] == stamp:
            return self.sample(index)
        if self.parents[index - 1] != self.parents[index]:
            return self.sample(index - 1)
        before, after = self.stamps[index - 1], self.stamps[index]
        return self.sample(index - 1).towards(self.sample(index), (stamp - before) / (after - before))

    def sample(self, index: int) -> Transform:
        return Transform._make(self._values[index * _FIELDS : (index + 1) * _FIELDS])

    def _restarted(self, parent: str, stamp: int, transform: Transform) -> MovingLink:
        return MovingLink(parent, self.child, stamp, transform, self.filter.restarted(stamp, transform))

    def _insert_late(self, parent: str, stamp: int, transform: Transform) -> None:
        if self.next_lap and stamp >= self.next_lap.stamps[-1]:
            self.next_lap.insert(parent, stamp, transform)
        else:
            self.next_lap = self._restarted(parent, stamp, transform)
        index = bisect_left(self.stamps, stamp)
        if self.stamps[index] != stamp and not self.filter.is_active:  # it would bring its noise along
            self._put(index, parent, stamp, transform)

    def _put(self, index: int, parent: str, stamp: int, transform: Transform) -> None:
        self.stamps.insert(index, stamp)
        self.parents.insert(index, parent)
        self._values[index * _FIELDS : index * _FIELDS] = array("d", transform)

    def _delete(self, start: int, end: int) -> None:
        del self.stamps[start:end], self.parents[start:end], self._values[start * _FIELDS : end * _FIELDS]


Link = StaticLink | MovingLink
