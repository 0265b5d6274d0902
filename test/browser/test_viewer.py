import subprocess
import sys

import numpy as np
import pytest
from triangle_measures import upward_areas

from soilsim_core import Bucket, Pose, Simulator, Soil, Terrain

pytest.importorskip("viser")

from view_client import Client

from soilsim_core.viewer import Viewer

BUCKET = Bucket(joint=(0, 0, 0), base=(0, 0, -1), teeth=(1.4, 0, -1), width=1.2)


def level(side=8.0, center=(0.0, 0.0)):
    return Simulator(Terrain.flat((side, side), 0.05, center), Soil.preset("loam"))


def meshes_in(messages):
    return [message["name"] for message in messages if message["type"] == "GlbMessage"]


def wait_for_ground(client, side):
    """Old tiles leave a moment after the new ones come."""
    area = pytest.approx((side - 0.05) ** 2, rel=1e-4)
    client.read_until(lambda: upward_areas(client.triangles("terrain")).sum() == area)


def test_a_move_is_sent_as_a_pose_and_a_still_site_as_nothing(show, client):
    sim = level()
    sim.add_body("bucket", BUCKET, Pose((0, 0, 3)))
    show(sim)
    before = client.triangles("bodies")
    assert [message["type"] for message in show(sim)] == ["GuiUpdateMessage"]  # the caption
    sim.step({"bucket": Pose((1, 0, 3), (0, 0, 1, 1))})
    assert meshes_in(show(sim)) == []
    x, y, z = BUCKET.vertices[BUCKET.faces].T
    assert client.triangles("bodies") - before == pytest.approx(
        np.transpose([1 - y - x, x - y, 0 * z]), abs=1e-5
    )


def test_a_small_change_on_a_large_site_sends_few_tiles(show, client):
    sim = level(200.0)
    sim.pour((10.0, 10.0), 0.1)
    show(sim)
    before = client.bytes
    sim.pour((10.0, 10.0), 0.01)
    assert 1 <= len(meshes_in(show(sim))) <= 4
    assert client.bytes - before < 50_000
    wait_for_ground(client, 200.0)


def test_a_site_at_utm_coordinates_is_drawn_to_a_millimetre(show, client):
    x, y = 512_345.678, 5_412_345.678
    sim = level(center=(x, y))
    sim.add_body("bucket", BUCKET, Pose((x + 0.123, y - 0.456, 3)))
    show(sim)
    ground, steel = (client.triangles(name).reshape(-1, 3) for name in ("terrain", "bodies"))
    assert abs(ground).max() < 10
    middle = (ground.min(axis=0) + ground.max(axis=0)) / 2
    assert steel.min(axis=0) - middle == pytest.approx([0.123, -0.456 - 0.6, 2.0], abs=1e-3)


def test_another_site_leaves_nothing_of_the_last_and_a_copy_sends_no_mesh(show, client):
    sim = level()
    sim.add_body("bucket", BUCKET, Pose((-2, 0, 0.7)))
    sim.step({"bucket": Pose((0, 0, 0.7))})
    show(sim)
    assert len(client.triangles("loads"))
    assert any("forces" in name for name in client.nodes)
    assert meshes_in(show(sim.copy())) == []
    show(level(3.0, (50.0, 0.0)))
    client.read_until(lambda: all("terrain" in name for name in client.nodes if name.startswith("/site/")))
    wait_for_ground(client, 3.0)


def test_a_late_browser_gets_only_the_present(viewer):
    sim = level()
    for _ in range(20):
        sim.pour((1.0, 1.0), 0.01)
        viewer.show(sim, caption="now")
    with Client(viewer.url) as late:
        late.read_until(lambda: late.has_backlog)
        wait_for_ground(late, 8.0)
        ground = late.triangles("terrain")
        heights = ground[upward_areas(ground) > 1e-6][..., 2]
        assert np.ptp(heights) == pytest.approx(sim.heights().max(), abs=1e-5)
        assert len(meshes_in(late.messages)) <= 2 * 25  # of 25 tiles, each with the one that it replaces


def test_a_design_brings_its_layer_and_the_browser_can_choose_another(show, client):
    sim = level()
    show(sim)
    assert "cut and fill" not in client.control("Layer")["options"]
    design = Terrain.from_heights(np.full(sim.terrain.shape, -0.75), 0.05)
    assert meshes_in(show(sim, design))
    assert (client.control("Layer")["value"], "cut 0.75 m" in client.html) == ("cut and fill", True)
    client.set("Layer", "compaction")
    client.read_until(lambda: show(sim, design) and "of the bank" in client.html)


def test_a_wish_for_the_cut_and_fill_is_kept_until_there_is_a_design():
    sim = level()
    with Viewer(port=0, layer="cut and fill") as viewer:
        viewer.show(sim)
        viewer.show(sim, Terrain.from_heights(np.full(sim.terrain.shape, -0.75), 0.05))
        with Client(viewer.url) as client:
            client.read_until(lambda: "cut 0.75 m" in client.html)
            assert client.control("Layer")["value"] == "cut and fill"


def test_detail_follows_the_camera_on_request():
    heights = np.zeros((1200, 1200))
    heights[901, 901] = 0.5
    sim = Simulator(Terrain.from_heights(heights, 0.05), Soil())
    with Viewer(port=0, detail_at_camera=True) as viewer:
        viewer.show(sim, caption="coarse")
        with Client(viewer.url) as client:
            client.read_until(lambda: "coarse" in client.html)
            top = client.triangles("terrain")[..., 2].max()
            client.look_at((15.0, 15.0, 0.0))
            while viewer.page.focus != pytest.approx((15.0, 15.0)):
                viewer.show(sim, caption="coarse")
            viewer.show(sim, caption="fine")
            client.read_until(lambda: "fine" in client.html)
            assert client.triangles("terrain")[..., 2].max() - top == pytest.approx(0.5, abs=1e-3)


def test_with_an_interval_the_ground_waits_and_the_bodies_do_not():
    sim = level()
    with Viewer(port=0, ground_interval=3600) as viewer, Client(viewer.url) as client:
        viewer.show(sim)
        sim.pour((0, 0), 0.5)
        sim.add_body("bucket", BUCKET, Pose((0, 0, 3)))
        viewer.show(sim, caption="later")
        client.read_until(lambda: "later" in client.html)
        assert np.ptp(client.triangles("terrain")[..., 2]) == 0
        assert len(client.triangles("bodies")) == len(BUCKET.faces)


def test_bad_arguments_are_refused(viewer):
    with pytest.raises(TypeError, match="a Simulator or a Fleet, not Terrain"):
        viewer.show(level().terrain)
    with pytest.raises(ValueError, match="is not on the cells of the site"):
        viewer.show(level(), level(3.0).terrain)
    with pytest.raises(ValueError, match="no layer 'mud'"):
        Viewer(port=0, layer="mud")
    viewer.close()
    with pytest.raises(ValueError, match="closed"):
        viewer.show(level())


@pytest.mark.slow
def test_it_needs_no_mujoco_and_a_script_that_never_closes_it_ends_quietly(tmp_path):
    script = (
        "import sys; sys.modules['mujoco'] = None; import soilsim_core as c, soilsim_core.viewer as v;"
        "v.Viewer(port=0).show(c.Simulator(c.Terrain.flat((2, 2), 0.1), c.Soil()))"
    )
    done = subprocess.run([sys.executable, "-c", script], cwd=tmp_path, capture_output=True, text=True)
    assert (done.returncode, done.stderr, len(done.stdout.splitlines())) == (0, "", 1)
