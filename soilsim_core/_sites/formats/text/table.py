"""Read a table of points, a row each, among the titles, names and notes that surveyors leave in."""

import math
from dataclasses import replace
from itertools import islice
from pathlib import Path

import numpy as np

from ...coordinates.reprojection import refuse_if_like_degrees, reprojection
from ...coordinates.survey_units import survey_units
from ...gridding.points import extent, steepness, usable
from ...gridding.raster import Floats
from ...options import Options
from .columns import ADVICE
from .fields import lines
from .layout import false_point, find_layout
from .row_units import labelled_units
from .rows import read_rows

HEAD_LINES = 500  # which settle the layout
HIGHEST = 30_000.0  # metres: no ground is, but a map's coordinates are
FEWEST_COUNTED = 5  # rows; fewer may count up by chance


def read_table(path: Path, options: Options) -> tuple[Floats, str | None]:
    options.allow_only("a table of points", "max_gap", "columns", "decimal")
    head = list(islice(lines(path), HEAD_LINES))
    skipped = false_point(head)
    layout = find_layout([line for line in head if line[0] != skipped], options)
    rows, labels = read_rows(path, layout, skipped)
    points = usable(rows, options.nodata)
    del rows
    bounds = extent(points)
    if layout.columns.in_degrees:
        raise ValueError(
            f"it is in degrees, not metres. Reproject it: {reprojection(path, *bounds[:2], 'cs2cs')}"
        )
    across, up = labelled_units(labels)
    stated = layout.units[0] or across, layout.units[1] or up
    units = survey_units(path, options, bounds, stated=stated, command="cs2cs")
    if layout.columns.is_depth:  # below the datum, whether they are written with a minus or without
        if (usual := np.nanmedian(points[:, 2])) < 0 < np.nanmax(points[:, 2]):
            raise ValueError(
                "most of its depths are negative and some positive, so it is unclear which way is up: "
                "if they are heights, name that column z"
            )
        units = replace(units, up=math.copysign(units.up, -usual))
    if not (options.unit or units.crs or layout.columns.units[0]):  # a note may mean only the heights
        refuse_if_like_degrees(path, bounds, steepness(points), "cs2cs")
    points *= units.across, units.across, units.up
    if options.columns is None:
        _refuse_wrong_columns(points)
    return points, units.crs


def _refuse_wrong_columns(points: Floats) -> None:
    """For columns that were guessed, or that a header names one place off."""
    if len(points) >= FEWEST_COUNTED and any(map(_counts_up, points.T[:2])):
        raise ValueError(f"its x or y would be the points' numbers, from {points[0].tolist()} on: {ADVICE}")
    if (lowest := np.nanmin(points[:, 2])) > HIGHEST:
        raise ValueError(
            f"its heights would start at {lowest:,.0f} m. If it is not in metres, pass unit; or else {ADVICE}"
        )


def _counts_up(values: Floats) -> bool:
    return bool(values[1] - values[0] == 1 and (np.diff(values) == 1).all())
