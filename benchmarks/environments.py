"""Time the Gymnasium environments, resets included, and rollouts on Ray."""

import pickle
import time
from collections.abc import Iterator
from functools import partial

import gymnasium
from measuring import Row, fastest, seconds_of

from soilsim_core.cluster import connected, run_all
from soilsim_core.envs.operators import scripted
from soilsim_core.envs.rollouts import Env, Policy, at_random, rollout

STEPS, RUNS = 3000, 3
ROLLOUTS = 200


def rows() -> Iterator[Row]:
    for task, cell in ("Scoop", 0.1), ("Scoop", 0.05), ("Trench", 0.1), ("Grade", 0.1):
        env = gymnasium.make(f"soilsim/{task}-v0", cell_size=cell, render_mode="rgb_array")
        for name, policy in ("random levers", at_random), ("the script", scripted):
            seconds = min(step_seconds(env, policy) for _ in range(RUNS))
            given = f"{name}, at {cell * 100:g} cm"
            yield "a step, with resets", f"`{task}-v0`", given, seconds, f"{1 / seconds:,.0f} a second"
    yield "a frame", "`render`", "480 by 320 pixels", fastest(env.render), ""
    yield from on_ray()


def step_seconds(env: Env, policy: Policy) -> float:
    """Without the policy's own."""
    steps, seconds, seed = 0, 0.0, 0
    while steps < STEPS:
        start = time.perf_counter()
        observation, _ = env.reset(seed=seed)
        seconds += time.perf_counter() - start
        act, is_over, seed = policy(env), False, seed + 1
        while not is_over:
            action, start = act(observation), time.perf_counter()
            observation, _, terminated, truncated, _ = env.step(action)
            seconds += time.perf_counter() - start
            steps, is_over = steps + 1, terminated or truncated
    return seconds / steps


def on_ray() -> Iterator[Row]:
    work, seeds = partial(rollout, gymnasium.make("soilsim/Scoop-v0"), scripted), range(ROLLOUTS)
    packed = pickle.dumps(work)
    unpacking = fastest(lambda: pickle.loads(packed)(0)) - fastest(work, 0)
    yield "take in an environment", "a task on Ray", f"{len(packed) / 1000:.0f} kB of pickle", unpacking, ""
    serial = seconds_of(lambda: [work(seed) for seed in seeds])
    for cores in 1, 2:
        start = time.perf_counter()
        with connected(cores=cores):
            run_all(work, range(2 * cores), progress=False)
            yield "start Ray", "`connected`", f"{cores} of its workers", time.perf_counter() - start, ""
            seconds = seconds_of(partial(run_all, work, seeds, progress=False))
            given = f"{ROLLOUTS} scripted scoops, on {cores} of them"
            yield "a rollout", "`run_all`", given, seconds / ROLLOUTS, f"{serial / seconds:.2f}x a plain loop"
            empty = seconds_of(partial(run_all, abs, range(64_000), progress=False))
    yield "send a task", "`run_all`", "1,000 tasks that do nothing", empty / 1000, ""
