from dataclasses import dataclass, field

import pytest

from soilsim_ros.node.pacing import Pace, Rota


class Clock:
    now = 100.0

    def __call__(self):
        return self.now


@dataclass
class Chore:
    clock: Clock
    seconds: float
    pace: Pace
    is_urgent: bool = False
    times: list = field(default_factory=list)

    def do(self):
        self.times.append(self.clock.now)
        self.clock.now += self.seconds
        self.is_urgent = False


def step_for(seconds, clock, chores):
    """At 100 Hz. Gives the time that the chores took after each step."""
    rota, end, spells = Rota(100.0, clock), clock.now + seconds, []
    while (start := clock.now) < end:
        rota.work(chores)
        spells.append(clock.now - start)
        clock.now = max(clock.now, start + 0.01)
    return spells


def test_quick_chores_keep_their_rate_and_are_spread_over_the_steps():
    clock = Clock()
    chores = [Chore(clock, 0.001, Pace(5.0)) for _ in range(8)]
    assert max(step_for(10, clock, chores)) == pytest.approx(0.003)
    assert [len(chore.times) for chore in chores] == pytest.approx([50] * 8, abs=1)


def test_slow_chores_take_turns_in_a_quarter_of_the_time():
    clock = Clock()
    chores = [Chore(clock, seconds, Pace(5.0)) for seconds in (0.3, 0.2, 0.001)]
    assert sum(step_for(100, clock, chores)) == pytest.approx(25, abs=0.5)
    assert [len(chore.times) for chore in chores] == pytest.approx([50] * 3, abs=1)


def test_an_urgent_chore_does_not_wait_for_its_turn():
    clock = Clock()
    chore = Chore(clock, 0.001, Pace(0.01))
    step_for(1, clock, [chore])
    chore.times.clear()
    step_for(1, clock, [chore])
    assert not chore.times
    chore.is_urgent = True
    step_for(1, clock, [chore])
    assert len(chore.times) == 1
