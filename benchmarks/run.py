"""Measure step time, real-time factor and memory, by cell size and by site size.

See docs/reference/performance.md.
"""

import argparse
import time
from concurrent.futures import Executor, ProcessPoolExecutor, ThreadPoolExecutor
from importlib.util import find_spec

import numpy as np
from force_cost import forces_in_loam
from measuring import FORKSERVER, RATE, SPEED, in_new_process, peak_megabytes, steps_through, time_steps
from numpy.typing import NDArray
from real_inputs import large_survey, real_bucket
from worksite import Scoop, Waypoint, Worksite, at, dozer_blade, dozer_pass, path_through, pose_of

from soilsim_core import Mesh

SCOOP = Scoop()
JOBS: dict[str, tuple[Mesh, list[Waypoint]]] = {
    "work cycle": (SCOOP.shape, SCOOP.cycle()),
    "dozer pass": (dozer_blade(), dozer_pass()),
}


def job_row(job: str, cell_size: float, size: float, runs: int) -> str:
    shape, waypoints = JOBS[job]
    steps, before = steps_through(waypoints), peak_megabytes()
    times = min(
        (time_steps(Worksite(shape, waypoints[0], cell_size, size).sim, steps) for _ in range(runs)), key=sum
    )
    return (
        f"| {job} | {cell_size * 100:g} cm | {size:g} m | {times.mean() * 1e6:,.1f} µs "
        f"| {np.percentile(times, 99) * 1e6:,.0f} µs | {1 / RATE / times.mean():,.0f} "
        f"| {peak_megabytes() - before:.1f} MB |"
    )


def quiet_steps(runs: int) -> str:
    site = Worksite(SCOOP.shape, SCOOP.dig()[0])
    site.move(SCOOP.dig()[:3])
    at_rest = min(time_steps(site.sim, [{"tool": site.tool.pose}] * 10_000).mean() for _ in range(runs))
    site.move(SCOOP.dig()[2:])
    there_and_back = steps_through(SCOOP.swing() + SCOOP.swing()[:1]) * 10
    carrying = min(time_steps(site.sim, there_and_back).mean() for _ in range(runs))
    return f"A step at rest in the cut: {at_rest * 1e6:.2f} µs. In a level carry: {carrying * 1e6:.2f} µs."


def work_cycles(path: NDArray[np.float64]) -> None:
    for _ in range(10):
        Worksite(SCOOP.shape, SCOOP.cycle()[0]).sim.follow({"tool": path})


def side_by_side(runs: int) -> str:
    """Processes share no GIL, so they show what the machine's cores allow."""
    path = path_through(SCOOP.cycle(), SPEED / RATE)

    def seconds(pool: Executor, workers: int) -> float:
        start = time.perf_counter()
        list(pool.map(work_cycles, [path] * workers))
        return time.perf_counter() - start

    with ThreadPoolExecutor(2) as threads, ProcessPoolExecutor(2, FORKSERVER) as processes:
        pools = threads, processes
        times = [[(seconds(pool, 1), seconds(pool, 2)) for pool in pools] for _ in range(8 * runs)]
    on_threads, on_processes = (2 * one / two for one, two in np.min(times, axis=0))
    return (
        f"Two simulators give {on_threads:.2f} times the throughput of one on threads, "
        f"and {on_processes:.2f} times in processes."
    )


def long_shift(cycles: int = 1000) -> str:
    """Each load goes back into the cut, so that the worked area stays the same."""
    lifted = SCOOP.dig()[-1]
    cycle = [*SCOOP.dig(), at(-2, 0, lifted[2], SCOOP.level), at(-1, 0, lifted[2] + 1, 1.3), SCOOP.dig()[0]]
    site, path, peaks = Worksite(SCOOP.shape, cycle[0]), path_through(cycle, 0.1), []
    for _ in range(cycles):
        site.sim.follow({"tool": path})
        peaks.append(peak_megabytes())
    site.sim.step({"tool": pose_of(lifted)})
    site.sim.check()
    return f"Memory gained from work cycle 100 to {cycles:,}: {peaks[-1] - peaks[99]:.1f} MB."


def measure_node(parser: argparse.ArgumentParser, arguments: argparse.Namespace) -> None:
    if not find_spec("rclpy"):
        parser.error("--node needs ROS 2")
    if not 1 <= arguments.seconds <= 86_400:
        parser.error("--seconds must be from 1 to 86400")
    from node_load import report  # the rest runs without ROS

    print(report(arguments.seconds, layers=arguments.layers))


def main() -> None:
    parser = argparse.ArgumentParser(prog="./run bench", description=__doc__)
    parser.add_argument("--runs", type=int, default=5, help="the fastest run of each is reported")
    parser.add_argument("--node", action="store_true", help="measure the ROS node under load instead")
    parser.add_argument("--seconds", type=float, default=60.0, help="with --node: for how long")
    parser.add_argument("--layers", action="store_true", help="with --node: add a design and all map layers")
    arguments = parser.parse_args()
    if arguments.node:
        measure_node(parser, arguments)
        return
    runs = max(1, arguments.runs)

    print("| job | cell | site | mean step | p99 step | real-time factor | memory |")
    print("| --- | --- | --- | --- | --- | --- | --- |")
    rows = [(job, cell_size, 12.0) for job in JOBS for cell_size in (0.1, 0.05, 0.025, 0.01)]
    rows += [("work cycle", 0.05, size) for size in (50.0, 200.0, 800.0)]
    for row in rows:
        print(in_new_process(job_row, *row, runs), flush=True)
    print()
    print(quiet_steps(runs), flush=True)
    print(side_by_side(runs), flush=True)
    print(in_new_process(long_shift), flush=True)
    print(large_survey(runs), flush=True)
    print(forces_in_loam(runs), flush=True)
    print(real_bucket(runs))


if __name__ == "__main__":
    main()
