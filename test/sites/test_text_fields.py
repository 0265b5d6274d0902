"""Lines, fields and numbers, held against Python's own readers."""

import csv
import random

import numpy as np
import pytest
from numpy.testing import assert_array_equal
from site_refusals import assert_refused

from soilsim_core._sites.formats.text.fields import lines, split, to_number
from soilsim_core._sites.formats.text.table import read_table
from soilsim_core._sites.options import Options


@pytest.mark.parametrize("form", ["", ".0f", ".3f", "+.9f", ".14f", ".18e", ".70f", ",.3f"])
def test_a_number_is_rounded_as_float_rounds_it(form):
    dice = random.Random(0)
    for _ in range(1000):
        text = format(dice.uniform(-1, 1) * 10 ** dice.randint(-3, 17), form)
        expected = float(text.replace(",", ""))
        assert to_number(f" {text}\t", ".") == expected
        assert to_number(text.translate(str.maketrans(".,", ",.")), ",") == expected


@pytest.mark.parametrize("text", [".", "-.", "1.2.3", "1-2", "--1", "1e", "0x10", "1 2", "1,5"])
def test_what_is_no_number_is_refused(text):
    with pytest.raises(ValueError, match="is not a number"):
        to_number(text, ".")


@pytest.mark.parametrize("delimiter", ",;\t")
def test_fields_are_split_as_csv_splits_them(delimiter):
    dice = random.Random(0)
    for _ in range(3000):
        line = "".join(dice.choices('a1"",; \té東', k=dice.randint(1, 10)))
        assert split(line, delimiter) == next(csv.reader([line], delimiter=delimiter, skipinitialspace=True))


def test_any_white_space_parts_fields_unless_the_line_has_quotes():
    assert split(" 1\t 2\N{NO-BREAK SPACE}3\N{IDEOGRAPHIC SPACE}4 ", " ") == ["1", "2", "3", "4"]
    assert split('1\N{NO-BREAK SPACE}000\t"a b" ""', " ") == ["1\N{NO-BREAK SPACE}000", "a b", ""]


@pytest.mark.parametrize("end", ["\n", "\r\n", "\r"])
def test_a_long_table_keeps_every_row_and_counts_its_lines(tmp_path, end):
    points, path = np.random.default_rng(0).uniform(0, 900, (70_000, 3)).round(3), tmp_path / "a.csv"
    rows = ["x,y,z,code", "", *(f"{x},{y},{z},Böschung" for x, y, z in points.tolist())]
    path.write_bytes(end.join(rows).encode())
    assert list(lines(path)) == [(number, row) for number, row in enumerate(rows, 1) if row]
    assert_array_equal(read_table(path, Options())[0], points)
    for last, cause in (("1,2,x", "'x' is not a number"), ("1,2,\0", "UTF-8")):
        path.write_bytes(end.join([*rows, last]).encode())
        assert_refused(path, f"line 70003.*{cause}")
