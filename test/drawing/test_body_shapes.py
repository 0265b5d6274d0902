"""The shapes of a load and of a force's arrow."""

import numpy as np
import pytest
from samples import yawed
from triangle_measures import upward_areas

from soilsim_core.drawing.body_shapes import diameter, force_arrow, load_surface

BOX = np.array([(x, y, z) for x in (0.0, 1.4) for y in (-0.6, 0.6) for z in (-1.0, 0.0)])
LEFT = np.array([0.0, 1.0, 0.0])


@pytest.mark.parametrize("heading", [0.0, 0.3, np.pi / 4])
@pytest.mark.parametrize("cell", [0.05, 0.01])
def test_a_load_has_a_skin_with_no_holes_however_it_is_turned(heading, cell):
    x, y = np.mgrid[cell / 2 : 1.5 : cell, cell / 2 : 1.2 : cell].reshape(2, -1)
    place = yawed(heading, 5e5, 5e6)
    corners, colours = load_surface(place.apply_to_all(np.transpose([x, y, 2 + 0.3 * x])), cell)
    x, y, z = place.inverse().apply_to_all(corners).T
    assert upward_areas(corners).sum() == pytest.approx(1.5 * 1.2, rel=0.1)
    assert np.allclose(z, 2 + 0.3 * x, atol=0.02)
    assert max(abs(x - 0.75).max() - 0.75, abs(y - 0.6).max() - 0.6) < 0.025
    assert len(corners) < 2000
    assert np.isfinite(colours).all()


def test_a_single_column_of_soil_shows():
    corners, _ = load_surface(np.array([[1.0, 2.0, 3.0]]), 0.05)
    assert upward_areas(corners).sum() > 0


@pytest.mark.parametrize("direction", [(0, 0, -1), (0, 0, 1), (0.6, 0, -0.8), (0, 1, 0)])
def test_an_arrow_stands_over_the_body_and_suits_it_from_100_newtons_to_a_million(direction):
    lengths = []
    for newtons in (1e2, 1e3, 1e4, 1e5, 1e6):
        tail, tip = force_arrow(newtons * np.array(direction), BOX, LEFT)
        lengths.append(np.linalg.norm(tip - tail))
        assert (tip - tail) / lengths[-1] == pytest.approx(direction)
        assert min(tail[2], tip[2]) > 0
        assert 0.3 < abs(tail[1] + tip[1]) / 2 < 0.6
    assert np.diff(lengths) == pytest.approx(lengths[0] / 2, rel=0.01)
    assert diameter(BOX) / 4 < lengths[0] < lengths[-1] < diameter(BOX)


def test_no_force_has_no_arrow():
    assert force_arrow(np.zeros(3), BOX, LEFT) is None
