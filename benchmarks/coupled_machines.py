"""Time `Coupling.step` on small machines, against MuJoCo's own step."""

from collections.abc import Iterator
from pathlib import Path
from runpy import run_path

import mujoco
import numpy as np
from measuring import Row, fastest, seconds_of

from soilsim_core import Simulator, Soil, Terrain
from soilsim_core.dynamics import Coupling

EXAMPLE = Path(__file__).parents[1] / "examples/mujoco_excavator.py"
RUNS = 5


def rows() -> Iterator[Row]:

    example = run_path(str(EXAMPLE))
    model = mujoco.MjModel.from_xml_string(example["EXCAVATOR"])
    shapes = {"left": example["TRACK"], "right": example["TRACK"], "bucket": example["BUCKET"]}
    plan, period = example["PLAN"], model.opt.timestep
    times = np.arange(0, plan[-1, 0], period)
    commands = np.column_stack([np.interp(times, plan[:, 0], column) for column in plan.T[1:]])

    def seconds_of_steps() -> list[float]:
        sim = Simulator(Terrain.flat((16.0, 8.0), 0.05), Soil.preset("sand"))
        coupling, seconds = Coupling(sim, model, mujoco.MjData(model), shapes), []
        for speed, *coupling.data.ctrl in commands.tolist():
            coupling.drive("left", speed)
            coupling.drive("right", speed)
            seconds.append(seconds_of(coupling.step))
        return seconds

    steps = np.min([seconds_of_steps() for _ in range(RUNS)], axis=0)
    for job, start, end in (("drives", 0, 3), ("digs sand", 4, 8), ("does it all", 0, plan[-1, 0])):
        mean = float(steps[(start <= times) & (times < end)].mean())
        given = f"an excavator on tracks {job}, at 5 cm and 10 ms"
        yield "step a machine", "`Coupling.step`", given, mean, f"{period / mean:.0f}x real time"

    model.opt.gravity = 0
    data = mujoco.MjData(model)
    data.qpos[2] = 50
    bare = fastest(mujoco.mj_step, model, data)
    sim = Simulator(Terrain.flat((16.0, 8.0), 0.05), Soil())
    seconds = fastest(Coupling(sim, model, data, {"bucket": shapes["bucket"]}).step)
    yield (
        "step a machine",
        "`Coupling.step`",
        "its bucket alone, in the air",
        seconds,
        f"{seconds / bare:.1f}x `mj_step`",
    )
