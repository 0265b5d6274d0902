"""Read and write NumPy's .npy: `heights[i, j]`, with its place in a small JSON file beside it."""

import json
from collections.abc import Callable
from pathlib import Path
from tokenize import TokenError

import numpy as np

from ..._support.arguments import instance, numbers
from ..._support.files import atomically
from ..coordinates.grid import TILE, Grid, Window, checked_cell_size
from ..coordinates.survey_units import survey_units
from ..gridding.raster import Floats, Raster, checked_shape
from ..options import Options


def read_npy(path: Path, options: Options) -> tuple[Raster, str | None]:
    options.allow_only("a .npy file", "size")
    try:
        heights = np.lib.format.open_memmap(path, "r")  # type: ignore[no-untyped-call, unused-ignore]
    except (ValueError, OverflowError, SyntaxError, TokenError) as error:
        raise ValueError(f"it is damaged, or not a .npy file of numbers ({error})") from None
    crs = None
    if _sidecar(path).exists():
        options.refuse_size()
        cell_size, center, crs = _read_place(_sidecar(path), heights.shape)
        step = cell_size, cell_size
    elif _may_be_points(heights.shape):
        raise ValueError(
            f"its shape {heights.shape} could be points or heights: "
            "pass numpy.load(path)[:, :3] to Terrain.from_points, or the whole to Terrain.from_heights"
        )
    else:
        step, center = options.pixel_size(checked_shape(heights)), (0.0, 0.0)
    raster = Raster.of_array(heights, center, step, options.nodata)
    units = survey_units(path, options, raster.bounds, stated=(None, 1.0 if crs else None))
    units = units.upward() if crs else units
    return raster.in_metres(units.heights_only(), path), units.crs or crs


def write_npy(path: Path, grid: Grid, read: Callable[[Window], Floats], crs: str | None) -> None:
    place = {"shape": grid.shape, "cell_size": grid.cell_size, "center": grid.center, "crs": crs}
    header = {"descr": "<f8", "fortran_order": False, "shape": grid.shape}
    rows = max(1, TILE**2 // grid.shape[1])
    with atomically(_sidecar(path)) as note, atomically(path) as draft, draft.open("wb") as file:
        note.write_text(json.dumps(place, indent=2) + "\n", encoding="utf-8")
        np.lib.format.write_array_header_1_0(file, header)  # type: ignore[no-untyped-call, unused-ignore]
        for start in range(0, grid.shape[0], rows):
            file.write(read(np.s_[start : start + rows, :]).astype("<f8").tobytes())


def _may_be_points(shape: tuple[int, ...]) -> bool:
    """Rows of x, y and z, or a long list of them with colours or normals."""
    return len(shape) == 2 and (
        shape[0] > 3 == shape[1] or (3 < shape[1] <= 10 and shape[0] > 100 * shape[1])
    )


def _sidecar(path: Path) -> Path:
    return path.with_name(f"{path.name}.json")


def _read_place(sidecar: Path, shape: tuple[int, ...]) -> tuple[float, tuple[float, float], str | None]:
    try:
        place = json.loads(sidecar.read_bytes())
        cell_size, (x, y) = checked_cell_size(place["cell_size"]), numbers("center", place["center"], 2)
        described, crs = tuple(place["shape"]), place["crs"]
        instance("crs", crs or "", str)
    except (KeyError, TypeError, ValueError) as error:
        raise ValueError(f"{sidecar.name}, which places it, is damaged ({error!r})") from None
    if described != shape:
        raise ValueError(f"its shape is {shape}, but {sidecar.name} places one of {described}")
    return cell_size, (x, y), crs or None
