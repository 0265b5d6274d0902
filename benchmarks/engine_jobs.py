"""Time whole jobs, a step at a time: by cell size and site size, and by soil, tool and thread."""

from collections.abc import Iterator
from concurrent.futures import Executor, ProcessPoolExecutor, ThreadPoolExecutor

import numpy as np
from measuring import (
    FORKSERVER,
    RATE,
    SHARED,
    SPEED,
    Row,
    in_new_process,
    peak_megabytes,
    seconds_of,
    spelled,
    steps_through,
    time_steps,
)
from numpy.typing import NDArray
from worksite import (
    PLAIN_SOIL,
    Scoop,
    Waypoint,
    Worksite,
    at,
    backhoe_dig,
    dozer_blade,
    dozer_pass,
    path_through,
    pose_of,
    rolling_ground,
    turned,
)

from soilsim_core import Bucket, Mesh, Simulator, Soil, Terrain

SCOOP = Scoop()
JOBS: dict[str, tuple[Mesh, list[Waypoint]]] = {
    "work cycle": (SCOOP.shape, SCOOP.cycle()),
    "dozer pass": (dozer_blade(), dozer_pass()),
}
HEADINGS = np.radians([0, 22, 45])
RUNS = 5


def rows() -> Iterator[Row]:
    for job in JOBS:
        for cell_size in (0.1, 0.05, 0.025, 0.01):
            yield in_new_process(mean_step, job, cell_size, 12.0)
    yield in_new_process(mean_step, "work cycle", 0.05, 800.0)
    yield on_a_survey()
    yield forces_in_loam()
    yield from real_bucket()
    yield side_by_side()
    yield in_new_process(long_shift)


def mean_step(job: str, cell_size: float, size: float) -> Row:
    shape, waypoints = JOBS[job]
    steps, before = steps_through(waypoints), peak_megabytes()
    runs = RUNS if cell_size > 0.02 else 2
    times = min(
        (time_steps(Worksite(shape, waypoints[0], cell_size, size).sim, steps) for _ in range(runs)), key=sum
    )
    comparison = (
        f"{1 / RATE / times.mean():,.0f}x real time; p99 {spelled(np.percentile(times, 99))}; "
        f"{peak_megabytes() - before:.1f} MB"
    )
    site = f"{cell_size * 100:g} cm cells, {size:g} m site"
    return f"{job}, mean step", "`step`", site, times.mean(), comparison


def on_a_survey() -> Row:
    steps = steps_through(SCOOP.cycle())

    def seconds(terrain: Terrain) -> float:
        sim = Simulator(terrain, Soil())
        sim.add_body("tool", SCOOP.shape, pose_of(SCOOP.cycle()[0]))
        return float(time_steps(sim, steps).sum())

    terrains = rolling_ground(200.0), rolling_ground(12.0)
    large, small = np.min([[seconds(terrain) for terrain in terrains] for _ in range(4 * RUNS)], axis=0)
    return "work cycle", "`step`", "a 200 m survey", large, f"{large / small:.2f}x that on 12 m of it"


def forces_in_loam() -> Row:
    def seconds(heading: float, soil: Soil, *, reads_forces: bool) -> float:
        dig = turned(SCOOP.dig(), heading)
        site, steps, wrenches = Worksite(SCOOP.shape, dig[0], soil=soil), steps_through(dig), []

        def work() -> None:
            for step in steps:
                site.sim.step(step)
                if reads_forces:
                    wrenches.append((site.tool.force, site.tool.torque))

        return seconds_of(work)

    loam = Soil.preset("loam")
    times = [
        [(seconds(h, loam, reads_forces=True), seconds(h, PLAIN_SOIL, reads_forces=False)) for h in HEADINGS]
        for _ in range(2 * RUNS)
    ]
    time, ratios = _by_heading(times)
    return "dig", "`step`, `force`, `torque`", "loam", time, f"{ratios} plain soil with no reading"


def real_bucket() -> Iterator[Row]:
    urdf = SHARED / "data/machines/zx200/zx200.urdf"
    if not urdf.exists():
        return

    def seconds(heading: float, shape: Mesh) -> float:
        dig = turned(backhoe_dig(), heading)
        return float(time_steps(Worksite(shape, dig[0]).sim, steps_through(dig)).sum())

    real, prism = Mesh.from_urdf(urdf, "link6"), Bucket((0, 0, 0.1), (-0.05, 0, 1.25), (1.257, 0, 0.83), 1.05)
    time, ratios = _by_heading(
        [[(seconds(h, real), seconds(h, prism)) for h in HEADINGS] for _ in range(RUNS)]
    )
    yield "dig", "`step`", "the ZX200's bucket", time, f"{ratios} a prism of its size"


def _by_heading(times: list[list[tuple[float, float]]]) -> tuple[float, str]:
    """From runs of headings of pairs: the mean time of the first of a pair, and its ratios to the second."""
    first, second = np.min(times, axis=0).T
    return first.mean(), f"{min(first / second):.2f}x to {max(first / second):.2f}x"


def work_cycles(path: NDArray[np.float64]) -> None:
    for _ in range(10):
        Worksite(SCOOP.shape, SCOOP.cycle()[0]).sim.follow({"tool": path})


def side_by_side() -> Row:
    """Processes share no GIL, so they show what the machine's cores allow."""
    path = path_through(SCOOP.cycle(), SPEED / RATE)

    def seconds(pool: Executor, workers: int) -> float:
        return seconds_of(lambda: list(pool.map(work_cycles, [path] * workers)))

    with ThreadPoolExecutor(2) as threads, ProcessPoolExecutor(2, FORKSERVER) as processes:
        pools = threads, processes
        times = [[(seconds(pool, 1), seconds(pool, 2)) for pool in pools] for _ in range(3 * RUNS)]
    one, two = np.min(times, axis=0).T
    on_threads, in_processes = 2 * one / two
    comparison = f"{on_threads:.2f}x the throughput of one; in processes, {in_processes:.2f}x"
    return "two simulators", "`follow` on threads", "10 work cycles each", two[0], comparison


def long_shift(cycles: int = 1000) -> Row:
    """Each load goes back into the cut, so that the worked area stays the same."""
    lifted = SCOOP.dig()[-1]
    cycle = [*SCOOP.dig(), at(-2, 0, lifted[2], SCOOP.level), at(-1, 0, lifted[2] + 1, 1.3), SCOOP.dig()[0]]
    site, path, peaks, seconds = Worksite(SCOOP.shape, cycle[0]), path_through(cycle, 0.1), [], 0.0
    for _ in range(cycles):
        seconds += seconds_of(site.sim.follow, {"tool": path})
        peaks.append(peak_megabytes())
    site.sim.step({"tool": pose_of(lifted)})
    site.sim.check()
    comparison = f"{peaks[-1] - peaks[99]:.1f} MB gained after the first 100"
    return "a long shift", "`follow`", f"{cycles:,} work cycles", seconds, comparison
