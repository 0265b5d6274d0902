"""Read the names and units of the columns from the lines above a table."""

import re

from ...coordinates.units import Stated, leading_unit, unit_named
from .columns import Columns
from .fields import DELIMITERS, Line, split
from .row_units import VERTICAL, system_units

MARKS = "#/% "  # that make a heading a comment
OTHER_QUANTITIES = ("pressure",)  # whose units are named after lengths
# Two words that name one column, though spaces part the others.
POINT_NUMBER = re.compile(r"\b(point|pt|punkt)\.? (no|nr|num|number|id|name|code)\b", re.IGNORECASE)
# `Vertical units = ft`, or `All coordinates are in US survey feet`.
NOTE = re.compile(
    r"\b(?:(?P<kind>[a-z]+)\W+)?units?\b(?: are| in\b(?= \w))*"
    r"|\b(?P<subject>coordinate|distance|dimension|measurement|elevation|height|level)s(?: are| given)* in\b"
)


def header(above: list[Line], delimiter: str, strict: bool) -> tuple[int, list[str], Columns] | None:
    """The line, names and meaning of the last row that names the columns."""
    for number, line in reversed(above):
        text = re.sub(r"\s*([(\[][^)\]]*)", lambda remark: remark[1].replace(" ", "_"), line.lstrip(MARKS))
        text = POINT_NUMBER.sub(r"\1_\2", text)
        for names in (split(text, other) for other in (delimiter, *DELIMITERS)):
            try:
                if len(names) >= 3 and (columns := Columns.named(names)):
                    return number, names, columns
            except ValueError:
                if strict:
                    raise
    return None


def stated_units(columns: Columns, above: list[Line], delimiter: str) -> Stated:
    """Those in the columns' names, or else in a row of units, or else in a note or a system's name."""
    (across, up), (x, _, z), of_both = columns.units, columns.places, None
    for _, line in reversed(above):
        units = [unit_named(field) for field in split(line.lstrip(MARKS), delimiter)]
        if len(units) > max(x, z) and units[x] and units[z]:
            across, up = across or units[x], up or units[z]
        for note in NOTE.finditer(line.lower()):
            kind, unit = note["kind"] or note["subject"], leading_unit(note.string[note.end() :])
            if kind in VERTICAL:
                up = up or unit
            elif kind == "horizontal":
                across = across or unit
            elif kind not in OTHER_QUANTITIES:
                of_both = of_both or unit
    across, up = across or of_both, up or of_both
    for _, line in above:
        of_plane, of_heights = system_units(line)
        across, up = across or of_plane, up or of_heights
    return across, up
