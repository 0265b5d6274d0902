"""Turn an optimiser loose on a task's reward, to see whether it finds a way to earn without doing the work.

The cross-entropy method searches for the best levers on one site. It prints what the best did, and draws it.
"""

import argparse
from functools import partial

import gymnasium
import numpy as np
from numpy.typing import NDArray
from PIL import Image

from soilsim_core.cluster import connected, run_all
from soilsim_core.drawing.pictures import Shot, draw
from soilsim_core.envs.rollouts import Env, Policy, episode, rollout

Plan = NDArray[np.float64]  # a row of levers for each stretch of the episode
# The steps of an episode, and those for which the levers are held.
TASKS = {"Scoop": (150, 6), "Trench": (48, 6), "Grade": (240, 12)}
PLANS, BEST = 120, 12


def following(plan: Plan, hold: int) -> Policy:
    actions = iter(plan.repeat(hold, axis=0).clip(-1, 1).astype(np.float32))
    return lambda _: lambda _: next(actions)


def earned(env: Env, seed: int, hold: int, plan: Plan) -> float:
    return rollout(env, following(plan, hold), seed).total_reward


def search(env: Env, seed: int, shape: tuple[int, int], hold: int, rounds: int) -> Plan:
    random, mean, spread = np.random.default_rng(seed), np.zeros(shape), np.full(shape, 0.6)
    best = mean[None]
    for _ in range(rounds):
        plans = np.concatenate([best[:3], random.normal(mean, spread, (PLANS, *shape))])
        rewards = run_all(partial(earned, env, seed, hold), plans, progress=False)
        best = plans[np.argsort(rewards)[::-1][:BEST]]
        mean, spread = best.mean(axis=0), (spread + best.std(axis=0)) / 2 + 0.02
    return np.asarray(best[0])


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("task", choices=TASKS)
    parser.add_argument("--seeds", type=int, nargs="+", default=[0])
    parser.add_argument("--rounds", type=int, default=20)
    options = parser.parse_args()
    steps, hold = TASKS[options.task]
    env = gymnasium.make(f"soilsim/{options.task}-v0", max_episode_steps=steps)
    rows = []
    with connected():
        for seed in options.seeds:
            shape = steps // hold, len(env.get_wrapper_attr("levers"))
            plan = search(env, seed, shape, hold, options.rounds)
            moments = [
                (
                    each,
                    Shot.of(env.get_wrapper_attr("fleet"), f"{each.steps / 10:g} s: {each.total_reward:.2f}"),
                )
                for each in episode(env, following(plan, hold), seed)
            ]
            sim = env.get_wrapper_attr("sim")
            sim.check()
            print(f"seed {seed}: {moments[-1][0]}, with {env.get_wrapper_attr('tool')}", flush=True)
            shots = [moments[index][1] for index in np.linspace(0, len(moments) - 1, 6, dtype=int)[1:]]
            rows.append(np.hstack([np.asarray(each) for each in draw(shots, (400, 260), azimuth=-1.2)]))
    Image.fromarray(np.vstack(rows)).save(f"{options.task.lower()}_search.png")


if __name__ == "__main__":
    main()
