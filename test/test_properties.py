"""Random shapes in random motion: through the ground, through each other and over the site's edge."""

import hashlib

import numpy as np
import pytest
from worksite import Scoop, Worksite, dozer_blade

from soilsim_core import Blade, Bucket, Mesh, Pose, Simulator, Soil, Terrain


def random_shape(random):
    kind = random.integers(5)
    if kind == 0:
        return Mesh(random.uniform(-0.7, 0.7, (9, 3)), [random.choice(9, 3, replace=False) for _ in range(7)])
    if kind == 1:
        return Mesh([(-0.5, -0.5, 0), (0.5, -0.5, 0), (0.5, 0.5, 0), (-0.5, 0.5, 0)], [(0, 1, 2), (0, 2, 3)])
    if kind == 2:
        return Scoop(*random.uniform(0.05, 1.0, 3)).shape
    return (Bucket, Blade)[kind - 3](*random.uniform(-0.7, 0.7, (3, 3)), width=random.uniform(0.05, 1.5))


def random_pose(random):
    position = random.uniform((-2, -2, -0.6), (2, 2, 1.2))
    if random.random() < 0.2:
        return Pose(position.round(1))  # walls exactly on the borders of cells
    return Pose(position, random.normal(size=4))


def nudged(random, pose):
    size = 10 ** random.uniform(-3, -0.3)
    turn = random.normal(0, size, 4) * random.integers(2)
    return Pose(pose.position + random.normal(0, size, 3), pose.orientation + turn)


def random_work(seed, actions=25):
    """Yields the simulator after each action."""
    random = np.random.default_rng(seed)
    terrain = Terrain.flat(random.uniform(0.3, 5, 2), random.choice([0.05, 0.1, 0.23]))
    sim = Simulator(terrain, Soil(random.uniform(0.2, 1.2)), seed)
    for name in "abc"[: random.integers(1, 4)]:
        sim.add_body(name, random_shape(random), random_pose(random))
        yield sim
    for _ in range(actions):
        if random.random() < 0.2:
            sim.pour(random.uniform(terrain.bounds[:2], terrain.bounds[2:]), 10 ** random.uniform(-4, 0))
        else:
            moving = [body for body in sim.bodies.values() if random.random() < 0.8]
            far = random.random() < 0.3
            sim.step(
                {body.name: random_pose(random) if far else nudged(random, body.pose) for body in moving}
            )
        yield sim


def fingerprint(sim):
    loads = [body.payload_volume for body in sim.bodies.values()]
    return hashlib.sha256(sim.heights().tobytes() + np.array(loads).tobytes()).hexdigest()[:16]


@pytest.mark.parametrize("seed", range(60))
def test_soil_is_conserved_and_every_invariant_holds(seed):
    for sim in random_work(seed):
        sim.check()
        ground = sim.heights().sum() * sim.terrain.cell_size**2
        carried = sum(body.payload_volume for body in sim.bodies.values())
        ledger = sim.ledger
        assert (ledger.ground, ledger.carried) == pytest.approx((ground, carried), abs=1e-11)
        assert ground + carried + ledger.left == pytest.approx(ledger.poured, abs=1e-11)


@pytest.mark.parametrize("seed", range(60, 70))
def test_one_seed_gives_one_result_whether_or_not_it_is_looked_at(seed):
    *_, unwatched = random_work(seed)
    for watched in random_work(seed):
        watched.check()
        assert watched.ledger.left >= 0
    assert fingerprint(watched) == fingerprint(unwatched)


@pytest.mark.parametrize("seed", range(70, 80))
def test_heights_stay_the_same_while_the_revision_does(seed):
    seen = {}
    for sim in random_work(seed):
        heights = sim.heights()
        assert np.array_equal(seen.setdefault(sim.revision, heights), heights)


def test_another_seed_gives_another_result():
    results = set()
    for seed in range(3):
        site = Worksite(dozer_blade(), (0, 0, -0.3, 0, 0.3, 0), seed=seed)
        results.add(fingerprint(site.sim))
    assert len(results) == 3
