"""Train a policy for Scoop-v0 with PPO, and judge it on unseen ground beside a random and a scripted one.

It needs `pip install stable-baselines3`, and writes scoop_policy.zip, scoop_learning.png and scoop.gif here.
"""

import argparse
import time

import gymnasium
import numpy as np
import torch
from matplotlib.figure import Figure
from stable_baselines3 import PPO
from stable_baselines3.common.env_util import make_vec_env
from stable_baselines3.common.vec_env import SubprocVecEnv

from soilsim_core.drawing.pictures import Shot, draw, save_gif
from soilsim_core.envs.operators import scripted
from soilsim_core.envs.rollouts import Actor, Env, Policy, at_random, episode, rollout

SCOOP = "soilsim_core.envs:soilsim/Scoop-v0"
ROUNDS = 10
UNSEEN = 10**6  # the first seed of the ground on which policies are judged


def judge(name: str, policy: Policy, episodes: int) -> float:
    """The mean fill that it lifts clear within the machine's limits. Any other episode counts as empty."""
    env = gymnasium.make(SCOOP)
    ends = [rollout(env, policy, UNSEEN + number).info for number in range(episodes)]
    lifted = float(np.mean([end["fill"] * end["is_success"] for end in ends]))
    successes, faults = sum(end["is_success"] for end in ends), sum(bool(end["fault"]) for end in ends)
    print(
        f"{name:<32}{lifted:4.0%} full, {successes} of {episodes} succeed, {faults} break a limit", flush=True
    )
    return lifted


def film(policy: Policy) -> None:
    env, shots = gymnasium.make(SCOOP), []
    for seed in UNSEEN, UNSEEN + 1, UNSEEN + 2:
        for _, _, info in episode(env, policy, seed):
            shots.append(Shot.of(env.get_wrapper_attr("fleet"), f"{info['fill']:.0%} full"))
        shots += shots[-1:] * 8
    save_gif(list(draw(shots, (560, 300), azimuth=-1.2, elevation=0.4)), 100, "scoop.gif")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=1_000_000, help="to train for (default: %(default)s)")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    torch.set_num_threads(1)  # the other core steps the environments

    envs = make_vec_env(lambda: gymnasium.make(SCOOP), 16, options.seed, vec_env_cls=SubprocVecEnv)
    model = PPO(
        "MlpPolicy",
        envs,
        n_steps=128,
        batch_size=256,
        n_epochs=5,
        gamma=0.98,
        policy_kwargs={"net_arch": [128, 128], "log_std_init": -0.5},
        seed=options.seed,
        device="cpu",
    )

    def learned(_: Env) -> Actor:
        return lambda observation: model.predict(observation, deterministic=True)[0]

    start, curve = time.monotonic(), [(0.0, judge("PPO, untrained", learned, 20))]
    for _ in range(ROUNDS):
        model.learn(options.steps // ROUNDS, reset_num_timesteps=False)
        minutes = (time.monotonic() - start) / 60
        curve.append((minutes, judge(f"PPO, {model.num_timesteps:,} steps, {minutes:.1f} min", learned, 20)))
    envs.close()
    model.save("scoop_policy")

    figure = Figure(figsize=(6.4, 3.4), layout="constrained")
    axes = figure.subplots()
    axes.plot(*np.transpose(curve) * [[1], [100]], "o-", label="PPO")
    judge("PPO", learned, 200)
    for name, policy, colour in ("scripted", scripted, "C1"), ("random", at_random, "C2"):
        axes.axhline(100 * judge(name, policy, 200), color=colour, linestyle="--", label=name)
    axes.set(xlabel="minutes of training", ylabel="lifted on unseen ground,\n% of struck capacity")
    axes.legend()
    figure.savefig("scoop_learning.png", dpi=110)
    film(learned)


if __name__ == "__main__":
    main()
