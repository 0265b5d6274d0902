"""Read the measured records, and lay out tables of results."""

import csv
import os
from collections.abc import Iterable, Sequence
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
from matplotlib.figure import Figure
from numpy.typing import NDArray

Floats = NDArray[np.float64]
ROOT = Path(__file__).resolve().parents[1]
MEASURED, SIMULATED = "#333333", "#d9622b"  # the colours of every plot


class Comparison(NamedTuple):
    tables: dict[str, str]  # in Markdown, by their names in the page
    figure: Figure


def data_folder() -> Path:
    return ROOT / os.environ.get("SOILSIM_SHARED", "../shared") / "data" / "measured"


def read_rows(name: str) -> NDArray[Any]:
    """A CSV file, with its columns by name."""
    with (data_folder() / name).open(newline="", encoding="utf-8") as file:
        lines = ["\t".join(row) for row in csv.reader(file)]  # NumPy would split a quoted text at its commas
    return np.genfromtxt(lines, delimiter="\t", names=True, dtype=None, encoding="utf-8")


def table(heading: Sequence[str], rows: Iterable[Sequence[str]]) -> str:
    return "\n".join(f"| {' | '.join(row)} |" for row in (heading, ["---"] * len(heading), *rows))
