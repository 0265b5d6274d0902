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

from soilsim_core.drawing.pictures import Shot, draw, save_gif
from soilsim_core.envs.operators import scripted
from soilsim_core.envs.rollouts import Actor, Env, Policy, at_random, episode, rollout

SCOOP = "soilsim_core.envs:soilsim/Scoop-v0"
ROUNDS = 10
# The seeds of ground that is not trained on: for the curve, and for the last judgement.
WATCHED, UNSEEN = range(10**6, 10**6 + 30), range(10**7, 10**7 + 200)


def judge(name: str, policy: Policy, seeds: range) -> float:
    """The mean fill that it lifts clear within the machine's limits. Any other episode counts as empty."""
    env = gymnasium.make(SCOOP)
    ends = [rollout(env, policy, seed).info for seed in seeds]
    lifted = float(np.mean([end["fill"] * end["is_success"] for end in ends]))
    successes, faults = sum(end["is_success"] for end in ends), sum(bool(end["fault"]) for end in ends)
    print(
        f"{name:<32}{lifted:4.0%} full, {successes} of {len(ends)} succeed, {faults} break a limit",
        flush=True,
    )
    return lifted


def film(policy: Policy) -> None:
    env, shots = gymnasium.make(SCOOP), []
    for seed in UNSEEN[:3]:
        for _, _, info in episode(env, policy, seed):
            shots.append(Shot.of(env.get_wrapper_attr("fleet"), f"{info['fill']:.0%} full"))
        shots += shots[-1:] * 8
    save_gif(draw(shots, (560, 300), azimuth=-1.2, elevation=0.4), 100, "scoop.gif")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--steps", type=int, default=250_000, help="to train for (default: %(default)s)")
    parser.add_argument("--seed", type=int, default=0)
    options = parser.parse_args()
    torch.set_num_threads(1)  # more only slow so small a network

    envs = make_vec_env(lambda: gymnasium.make(SCOOP), 16, options.seed)
    model = PPO(
        "MlpPolicy",
        envs,
        n_steps=128,
        batch_size=256,
        n_epochs=5,
        gamma=0.98,
        learning_rate=lambda remaining: 4e-4 * remaining,
        use_sde=True,  # noise that is new at each step only shakes the levers, and seldom digs
        sde_sample_freq=8,
        policy_kwargs={"net_arch": [128, 128], "log_std_init": -2},
        seed=options.seed,
        device="cpu",
    )

    def learned(_: Env) -> Actor:
        return lambda observation: model.predict(observation, deterministic=True)[0]

    start, curve = time.monotonic(), list[tuple[float, float]]()

    def note_progress(*_: object) -> bool:
        if model.num_timesteps >= len(curve) * options.steps // ROUNDS:
            minutes = (time.monotonic() - start) / 60
            name = f"PPO, {model.num_timesteps:,} steps, {minutes:.1f} min"
            curve.append((minutes, judge(name, learned, WATCHED)))
        return True

    model.learn(options.steps, note_progress)
    envs.close()
    model.save("scoop_policy")

    figure = Figure(figsize=(6.4, 3.4), layout="constrained")
    axes = figure.subplots()
    axes.plot(*np.transpose(curve) * [[1], [100]], "o-", label="PPO")
    judge("PPO", learned, UNSEEN)
    for name, policy, colour in ("scripted", scripted, "C1"), ("random", at_random, "C2"):
        axes.axhline(100 * judge(name, policy, UNSEEN), color=colour, linestyle="--", label=name)
    axes.set(xlabel="minutes of training", ylabel="lifted on unseen ground,\n% of struck capacity")
    axes.legend()
    figure.savefig("scoop_learning.png", dpi=110)
    film(learned)


if __name__ == "__main__":
    main()
