"""Random shapes in random motion: through the ground, through each other and over the site's edge."""

import hashlib
import pickle
from dataclasses import astuple

import numpy as np
from scipy.spatial.transform import Rotation
from worksite import Scoop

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


def together(random, bodies):
    """One shift and one turn about the vertical for them all."""
    shift, angle = random.normal(0, 0.2, 3), random.normal(0, 0.3) * random.integers(2)
    turn = Rotation.from_euler("z", angle)
    return {
        body.name: Pose(
            turn.apply(body.pose.position) + shift,
            (turn * Rotation.from_quat(body.pose.orientation)).as_quat(),
        )
        for body in bodies
    }


def random_terrain(random):
    """Flat, or with hills, cliffs, noise and holes."""
    flat = Terrain.flat(random.uniform(0.3, 5, 2), random.choice([0.05, 0.1, 0.23]))
    if random.random() < 0.4:
        return flat
    x, y = np.meshgrid(flat.x, flat.y, indexing="ij")
    hills, cliff, noise = random.uniform(0, (0.6, 1.5, 0.05)) * random.integers(2, size=3)
    heights = hills * np.sin(2 * x + y) + cliff * (x - y > 0.5) + random.normal(0, noise, x.shape)
    if random.random() < 0.5:
        heights[(random.random(x.shape) < 0.02) | (np.hypot(x - 1, y) < 0.6)] = np.nan
    return Terrain.from_heights(heights, flat.cell_size)


def random_soil(random):
    """Half have no cohesion or swell. Of the rest, most are weak enough for their faces to fail."""
    repose, friction, tool_friction = random.uniform((0.2, 0, 0), (1.2, 1.0, 1.0))
    cohesion, swell = (10 ** random.uniform(1, 4), random.uniform(0, 1)) * random.integers(2, size=2)
    if random.random() < 0.3:
        return Soil(repose)
    return Soil(repose, random.uniform(1000, 2500), friction, cohesion, tool_friction, swell)


def random_site(random):
    sim = Simulator(random_terrain(random), random_soil(random), int(random.integers(2**32)))
    for name in "abc"[: random.integers(1, 4)]:
        sim.add_body(name, random_shape(random), random_pose(random))
    return sim


def act(sim, random):
    kind, name = random.random(), "abc"[random.integers(3)]
    moving = [body for body in sim.bodies.values() if random.random() < 0.8]
    if kind < 0.2:
        i, j = random.choice(np.argwhere(np.isfinite(sim.terrain.heights())))
        sim.pour((sim.terrain.x[i], sim.terrain.y[j]), 10 ** random.uniform(-4, 0))
    elif kind < 0.28 and name in sim.bodies:
        sim.remove_body(name)
    elif kind < 0.35 and name not in sim.bodies:
        sim.add_body(name, random_shape(random), random_pose(random))
    elif kind < 0.38:
        sim.teleport(together(random, moving))
    elif kind > 0.8:
        sim.step(together(random, moving))
    elif kind < 0.42:
        sim.teleport({body.name: random_pose(random) for body in moving})
    else:
        sim.step(
            {body.name: random_pose(random) if kind < 0.6 else nudged(random, body.pose) for body in moving}
        )


def random_work(seed, actions=25):
    """Yields the simulator after each action."""
    random = np.random.default_rng(seed)
    sim = random_site(random)
    yield sim
    for _ in range(actions):
        act(sim, random)
        yield sim


def extreme_work(seed, actions=10):
    """At the limits on relief, depth and pours, in the finest cells, where heights take the most bits."""
    random, cell_size = np.random.default_rng(seed), 0.001
    heights = np.zeros(random.integers(1, 14, 2))
    heights[: len(heights) // 2] = 2**19 * cell_size * random.integers(2)
    heights[random.random(heights.shape) < random.choice([0, 0.6])] = np.nan
    heights[-1, -1] = 0
    sim = Simulator(Terrain.from_heights(heights, cell_size), Soil(random.uniform(0.1, 1.4)), seed)
    room = 99.999 * heights.size * cell_size**2
    for _ in range(actions):
        i, j = random.choice(np.argwhere(np.isfinite(heights)))
        x, y, kind, name = sim.terrain.x[i], sim.terrain.y[j], random.random(), "ab"[random.integers(2)]
        z = sim.heights()[i, j] if random.random() < 0.8 else random.choice([-99.9, 1e12 - 1])
        pose = Pose((x, y, z), random.normal(size=4))
        if kind < 0.3:
            sim.pour((x, y), volume := room * random.uniform(0.3, 0.9))
            room -= volume
        elif name not in sim.bodies:
            shape = random_shape(random)
            sim.add_body(name, Mesh(shape.vertices * 4 * cell_size, shape.faces), pose)
        elif kind < 0.4:
            sim.remove_body(name)
        elif kind < 0.6:
            sim.teleport({name: pose})
        else:
            position = sim.bodies[name].pose.position + random.normal(0, cell_size, 3)
            sim.step({name: Pose(position, pose.orientation)})
        yield sim


def fingerprint(sim):
    parts = [sim.heights(), sim.loose_depths(), np.hstack(astuple(sim.ledger))]
    for body in sim.bodies.values():
        parts += [body.soil_points(), body.force, body.torque, body.work]
    return hashlib.sha256(b"".join(np.asarray(part).tobytes() for part in parts)).hexdigest()[:16]


def relayed(make_site, act, seed, folder):
    """Two simulators after each of the same acts. The second goes through a file, a pickle or a restore."""
    ours, theirs = np.random.default_rng(seed), np.random.default_rng(seed)
    original, relay = make_site(ours), make_site(theirs)
    for turn in range(12):
        act(original, ours)
        act(relay, theirs)
        if turn % 3 == 0:
            relay.save(folder / "site.soilsim")
            relay = Simulator.load(folder / "site.soilsim")
        elif turn % 3 == 1:
            relay = pickle.loads(pickle.dumps(relay))
        else:
            saved = relay.copy()
            act(relay, np.random.default_rng(turn))
            relay.restore(saved)
        yield original, relay
