"""Points as text, a row each, among the titles, names and notes that surveyors leave in."""

import csv
import re
from array import array
from collections import Counter
from collections.abc import Iterable
from dataclasses import dataclass, replace
from itertools import chain, islice
from pathlib import Path

import numpy as np

from .columns import ADVICE, Columns
from .limits import MAX_POINTS
from .options import Options
from .points import extent, refuse_too_many, steepness, usable
from .raster import Floats
from .text import Line, decimal_mark, is_number, lines, to_number
from .units import refuse_if_like_degrees, reprojection, survey_units

HEAD_LINES = 500  # which settle the layout
DELIMITERS = (";", "\t", "|", " ", ",")  # a comma last, since it may be the decimal mark
MOST_UNNAMED = 10  # columns of numbers: x, y and z with a colour, a normal and an intensity
COMMENT = ("#", "//", "%")
SUMMARY = re.compile(r"\W*(total|sum|mean|average|min|max|minimum|maximum|count)\W*", re.IGNORECASE)


@dataclass(frozen=True)
class Layout:
    delimiter: str
    mark: str | None  # for decimals
    columns: Columns
    first_line: int
    width: int | None  # past which a number means that the row has slipped


def read_table(path: Path, options: Options) -> tuple[Floats, str | None]:
    options.allow_only("a table of points", "max_gap", "columns", "decimal")
    rest = lines(path)
    head = list(islice(rest, HEAD_LINES))
    if head and head[0][1] == "0,1,2" and "." in head[-1][1]:  # pandas' names for columns that have none
        del head[0]
    layout = _layout(head, options)
    points = usable(_rows(chain(head, rest), layout), options.nodata)
    bounds = extent(points)
    if layout.columns.in_degrees:
        raise ValueError(
            f"it is in degrees, not metres. Reproject it: {reprojection(path, *bounds[:2], 'cs2cs')}"
        )
    units = survey_units(path, options, bounds, stated=layout.columns.units, command="cs2cs")
    if units.assumed:
        refuse_if_like_degrees(path, bounds, steepness(points), "cs2cs")
    points *= units.across, units.across, units.up
    return points, units.crs


def _split(line: str, delimiter: str) -> list[str]:
    if '"' in line:
        text = line.replace("\t", " ").strip() if delimiter == " " else line
        try:
            return next(csv.reader([text], delimiter=delimiter, skipinitialspace=True))
        except csv.Error:
            return [line]
    return line.split(None if delimiter == " " else delimiter)


def _number_places(line: str, delimiter: str) -> tuple[int, ...]:
    return tuple(place for place, field in enumerate(_split(line, delimiter)[:50]) if is_number(field))


def _layout(head: list[Line], options: Options) -> Layout:
    delimiter, places, rows = _commonest_rows(head)
    cells = [_split(line, delimiter) for _, line in rows]
    above = [(number, line) for number, line in head if number < rows[0][0]]
    width = None
    if options.columns is not None:
        columns, first_line = Columns.spelled(options.columns), 0
        if not set(columns.places) <= set(places):
            raise ValueError(
                f"columns={options.columns!r} does not fit line {rows[0][0]}, {rows[0][1][:80]!r}"
            )
        with_units = _header(above, delimiter, strict=False)
        if with_units and set(with_units[2].places) == set(columns.places):
            columns = replace(columns, units=with_units[2].units)
    elif header := _header(above, delimiter, strict=True):
        first_line, width, columns = header[0] + 1, header[1], header[2]
        if not set(columns.places) <= set(places) or (delimiter == " " and width > max(map(len, cells))):
            raise ValueError(
                f"its header does not line up with line {rows[0][0]}, {rows[0][1][:80]!r}: {ADVICE}"
            )
    else:
        _refuse_unless_plain(
            cells, places, rows[0], _split(above[-1][1], delimiter) if above else [], delimiter
        )
        columns, first_line, width = Columns(places[:3]), 0, Counter(map(len, cells)).most_common(1)[0][0]
    fields = [row[place] for row in cells for place in columns.places]
    mark = options.decimal or decimal_mark(fields, None if delimiter == ";" else ".")
    return Layout(delimiter, mark, columns, first_line, None if delimiter == " " else width)


def _commonest_rows(head: list[Line]) -> tuple[str, tuple[int, ...], list[Line]]:
    """The delimiter under which most lines have three or more numbers in the same places, and those lines."""
    data = [(number, line) for number, line in head if not line.lstrip().startswith(COMMENT)]
    best: tuple[str, tuple[int, ...], list[Line]] = ("", (), [])
    for delimiter in DELIMITERS:
        found = [_number_places(line, delimiter) for _, line in data]
        for places, _ in Counter(places for places in found if len(places) >= 3).most_common(1):
            rows = [row for row, own in zip(data, found, strict=True) if set(own) >= set(places)]
            if len(rows) > len(best[2]):
                best = delimiter, places, rows
    if not best[2]:
        sample = f"; line {head[-1][0]} is {head[-1][1][:80]!r}" if head else ""
        raise ValueError(f"it has no rows of three numbers, x, y and z{sample}")
    return best


def _header(above: list[Line], delimiter: str, strict: bool) -> tuple[int, int, Columns] | None:
    """The line, width and meaning of the last row that names the columns."""
    for number, line in reversed(above):
        text = re.sub(r"\s*([(\[][^)\]]*)", lambda remark: remark[1].replace(" ", ""), line.lstrip("#/% "))
        for names in (_split(text, other) for other in (delimiter, *DELIMITERS)):
            try:
                if len(names) >= 3 and (columns := Columns.named(names)):
                    return number, len(names), columns
            except ValueError:
                if strict:
                    raise
    return None


def _refuse_unless_plain(
    cells: list[list[str]], places: tuple[int, ...], first: Line, above: list[str], delimiter: str
) -> None:
    """Unnamed columns are x, y, z only if none can be a point's number: after one, northing may be first."""
    if (
        delimiter != " "
        and len(above) == len(cells[0])
        and all(re.search(r"[^\W\d]", name) for name in above)
    ):
        raise ValueError(f"its header {above} does not name x, y and z: {ADVICE}")
    numbered = len(places) > 3 and all(row[places[0]].strip().isdigit() for row in cells)
    named = any(field.strip() for field in cells[0][: places[0]])
    if numbered or named or len(places) > MOST_UNNAMED or places[2] != places[0] + 2:
        raise ValueError(
            f"no header says which are x, y and z in line {first[0]}, {first[1][:80]!r}: {ADVICE}"
        )


def _rows(body: Iterable[Line], layout: Layout) -> Floats:
    values = array("d")
    (x, y, z), mark, width = layout.columns.places, layout.mark, layout.width
    for number, line in body:
        if number < layout.first_line or line.lstrip().startswith(COMMENT):
            continue
        fields = _split(line, layout.delimiter)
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
        except ValueError as error:
            if not _is_remark(line, fields, layout, is_title=not values):
                raise ValueError(f"line {number}, {line[:80]!r}: {error}") from None
        if len(values) > 3 * MAX_POINTS:
            refuse_too_many(len(values) // 3)
    return np.frombuffer(values).reshape(-1, 3)


def _is_remark(line: str, fields: list[str], layout: Layout, is_title: bool) -> bool:
    """Whether a line is words, such as a title or a second header, and not a damaged point."""
    numbers = sum(is_number(fields[place]) for place in layout.columns.places if place < len(fields))
    if numbers > is_title:
        return False
    others = (delimiter for delimiter in DELIMITERS if delimiter != layout.delimiter)
    return is_title or all(len(_number_places(line, delimiter)) < 3 for delimiter in others)
