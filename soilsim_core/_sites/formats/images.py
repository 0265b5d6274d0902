"""Read GeoTIFF, PNG and BMP, through GDAL."""

import html
import re
import warnings
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ..._support.extras import needing
from ..coordinates.grid import TILE, Window
from ..coordinates.survey_units import survey_units
from ..coordinates.units import unit_named
from ..gridding.raster import Floats, Raster
from ..limits import MAX_BLOCK_BYTES
from ..no_data import blank_missing
from ..options import Options

DRIVERS = {".tif": "GTiff", ".tiff": "GTiff", ".png": "PNG", ".bmp": "BMP"}
CACHE_BYTES = 2**24
OFF_GREY = 0.02  # of white: image editors leave the channels a little apart
SETTINGS = {
    "GTIFF_REPORT_COMPD_CS": True,  # keep the vertical system, and so the heights' unit
    "GDAL_PNG_WHOLE_IMAGE_OPTIM": False,  # that path reads a file that is cut short without complaint
}
UNIT_TAG = "XY_UNIT"  # so that an export with no coordinate system is never taken for degrees


@contextmanager
def open_image(path: Path, options: Options) -> Iterator[tuple[Raster, str | None]]:
    """The raster can be read until the block ends."""
    options.allow_only("an image", "height_range", "size")
    with needing("sites"):
        import rasterio
    driver = DRIVERS[path.suffix.lower()]
    kind = "GeoTIFF" if driver == "GTiff" else driver
    try:
        with rasterio.Env(**SETTINGS), warnings.catch_warnings():
            warnings.simplefilter("ignore", rasterio.errors.NotGeoreferencedWarning)
            # Only these drivers, also for a mask beside the file: others follow links to files and hosts.
            for sibling in path.parent.iterdir():
                if sibling.name.lower() == f"{path.name.lower()}.msk":
                    rasterio.open(sibling.absolute(), driver="GTiff").close()
            with (
                rasterio.open(path.absolute(), driver=driver) as image,
                rasterio.Env(GDAL_CACHEMAX=_cache_bytes(image)),
            ):
                yield _raster(image, path, options)
    # Before rasterio 1.4, a RasterioIOError is no RasterioError.
    except (
        rasterio.errors.RasterioError,
        rasterio.errors.RasterioIOError,
        rasterio.errors.CRSError,
    ) as error:
        raise ValueError(f"it is damaged, or not a {kind} ({error.__cause__ or error})") from None


def _cache_bytes(image: Any) -> int:
    """Enough that a row of tiles decodes each block once. GDAL's default would hold the whole file."""
    if "complex" in image.dtypes[0]:
        raise ValueError("it holds complex numbers, not heights")
    rows, columns = image.block_shapes[0]
    depth = np.dtype(image.dtypes[0]).itemsize * image.count
    if rows * columns * depth > MAX_BLOCK_BYTES:
        raise ValueError(
            f"it is stored in blocks of {columns:,} by {rows:,} pixels, past the limit of "
            f"{MAX_BLOCK_BYTES:,} bytes: tile it with gdal_translate -co TILED=YES"
        )
    return int(min(CACHE_BYTES + (2 * TILE + rows) * columns * (depth + 1), MAX_BLOCK_BYTES))


def _raster(image: Any, path: Path, options: Options) -> tuple[Raster, str | None]:
    placed = not image.transform.is_identity
    shape, read = (image.width, image.height), _reader(image, options, placed)
    if placed:
        options.refuse_size()
        a, b, c, d, e, f = image.transform[:6]
        center = c + (a * shape[0] + b * shape[1]) / 2, f + (d * shape[0] + e * shape[1]) / 2
        raster = Raster(shape, read, center, (a, d), (b, e))
    elif image.gcps[0] or image.rpcs:
        raise ValueError("it is placed by control points, not on a grid: put it on one with gdalwarp")
    else:
        read((slice(0, 1), slice(0, 1)))  # a file that is cut short may have lost its place: say that first
        dx, dy = options.pixel_size(shape)
        raster = Raster(shape, read, (0.0, 0.0), (dx, 0.0), (0.0, -dy))
    up = 1.0 if options.height_range else unit_named(image.units[0] or "")
    if image.units[0] and not up and not options.height_unit:
        raise ValueError(f"its values are in {image.units[0]!r}: if they are heights, pass height_unit")
    crs = (_sidecar_crs(path) or image.crs.to_wkt()) if image.crs and placed else None
    # Interpolation would smear an undeclared no-data value into the ground.
    command = "gdalwarp" if image.nodata is None else "gdalwarp -r bilinear"
    across = unit_named(image.tags().get(UNIT_TAG, ""))
    units = survey_units(path, options, raster.bounds, crs, (across, up), command)
    units = units.upward() if options.height_range else units
    return raster.in_metres(units if placed else units.heights_only(), path), units.crs


