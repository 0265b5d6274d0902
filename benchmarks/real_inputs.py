"""Measure what a surveyed site and a CAD mesh cost, beside a small site and a prism."""

import os
import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from measuring import in_new_process, peak_megabytes, steps_through, time_steps
from worksite import Scoop, Worksite, backhoe_dig, pose_of, turned

from soilsim_core import Bucket, Mesh, Simulator, Soil, Terrain

SCOOP = Scoop()
SHARED = Path(__file__).parents[1] / os.environ.get("SOILSIM_SHARED", "../shared")


def rolling_ground(size: float) -> Terrain:
    grid = Terrain.flat((size, size), 0.05)
    return Terrain.from_heights(np.outer(np.sin(grid.x / 9), 3 * np.sin(grid.y / 7)), grid.cell_size)


def open_site(path: Path) -> tuple[float, float]:
    before, start = peak_megabytes(), time.perf_counter()
    Simulator(Terrain.load(path), Soil()).add_body("tool", SCOOP.shape, pose_of(SCOOP.cycle()[0]))
    return time.perf_counter() - start, peak_megabytes() - before


def cycle_seconds(terrain: Terrain) -> float:
    sim = Simulator(terrain, Soil())
    sim.add_body("tool", SCOOP.shape, pose_of(SCOOP.cycle()[0]))
    return float(time_steps(sim, steps_through(SCOOP.cycle())).sum())


def large_survey(runs: int) -> str:
    terrains = rolling_ground(200.0), rolling_ground(12.0)
    with TemporaryDirectory() as folder:
        terrains[0].save(Path(folder, "site.tif"))
        seconds, megabytes = in_new_process(open_site, Path(folder, "site.tif"))
    large, small = np.min([[cycle_seconds(terrain) for terrain in terrains] for _ in range(4 * runs)], axis=0)
    return (
        f"A 200 m GeoTIFF at 5 cm opens in {seconds:.2f} s and {megabytes:.0f} MB. "
        f"A work cycle on it takes {large / small:.2f} times as long as on 12 m of it."
    )


def real_bucket(runs: int) -> str:
    urdf = SHARED / "data/machines/zx200/zx200.urdf"
    if not urdf.exists():
        return "The ZX200 is not timed: set SOILSIM_SHARED to the shared material."
    shapes = Mesh.from_urdf(urdf, "link6"), Bucket((0, 0, 0.1), (-0.05, 0, 1.25), (1.257, 0, 0.83), 1.05)
    ratios = []
    for heading in np.radians([0, 22, 45]):
        dig = turned(backhoe_dig(), heading)
        steps = steps_through(dig)
        times = [[time_steps(Worksite(s, dig[0]).sim, steps).sum() for s in shapes] for _ in range(runs)]
        ratios.append(np.divide(*np.min(times, axis=0)))
    return f"A dig with the ZX200 takes {min(ratios):.2f} to {max(ratios):.2f} times as long as with a prism."
