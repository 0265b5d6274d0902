"""Make up surveys and designs of any size, and write them in each format, for benchmarks."""

from pathlib import Path

import laspy
import numpy as np
import rasterio
from landxml_writing import Faces, Points
from numpy.typing import NDArray
from scipy.spatial import Delaunay

Floats = NDArray[np.float64]

CORNER = (512_000.0, 5_390_000.0, 0.0)


def ground(x: Floats, y: Floats) -> Floats:
    """Rolling, with a bench 2 m high every 50 m."""
    heights: Floats = (
        300 + 3 * np.sin(x / 9) * np.sin(y / 7) + 2 * np.clip(np.abs((x + y / 3) % 50 - 25) - 12, 0, 1)
    )
    return heights


def surveyed(side: float, cell_size: float, noise: float = 0.005) -> Floats:
    middles = np.arange(0, side - cell_size / 2, cell_size)
    heights = ground(middles[:, None], middles)
    return heights + np.random.default_rng(0).normal(0, noise, heights.shape) if noise else heights


def cloud(count: int, side: float, line_spacing: float | None = None) -> Floats:
    """Uniform; or in slanting scan lines, with ponds and a ragged outline. Some points are then left out."""
    x, y = np.random.default_rng(0).uniform(0, side, (2, count))
    if line_spacing:
        y -= (y - x / 5) % line_spacing
        is_dry = (np.sin(x / 5) * np.sin(y / 6) < 0.9) & (y > side * (0.05 + 0.05 * np.sin(x / 3)))
        x, y = x[is_dry], y[is_dry]
    return np.column_stack([x, y, ground(x, y)]) + CORNER


def write_cloud(path: Path, points: Floats) -> Path:
    """In the format of its suffix. PLY and PCD are text if the name starts with that word."""
    is_text, count = path.name.startswith("text"), len(points)
    if path.suffix in (".las", ".laz"):
        data = laspy.create(point_format=6)
        data.header.scales, data.header.offsets = np.full(3, 0.001), np.array(CORNER)
        data.x, data.y, data.z = points.T
        data.write(path)
        return path
    headers = {
        ".ply": f"ply\nformat {'ascii' if is_text else 'binary_little_endian'} 1.0\nelement vertex {count}\n"
        "property double x\nproperty double y\nproperty double z\nend_header\n",
        ".pcd": f"VERSION 0.7\nFIELDS x y z\nSIZE 8 8 8\nTYPE F F F\nCOUNT 1 1 1\nWIDTH {count}\nHEIGHT 1\n"
        f"POINTS {count}\nDATA {'ascii' if is_text else 'binary'}\n",
    }
    body = table(points, "%.3f %.3f %.3f\n").encode() if is_text else points.tobytes()
    path.write_bytes(headers[path.suffix].encode() + body)
    return path


def table(rows: Floats, line: str) -> str:
    return (line * len(rows)) % tuple(rows.ravel().tolist())


def write_esri(path: Path, heights: Floats, cell_size: float) -> Path:
    nx, ny = heights.shape
    header = f"ncols {nx}\nnrows {ny}\nxllcorner {CORNER[0]}\nyllcorner {CORNER[1]}\ncellsize {cell_size}\n"
    path.write_text(header + table(heights.T[::-1], "%.3f " * nx + "\n"))
    return path


def write_image(path: Path, heights: Floats, cell_size: float, degrees: float = 0.0) -> Path:
    """A GeoTIFF, perhaps turned; or a PNG, with 290 m as black and 310 m as white."""
    transform = rasterio.Affine.translation(*CORNER[:2]) * rasterio.Affine.rotation(degrees)
    place = {"crs": "EPSG:32633", "transform": transform * rasterio.Affine.scale(cell_size, -cell_size)}
    if path.suffix == ".png":
        pixels, options = ((heights - 290) / 20 * 65535).astype(np.uint16), {"driver": "PNG", "zlevel": 1}
    else:
        pixels, options = heights.astype(np.float32), {"driver": "GTiff", "tiled": True}
    nx, ny = heights.shape
    with rasterio.open(
        path, "w", width=nx, height=ny, count=1, dtype=pixels.dtype, **place, **options
    ) as file:
        file.write(pixels.T[::-1], 1)
    return path


def scattered_faces(count: int) -> tuple[Points, Faces]:
    """About so many, over 200 by 200 m."""
    places = np.random.default_rng(0).uniform(-100, 100, (count // 2, 2))
    points = np.column_stack([places, np.sin(places[:, 0] / 9)])
    return points.round(4).tolist(), Delaunay(places).simplices.tolist()


def slivers(count: int, length: float) -> tuple[Points, Faces]:
    """Along x, which costs the most."""
    points = [(x, y, -1.0) for y in np.linspace(-100, 100, count // 2 + 1) for x in (-length / 2, length / 2)]
    return points, [(n, n + 1, n + 2) for n in range(count)]


def write_dxf(path: Path, points: Points, faces: Faces) -> Path:
    corners = np.array(points)[np.array(faces)[:, [0, 1, 2, 2]]].reshape(-1, 12)
    face = "0\n3DFACE\n8\n0\n" + "".join(
        f"{axis}{corner}\n%.4f\n" for corner in range(4) for axis in (1, 2, 3)
    )
    path.write_text(f"0\nSECTION\n2\nENTITIES\n{table(corners, face)}0\nENDSEC\n0\nEOF\n")
    return path


def write_ply_mesh(path: Path, points: Points, faces: Faces) -> Path:
    corners = np.array(faces)
    records = np.empty(len(corners), [("count", "u1"), ("corners", "<i4", 3)])
    records["count"], records["corners"] = 3, corners
    element = f"element face {len(corners)}\nproperty list uchar int vertex_indices\nend_header".encode()
    vertices = write_cloud(path, np.array(points, float)).read_bytes()
    path.write_bytes(vertices.replace(b"end_header", element, 1) + records.tobytes())
    return path
