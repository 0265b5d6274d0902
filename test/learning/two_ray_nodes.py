"""A program for test_cluster.py: send environments and simulators to two nodes, and kill a worker."""

import os
import signal
from pathlib import Path
from tempfile import mkdtemp

import gymnasium
import ray
from ray.cluster_utils import Cluster

from soilsim_core import Bucket, Pose, Simulator, Soil, Stratum, Terrain
from soilsim_core.cluster import on_loopback, run_all
from soilsim_core.envs.operators import scripted
from soilsim_core.envs.rollouts import rollout

DRIVER, KILLED = os.getpid(), Path("killed").absolute()
env = gymnasium.make("soilsim/Scoop-v0")
env.reset(seed=0)  # so that it travels with a fleet


def half_dug(depth):
    soil, strata = Soil.preset("loam"), [Stratum(Soil.preset("clay"), depth)]
    sim = Simulator(Terrain.from_heights([[0.01 * row] * 40 for row in range(80)], 0.1), soil, strata=strata)
    sim.add_body("bucket", Bucket((0, 0, 0), (0, 0, -1), (1.4, 0, -1), 1.2), Pose((-3, 0, 1.2)))
    sim.step({"bucket": Pose((-1, 0, 1.0))})
    return sim


def work(job):
    seed, sim = job
    is_worker = os.getpid() != DRIVER
    if is_worker and seed == 13 and not KILLED.exists():
        KILLED.touch()
        os.kill(os.getpid(), signal.SIGKILL)
    sim = sim if is_worker else sim.copy()
    sim.step({"bucket": Pose((1, 0, 1.0))})
    return rollout(env, scripted, seed), sim, is_worker and ray.get_runtime_context().get_node_id()


def plain(results):
    return [(outcome, sim.heights().tobytes(), sim.bodies["bucket"].work) for outcome, sim, _ in results]


jobs = [(seed, half_dug(0.01 * seed)) for seed in range(24)]
with on_loopback(Path(mkdtemp(dir="."))):
    cluster = Cluster()
    try:
        for _ in range(2):
            cluster.add_node(num_cpus=1, include_dashboard=False, object_store_memory=10**8)
        results = run_all(work, jobs, cluster.address)
    finally:
        cluster.shutdown()
assert plain(results) == plain(map(work, jobs))
nodes = len({node for *_, node in results})
print(f"{len(results)} jobs on {nodes} nodes equal the serial run, with {KILLED.exists():d} killed")
