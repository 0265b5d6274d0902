"""Fits slow work in between the steps."""

import time
from collections.abc import Callable, Iterable
from typing import Protocol

# Of the node's time, however slow the chores are.
_LARGEST_SHARE = 0.25


class Pace:
    """Comes due at a rate, and makes up for no more than one turn that it has missed."""

    def __init__(self, rate: float) -> None:
        self._period = 1 / rate
        self.due = 0.0

    def take_turn(self, now: float) -> bool:
        if now < self.due:
            return False
        self.due = max(self.due + self._period, now)
        return True


class Chore(Protocol):
    pace: Pace

    @property
    def is_urgent(self) -> bool: ...

    def do(self) -> None: ...


class Rota:
    """Does a few chores after each step, those that have waited longest first."""

    def __init__(self, step_rate: float, clock: Callable[[], float] = time.monotonic) -> None:
        self._spell, self._clock = _LARGEST_SHARE / step_rate, clock
        self._rest_until = 0.0

    def work(self, chores: Iterable[Chore]) -> None:
        start = self._clock()
        if start < self._rest_until:
            return
        for chore in sorted(chores, key=lambda chore: chore.pace.due):
            if chore.pace.take_turn(self._clock()) or chore.is_urgent:
                chore.do()
                if self._clock() - start > self._spell:
                    break
        self._rest_until = start + (self._clock() - start) / _LARGEST_SHARE
