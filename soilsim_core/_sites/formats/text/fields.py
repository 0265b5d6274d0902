"""Split text into lines, fields and numbers, as people and spreadsheets write them."""

import csv
import math
import re
from collections.abc import Iterable, Iterator
from pathlib import Path

from ...limits import MAX_LINE_LENGTH, MAX_TEXT_BYTES

Line = tuple[int, str]

DELIMITERS = (";", "\t", "|", " ", ",")  # a comma last, since it may be the decimal mark
COMMENT = ("#", "//", "%")
BLANKS = {"", "-", "na", "n/a", "#n/a", "nan", "null", "none", "nodata"}
DASHES = str.maketrans("\N{MINUS SIGN}\N{EN DASH}", "--")
SPACERS = " '\N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}\N{RIGHT SINGLE QUOTATION MARK}"
FORMS = {
    mark: re.compile(
        rf"[-+]?(?:(?:[1-9]\d{{0,2}}(?:[{other}{SPACERS}]\d{{3}})+|\d+)(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eE][-+]?\d+)?"
    )
    for mark, other in (".,", ",.")
}


def refuse_too_long(path: Path) -> None:
    if path.stat().st_size > MAX_TEXT_BYTES:
        raise ValueError(f"it is past the limit of {MAX_TEXT_BYTES:,} bytes: use LAZ or GeoTIFF")


def lines(path: Path) -> Iterator[Line]:
    """Those that are not blank, with their numbers."""
    refuse_too_long(path)
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        for count, line in enumerate(iter(lambda: file.readline(MAX_LINE_LENGTH), ""), 1):
            if len(line) == MAX_LINE_LENGTH:
                raise ValueError(f"line {count} is past the limit of {MAX_LINE_LENGTH:,} characters")
            if "\0" in line:
                raise ValueError(f"line {count} is not a line of UTF-8 text: save the file as UTF-8")
            if line.strip(" \t\n\x1a"):
                yield count, line.rstrip("\n\x1a")


def split(line: str, delimiter: str) -> list[str]:
    if '"' in line:
        text = line.replace("\t", " ").strip() if delimiter == " " else line
        try:
            return next(csv.reader([text], delimiter=delimiter, skipinitialspace=True))
        except csv.Error:
            return [line]
    return line.split(None if delimiter == " " else delimiter)


def number_places(line: str, delimiter: str) -> tuple[int, ...]:
    return tuple(place for place, field in enumerate(split(line, delimiter)[:50]) if is_number(field))


def is_number(field: str) -> bool:
    field = field.strip().translate(DASHES)
    return field.lower() == "nan" or any(form.fullmatch(field) for form in FORMS.values())


def to_number(field: str, mark: str | None) -> float:
    """With `mark` as the decimal mark, or else either. A blank is NaN."""
    mark = mark or ("," if "," in field else ".")
    if mark == "." or "." not in field:
        try:
            return float(field.replace(mark, "."))
        except ValueError:
            pass
    field = field.strip().translate(DASHES)
    if field.lower() in BLANKS:
        return math.nan
    if not FORMS[mark].fullmatch(field):
        raise ValueError(f"{field[:40]!r} is not a number with {mark!r} as its decimal mark")
    return float(re.sub(rf"[^-+\deE{mark}]", "", field).replace(mark, "."))


def decimal_mark(fields: Iterable[str], usual: str | None) -> str | None:
    """The one that the numbers show. If they only have the like of 1,234, the `usual` one needs no proof."""
    numbers = [field.strip().translate(DASHES) for field in fields if field.strip().lower() != "nan"]
    fits = {mark: sum(bool(form.fullmatch(field)) for field in numbers) for mark, form in FORMS.items()}
    if fits["."] != fits[","]:
        return max(fits, key=fits.__getitem__)
    marked = [field for field in numbers if "." in field or "," in field]
    if not marked:
        return None
    mark = "." if "." in marked[0] else ","
    if mark != usual and len(marked) < len(numbers):
        raise ValueError(f"{marked[0]!r} may have decimals or thousands: pass decimal='.' or decimal=','")
    return mark
