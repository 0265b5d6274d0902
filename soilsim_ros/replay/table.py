"""Write the CSV table of payload and force over time, as it grows."""

import csv
from collections.abc import Iterable
from typing import TextIO

from soilsim_ros.replay.readings import Reading
from soilsim_ros.tf.stamps import NEVER, SECOND

_ABSENT = [""] * len(Reading._fields)


class Table:
    def __init__(self, file: TextIO, bodies: Iterable[str], rate: float) -> None:
        self._writer, self._bodies = csv.writer(file), list(bodies)
        self._period = max(round(SECOND / rate), 1)
        self._last_slot = -1
        self._held: tuple[int, int, dict[str, Reading]] | None = None
        # A name is an identifier, so it is no formula. With its suffix, SEPT2 or TRUE is no date or flag.
        columns = [f"{body}.{field}" for body in self._bodies for field in Reading._fields]
        self._writer.writerow(["time_s", "stamp_s", *columns])

    def add(self, elapsed: int, stamp: int, readings: dict[str, Reading]) -> None:
        """Of the steps in one period, the last is written."""
        slot = -(-elapsed // self._period)
        if slot != self._last_slot:
            self.flush()
        self._last_slot, self._held = slot, (elapsed, stamp, readings)

    def flush(self) -> None:
        if self._held:
            elapsed, stamp, readings = self._held
            row = [_seconds(elapsed), "" if stamp == NEVER else _seconds(stamp)]
            for body in self._bodies:
                row += [f"{value + 0.0:.9g}" for value in readings[body]] if body in readings else _ABSENT
            self._writer.writerow(row)
            self._held = None


def _seconds(nanoseconds: int) -> str:
    """Exactly, which a float cannot do for a date."""
    whole, part = divmod(abs(nanoseconds), SECOND)
    return f"{'-' * (nanoseconds < 0)}{whole}.{part:09}"
