"""Recognise numbers as people and spreadsheets write them."""

import math
import re
from collections.abc import Iterable

BLANKS = {"", "-", "na", "n/a", "#n/a", "nan", "null", "none", "nodata"}
DASHES = str.maketrans("\N{MINUS SIGN}\N{EN DASH}", "--")
SPACERS = " '\N{NO-BREAK SPACE}\N{NARROW NO-BREAK SPACE}\N{RIGHT SINGLE QUOTATION MARK}"
FORMS = {
    mark: re.compile(
        rf"[-+]?(?:(?:[1-9]\d{{0,2}}(?:[{other}{SPACERS}]\d{{3}})+|\d+)(?:[{mark}]\d*)?|[{mark}]\d+)(?:[eE][-+]?\d+)?"
    )
    for mark, other in (".,", ",.")
}
NUMBER = re.compile("|".join(["(?i:nan)", *(form.pattern for form in FORMS.values())]))


def is_number(field: str) -> bool:
    return bool(NUMBER.fullmatch(_plain(field)))


def spelled_number(field: str, mark: str | None) -> float:
    """One that may have thousands or a typeset minus. With no `mark`, either will do. A blank is NaN."""
    mark = mark or ("," if "," in field else ".")
    field = _plain(field)
    if field.lower() in BLANKS:
        return math.nan
    if not FORMS[mark].fullmatch(field):
        raise ValueError(f"{field[:40]!r} is not a number with {mark!r} as its decimal mark")
    return float(re.sub(rf"[^-+\deE{mark}]", "", field).replace(mark, "."))


def decimal_mark(fields: Iterable[str], usual: str | None) -> str | None:
    """The one that the numbers show. If they only have the like of 1,234, the `usual` one needs no proof."""
    numbers = [_plain(field) for field in fields if field.strip().lower() != "nan"]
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


def _plain(field: str) -> str:
    return (field if field.isascii() else field.translate(DASHES)).strip()
