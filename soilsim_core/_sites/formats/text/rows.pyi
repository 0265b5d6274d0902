from collections.abc import Iterable
from pathlib import Path
from re import Pattern

from ...gridding.raster import Floats
from .fields import Line
from .layout import Layout

DELIMITERS: tuple[str, ...]
SUMMARY: Pattern[str]

def read_rows(path: Path, layout: Layout, false_point: int) -> tuple[Floats, set[tuple[str, str]]]: ...
def read_values(body: Iterable[Line], count: int, mark: str | None) -> Floats: ...
