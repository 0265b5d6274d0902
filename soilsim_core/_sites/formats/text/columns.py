"""Tell which columns of a table are x, y and z."""

from __future__ import annotations

import re
import unicodedata
from dataclasses import dataclass

from ...coordinates.units import Stated, leading_unit, unit_named

NAMES = (
    "x|east(ing)?s?|est|este|ost(wert)?|rechts(wert)?|(?P<degrees>lon|long|lng|longitude)",
    "y|north(ing)?s?|nord(wert)?|norte|hoch(wert)?|(?P<degrees>lat|latitude)",
    "z|el|elev|elevation|height|alt|altitude|level|rl|h(oe|o)?he|cota",
)
DEPTH = "depth|tiefe"
LETTERS = ("xe", "yn", "zh")
FILLERS = {"point", "pos", "position", "coord", "coordinate", "local", "grid", "utm", "in", "deg"}
ADVICE = "pass columns, a letter for each, as in columns='PENZD', 'PNEZD' or 'xyz'"


@dataclass(frozen=True)
class Columns:
    places: tuple[int, ...]  # of x, y and z
    units: Stated = (None, None)
    in_degrees: bool = False
    is_depth: bool = False

    @classmethod
    def spelled(cls, letters: str) -> Columns:
        """From a letter a column, where any but x or e, y or n and z or h is skipped."""
        order = re.sub(r"[\s,;]", "", letters.lower())
        found = [[place for place, letter in enumerate(order) if letter in axis] for axis in LETTERS]
        if any(len(places) != 1 for places in found):
            raise ValueError(f"columns must have one each of x or E, y or N, and z, not {letters!r}")
        return cls(tuple(places[0] for places in found))

    @classmethod
    def named(cls, header: list[str]) -> Columns | None:
        """From a row of names, or None if it names fewer than two of the three."""
        names, units = zip(*map(_name_and_unit, header), strict=True)
        found, in_degrees = [], False
        for pattern, letters in zip(NAMES, LETTERS, strict=True):
            matches = {
                place: match for place, name in enumerate(names) if (match := re.fullmatch(pattern, name))
            }
            lengths = [place for place, match in matches.items() if match.lastgroup != "degrees"]
            lengths = lengths or [place for place, name in enumerate(names) if name == letters[1]]
            in_degrees |= bool(matches) and not lengths
            found.append(lengths or list(matches))
        depths = [place for place, name in enumerate(names) if not found[2] and re.fullmatch(DEPTH, name)]
        found[2] += depths
        if sum(map(bool, found)) < 2:
            return None
        if any(len(places) != 1 for places in found):
            raise ValueError(f"its header {header} does not name one each of x, y and z: {ADVICE}")
        (x,), (y,), (z,) = found
        if units[x] and units[y] and units[x] != units[y]:
            raise ValueError(f"its header gives {header[x]!r} and {header[y]!r} in different units")
        return cls((x, y, z), (units[x] or units[y], units[z]), in_degrees, bool(depths))


def _name_and_unit(field: str) -> tuple[str, float | None]:
    """`Easting (US ft)`, `z_mm` and `POINT_X` are a name with, perhaps, a unit."""
    name, *remarks = re.split(r"[(\[]", field.lower(), maxsplit=1)
    words = _words(name)
    if unit := unit_named("".join(words[1:])):
        words = words[:1]
    for remark in re.split(r"[(\[,]", "".join(remarks)):
        unit = unit or leading_unit(remark)
    return _direction(field) or " ".join(words), unit


def _direction(field: str) -> str | None:
    """Surveyors' X is often north, so in `X (North)` it is the word that counts."""
    words = {word for word in _words(field.lower()) if not unit_named(word)}
    if len(words) == 2 and len(others := words - {"x", "y"}) == 1:
        (word,) = others
        if word in ("e", "n") or re.fullmatch(NAMES[0], word) or re.fullmatch(NAMES[1], word):
            return word
    return None


def _words(text: str) -> list[str]:
    """Less any accented letter within them, which programs write in many ways."""
    plain = re.sub(r"(?<=[a-z])[^\0-\x7f](?=[a-z])", _unless_letter, text)
    return [word for word in re.findall(r"[^\W_]+", plain) if word not in FILLERS]


def _unless_letter(character: re.Match[str]) -> str:
    """Punctuation, spaces and a minus still part words."""
    return character[0] if unicodedata.category(character[0]).startswith(("P", "Z", "Sm")) else ""
