"""Write a GeoTIFF, through GDAL."""

import warnings
from collections.abc import Callable, Iterator
from pathlib import Path
from typing import Any

import numpy as np

from ..._support.extras import needing
from ..._support.files import atomically
from ..coordinates.crs import crs_units, parse_crs
from ..coordinates.grid import Grid, Window, tiles
from ..gridding.raster import Floats
from .images import CACHE_BYTES, SETTINGS, UNIT_TAG

# What a GIS keeps beside an image. Those of a replaced one would overrule the new one's place and holes.
SIDECARS = (".aux.xml", ".msk", ".ovr")
STORAGE = {
    "dtype": "float64",
    "nodata": np.nan,
    "tiled": True,
    "compress": "deflate",
    "zlevel": 1,
    "bigtiff": "if_safer",
}


def write_geotiff(path: Path, grid: Grid, read: Callable[[Window], Floats], crs: str | None) -> None:
    with needing("sites"):
        import rasterio
    system = parse_crs(crs) if crs else None
    across, up = (crs_units(system)[0], _stored_height_unit(system)) if system else (1.0, None)
    (left, _, _, top), (nx, ny), step = grid.bounds, grid.shape, grid.cell_size / across
    place = {"crs": system, "transform": rasterio.Affine(step, 0, left / across, 0, -step, top / across)}

    def blocks() -> Iterator[tuple[Floats, Any]]:
        for i, rows in tiles(grid.shape):
            heights = read((i, slice(ny - rows.stop, ny - rows.start))) / (up or 1.0)
            yield heights.T[::-1], ((rows.start, rows.stop), (i.start, i.stop))

    with atomically(path) as draft, rasterio.Env(GDAL_CACHEMAX=CACHE_BYTES), warnings.catch_warnings():
        warnings.simplefilter("ignore", rasterio.errors.NotGeoreferencedWarning)
        try:
            with rasterio.open(draft, "w", "GTiff", nx, ny, 1, **place, **STORAGE) as image:
                if system is None:
                    image.update_tags(**{UNIT_TAG: "metre"})
                if up is None:
                    image.units = ("metre",)
                for block, area in blocks():
                    image.write(block, 1, window=area)
            # GDAL writes the last blocks as it closes, and a failure there raises nothing.
            with rasterio.open(draft, driver="GTiff") as image:
                if any(
                    not np.array_equal(image.read(1, window=area), block, equal_nan=True)
                    for block, area in blocks()
                ):
                    raise OSError
        except OSError as error:
            raise OSError(f"cannot write {path} whole: is the disk full?") from error
    for ending in SIDECARS:
        Path(f"{path}{ending}").unlink(missing_ok=True)


def _stored_height_unit(system: Any) -> float | None:
    """As a reader will find it: GDAL loses the unit and sense of a vertical system that has no EPSG code."""
    import rasterio

    with rasterio.Env(**SETTINGS), rasterio.MemoryFile() as file:
        place = {"crs": system, "transform": rasterio.Affine.scale(2, -2)}
        file.open(driver="GTiff", width=1, height=1, count=1, dtype="uint8", **place).close()
        with file.open() as image:
            return crs_units(image.crs)[1] if image.crs else None
