"""Work out from a table's first lines how to read the rest."""

import re
from collections import Counter
from dataclasses import dataclass, replace

from ...coordinates.units import Stated
from ...options import Options
from .columns import ADVICE, Columns
from .fields import DELIMITERS, Line, is_comment, number_places, split
from .heading import header, stated_units
from .numerals import decimal_mark, is_number
from .row_units import label_columns

MOST_UNNAMED = 10  # columns of numbers: x, y and z with a colour, a normal and an intensity
DATE = re.compile(r"\W*((19|20)\d\d(\W+[0-3]?\d){2}|([0-3]?\d\W+){2}(19|20)\d\d)\W*")


@dataclass(frozen=True)
class Layout:
    delimiter: str
    mark: str | None  # for decimals
    columns: Columns
    units: Stated
    first_line: int
    width: int | None  # past which a number means that the row has slipped
    labels: dict[int, str]  # the places and names of the columns that tell each point's units


def false_point(head: list[Line]) -> int:
    """The line of a date, or of pandas' names for unnamed columns, above points with decimals; or 0."""
    for index, (number, line) in enumerate(head[:-1]):
        if line == "0,1,2" or DATE.fullmatch(line):
            has_decimals = any(
                re.search(r"\d[.,]\d", field) and is_number(field)
                for field in split(head[-1][1], _commonest_rows(head[index + 1 :])[0])
            )
            return number if has_decimals else 0
        if any(len(number_places(line, delimiter)) >= 3 for delimiter in DELIMITERS):
            break
    return 0


def find_layout(head: list[Line], options: Options) -> Layout:
    delimiter, places, rows = _commonest_rows(head)
    cells = [split(line, delimiter) for _, line in rows]
    above = [(number, line) for number, line in head if number < rows[0][0]]
    width = None
    if options.columns is not None:
        columns, first_line = Columns.spelled(options.columns), 0
        if not set(columns.places) <= set(places):
            raise ValueError(
                f"columns={options.columns!r} does not fit line {rows[0][0]}, {rows[0][1][:80]!r}"
            )
        with_units = header(above, delimiter, strict=False)
        if with_units and set(with_units[2].places) == set(columns.places):
            columns = replace(columns, units=with_units[2].units, is_depth=with_units[2].is_depth)
    elif names := header(above, delimiter, strict=True):
        first_line, width, columns = names[0] + 1, len(names[1]), names[2]
        if not set(columns.places) <= set(places) or (delimiter == " " and width > max(map(len, cells))):
            raise ValueError(
                f"its header does not line up with line {rows[0][0]}, {rows[0][1][:80]!r}: {ADVICE}"
            )
    else:
        _refuse_unless_plain(
            cells, places, rows[0], split(above[-1][1], delimiter) if above else [], delimiter
        )
        columns, first_line, width = Columns(places[:3]), 0, Counter(map(len, cells)).most_common(1)[0][0]
    units = stated_units(columns, above, delimiter)
    fields = [row[place] for row in cells for place in columns.places]
    mark = options.decimal or decimal_mark(fields, None if delimiter == ";" else ".")
    named = header(above, delimiter, strict=False)
    labels = label_columns(named[1] if named else [], cells)
    return Layout(delimiter, mark, columns, units, first_line, None if delimiter == " " else width, labels)


def _commonest_rows(head: list[Line]) -> tuple[str, tuple[int, ...], list[Line]]:
    """The delimiter under which most lines have three or more numbers in the same places, and those lines."""
    data = [(number, line) for number, line in head if not is_comment(line)]
    best: tuple[str, tuple[int, ...], list[Line]] = ("", (), [])
    for delimiter in DELIMITERS:
        found = [number_places(line, delimiter) for _, line in data]
        for places, _ in Counter(places for places in found if len(places) >= 3).most_common(1):
            rows = [row for row, own in zip(data, found, strict=True) if set(own) >= set(places)]
            if len(rows) > len(best[2]):
                best = delimiter, places, rows
    if not best[2]:
        sample = f"; line {head[-1][0]} is {head[-1][1][:80]!r}" if head else ""
        raise ValueError(f"it has no rows of three numbers, x, y and z{sample}")
    return best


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
    where = f"line {first[0]}, {first[1][:80]!r}"
    if delimiter == "," and len(places) >= 6 and not any("." in field for row in cells for field in row):
        raise ValueError(
            f"commas seem to mark both columns and decimals in {where}: save it with semicolons. "
            f"If its numbers are whole, {ADVICE}"
        )
    numbered = len(places) > 3 and all(row[places[0]].strip().isdigit() for row in cells)
    named = any(
        field.strip() for row in cells for place, field in enumerate(row[: places[2]]) if place not in places
    )
    if numbered or named or len(places) > MOST_UNNAMED:
        raise ValueError(f"no header says which are x, y and z in {where}: {ADVICE}")
