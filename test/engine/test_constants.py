"""The engine's constants: each name has one value, and Python agrees with those that it repeats."""

import re
from collections import Counter
from pathlib import Path

from soilsim_core._sites import relief

ENGINE = Path(__file__).parents[2] / "soilsim_core/_engine"
SOURCE = "".join(path.read_text(encoding="utf-8") for path in ENGINE.rglob("*.p[xy][dx]"))
# A variable of a module, a member of an enum, or a float whose C name is its value.
CONSTANTS = re.findall(
    r'^(?:cdef \w+|   |    const double) ([A-Z][A-Z_0-9]+) (?:= |")([^"#\n]+)', SOURCE, re.M
)


def test_no_name_is_defined_twice():
    counts = Counter(name for name, _ in CONSTANTS)
    assert {"GIVE", "QUANTA", "ENDLESS"} <= counts.keys()
    assert [name for name, count in counts.items() if count > 1] == []


def test_each_float_is_one_term_of_type_double_in_c():
    """Cython pastes it in as it is, so `2` would divide as an integer, and `1.0 / 32` would come apart."""
    values = re.findall(r'const double \w+ "(.*)"', SOURCE)
    number = r"(\d+\.\d+|\d+e-\d+)"
    assert values
    assert [value for value in values if not re.fullmatch(rf"{number}|\(-?{number}( / \d+)?\)", value)] == []


def test_python_counts_heights_as_the_engine_does():
    values = dict(CONSTANTS)
    assert (int(values["QUANTA"]), int(values["ABYSS"], 16)) == (relief.QUANTA, relief.ABYSS)
