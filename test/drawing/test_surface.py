import math

import numpy as np
import pytest
from triangle_measures import surface_heights, upward_areas

from soilsim_core.drawing.surface import grid_corners, grid_faces


def surface(heights, shades=None, tolerance=0.0):
    nx, ny = heights.shape
    corners = grid_corners(np.arange(float(nx)), np.arange(float(ny)), heights)
    shades = np.zeros((nx, ny)) if shades is None else shades
    return corners.reshape(-1, 3)[grid_faces(heights, shades, tolerance)]


@pytest.mark.parametrize("shape", [(2, 2), (3, 40), (17, 33), (18, 34), (100, 71)])
@pytest.mark.parametrize("seed", range(3))
def test_it_covers_the_site_once_and_passes_through_every_raised_cell(shape, seed):
    heights = np.zeros(shape)
    raised = np.random.default_rng(seed).integers(shape, size=(3, 2))
    heights[tuple(raised.T)] = 1.0
    triangles = surface(heights)
    assert upward_areas(triangles).min() > 0
    assert upward_areas(triangles).sum() == (shape[0] - 1) * (shape[1] - 1)
    corners = triangles.reshape(-1, 3)
    assert np.array_equal(np.unique(corners[corners[:, 2] == 1, :2], axis=0), np.unique(raised, axis=0))


@pytest.mark.parametrize("shape", [(33, 33), (17, 42), (30, 21)])
@pytest.mark.parametrize("seed", range(3))
def test_merged_triangles_stay_within_the_tolerance_and_meet_edge_to_edge(shape, seed):
    heights = np.random.default_rng(seed).normal(size=shape).cumsum(axis=0).cumsum(axis=1)
    triangles = surface(heights, tolerance=6.0)
    assert upward_areas(triangles).sum() == (shape[0] - 1) * (shape[1] - 1) > 0.6 * len(triangles)
    assert abs(surface_heights(triangles, shape) - heights).max() <= 6.0
    edges = {(tuple(each[k - 1, :2]), tuple(each[k, :2])) for each in triangles for k in range(3)}
    unshared = [math.dist(start, end) for start, end in edges if (end, start) not in edges]
    assert sum(unshared) == 2 * (sum(shape) - 2)


@pytest.mark.parametrize("seed", range(5))
def test_merging_leaves_the_same_holes(seed):
    heights = np.where(np.random.default_rng(seed).random((41, 38)) < 0.01, np.nan, 0.0)
    triangles = surface(heights)
    unmerged = surface(heights, np.random.default_rng(seed).random(heights.shape))
    assert upward_areas(triangles).sum() == upward_areas(unmerged).sum() == len(grid_faces(heights)) / 2
    assert np.array_equal(surface_heights(triangles, heights.shape), heights, equal_nan=True)


def test_level_ground_takes_few_triangles():
    assert len(surface(np.zeros((321, 241)))) == 2 * 40 * 30


def test_a_stain_on_level_ground_keeps_its_corner():
    shades = np.zeros((17, 17))
    shades[3, 5] = 1.0
    assert [3, 5, 0] in surface(np.zeros((17, 17)), shades).reshape(-1, 3).tolist()


@pytest.mark.parametrize("flip", [1, -1])
def test_a_diagonal_wall_has_no_teeth(flip):
    triangles = surface(np.triu(np.ones((9, 9)))[::flip])
    assert np.sum(np.ptp(triangles[..., 2], axis=1) > 0) == 15


def test_a_site_one_cell_wide_has_no_surface():
    assert surface(np.zeros((1, 50))).shape == (0, 3, 3)


def test_holes_stay_open():
    heights = np.full((300, 300), np.nan)
    heights[100:200, 100:200] = np.random.default_rng(0).random((100, 100))
    heights[150, 150] = np.nan
    triangles = surface(heights)
    assert np.isfinite(triangles).all()
    assert upward_areas(triangles).sum() == 99 * 99 - 2
