"""Read a table of points, a row each, among the titles, names and notes that surveyors leave in."""

import math
import re
from array import array
from collections.abc import Iterable
from dataclasses import replace
from itertools import chain, islice
from pathlib import Path

import numpy as np

from ...coordinates.reprojection import refuse_if_like_degrees, reprojection
from ...coordinates.survey_units import survey_units
from ...gridding.points import extent, refuse_too_many, steepness, usable
from ...gridding.raster import Floats
from ...limits import MAX_POINTS
from ...options import Options
from .columns import ADVICE
from .fields import COMMENT, DELIMITERS, Line, is_number, lines, number_places, split, to_number
from .layout import Layout, find_layout, without_false_point
from .row_units import labelled_units

HEAD_LINES = 500  # which settle the layout
HIGHEST = 30_000.0  # metres: no ground is, but a map's coordinates are
FEWEST_COUNTED = 5  # rows; fewer may count up by chance
SUMMARY = re.compile(r"\W*(total|sum|mean|average|min|max|minimum|maximum|count)\W*", re.IGNORECASE)


def read_table(path: Path, options: Options) -> tuple[Floats, str | None]:
    options.allow_only("a table of points", "max_gap", "columns", "decimal")
    rest = lines(path)
    head = without_false_point(list(islice(rest, HEAD_LINES)))
    layout = find_layout(head, options)
    rows, labels = _rows(chain(head, rest), layout)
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
    if len(points) >= FEWEST_COUNTED and (np.diff(points[:, :2], axis=0) == 1).all(axis=0).any():
        raise ValueError(f"its x or y would be the points' numbers, from {points[0].tolist()} on: {ADVICE}")
    if (lowest := np.nanmin(points[:, 2])) > HIGHEST:
        raise ValueError(
            f"its heights would start at {lowest:,.0f} m. If it is not in metres, pass unit; or else {ADVICE}"
        )


def _rows(body: Iterable[Line], layout: Layout) -> tuple[Floats, set[tuple[str, str]]]:
    """The points, and the distinct labels beside them."""
    values, labels = array("d"), set()
    (x, y, z), mark, width = layout.columns.places, layout.mark, layout.width
    for number, line in body:
        if number < layout.first_line or line.lstrip().startswith(COMMENT):
            continue
        fields = split(line, layout.delimiter)
        if not fields or (fields[0][-1:] > "9" and SUMMARY.fullmatch(fields[0])):
            continue
        try:
            if width and len(fields) > width and is_number(fields[width]) and is_number(fields[width - 1]):
                raise ValueError(
                    f"it has more than {width} columns; do commas mark both columns and decimals?"
                )
            if len(fields) <= max(x, y, z):
                raise ValueError("it has too few columns")
            values.extend(
                (to_number(fields[x], mark), to_number(fields[y], mark), to_number(fields[z], mark))
            )
            for place, name in layout.labels.items():
                if place < len(fields):
                    labels.add((name, fields[place]))
        except ValueError as error:
            if not _is_remark(line, fields, layout, is_title=not values):
                raise ValueError(f"line {number}, {line[:80]!r}: {error}") from None
        if len(values) > 3 * MAX_POINTS:
            refuse_too_many(len(values) // 3)
    return np.frombuffer(values).reshape(-1, 3), labels


def _is_remark(line: str, fields: list[str], layout: Layout, is_title: bool) -> bool:
    """Whether a line is words, such as a title or a second header, and not a damaged point."""
    numbers = sum(is_number(fields[place]) for place in layout.columns.places if place < len(fields))
    if numbers > is_title:
        return False
    others = (delimiter for delimiter in DELIMITERS if delimiter != layout.delimiter)
    return is_title or all(len(number_places(line, delimiter)) < 3 for delimiter in others)
