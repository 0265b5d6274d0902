"""Time each call of `Simulator` and `Body`, on a small input and on a large one."""

import pickle
from collections.abc import Callable, Iterator
from functools import partial

import numpy as np
from measuring import RATE, SPEED, Row, fastest, seconds_of, steps_through, time_steps
from worksite import Scoop, Worksite, dozer_blade, path_through, pose_of, rolling_ground

from soilsim_core import Pose, Simulator, Soil, Terrain

SCOOP = Scoop()
RUNS = 5


def rows() -> Iterator[Row]:
    yield from poses()
    yield from quiet_steps()
    yield from following()
    yield from edits()
    yield from body_readings()
    yield watched_dig()
    yield from site_readings()


def loaded_bucket(cell_size: float = 0.05) -> Worksite:
    site = Worksite(SCOOP.shape, SCOOP.dig()[0], cell_size, soil=Soil.preset("loam"))
    site.move(SCOOP.dig())
    return site


def poses() -> Iterator[Row]:
    row = np.array([1.0, 2.0, 3.0, 0.0, 0.6, 0.0, 0.8])
    yield "make a pose", "`Pose`", "tuples", fastest(Pose, (1.0, 2.0, 3.0), (0.0, 0.6, 0.0, 0.8)), ""
    yield "make a pose", "`Pose`", "slices of an array", fastest(Pose, row[:3], row[3:]), ""


def quiet_steps() -> Iterator[Row]:
    site = Worksite(SCOOP.shape, SCOOP.dig()[0])
    site.move(SCOOP.dig()[:3])
    yield "step", "`step`", "at rest in the cut", fastest(site.sim.step, {"tool": site.tool.pose}), ""
    site.move(SCOOP.dig()[2:])
    there_and_back = steps_through(SCOOP.swing() + SCOOP.swing()[:1]) * 10
    carrying = min(time_steps(site.sim, there_and_back).mean() for _ in range(RUNS))
    yield "step", "`step`", "in a level carry", carrying, ""


def following() -> Iterator[Row]:
    path = path_through(SCOOP.cycle(), SPEED / RATE)

    def in_a_loop(sim: Simulator) -> None:
        for row in path:
            sim.step({"tool": Pose(row[:3], row[3:])})

    def seconds(work: Callable[[Simulator], object]) -> float:
        return seconds_of(work, Worksite(SCOOP.shape, SCOOP.cycle()[0]).sim)

    times = [(seconds(lambda sim: sim.follow({"tool": path})), seconds(in_a_loop)) for _ in range(2 * RUNS)]
    at_once, looping = np.min(times, axis=0)
    comparison = f"{at_once / looping:.2f}x a loop of `Pose` and `step`"
    yield "follow a path", "`follow`", f"a work cycle of {len(path):,} rows", at_once, comparison
    sim = Worksite(SCOOP.shape, SCOOP.cycle()[0]).sim
    yield "follow a path", "`follow`", "one row, at rest", fastest(sim.follow, {"tool": path[:1]}), ""


def edits() -> Iterator[Row]:
    def on_a_copy(sim: Simulator, edit: Callable[[Simulator], object], runs: int = RUNS) -> float:
        return min(seconds_of(edit, sim.copy()) for _ in range(runs))

    empty = Simulator(Terrain.flat((36, 36), 0.05), Soil())
    for volume, runs in ((0.1, RUNS), (20.0, 2)):
        seconds = on_a_copy(empty, partial(Simulator.pour, point=(0, 0), volume=volume), runs)
        yield "pour", "`pour`", f"{volume:g} m³", seconds, f"{volume / seconds:.0f} m³/s"
    for cell_size in (0.05, 0.01):
        site, cells = loaded_bucket(cell_size), f"{cell_size * 100:g} cm cells"
        adding = on_a_copy(site.sim, lambda sim: sim.add_body("blade", dozer_blade(), Pose((4, -3, 0))))
        yield "add a body", "`Blade`, `add_body`", f"3 m wide, {cells}", adding, ""
        aside = Pose((3, 3, 3), site.tool.pose.orientation)
        jumping = on_a_copy(site.sim, partial(Simulator.teleport, poses={"tool": aside}))
        yield "jump", "`teleport`", f"a full bucket, {cells}", jumping, ""
        removing = on_a_copy(site.sim, lambda sim: sim.remove_body("tool"), 2)
        yield "remove a body", "`remove_body`", f"a full bucket, {cells}", removing, ""


def body_readings() -> Iterator[Row]:
    """Each follows a step, so that nothing is left over from the last reading."""
    readings: dict[str, Callable[[Worksite], object]] = {
        "`force`, `torque`": lambda site: (site.tool.force, site.tool.torque),
        "`payload_volume`": lambda site: site.tool.payload_volume,
        "`pose`": lambda site: site.tool.pose,
        "`soil_points`": lambda site: site.tool.soil_points(),
    }
    for interface, read in readings.items():
        site, times = Worksite(SCOOP.shape, SCOOP.dig()[0], soil=Soil.preset("loam")), []
        for step in steps_through(SCOOP.dig()):
            site.sim.step(step)
            times.append(seconds_of(read, site))
        yield "read a body", interface, "after each step of a dig", float(np.median(times)), ""


def watched_dig() -> Row:
    """Most readings of the payload cost nothing, and the first after each sub-step tries a lift."""
    steps = steps_through(SCOOP.dig())

    def dig(site: Worksite, reading: str) -> None:
        for step in steps:
            site.sim.step(step)
            getattr(site.tool, reading)

    def seconds(reading: str) -> float:
        return seconds_of(dig, Worksite(SCOOP.shape, SCOOP.dig()[0], soil=Soil.preset("loam")), reading)

    payload, soil = np.min([(seconds("payload_volume"), seconds("soil_volume")) for _ in range(4 * RUNS)], 0)
    comparison = f"{payload / soil:.2f}x with `soil_volume`"
    return "dig and read", "`step`, `payload_volume`", "a dig, read after each step", payload, comparison


def site_readings() -> Iterator[Row]:
    for size in (12, 200):
        sim, given = Simulator(rolling_ground(size), Soil()), f"a {size} m survey, after a work cycle"
        sim.add_body("tool", SCOOP.shape, pose_of(SCOOP.cycle()[0]))
        sim.follow({"tool": path_through(SCOOP.cycle(), 0.05)})
        copying = fastest(sim.heights().copy)
        for read in (sim.heights, sim.loose_depths, sim.survey):
            seconds = fastest(read)
            comparison = f"{seconds / copying:.1f}x NumPy's copy of the heights"
            yield "read the ground", f"`{read.__name__}`", given, seconds, comparison
        yield "check the soil", "`check`", given, fastest(sim.check), ""
        pickled = pickle.dumps(sim)
        yield "pickle", "`pickle.dumps`", given, fastest(pickle.dumps, sim), f"{len(pickled) / 1e6:.1f} MB"
        yield "unpickle", "`pickle.loads`", given, fastest(pickle.loads, pickled), ""
    yield (
        "start a simulator",
        "`Simulator`",
        f"a {size} m survey",
        fastest(Simulator, sim.terrain, Soil()),
        "",
    )
    yield "find what changed", "`changes`", given, fastest(sim.changes, 0), f"{len(sim.changes(0))} windows"
    yield "read the ground", "`heights`", "one such window", fastest(sim.heights, sim.changes(0)[0]), ""
    yield "count the soil", "`ledger`", given, fastest(lambda: sim.ledger), ""
