"""Log each kind of recurring warning once in a while, so that many dropped poses do not hide a jump."""

from collections.abc import Callable

from soilsim_ros.errors import RecurringWarning

MOST_KINDS = 10  # in one period


class WarningThrottle:
    def __init__(self, log: Callable[[str], object]) -> None:
        self._log = log
        self._logged: set[str] = set()

    def warn(self, warning: RecurringWarning) -> None:
        if warning.kind not in self._logged and len(self._logged) < MOST_KINDS:
            self._logged.add(warning.kind)
            self._log(warning.text)

    def start_period(self) -> None:
        self._logged.clear()
