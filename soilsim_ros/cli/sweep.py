"""`soilsim sweep`: work a task in several soils, on Ray, and print a table of the results."""

import argparse
from functools import partial
from itertools import product
from statistics import fmean
from typing import TYPE_CHECKING, Any

from soilsim_core import Soil
from soilsim_core.support import needing

if TYPE_CHECKING:
    from soilsim_core.envs.rollouts import Outcome

SUMMARY = "Run episodes of a task in several soils, on all cores or on a Ray cluster."
_MOST_EPISODES = 1_000_000


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add, default = parser.add_argument, "(default: %(default)s)"
    add("task", nargs="?", choices=("scoop", "trench", "grade"), default="scoop", help=default)
    soils = ["sand", "gravel", "loam", "clay"]
    add("--soils", nargs="+", default=soils, metavar="PRESET", help=f"(default: {' '.join(soils)})")
    add("--policy", choices=("scripted", "random"), default="scripted", help=default)
    add("--episodes", type=int, default=25, metavar="N", help=f"in each soil {default}")
    add("--seed", type=int, default=0, help=f"of the first; each soil gets the same ground {default}")
    add("--cell-size", type=float, default=0.1, metavar="METRES", help=default)
    add(
        "--address", help="of a Ray cluster whose workers have soilsim (default: start one here, on loopback)"
    )


def run(options: argparse.Namespace) -> int:
    if not 1 <= options.episodes <= _MOST_EPISODES or options.seed < 0:
        raise ValueError(f"--episodes must be from 1 to {_MOST_EPISODES:,}, and --seed 0 or more")
    soils = {name: Soil.preset(name) for name in options.soils}
    with needing("envs"):
        import gymnasium

    from soilsim_core.cluster import run_all
    from soilsim_core.envs import operators, rollouts

    task = f"soilsim/{options.task.title()}-v0"
    envs = {
        name: gymnasium.make(task, soil=soil, cell_size=options.cell_size) for name, soil in soils.items()
    }
    policy = operators.scripted if options.policy == "scripted" else rollouts.at_random
    jobs = product(soils, range(options.seed, options.seed + options.episodes))
    outcomes = run_all(partial(_work, envs, policy), jobs, options.address)

    print(f"{'soil':<16}{'score':>8}{'seconds':>9}{'succeed':>9}{'break a limit':>15}")
    for number, name in enumerate(soils):
        ends = outcomes[number * options.episodes :][: options.episodes]
        score, succeed = (fmean(end.info[key] for end in ends) for key in ("score", "is_success"))
        steps = fmean(end.steps for end in ends)
        broken, seconds = (
            fmean(bool(end.info["fault"]) for end in ends),
            steps / envs[name].metadata["render_fps"],
        )
        print(f"{name:<16}{score:8.2f}{seconds:9.1f}{succeed:9.0%}{broken:15.0%}")
    return 0


def _work(envs: dict[str, Any], policy: Any, job: tuple[str, int]) -> "Outcome":
    from soilsim_core.envs.rollouts import rollout

    return rollout(envs[job[0]], policy, job[1])
