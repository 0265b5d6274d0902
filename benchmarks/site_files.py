"""Time reading, converting and writing sites, designs and saves, each on a small input and a large one."""

import time
import zlib
from collections.abc import Callable, Iterator
from functools import partial
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import NamedTuple

import laspy
import numpy as np
import survey_writing as made_up
from landxml_writing import landxml, surface

from soilsim_core import CutFill, Simulator, Soil, Terrain, load_design

CELL_SIZE = 0.05
RUNS = 3  # the best counts
PATIENCE = 1.0  # seconds, after which work is not done again

Work = Callable[[], object]


class Case(NamedTuple):
    feature: str
    interface: str
    input: str
    work: Work
    yardstick: tuple[str, Work] | None = None


def clouds(folder: Path, is_large: bool) -> Iterator[Case]:
    count, side = (5_000_000, 200) if is_large else (5000, 20)
    path = made_up.write_cloud(folder / "a.las", made_up.cloud(count, side))
    for cell_size in (CELL_SIZE, 0.25):
        load, cells = partial(Terrain.load, path, cell_size=cell_size), f"{100 * cell_size:g} cm cells"
        yield Case("LAS", "Terrain.load", f"{count:,} points, {side} m, {cells}", load)

    count, side = (1_000_000, 100) if is_large else (5000, 20)
    scan = made_up.cloud(count, side, line_spacing=0.5)
    size = f"{len(scan):,} points in lines, with gaps, {side} m"
    yield Case("points", "Terrain.from_points", size, partial(Terrain.from_points, scan, CELL_SIZE))

    points, size = made_up.cloud(count, side), f"{count:,} points, {side} m"
    load_coarse = partial(Terrain.load, cell_size=0.25)
    path = made_up.write_cloud(folder / "a.laz", points)
    yield Case(
        "LAZ", "Terrain.load", size, partial(load_coarse, path), ("laspy.read", partial(laspy.read, path))
    )
    for name in ("binary PLY", "text PLY", "binary PCD", "text PCD"):
        path = made_up.write_cloud(folder / name.lower().replace(" ", "."), points)
        yield Case(name, "Terrain.load", size, partial(load_coarse, path))

    path = folder / "a.csv"
    loadtxt = partial(np.loadtxt, path, delimiter=",", skiprows=1, quotechar='"')
    for name, header, line, columns in (
        ("table", "x,y,z", "%.3f,%.3f,%.3f\n", None),
        ("table of 19 digits", "x,y,z", "%.18e,%.18e,%.18e\n", None),
        ("table with quotes", "Point,E,N,Z,Code", 'P1,%.3f,%.3f,%.3f,"TOP, BANK"\r\n', (1, 2, 3)),
    ):
        path.write_text(f"{header}\n{made_up.table(points, line)}")
        yardstick = "np.loadtxt", partial(loadtxt, usecols=columns)
        yield Case(name, "Terrain.load", size, partial(load_coarse, path), yardstick)


def rasters(folder: Path, is_large: bool) -> Iterator[Case]:
    side = 200 if is_large else 10
    heights, size = made_up.surveyed(side, CELL_SIZE), f"{side} m at 5 cm"
    yield Case("heights", "Terrain.from_heights", size, partial(Terrain.from_heights, heights, CELL_SIZE))
    for name, degrees in (("GeoTIFF", 0), ("turned GeoTIFF", 30)):
        path = made_up.write_image(folder / "a.tif", heights, CELL_SIZE, degrees)
        yield Case(name, "Terrain.load", size, partial(Terrain.load, path))
    path = made_up.write_image(folder / "a.png", heights, CELL_SIZE)
    yield Case("PNG", "Terrain.load", size, partial(Terrain.load, path, height_range=(290, 310)))
    path = made_up.write_esri(folder / "a.asc", heights[::2, ::2], 2 * CELL_SIZE)
    loadtxt = "np.loadtxt", partial(np.loadtxt, path, skiprows=5)
    yield Case("ESRI grid", "Terrain.load", f"{side} m at 10 cm", partial(Terrain.load, path), loadtxt)

    terrain = Terrain.from_heights(heights, CELL_SIZE)
    for name, path in (("GeoTIFF", folder / "b.tif"), (".npy", folder / "b.npy")):
        yield Case(f"export to {name}", "Terrain.save", size, partial(terrain.save, path))
        yield Case(f"exported {name}", "Terrain.load", size, partial(Terrain.load, path))
    coarse = terrain.resampled(0.3)
    yield Case("resampling", "Terrain.resampled", f"{size}, to 30 cm", partial(terrain.resampled, 0.3))
    yield Case(
        "resampling", "Terrain.resampled", f"{side} m at 30 cm, to 5 cm", partial(coarse.resampled, CELL_SIZE)
    )
    for name, holes in (("one hole of 2 m", np.s_[80:120, 80:120]), ("a third holes", heights < 300)):
        heights[holes] = np.nan
        yield Case(
            "hole filling",
            "Terrain.filled",
            f"{size}, {name}",
            Terrain.from_heights(heights, CELL_SIZE).filled,
        )


