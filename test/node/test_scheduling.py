from dataclasses import dataclass, field

import pytest

from soilsim_ros.node.scheduling import RateLimit, Scheduler


class Clock:
    now = 100.0

    def __call__(self):
        return self.now


@dataclass
class Task:
    clock: Clock
    seconds: float
    rate_limit: RateLimit
    is_urgent: bool = False
    times: list = field(default_factory=list)

    def run(self):
        self.times.append(self.clock.now)
        self.clock.now += self.seconds
        self.is_urgent = False


def step_for(seconds, clock, tasks):
    """At 100 Hz. Gives the time that the tasks took after each step."""
    scheduler, end, spans = Scheduler(100.0, clock), clock.now + seconds, []
    while (start := clock.now) < end:
        scheduler.run_due(tasks)
        spans.append(clock.now - start)
        clock.now = max(clock.now, start + 0.01)
    return spans


def test_quick_tasks_keep_their_rate_and_are_spread_over_the_steps():
    clock = Clock()
    tasks = [Task(clock, 0.001, RateLimit(5.0)) for _ in range(8)]
    assert max(step_for(10, clock, tasks)) == pytest.approx(0.003)
    assert [len(task.times) for task in tasks] == pytest.approx([50] * 8, abs=1)


def test_slow_tasks_take_turns_in_a_quarter_of_the_time():
    clock = Clock()
    tasks = [Task(clock, seconds, RateLimit(5.0)) for seconds in (0.3, 0.2, 0.001)]
    assert sum(step_for(100, clock, tasks)) == pytest.approx(25, abs=0.5)
    assert [len(task.times) for task in tasks] == pytest.approx([50] * 3, abs=1)


def test_an_urgent_task_does_not_wait_for_its_turn():
    clock = Clock()
    task = Task(clock, 0.001, RateLimit(0.01))
    step_for(1, clock, [task])
    task.times.clear()
    step_for(1, clock, [task])
    assert not task.times
    task.is_urgent = True
    step_for(1, clock, [task])
    assert len(task.times) == 1
