import numpy as np
import pytest

from soilsim_ros.surface import MAX_TRIANGLES, surface_triangles


def surface(heights):
    nx, ny = heights.shape
    return surface_triangles(np.arange(float(nx)), np.arange(float(ny)), heights)


def upward_areas(triangles):
    return np.cross(triangles[:, 1] - triangles[:, 0], triangles[:, 2] - triangles[:, 0])[:, 2] / 2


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


def test_level_ground_takes_few_triangles():
    assert len(surface(np.zeros((321, 241)))) == 2 * 20 * 15


def test_a_large_rough_site_is_coarsened():
    triangles = surface(np.random.default_rng(0).random((1000, 700)))
    assert MAX_TRIANGLES / 4 < len(triangles) <= MAX_TRIANGLES
    assert upward_areas(triangles).sum() == 999 * 699


def test_a_site_one_cell_wide_has_no_surface():
    assert surface(np.zeros((1, 50))).shape == (0, 3, 3)


def test_holes_stay_open_and_cost_no_detail():
    heights = np.full((1000, 1000), np.nan)
    heights[100:200, 100:200] = np.random.default_rng(0).random((100, 100))
    heights[150, 150] = np.nan
    triangles = surface(heights)
    assert np.isfinite(triangles).all()
    assert upward_areas(triangles).sum() == 99 * 99 - 3
