from types import SimpleNamespace

import numpy as np
import pytest
from samples import yawed
from viewer import Viewer, upward_areas

from soilsim_core import Mesh, Pose, Simulator, Soil, Terrain
from soilsim_ros.drawing.body_shapes import diameter, force_arrow, load_surface
from soilsim_ros.drawing.surface import grid_corners, grid_faces
from soilsim_ros.node.rviz.bodies import BodyMarkers
from soilsim_ros.node.rviz.resend_queue import MESSAGE_BYTES

BOX = np.array([(x, y, z) for x in (0.0, 1.4) for y in (-0.6, 0.6) for z in (-1.0, 0.0)])
LEFT = np.array([0.0, 1.0, 0.0])


@pytest.mark.parametrize("heading", [0.0, 0.3, np.pi / 4])
@pytest.mark.parametrize("cell", [0.05, 0.01])
def test_a_load_has_a_skin_with_no_holes_however_it_is_turned(heading, cell):
    x, y = np.mgrid[cell / 2 : 1.5 : cell, cell / 2 : 1.2 : cell].reshape(2, -1)
    corners, colours = load_surface(np.transpose(yawed(heading, 5e5, 5e6).apply(x, y, 2 + 0.3 * x)), cell)
    x, y, z = yawed(heading, 5e5, 5e6).inverse().apply(*corners.T)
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


def test_a_parked_body_stands_in_the_site_with_its_load_and_a_detailed_mesh_comes_in_parts():
    axis = np.linspace(-1.0, 1.0, 70)
    dish = 0.3 * np.add.outer(axis**2, axis**2)
    shape = Mesh(grid_corners(axis, axis, dish).reshape(-1, 3), grid_faces(dish))
    sim = Simulator(Terrain.flat((8.0, 8.0), 0.05), Soil())
    pan = sim.add_body("pan", shape, Pose((2.0, 1.0, 1.0)))
    sim.pour((2.0, 1.0), 0.2)
    site = SimpleNamespace(settings=SimpleNamespace(frame_id="map"), simulator=sim)
    picture = BodyMarkers(site, SimpleNamespace(items=list, parked=[pan])).picture()
    viewer = Viewer.showing(picture)
    assert max(map(len, picture.values())) < MESSAGE_BYTES < sum(map(len, picture.values()))
    assert np.allclose(
        viewer.triangles("bodies/pan") - pan.pose.position, shape.vertices[shape.faces], atol=1e-6
    )
    assert viewer.points("loads/pan").mean(axis=0) == pytest.approx(pan.soil_points().mean(axis=0), abs=0.05)
    assert {(marker.header.frame_id, marker.frame_locked) for marker in viewer.named("forces/pan")} == {
        ("map", True)
    }