def _sidecar_crs(path: Path) -> str | None:
    """As written, if it has a vertical system: GDAL drops one that is inside the projected system."""
    sidecar = Path(f"{path}.aux.xml")
    if not sidecar.is_file():
        return None
    found = re.search(r"<SRS\b[^<>]*>([^<]*)", sidecar.read_text(encoding="utf-8", errors="replace"))
    return html.unescape(found[1]) if found and re.search("VERT_?CS", found[1]) else None


def _reader(image: Any, options: Options, placed: bool) -> Callable[[Window], Floats]:
    kinds = [kind.name for kind in image.colorinterp]
    bands = [band for band, kind in enumerate(kinds, 1) if kind != "alpha"]
    if len(bands) != 1 and kinds[:3] != ["red", "green", "blue"]:
        raise ValueError(
            f"it has {len(bands)} bands: take out the one with heights, as in gdal_translate -b 1"
        )
    dtype = np.dtype(image.dtypes[0])
    palette = np.array(list(image.colormap(1).values())).T if kinds[0] == "palette" else None
    bits = (
        8 if palette is not None else int(image.tags(1, "IMAGE_STRUCTURE").get("NBITS", 8 * dtype.itemsize))
    )
    white = 2**bits - 1
    scale, offset = image.scales[0], image.offsets[0]
    is_picture = dtype.kind == "u" and (image.driver != "GTiff" or bits <= 8 or len(bands) > 1 or not placed)
    masked = image.mask_flag_enums[0][0].name not in ("all_valid", "nodata") and "alpha" not in kinds

    def shades(window: Window) -> Floats:
        area = (window[1].start, window[1].stop), (window[0].start, window[0].stop)
        layers = image.read(window=area)
        if palette is not None:
            layers = palette.take(layers[0], 1, mode="clip")
        values: Floats = layers[bands[0] - 1].astype(np.float64)
        if palette is not None or "alpha" in kinds:
            alpha = layers[-1 if palette is not None else kinds.index("alpha")]
            values[~_is_opaque(alpha, bits, image.driver)] = np.nan
        if masked:
            values[image.read_masks(1, window=area) == 0] = np.nan
        if image.nodata is not None and len(layers) < 3:
            values[layers[bands[0] - 1] == image.nodata] = np.nan
        if len(layers) >= 3 and (np.ptp(layers[:3], axis=0)[~np.isnan(values)] > OFF_GREY * white).any():
            raise ValueError("it is in colour, like an orthophoto or a shaded map: use the elevation model")
        return values.T

    if options.height_range:
        if dtype.kind != "u":
            raise ValueError(f"height_range is for shades of grey, and it holds heights as {dtype}")
        black, top = options.height_range
        scale, offset = (top - black) / white, black
    elif is_picture and (scale, offset) == (1, 0):
        shades(
            (slice(0, min(image.width, TILE)), slice(0, min(image.height, TILE)))
        )  # colour is the worse fault
        raise ValueError(
            f"it holds shades from 0 to {white}, not heights: "
            "pass height_range, the heights of black and of white"
        )

    def read(window: Window) -> Floats:
        values = shades(window)
        if not (is_picture or options.height_range):
            blank_missing(values, options.nodata)
        elif options.nodata is not None:
            values[values == options.nodata] = np.nan
        return values if (scale, offset) == (1, 0) else values * scale + offset

    return read


def _is_opaque(alpha: NDArray[Any], bits: int, driver: str) -> NDArray[np.bool_]:
    """At least half so. GDAL's opaque is the greatest value in types of up to 16 bits, and 255 in others."""
    is_float = alpha.dtype.kind == "f"
    full = 255 if is_float or bits > 16 else 2 ** (bits - (alpha.dtype == np.int16)) - 1
    opaque: NDArray[np.bool_] = alpha >= full / 2
    if driver == "GTiff":  # a mask that was made a band keeps its 255, whatever the type
        opaque |= alpha == 255
    if is_float:  # image editors count from 0 to 1
        opaque |= (alpha >= 0.5) & (alpha <= 1)
    return opaque
