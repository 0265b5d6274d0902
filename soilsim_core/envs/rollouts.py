"""Run a policy through an episode, and say how it ended."""

from collections.abc import Callable, Iterator
from typing import Any, NamedTuple

import numpy as np

from ._library import gymnasium

Env = gymnasium.Env[Any, Any]
Actor = Callable[[Any], Any]  # gives the action for an observation
Policy = Callable[[Env], Actor]  # gives the actor for an environment that has just been reset


class Outcome(NamedTuple):
    steps: int
    total_reward: float
    info: dict[str, Any]  # of the last step


def at_random(env: Env) -> Actor:
    """Levers that repeat from the episode's seed."""
    random, shape = np.random.default_rng(env.np_random.integers(2**63)), env.action_space.shape
    return lambda _: random.uniform(-1, 1, shape).astype(np.float32)


def episode(env: Env, policy: Policy, seed: int) -> Iterator[Outcome]:
    """The outcome so far, after each step."""
    observation, _ = env.reset(seed=seed)
    act, steps, total, is_over = policy(env), 0, 0.0, False
    while not is_over:
        observation, reward, terminated, truncated, info = env.step(act(observation))
        steps, total, is_over = steps + 1, total + float(reward), terminated or truncated
        yield Outcome(steps, total, info)


def rollout(env: Env, policy: Policy, seed: int) -> Outcome:
    """It depends on the seed alone, and not on what `env` has been through."""
    *_, last = episode(env, policy, seed)
    return last
