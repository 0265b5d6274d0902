"""Read the units that a table states beside each point, in a column of units or of coordinate systems."""

import re
from collections.abc import Iterable

from ...coordinates.units import METRES, Stated, unit_named

VERTICAL = ("vertical", "height", "elevation", "level", "z")
HORIZONTAL = ("horizontal", "xy")
UNITS_COLUMN = re.compile(
    rf"(?:({'|'.join(VERTICAL + HORIZONTAL)})|linear|length|distance|coordinate)?(?:units?|uom)"
)
SYSTEM_COLUMN = re.compile(r"(cs|crs|srs|coord(inate)?sys(tem)?|projection)(name)?")
# As EPSG and Esri write them: `NAD83 / Colorado Central (ftUS) + NAVD88 height (ftUS)`, `..._FIPS_0502_Feet`.
PLANE_NAME = re.compile(r"[\d)] / [^+/]*\((ft(?:US)?)\)|_FIPS_\d+_(Feet_Intl|Ft_Intl|Feet|Ft_US)\b")
HEIGHT_NAME = re.compile(r"(?:\+ [^+]*|[A-Z]\d\d )(?:height|depth) \((ft(?:US)?|m)\)")
FEET = re.compile(r"\b(?:(?:u\.?s\.? ?)?(?:survey )?(?:feet|foot|ft)(?: ?us)?)\b")
SPELLED_OUT = re.compile(r"(u\.?s\.? ?)?(survey )?(feet|foot)|met(er|re)s?")
LONGEST_NAME = 300  # characters


def system_units(text: str) -> Stated:
    """Those in a coordinate system's name, if `text` has one."""
    plane, height = (pattern.search(text[:LONGEST_NAME]) for pattern in (PLANE_NAME, HEIGHT_NAME))
    across = None
    if plane:
        across = METRES["ft" if plane[1] == "ft" or "Intl" in (plane[2] or "") else "us-ft"]
    return across, unit_named(height[1]) if height else None


def label_columns(header: list[str], rows: list[list[str]]) -> dict[int, str]:
    """Their places and plain names. A code such as FT or CM is a unit only under a name that says so."""
    names = {place: re.sub(r"[\W_]", "", name.lower()) for place, name in enumerate(header)}
    texts = {
        (place, field) for row in rows for place, field in enumerate(row) if "(" in field or "_" in field
    }
    systems = {place: "" for place, field in texts if any(system_units(field))}
    spelled = {
        place: "units"
        for place, fields in enumerate(zip(*rows, strict=False))
        if all(SPELLED_OUT.fullmatch(field.strip().lower()) for field in fields)
    }
    named = {
        place: name
        for place, name in names.items()
        if UNITS_COLUMN.fullmatch(name) or SYSTEM_COLUMN.fullmatch(name)
    }
    return systems | spelled | named


def labelled_units(labels: Iterable[tuple[str, str]]) -> Stated:
    """From the distinct pairs of a column's plain name and a field in it."""
    found = {label: _units(*label) for label in labels}
    across, up = ({units[axis] for units in found.values()} - {None} for axis in (0, 1))
    if len(across) > 1 or len(up) > 1:
        fields = sorted({field for (_, field), units in found.items() if any(units)})
        raise ValueError(f"its points are in different units, {fields[:5]}: export them in one")
    return next(iter(across), None), next(iter(up), None)


def _units(name: str, field: str) -> Stated:
    if column := UNITS_COLUMN.fullmatch(name):
        unit = unit_named(field)
        return None if column[1] in VERTICAL else unit, None if column[1] in HORIZONTAL else unit
    across, up = system_units(field)
    plane = field.partition("+")[0].lower().replace("_", " ")
    if name and not across and "height" not in plane and (feet := FEET.search(plane)):
        across = unit_named(feet[0])
    return across, up
