"""Time batches of scoops, and height maps."""

from collections.abc import Iterator

import numpy as np
from measuring import Row, fastest, in_new_process, peak_megabytes, resident_bytes, seconds_of
from numpy.typing import NDArray

from soilsim_core import Batch, Bucket, Pose, Simulator, Soil, Stratum, Terrain

ROWS = 60
RUNS = 5


def rows() -> Iterator[Row]:
    for count in 16, 1024:
        paths = scoops(count)
        for how in "follow", "step":
            # Turn about, so that a change in the computer's speed falls on both.
            one, two = np.min([[scooping(paths, how, n) for n in (1, 2)] for _ in range(RUNS)], axis=0)
            given = f"{count:,} scoops of {ROWS} rows in loam over clay at 10 cm, on two threads"
            yield "a scoop in a batch", f"`Batch.{how}`", given, two / count, f"{one / two:.2f}x one thread"
    seconds, megabytes = in_new_process(many_scoops, 4096)
    yield (
        "scoop in all",
        "`Batch.follow`",
        "4,096 such scoops, recorded",
        seconds,
        f"{megabytes:.0f} MB at most",
    )

    batch = Batch(scene(), 1024)
    batch.follow({"bucket": scoops(1024)[:, : ROWS // 2]})
    yield (
        "a copy's height map",
        "`BatchBody`",
        "32 by 32",
        fastest(batch.bodies["bucket"].height_map) / 1024,
        "",
    )
    yield (
        "a height map",
        "`Body.height_map`",
        "32 by 32, in a cut",
        fastest(batch[0].bodies["bucket"].height_map),
        "",
    )
    yield "reset a copy", "`Batch.reset`", "after half a scoop", seconds_of(batch.reset) / 1024, ""


def scene() -> Simulator:
    heights = np.random.default_rng(0).normal(0, 0.01, (160, 160))
    strata = [Stratum(Soil.preset("clay"), depth=0.2)]
    sim = Simulator(Terrain.from_heights(heights, 0.1), Soil.preset("loam"), strata=strata)
    sim.add_body("bucket", Bucket((0, 0, 0), (0, 0, -1), (1.4, 0, -1), 1.2), Pose((-2, 0, 1.2)))
    return sim


def scoops(count: int) -> NDArray[np.float64]:
    depths, share = np.random.default_rng(1).uniform(0.4, 0.7, (count, 1)), np.linspace(0, 1, ROWS)
    paths = np.zeros((count, ROWS, 7))
    paths[..., 0], paths[..., 2] = 3.5 * share - 2, 1.2 - depths * np.sin(3.6 * share)
    paths[..., 4], paths[..., 6] = -0.3 * share**3, 1
    return paths


def scooping(paths: NDArray[np.float64], how: str, threads: int) -> float:
    batch = Batch(scene(), len(paths), threads)
    if how == "follow":
        return seconds_of(batch.follow, {"bucket": paths})
    return sum(seconds_of(batch.step, {"bucket": paths[:, row]}) for row in range(ROWS))


def many_scoops(count: int) -> tuple[float, float]:
    """The seconds, and the whole process's memory."""
    batch, paths = Batch(scene(), count), {"bucket": scoops(count)}
    seconds = seconds_of(lambda: batch.follow(paths, record=True))
    return seconds, max(peak_megabytes(), resident_bytes() / 2**20)
