"""Fit slow tasks, such as publishing a map, in between the steps."""

import time
from collections.abc import Callable, Iterable
from typing import Protocol

# Of the node's time, however slow the tasks are.
_LARGEST_SHARE = 0.25


class RateLimit:
    """Comes due at a rate, and makes up for no more than one turn that it has missed."""

    def __init__(self, rate: float) -> None:
        self._period = 1 / rate
        self.due = 0.0

    def take_turn(self, now: float) -> bool:
        if now < self.due:
            return False
        self.due = max(self.due + self._period, now)
        return True


class Task(Protocol):
    rate_limit: RateLimit

    @property
    def is_urgent(self) -> bool: ...

    def run(self) -> None: ...


class Scheduler:
    """Runs a few tasks after each step, those that have waited longest first."""

    def __init__(self, step_rate: float, clock: Callable[[], float] = time.monotonic) -> None:
        self._time_slice, self._clock = _LARGEST_SHARE / step_rate, clock
        self._rest_until = 0.0

    def run_due(self, tasks: Iterable[Task]) -> None:
        start = self._clock()
        if start < self._rest_until:
            return
        for task in sorted(tasks, key=lambda task: task.rate_limit.due):
            if task.rate_limit.take_turn(self._clock()) or task.is_urgent:
                task.run()
                if self._clock() - start > self._time_slice:
                    break
        self._rest_until = start + (self._clock() - start) / _LARGEST_SHARE
