"""Show progress and warnings on standard error: one redrawn line on a terminal, and few in a log."""

import sys
import time

from soilsim_ros.errors import RecurringWarning

_WARNINGS_SHOWN = 20
_REDRAW_SECONDS = 0.1
_LOG_SECONDS = 10.0
_BAR = 24  # characters
_CLEAR_LINE = "\r\x1b[K"


class Console:
    def __init__(self) -> None:
        self._is_terminal = sys.stderr.isatty()
        self._interval = _REDRAW_SECONDS if self._is_terminal else _LOG_SECONDS
        self._warnings = 0
        self._start: float | None = None
        self._due = 0.0

    def say(self, text: str) -> None:
        self.close()
        print(text, file=sys.stderr, flush=True)

    def warn(self, warning: RecurringWarning) -> None:
        self._warnings += 1
        if self._warnings <= _WARNINGS_SHOWN:
            self.say(warning.text)
        elif self._warnings == _WARNINGS_SHOWN + 1:
            self.say("further jumps and dropped poses are only counted")

    def show_progress(self, fraction: float, played: float) -> None:
        """`played` is in seconds of the recording."""
        now = time.monotonic()
        if self._start is None:
            self._start, self._due = now, now + self._interval
        if now < self._due:
            return
        self._due, spent, fraction = now + self._interval, now - self._start, min(fraction, 1.0)
        text = f"{fraction:4.0%}  {played / spent:.1f}x real time, {spent / fraction - spent:,.0f} s left"
        if self._is_terminal:
            bar = ("#" * round(fraction * _BAR)).ljust(_BAR, "-")
            print(f"{_CLEAR_LINE}[{bar}] {text}", end="", file=sys.stderr, flush=True)
        else:
            self.say(text.lstrip())

    def close(self) -> None:
        """Take the progress off the screen."""
        if self._is_terminal:
            print(_CLEAR_LINE, end="", file=sys.stderr, flush=True)
