"""Write LandXML files of surfaces, for tests and benchmarks."""

from collections.abc import Iterable, Sequence
from pathlib import Path

Points = Sequence[Sequence[float]]
Faces = Iterable[Sequence[int]]

# Along x: 18 m long, 1 m deep, 3 m wide at the top and 1 m at the bottom, which makes 36 m³.
DITCH = (
    [(x, y, z) for y, z in ((-1.5, 0), (-0.5, -1), (0.5, -1), (1.5, 0)) for x in (-9, 9)],
    [face for n in (0, 2, 4) for face in ((n, n + 1, n + 2), (n + 1, n + 3, n + 2))],
)
METRIC = '<Units><Metric linearUnit="meter"/></Units>'


def pad(height: float, half_length: float, half_width: float) -> tuple[Points, Faces]:
    corners = [(x * half_length, y * half_width, height) for x, y in ((-1, -1), (1, -1), (1, 1), (-1, 1))]
    return corners, [(0, 1, 2), (0, 2, 3)]


def surface(name: str, points: Points, faces: Faces, hidden: Faces = ()) -> str:
    """`points` are x, y and z. Their ids are neither in order nor from 1."""
    rows = [f'<P id="{10 * n + 5}">{y} {x} {z}</P>' for n, (x, y, z) in enumerate(points)]
    corners = [
        f"<F{mark}>{' '.join(str(10 * n + 5) for n in face)}</F>"
        for mark, group in (("", faces), (' i="1"', hidden))
        for face in group
    ]
    definition = "\n".join(["<Pnts>", *reversed(rows), "</Pnts><Faces>", *corners, "</Faces>"])
    return f'<Surface name="{name}"><Definition surfType="TIN">{definition}</Definition></Surface>'


def landxml(path: Path, *surfaces: str, head: str = METRIC) -> Path:
    start = '<LandXML xmlns="http://www.landxml.org/schema/LandXML-1.2">'
    path.write_text(f"{start}{head}<Surfaces>{''.join(surfaces)}</Surfaces></LandXML>", encoding="utf-8")
    return path
