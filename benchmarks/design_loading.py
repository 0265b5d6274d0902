"""Measure the CPU time and memory of laying large designs on a site of 200 by 200 m at 5 cm."""

import time
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
from landxml_writing import Faces, Points, landxml, pad, surface
from measuring import in_new_process, peak_megabytes
from scipy.spatial import Delaunay

from soilsim_core import Terrain, load_design


def scattered(count: int) -> tuple[Points, Faces]:
    places = np.random.default_rng(0).uniform(-100, 100, (count // 2, 2))
    points = np.column_stack([places, np.sin(places[:, 0] / 9)])
    return points.round(4).tolist(), Delaunay(places).simplices.tolist()


def slivers(count: int, length: float) -> tuple[Points, Faces]:
    """Along x, which costs the most."""
    points = [(x, y, -1.0) for y in np.linspace(-100, 100, count // 2 + 1) for x in (-length / 2, length / 2)]
    return points, [(n, n + 1, n + 2) for n in range(count)]


def write_dxf(path: Path, points: Points, faces: Faces) -> Path:
    from ezdxf.addons.r12writer import r12writer

    with r12writer(path) as drawing:
        for face in faces:
            drawing.add_3dface([points[corner] for corner in face])
    return path


def write_designs(folder: Path) -> dict[str, Path]:
    survey = scattered(500_000)
    return {
        "LandXML, 2 faces": landxml(folder / "a.xml", surface("a", *pad(-1, 100, 100))),
        "LandXML, 500,000 faces": landxml(folder / "b.xml", surface("b", *survey)),
        "DXF, 500,000 faces": write_dxf(folder / "c.dxf", *survey),
        "LandXML, 20,000 slivers 200 m long": landxml(folder / "d.xml", surface("d", *slivers(20_000, 200))),
    }


def measure(path: Path) -> tuple[float, float]:
    start = time.process_time()
    load_design(path, Terrain.flat((200, 200), 0.05))
    return time.process_time() - start, peak_megabytes()


def main() -> None:
    print("| design | CPU time | peak memory |\n| --- | --- | --- |")
    with TemporaryDirectory() as folder:
        for name, path in in_new_process(write_designs, Path(folder)).items():
            seconds, megabytes = in_new_process(measure, path)
            print(f"| {name} | {seconds:.1f} s | {megabytes:.0f} MB |", flush=True)


if __name__ == "__main__":
    main()
