"""The triangles between survey points, held against SciPy's, and their drawing on cells."""

import numpy as np
import pytest
from numpy.testing import assert_allclose, assert_array_equal
from scipy import spatial
from scipy.interpolate import LinearNDInterpolator

from soilsim_core import Terrain
from soilsim_core._sites.gridding import drawing
from soilsim_core._sites.gridding.delaunay import Delaunay

RANDOM = np.random.default_rng(0)
LATTICE = np.mgrid[:30, :20].reshape(2, -1).T
TURNS = np.arange(400) / 400 * 2 * np.pi
LAYOUTS = {
    "three": [(0, 0), (5, 1), (2, 7)],
    "uniform": RANDOM.uniform(-300, 300, (2000, 2)),
    "a lattice": LATTICE,
    "a lattice with gaps": LATTICE[RANDOM.random(600) < 0.6],
    "points twice over": np.r_[LATTICE, LATTICE],
    "scan lines": np.c_[RANDOM.uniform(0, 900, 2000), 40 * RANDOM.integers(0, 5, 2000)],
    "a line and a point": [*((n, 2 * n) for n in range(200)), (7, 0)],
    "a circle": 500 * np.c_[np.cos(TURNS), np.sin(TURNS)],
    "a far point": np.r_[LATTICE, [(8_000_000, 5)]],
}


def joined(places):
    return Delaunay(np.column_stack([np.round(np.multiply(places, 1024)) / 1024, np.zeros(len(places))]))


def cross(a, b):
    return a[..., 0] * b[..., 1] - a[..., 1] * b[..., 0]


@pytest.mark.parametrize("layout", LAYOUTS)
def test_triangles_tile_the_hull_and_have_empty_circles(layout):
    delaunay = joined(LAYOUTS[layout])
    places, (corners, longest, widths) = delaunay.points[:, :2], delaunay.triangles()
    a, b, c = places[corners.T]
    areas = cross(b - a, c - a) / 2
    assert areas.min() > 0
    assert areas.sum() == pytest.approx(spatial.ConvexHull(places).volume, rel=1e-9)
    assert len(np.unique(corners)) == len(np.unique(places, axis=0))
    assert_allclose(longest, np.linalg.norm([b - a, c - b, a - c], axis=2).max(axis=0))
    assert_allclose(longest * widths / 2, areas)
    sides = np.stack([b - a, c - a], axis=1)
    to_middle = np.linalg.solve(2 * sides, (sides**2).sum(axis=2)[..., None])[..., 0]
    nearest, _ = spatial.KDTree(places).query(a + to_middle)
    assert_allclose(nearest, np.linalg.norm(to_middle, axis=1), rtol=1e-9)


@pytest.mark.parametrize("count", [0, 1, 2, 50])
def test_points_in_a_line_make_no_triangles(count):
    assert joined(np.outer(np.arange(count), (3, 1))).triangles()[0].shape == (0, 3)


@pytest.mark.parametrize("layout", ["three", "uniform", "scan lines", "a far point"])
def test_a_spacing_reaches_the_third_nearest_point_unless_no_neighbour_is_as_lonely(layout):
    delaunay = joined(LAYOUTS[layout])
    places, corners = delaunay.points[:, :2], delaunay.triangles()[0]
    used = np.unique(corners)
    spacings = spatial.KDTree(places[used]).query(places, [min(4, len(used))])[0][:, 0]
    company = np.zeros(len(places))
    for shift in (1, 2):
        np.maximum.at(company, corners, spacings[np.roll(corners, shift, axis=1)])
    assert_allclose(delaunay.shared_spacings(used), np.minimum(spacings, company)[used])


@pytest.mark.parametrize("strip_cells", [1, 2000, 10**6])
def test_sparse_points_give_the_heights_that_scipy_interpolates(strip_cells, monkeypatch):
    monkeypatch.setattr(drawing, "STRIP_CELLS", strip_cells)
    random = np.random.default_rng(1)
    places = np.mgrid[:20, :15].reshape(2, -1).T + random.uniform(0, 0.8, (300, 2))
    heights = random.uniform(0, 2, 300)
    terrain = Terrain.from_points(np.c_[places, heights], 0.05, bounds=(-1, 3, 12, 17), max_gap=99)
    expected = LinearNDInterpolator(places, heights)(terrain.x[:, None], terrain.y)
    covered = ~np.isnan(expected)
    assert_allclose(terrain.heights()[covered], expected[covered], rtol=0, atol=1e-4)
    # Outside the triangles, a cell has a height only if it holds a point.
    holds_point = np.zeros_like(covered)
    i, j = ((places - (-1, 3)) // 0.05).astype(int).T
    inside = (i < terrain.shape[0]) & (j >= 0)
    holds_point[i[inside], j[inside]] = True
    assert_array_equal(~np.isnan(terrain.heights()), covered | holds_point)
