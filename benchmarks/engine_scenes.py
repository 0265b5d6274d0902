"""Time the scenes that strain the engine's data: a wide site, copies, a fleet and a collapsing face."""

import math
from collections.abc import Iterator

import numpy as np
from measuring import (
    SHARED,
    Row,
    in_new_process,
    resident_bytes,
    seconds_of,
    spelled,
    steps_through,
    time_steps,
)
from numpy.typing import NDArray
from worksite import Scoop, Worksite, at, dozer_blade, path_through, pose_of

from soilsim_core import Mesh, Pose, Simulator, Soil, Terrain

SCOOP = Scoop()
LOADER = Scoop(height=1.0, length=1.4, width=2.4)
CELL = 0.05


def rows() -> Iterator[Row]:
    yield in_new_process(worked_area)
    yield from copies()
    yield from mesh_added_again()
    yield from fleets()
    yield from bites()


def worked_area(side: float = 64.0, width: float = 4.0) -> Row:
    """A blade skims the whole site, lane by lane. It lifts now and then, to leave its heap behind."""
    sim = Simulator(Terrain.flat((side, side), CELL), Soil())
    sim.add_body("tool", dozer_blade(width), Pose((0, 0, 2)))
    stroke = [(-0.5, 2.0), (-0.5, -0.01), (8.0, -0.01), (8.0, 2.0)]
    before, seconds = resident_bytes(), 0.0
    for y in np.arange((width - side) / 2, side / 2, width):
        for x in np.arange(-side / 2, side / 2, 8.0):
            for along, z in stroke:
                seconds += seconds_of(sim.step, {"tool": Pose((x + along, y, z))})
    sim.remove_body("tool")
    gained = resident_bytes() - before
    cells = np.count_nonzero(sim.heights())
    comparison = f"{gained / cells:.1f} bytes for each of {cells:,} worked cells"
    return "work a wide area", "`step`", f"a blade skims {side:g} m square", seconds, comparison


def copies(runs: int = 20) -> Iterator[Row]:
    """Each is the first after a dig, as a planner's is."""
    steps, digs, copying, restoring = steps_through(SCOOP.dig()), [], [], []
    sim = Worksite(SCOOP.shape, SCOOP.dig()[0]).sim
    saved = sim.copy()
    for _ in range(runs):
        digs.append(time_steps(sim, steps).sum())
        copying.append(seconds_of(sim.copy))
        restoring.append(seconds_of(sim.restore, saved))
    for call, times in (("copy", copying), ("restore", restoring)):
        comparison = f"{min(times) / min(digs):.2%} of that dig, which took {spelled(min(digs))}"
        yield f"{call} a state", f"`{call}`", "after one dig", min(times), comparison


def mesh_added_again() -> Iterator[Row]:
    urdf = SHARED / "data/machines/zx200/zx200.urdf"
    if not urdf.exists():
        return
    shape, terrain = Mesh.from_urdf(urdf, "link6"), Terrain.flat((12, 12), CELL)
    first, *later = (
        seconds_of(Simulator(terrain, Soil()).add_body, "tool", shape, Pose((0, 0, 3))) for _ in range(20)
    )
    comparison = f"the first time: {spelled(first)}"
    yield "add a mesh again", "`add_body`", "the ZX200's bucket, in a new simulator", min(later), comparison


def fleet_step(count: int, spacing: float = 12.0) -> float:
    """The mean step, for each body. All work one whole cycle at 50 Hz, each from its own point in it."""
    lap = path_through([*SCOOP.cycle(), SCOOP.cycle()[0]], 0.02)
    across = math.ceil(math.sqrt(count))
    middle = (across - 1) * spacing / 2
    sim = Simulator(Terrain.flat((across * spacing,) * 2, CELL, (middle, middle)), Soil())
    phases = np.random.default_rng(0).permutation(count) * len(lap) // count
    paths = {}
    for number, phase in enumerate(phases):
        path = np.roll(lap, -phase, axis=0)
        path[:, :2] += np.multiply(divmod(number, across), spacing)
        paths[f"tool {number}"] = poses = [Pose(row[:3], row[3:]) for row in path.tolist()]
        sim.add_body(f"tool {number}", SCOOP.shape, poses[0])
    steps = [dict(zip(paths, poses, strict=True)) for poses in zip(*paths.values(), strict=True)]
    return float(time_steps(sim, steps).mean()) / count


def fleets() -> Iterator[Row]:
    few, many = np.min([(fleet_step(10), fleet_step(100)) for _ in range(2)], axis=0)
    yield "step, for each body", "`step`", "10 buckets out of step, 12 m apart", few, ""
    yield "step, for each body", "`step`", "100 such buckets", many, f"{many / few:.2f}x that among 10"


def bites() -> Iterator[Row]:
    """Both surveys are 10 m high, and rise towards +x from a toe at the origin."""
    grid = Terrain.flat((40, 40), CELL, (10, 0))
    x, y = np.meshgrid(grid.x, grid.y, indexing="ij")
    steep, gentle = np.tan(np.radians([75, 37]))
    for name, heights, depth in (
        ("a surveyed 10 m face of sand at 75°", steep * x, 1.2),
        ("a surveyed 10 m stockpile of sand at 37°", 10 - gentle * np.hypot(x - 10 / gentle, y), 3.0),
    ):
        terrain = Terrain.from_heights(heights.clip(0, 10), CELL, grid.center)
        steps = np.min([bite(terrain, depth) for _ in range(2)], axis=0)
        comparison = f"the whole bite: {spelled(steps.sum())}"
        yield "the longest step of a bite", "`step`", name, steps.max(), comparison


def bite(terrain: Terrain, depth: float) -> NDArray[np.float64]:
    """The time of each step. A loader drives its teeth `depth` past the toe, curls, lifts and backs out."""
    x, z = depth - LOADER.length, LOADER.height + 0.02
    way = [
        at(-LOADER.length - 0.3, 0, z),
        at(x, 0, z),
        at(x, 0, z + 0.3, LOADER.level),
        at(x, 0, z + 1.0, LOADER.level),
        at(-3.0, 0, z + 1.0, LOADER.level),
    ]
    sim = Simulator(terrain, Soil.preset("sand"))
    sim.add_body("tool", LOADER.shape, pose_of(way[0]))
    return time_steps(sim, steps_through(way))
