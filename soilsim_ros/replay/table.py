"""Write the CSV table of payload and force over time, as it grows."""

import csv
from collections.abc import Iterable
from typing import TextIO

from soilsim_ros.replay.readings import Reading
from soilsim_ros.tf.stamps import NEVER, SECOND

# Numbers need no quoting, and `csv` takes as long again to find that out.
_CELLS, _ABSENT = ",%.9g" * len(Reading._fields), "," * len(Reading._fields)


class Table:
    def __init__(self, file: TextIO, bodies: Iterable[str], rate: float) -> None:
        self._file, self._bodies = file, list(bodies)
        self.period = max(round(SECOND / rate), 1)  # there is one row at most for each
        # A name is an identifier, so it is no formula. With its suffix, SEPT2 or TRUE is no date or flag.
        columns = [f"{body}.{field}" for body in self._bodies for field in Reading._fields]
        csv.writer(file).writerow(["time_s", "stamp_s", *columns])

    def write(self, elapsed: int, stamp: int, readings: dict[str, Reading]) -> None:
        row = [_seconds(elapsed), ",", "" if stamp == NEVER else _seconds(stamp)]
        for body in self._bodies:
            reading = readings.get(body)
            row.append(_CELLS % tuple([value + 0.0 for value in reading]) if reading else _ABSENT)
        self._file.write("".join(row) + csv.excel.lineterminator)


def _seconds(nanoseconds: int) -> str:
    """Exactly, which a float cannot do for a date."""
    whole, part = divmod(abs(nanoseconds), SECOND)
    return f"{'-' * (nanoseconds < 0)}{whole}.{part:09}"
