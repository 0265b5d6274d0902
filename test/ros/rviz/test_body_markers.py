from types import SimpleNamespace

import numpy as np
import pytest
from recordings import Player
from vehicles import WHEEL, rolled, with_bodies
from viewer import Viewer
from worksite import dump_bed

from soilsim_core import Mesh, Pose, Simulator, Soil, Terrain
from soilsim_core.drawing.surface import grid_corners, grid_faces
from soilsim_ros.node.rviz.markers import BodyMarkers
from soilsim_ros.node.rviz.resend_queue import MESSAGE_BYTES

NO_MACHINES = SimpleNamespace(running={})


def test_a_parked_body_stands_in_the_site_with_its_load_and_a_detailed_mesh_comes_in_parts():
    axis = np.linspace(-1.0, 1.0, 70)
    dish = 0.3 * np.add.outer(axis**2, axis**2)
    shape = Mesh(grid_corners(axis, axis, dish).reshape(-1, 3), grid_faces(dish))
    sim = Simulator(Terrain.flat((8.0, 8.0), 0.05), Soil())
    pan = sim.add_body("pan", shape, Pose((2.0, 1.0, 1.0)))
    sim.pour((2.0, 1.0), 0.2)
    site = SimpleNamespace(settings=SimpleNamespace(frame_id="map"), simulator=sim)
    picture = BodyMarkers(site, SimpleNamespace(items=list, parked=[pan]), NO_MACHINES).picture()
    viewer = Viewer.showing(picture)
    assert max(map(len, picture.values())) < MESSAGE_BYTES < sum(map(len, picture.values()))
    assert np.allclose(
        viewer.triangles("bodies/pan") - pan.pose.position, shape.vertices[shape.faces], atol=1e-6
    )
    assert viewer.points("loads/pan").mean(axis=0) == pytest.approx(pan.soil_points().mean(axis=0), abs=0.05)
    assert {(marker.header.frame_id, marker.frame_locked) for marker in viewer.named("forces/pan")} == {
        ("map", True)
    }


def test_with_too_little_time_for_all_the_loads_are_drawn_by_turns():
    sim = Simulator(Terrain.flat((12.0, 4.0), 0.05), Soil())
    beds = [sim.add_body(f"bed_{n}", dump_bed(), Pose((4.0 * n - 5.5, 0.0, 1.0))) for n in range(3)]
    for bed in beds:
        sim.pour((bed.pose.position[0] + 2.0, 0.0), 0.2)
    site = SimpleNamespace(settings=SimpleNamespace(frame_id="map"), simulator=sim)
    registry = SimpleNamespace(items=list, parked=beds)
    markers = BodyMarkers(site, registry, NO_MACHINES)
    pictures = [markers.picture(seconds=0.0) for _ in beds]
    assert [sum(key.namespace.startswith("loads/") for key in each) for each in pictures] == [1, 2, 3]
    assert pictures[-1] == BodyMarkers(site, registry, NO_MACHINES).picture()


def test_a_wheel_is_drawn_at_its_offset_and_its_arrow_does_not_spin_with_it():
    player = Player(with_bodies(tyre=WHEEL | {"offset": [0.0, 0.7, 0.0]})).play(rolled(speed=4.0))
    viewer = Viewer.showing(
        BodyMarkers(player.simulation.site, player.simulation.bodies, NO_MACHINES).picture()
    )
    assert viewer.named("bodies/tyre")[0].header.frame_id == "wheel_link"
    assert np.unique(viewer.points("bodies/tyre")[:, 1].round(3)) == pytest.approx([0.5, 0.9])
    assert viewer.named("forces/tyre")[0].header.frame_id == "map"
    (tail, tip), force = viewer.points("forces/tyre"), player.simulator.bodies["tyre"].force
    assert (tip - tail) / np.linalg.norm(tip - tail) == pytest.approx(force / np.linalg.norm(force), abs=0.01)
    assert (tail + tip)[:2] / 2 == pytest.approx([5.0, 0.7], abs=0.3)