def designs(folder: Path, is_large: bool) -> Iterator[Case]:
    count, cell_size = (500_000, CELL_SIZE) if is_large else (500, 1.0)
    site, faces = Terrain.flat((200, 200), cell_size), made_up.scattered_faces(count)
    cells, slivers = f"200 m at {100 * cell_size:g} cm", made_up.slivers(count // 25, 200)
    for name, size, path in (
        ("LandXML", f"{count:,} faces", landxml(folder / "a.xml", surface("a", *faces))),
        ("LandXML", f"{count // 25:,} slivers", landxml(folder / "b.xml", surface("b", *slivers))),
        ("DXF", f"{count:,} faces", made_up.write_dxf(folder / "a.dxf", *faces)),
        ("PLY mesh", f"{count:,} faces", made_up.write_ply_mesh(folder / "a.ply", *faces)),
    ):
        yield Case(name, "load_design", f"{size}, {cells}", partial(load_design, path, site))
    sim, design = Simulator(site, Soil()), load_design(path, site)
    job = CutFill(sim, design)

    def pour_and_sum() -> None:
        sim.pour((0, 0), 0.01)
        job.remaining()

    yield Case("cut and fill", "CutFill", cells, partial(CutFill, sim, design))
    yield Case("cut and fill", "CutFill.remaining", f"{cells}, with a small pour", pour_and_sum)
    yield Case("cut and fill", "CutFill.save", cells, partial(job.save, folder / "depths.tif"))


def saves(folder: Path, is_large: bool) -> Iterator[Case]:
    side, path = 200 if is_large else 10, folder / "a.soilsim"
    for name, noise in (("smooth", 0.0), ("rough", 0.005)):
        heights = made_up.surveyed(side, CELL_SIZE, noise)
        sim, size = Simulator(Terrain.from_heights(heights, CELL_SIZE), Soil()), f"{side} m at 5 cm, {name}"
        sim.pour((0, 0), 1.0)
        deflate = partial(zlib.compress, (heights * 1024 / CELL_SIZE).astype(np.int32).tobytes(), 1)
        yield Case("save", "Simulator.save", size, partial(sim.save, path), ("zlib on its heights", deflate))
        yield Case("load", "Simulator.load", size, partial(Simulator.load, path))


def best_seconds(work: Work) -> float:
    times: list[float] = []
    while len(times) < RUNS and sum(times) < PATIENCE:
        start = time.perf_counter()
        work()
        times.append(time.perf_counter() - start)
    return min(times)


def rows() -> Iterator[tuple[str, str, str, float, str]]:
    """Each feature, its interface, its input, the seconds that it takes, and perhaps a comparison."""
    for cases in (clouds, rasters, designs, saves):
        for is_large in (False, True):
            with TemporaryDirectory() as folder:
                for case in cases(Path(folder), is_large):
                    seconds, comparison = best_seconds(case.work), ""
                    if case.yardstick:
                        name, work = case.yardstick
                        comparison = f"{seconds / best_seconds(work):.2g} times {name}"
                    yield case.feature, case.interface, case.input, seconds, comparison


def main() -> None:
    print("| feature | interface | input | time | comparison |\n| --- | --- | --- | --- | --- |")
    for feature, interface, size, seconds, comparison in rows():
        print(f"| {feature} | `{interface}` | {size} | {seconds:.3g} s | {comparison} |", flush=True)


if __name__ == "__main__":
    main()
