"""Read ESRI's ASCII grid. GDAL's reader would take a word for 0, and ignore surplus values."""

import re
from itertools import chain, islice
from pathlib import Path

import numpy as np

from ...limits import MAX_CELLS
from ..coordinates.survey_units import survey_units
from ..gridding.raster import Raster
from ..no_data import blank_missing
from ..options import Options
from .text.fields import lines, to_number
from .text.rows import read_values

HEAD_LINES = 30
ENTRY = re.compile(
    r"\W*(ncols|nrows|[xy]ll(?:corner|center)|cellsize|d[xy]|nodata_value)[\s:=;]+([^\s;]+)[\s;]*",
    re.IGNORECASE,
)


def is_esri(path: Path) -> bool:
    return any(re.match(r"\W*n(cols|rows)\b", line.lower()) for _, line in islice(lines(path), HEAD_LINES))


def read_esri(path: Path, options: Options) -> tuple[Raster, str | None]:
    options.allow_only("an ESRI ASCII grid", "decimal")
    rest = lines(path)
    head = list(islice(rest, HEAD_LINES))
    entries = {index: entry for index, (_, line) in enumerate(head) if (entry := ENTRY.fullmatch(line))}
    header = {entry[1].lower(): entry[2] for entry in entries.values()}
    body = head[max(entries, default=0) + 1 :]
    mark = options.decimal

    def value(*names: str) -> float:
        name = next((name for name in names if name in header), None)
        if name is None or not np.isfinite(result := to_number(header[name], mark)):
            raise ValueError(f"its header has no {names[0]}")
        return result

    nx, ny, dx, dy = value("ncols"), value("nrows"), value("cellsize", "dx"), value("cellsize", "dy")
    if min(nx, ny, dx, dy) <= 0 or nx % 1 or ny % 1:
        raise ValueError(f"its header gives {nx:g} by {ny:g} cells of {dx:g}")
    if nx * ny > min(MAX_CELLS, path.stat().st_size):
        raise ValueError(
            f"its {nx:,.0f} by {ny:,.0f} cells are more than the file holds, or than {MAX_CELLS:,}"
        )
    x = value("xllcorner", "xllcenter") + (nx - ("xllcorner" not in header)) * dx / 2
    y = value("yllcorner", "yllcenter") + (ny - ("yllcorner" not in header)) * dy / 2
    heights = read_values(chain(body, rest), int(nx * ny), mark).reshape(int(ny), int(nx))
    if "nodata_value" in header:
        nodata = to_number(header["nodata_value"], mark)
        for rows in np.array_split(heights, 1 + heights.size // 2**20):
            blank_missing(rows, nodata)
    raster = Raster.of_array(heights.T, (x, y), (dx, -dy), options.nodata)
    units = survey_units(path, options, raster.bounds, None if options.crs else _projection(path))
    return raster.in_metres(units, path), units.crs


def _projection(path: Path) -> str | None:
    found = [file for suffix in (".prj", ".PRJ") if (file := path.with_suffix(suffix)).is_file()]
    return found[0].read_text(encoding="utf-8-sig", errors="replace").strip() if found else None
