"""Work out what the node's clock would have shown, and when its timer would have fired."""

from typing import Any

from soilsim_ros.tf.message import TfMessage
from soilsim_ros.tf.stamps import SECOND, nanoseconds
from soilsim_ros.tf.timeline import PATIENCE

# Enough for the timeline to believe a silence. More would change nothing, and a gap can last years.
_TICKS_PER_GAP = 8
# Fewer messages from the future are strays, which a live node would not step either.
_MESSAGES_TO_BELIEVE_A_LEAD = 10


class RecorderClock:
    """The time of recording, put forward if the robot's clock was ahead, so that no pose waits for ever."""

    def __init__(self) -> None:
        self._lead = 0
        self._messages_ahead = 0

    def at(self, time: int) -> int:
        return time + self._lead

    def notice(self, message: TfMessage, time: int) -> None:
        if message.newest > self.at(time) + PATIENCE:
            self._messages_ahead += 1
        if self._messages_ahead == _MESSAGES_TO_BELIEVE_A_LEAD:
            self._lead, self._messages_ahead = message.newest - time, 0


class SimulatedClock:
    """The last message on /clock."""

    def __init__(self) -> None:
        self._now = 0

    def at(self, time: int) -> int:
        return self._now

    def set(self, message: Any) -> None:
        self._now = nanoseconds(message.clock)


class Timer:
    def __init__(self, rate: float) -> None:
        self._period = round(SECOND / rate)
        self._next: int | None = None

    def ticks_until(self, time: int) -> range:
        """Those not given before, in the time of recording."""
        ticks = range(time if self._next is None else self._next, time + 1, self._period)
        self._next = ticks.start + len(ticks) * self._period
        return ticks[-_TICKS_PER_GAP:]
