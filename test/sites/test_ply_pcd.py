"""Sites from PLY and PCD."""

import numpy as np
import pytest
from landxml_writing import DITCH
from numpy.testing import assert_allclose

from soilsim_core import Terrain

EAST, NORTH = 512_000.1, 5_390_000.1
RAMP = np.array([(EAST + i / 5, NORTH + j / 5, 10 + i / 10) for i in range(5) for j in range(4)])


def rows(values, gap=" ", end="\n"):
    return "".join(gap.join(map(str, row)) + end for row in values).encode()


def ply(points, faces=(), binary=False):
    pytest.importorskip("trimesh")
    header = [
        "ply",
        f"format {'binary_little_endian' if binary else 'ascii'} 1.0",
        f"element vertex {len(points)}",
    ]
    header += [f"property {'double' if binary else 'float'} {axis}" for axis in "xyz"]
    header += [f"element face {len(faces)}", "property list uchar int vertex_indices"] * bool(faces)
    body = points.tobytes() if binary else rows(points) + rows((len(face), *face) for face in faces)
    return "\n".join([*header, "end_header\n"]).encode() + body


def pcd(points, binary=False, **spacing):
    pytest.importorskip("pypcd4")
    size, count = "8 " if binary else "4 ", len(points)
    header = f"# .PCD\nVERSION 0.7\nFIELDS x y z\nSIZE {size * 3}\nTYPE F F F\nCOUNT 1 1 1\n"
    header += f"WIDTH {count}\nHEIGHT 1\nPOINTS {count}\nDATA {'binary' if binary else 'ascii'}\n"
    return header.encode() + (points.tobytes() if binary else rows(points, **spacing))


@pytest.fixture
def load(tmp_path):
    def load(write, *arguments, edit=bytes, unit=None, **options):
        path = tmp_path / f"scan.{write.__name__}"
        path.write_bytes(edit(write(*arguments, **options)))
        return Terrain.load(path, unit=unit)

    return load


@pytest.mark.parametrize(
    ("write", "options"),
    [
        (ply, {}),
        (ply, {"binary": True}),
        (pcd, {}),
        (pcd, {"binary": True}),
        (pcd, {"gap": " \t", "end": " \r\n"}),
    ],
)
def test_a_cloud_keeps_every_digit_and_skips_missing_points(load, write, options):
    terrain = load(write, np.vstack([RAMP, np.full(3, np.nan)]), **options)
    assert_allclose(terrain.bounds, (512_000, 5_390_000, 512_001, 5_390_000.8), rtol=0, atol=1e-6)
    assert_allclose(terrain.heights().ravel(), RAMP[:, 2], atol=1e-3)


@pytest.mark.parametrize(
    ("others", "tail"),
    [
        (b"element face 0\nproperty list uchar int vertex_indices\n", b""),
        (b"element camera 1\nproperty int a\n", b"7\n"),
    ],
)
@pytest.mark.parametrize("end", [b"\n", b" \r\n"])
def test_a_ply_cloud_may_have_colours_and_other_elements(load, others, tail, end):
    def edit(data):
        data = data.replace(b"property float x", b"comment element\nproperty uchar red\nproperty float x")
        return (data.replace(b"end_header", others + b"end_header") + tail).replace(b"\n", end)

    terrain = load(ply, np.column_stack([np.full(len(RAMP), 255), RAMP]), edit=edit)
    assert_allclose(terrain.heights().ravel(), RAMP[:, 2], atol=1e-3)


@pytest.mark.parametrize("write", [ply, pcd])
def test_units_and_degrees(load, write):
    assert_allclose(load(write, RAMP, unit="ft").heights().ravel(), RAMP[:, 2] * 0.3048, atol=1e-3)
    with pytest.raises(ValueError, match="seem to be degrees"):
        load(write, RAMP * (1e-5, 1e-5, 1))


@pytest.mark.parametrize("binary", [False, True])
@pytest.mark.parametrize("write", [ply, pcd])
@pytest.mark.parametrize(
    "edit", [lambda data: data[:-48], lambda data: data[:20], lambda data: data.replace(b" z", b" w")]
)
def test_a_damaged_cloud_is_refused(load, write, binary, edit):
    with pytest.raises(ValueError, match=r"damaged|cut short"):
        load(write, RAMP, binary=binary, edit=edit)


@pytest.mark.parametrize(
    "faces", [DITCH[1], [(0, 1, 3, 2), (2, 3, 5, 4), (4, 5, 7, 6)], [(0, 1, 3, 2), *DITCH[1][2:]]]
)
def test_a_ply_mesh_keeps_its_faces(load, faces):
    terrain = load(ply, DITCH[0], faces)
    assert terrain.heights().sum() * terrain.cell_size**2 == pytest.approx(-36, abs=0.005)
    with pytest.raises(ValueError, match="damaged"):
        load(ply, DITCH[0][:-1], faces)
