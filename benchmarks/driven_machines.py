"""Time wheels and tracks, and a fleet's steps, copies and saves."""

import math
from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from measuring import Row, fastest, seconds_of

from soilsim_core import Bekker, Pose, Simulator, Soil, Terrain, Track, Wheel
from soilsim_core.body import TrackBody
from soilsim_core.dynamics import Fleet
from soilsim_core.machines import MachineModel
from soilsim_ros.demo import crew, job
from soilsim_ros.demo.machine import joint_positions

RUNS = 5
DRY_SAND = Soil(0.6, 1600, math.radians(28), 1040, sinkage=Bekker(1.1, 990, 1.528e6))


def rows() -> Iterator[Row]:
    for cell in 0.05, 0.025:
        for name, shape, z in ("wheel", Wheel(0.5, 0.4), 0.435), ("track", Track(3.4, 0.6, 0.9), -0.045):
            seconds = min(rolling_step(shape, z, cell) for _ in range(RUNS))
            given = f"a {name} in dry sand, 2 mm a step, at {cell * 100:g} cm"
            yield "roll, and read the force", "`step`", given, seconds, ""
    excavator = MachineModel.preset("excavator")
    for soil, cell in ("loam", 0.05), ("sand", 0.05), ("loam", 0.1), ("loam", 0.025):
        seconds = min(cycle_step(excavator, soil, cell) for _ in range(RUNS))
        given = f"an excavator's work cycles in {soil}, at {cell * 100:g} cm and 10 ms"
        yield "step a machine", "`Fleet.step`", given, seconds, f"{0.01 / seconds:.0f}x real time"
    yield from whole_job()


def rolling_step(shape: Wheel | Track, z: float, cell: float) -> float:
    sim = Simulator(Terrain.flat((12.0, 4.0), cell), DRY_SAND)
    gear = sim.add_body("gear", shape, Pose((-3, 0, z)))
    spin = 0.002 * isinstance(shape, Wheel)  # of the quaternion, in each step
    steps = [
        {"gear": Pose((0.002 * k - 3, 0, z), (0, math.sin(spin * k), 0, math.cos(spin * k)))}
        for k in range(3000)
    ]

    def roll() -> None:
        for step in steps:
            if isinstance(gear, TrackBody):
                gear.belt = 0.002
            sim.step(step)
            _ = gear.force

    return seconds_of(roll) / len(steps)


def cycle_step(excavator: MachineModel, soil: str, cell: float) -> float:
    """Of three cycles of reaching, digging, lifting, swinging and dumping, with commands at 50 Hz."""
    fleet = Fleet(Simulator(Terrain.flat((24.0, 24.0), cell), Soil.preset(soil)))
    machine, postures = fleet.add("excavator", excavator), [job.START]
    for cut in job.PASSES[:3]:
        for _, seconds, goal in job.moves(cut):
            postures += job.path(postures[-1], goal, 2 * seconds)
    commands = [joint_positions(posture) for posture in postures]

    def work() -> None:
        for command in commands:
            machine.command(command)
            fleet.step(2)

    return seconds_of(work) / (2 * len(commands))


def whole_job() -> Iterator[Row]:
    fleet = Fleet(Simulator(Terrain.flat((22.0, 22.0), 0.05, (-5.0, 4.0)), Soil.preset("loam")))
    for name, (position, heading) in crew.PLACES.items():
        fleet.add(name, MachineModel.preset(name), position, heading)
    seconds = float(np.sum([seconds_of(fleet.step, 2) for _ in crew.work(fleet.machines)]))
    given = f"three machines load, haul, spread and pack for {fleet.time:.0f} s"
    yield "do a job", "`Fleet.step`", given, seconds, f"{fleet.time / seconds:.0f}x real time"
    saved = fleet.copy()
    yield "copy a fleet", "`Fleet.copy`", "after that job", fastest(fleet.copy), ""
    yield "restore a fleet", "`Fleet.restore`", "after that job", fastest(fleet.restore, saved), ""
    with TemporaryDirectory() as folder:
        file = Path(folder, "site.soilsim")
        yield "save a fleet", "`Fleet.save`", "after that job", fastest(fleet.save, file), ""
        yield "load a fleet", "`Fleet.load`", "that save", fastest(Fleet.load, file), ""
