"""Recognise a unit of length, however a file spells it."""

import re

METRES = {"m": 1.0, "cm": 0.01, "mm": 0.001, "in": 0.0254, "ft": 0.3048, "us-ft": 1200 / 3937}
SPELLINGS = {
    r"m|met(er|re)s?": METRES["m"],
    r"cm|centimet(er|re)s?": METRES["cm"],
    r"mm|millimet(er|re)s?": METRES["mm"],
    r"km|kilomet(er|re)s?": 1000.0,
    r"in|inch(es)?": METRES["in"],
    r"yd|yards?": 0.9144,
    r"(international|intl?|i)?(ft|foot|feet)": METRES["ft"],
    r"(us(survey|s)?|survey)(ft|foot|feet)|(ft|foot|feet)us|sft": METRES["us-ft"],
}
SAME_UNIT = 1e-3  # the two feet count as one, since files name them loosely
LONGEST_SPELLING = 4  # words: U.S. survey feet

Stated = tuple[float | None, float | None]  # metres to a unit of x and y, and of z, where a file says


def unit_named(text: str) -> float | None:
    """Metres to the unit, however it is spelled."""
    word = re.sub(r"[\W_]", "", text.lower())
    return next((metres for forms, metres in SPELLINGS.items() if re.fullmatch(forms, word)), None)


def leading_unit(text: str) -> float | None:
    """That which starts a remark such as `ft NAVD88` or `in metres above sea level`."""
    words = re.findall(r"[^\W_]+", re.sub(r"^\W*in[\s_]+(?=\w)", "", text.lower()))
    units = (unit_named("".join(words[:count])) for count in range(LONGEST_SPELLING, 0, -1))
    return next(filter(None, units), None)
