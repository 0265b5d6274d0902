"""What the services do, with no ROS."""

from threading import Event

import numpy as np
import pytest
from samples import DIG, TICK, URDF, VALUES, pitched
from service_requests import request
from urdfs import BOX, SOLID, fixed, part, plates, robot, write

from soilsim_core import Bucket, Simulator, Terrain
from soilsim_ros.config.parameters import read_settings
from soilsim_ros.session.commands import Commands
from soilsim_ros.session.simulation import Simulation
from soilsim_ros.tf.transform import Transform

NOW = 10**12  # long after every pose


class Site:
    def __init__(self, folder, values=VALUES):
        self.warnings = []
        self.simulation = Simulation(
            read_settings(values | {"save_folder": str(folder)}),
            lambda warning: self.warnings.append(warning.text),
        )
        self.commands = Commands(self.simulation, lambda: NOW)
        self._stamp = 0

    @property
    def simulator(self):
        return self.simulation.simulator

    @property
    def load(self):
        return self.simulator.ledger.carried

    def save(self, **fields):
        return self.commands.save(request("Save", **fields)).result()

    def move(self, poses, frame="bucket_link"):
        for pose in poses:
            self._stamp += TICK
            self.simulation.tf.receive([("map", frame, self._stamp, pose)], NOW, static=False)
        self.simulation.finish()


@pytest.fixture
def folder(tmp_path):
    return tmp_path / "saves"


@pytest.fixture
def dug(folder):
    """With a full bucket, saved as `dug`."""
    site = Site(folder)
    site.move(DIG)
    assert site.load > 0.4
    site.save(name="dug")
    return site


def test_a_removed_body_drops_its_load_and_comes_back_by_name_without_digging_again(dug):
    dug.commands.remove_body(request("RemoveBody", name="scoop"))
    assert (dict(dug.simulator.bodies), dug.simulator.ledger.ground) == ({}, 0)
    ground = dug.simulator.heights()
    dug.move(DIG)
    dug.commands.add_body(request("AddBody", name="scoop"))
    dug.move([])
    assert dug.simulator.bodies["scoop"].pose.position == DIG[-1].position
    assert np.array_equal(dug.simulator.heights(), ground)


def test_a_body_is_added_from_a_file_or_from_dimensions(dug, tmp_path):
    (tmp_path / "truck.urdf").write_text(URDF)
    dug.commands.add_body(request("AddBody", name="bed", file=str(tmp_path / "truck.urdf")))
    points = {"joint": [0.0, 0.0, 0.5], "base": [0.0, 0.0, 1.0], "teeth": [0.2, 0.0, 0.0]}
    dug.commands.add_body(request("AddBody", name="dozer", frame="bed", shape="blade", width=2.0, **points))
    dug.move([Transform(-4.0, 0.0, 1.0)], "bed")
    assert list(dug.simulator.bodies) == ["scoop", "bed", "dozer"]


def test_a_fixed_link_leaves_its_tool_while_it_is_a_body(folder, tmp_path):
    file = str(write(tmp_path / "a.urdf", robot(plates(), fixed("gate", part(BOX, 'xyz="3 0 0"')))))
    site = Site(folder, {"bodies": ["bucket"], "bucket.file": file})

    def reach():
        site.move([Transform(z=3.0)], "bucket")
        return site.simulator.bodies["bucket"].shape.vertices[:, 0].max()

    assert reach() == 3.5
    site.simulation.site.pour(0.4, 0.0, 0.1)
    answer = site.commands.add_body(request("AddBody", name="gate", file=file))
    assert "bucket has changed shape, so any load is dropped" in answer
    assert reach() == 1.2
    assert site.simulator.ledger.ground + site.load == pytest.approx(0.1)
    assert "geometry of bucket, gate." in site.commands.remove_body(request("RemoveBody", name="gate"))
    assert reach() == 3.5


@pytest.mark.parametrize(("geometry", "taken"), [("", "visual"), ("collision", "collision")])
def test_an_added_body_is_told_its_geometry_and_leaves_others_their_loads(dug, tmp_path, geometry, taken):
    file = str(write(tmp_path / "a.urdf", robot(SOLID + plates("visual"))))
    answer = dug.commands.add_body(request("AddBody", name="bucket", file=file, geometry=geometry))
    assert answer.endswith(f"the {taken} geometry of bucket.")
    assert dug.load > 0.4


@pytest.mark.parametrize(
    ("fields", "message"),
    [
        ({"name": "scoop"}, "already a body named scoop"),
        ({"name": ""}, "a body's name is"),
        ({"name": "a.b"}, "a body's name is"),
        ({"name": "bed", "shape": "bucket"}, "bed.joint is missing"),
        ({"name": "bed", "shape": "mesh", "file": "absent.stl"}, "absent.stl"),
    ],
)
def test_a_bad_body_is_not_added(folder, fields, message):
    site = Site(folder)
    with pytest.raises(ValueError, match=message):
        site.commands.add_body(request("AddBody", **fields))
    assert list(site.simulation.bodies) == ["scoop"]


def test_only_a_new_shape_drops_the_load(dug):
    assert not dug.simulation.bodies.set_shape("scoop", Bucket((0, 0, 0), (0, 0, -1), (1.4, 0, -1), 1.2))
    assert dug.load > 0.4
    assert dug.simulation.bodies.set_shape("scoop", Bucket((0, 0, 0), (0, 0, -1), (1.4, 0, -1), 0.8))
    dug.move([])
    assert np.ptp(dug.simulator.bodies["scoop"].shape.vertices[:, 1]) == 0.8
    assert dug.load == dug.simulator.ledger.ground == 0


def test_after_a_load_a_body_jumps_to_its_present_pose_without_cutting_its_way_there(folder):
    digging, other = Site(folder), Site(folder)
    digging.move(DIG[:41])  # to the end of the drag, still in the ground
    digging.save(name="low")
    other.move([*DIG, pitched(-0.62, -5.0, -4.0, 1.0)])
    other.commands.load(request("Load", name="low"))
    other.move([])
    assert other.simulator.bodies["scoop"].pose.position == (-5.0, -4.0, 1.0)
    assert other.load > 0.1
    between = other.simulator.terrain.window((-3.0, -2.5, 3.0, 0.5))
    assert not other.simulator.heights(between).any()
    other.commands.reset(None)
    assert not other.simulator.heights().any()


def test_a_saved_body_that_the_node_lacks_keeps_its_load_until_it_is_added_or_removed(dug, folder):
    other = Site(folder, {})
    assert "scoop stands where it was saved" in other.commands.load(request("Load", name="dug.soilsim"))
    assert other.load == dug.load
    other.simulation.bodies.add("scoop", dug.simulation.bodies["scoop"], NOW)
    other.move([DIG[-1]._replace(x=-3.0)])
    assert (other.load, other.simulation.bodies.parked) == (dug.load, [])

    another = Site(folder, {})
    another.commands.load(request("Load", name="dug"))
    another.commands.remove_body(request("RemoveBody", name="scoop"))
    assert another.load == another.simulator.ledger.ground == 0


def test_a_saved_body_of_another_shape_drops_its_load(dug, folder):
    other = Site(folder, VALUES | {"scoop.width": 0.8})
    assert "scoop was saved with another shape" in other.commands.load(request("Load", name="dug"))
    assert other.load == other.simulator.ledger.ground == 0
    assert other.simulator.heights().min() < -0.1


@pytest.mark.parametrize("width", [1.2, 0.8])
def test_a_description_that_comes_after_a_load_warns_if_it_drops_the_load(dug, folder, width):
    other = Site(folder, {"bodies": ["scoop"]})
    other.commands.load(request("Load", name="dug"))
    other.simulation.bodies.set_shape("scoop", Bucket((0, 0, 0), (0, 0, -1), (1.4, 0, -1), width))
    dropped = (0, ["scoop has changed shape, so any load is dropped"])
    assert (other.load, other.warnings) == ((dug.load, []) if width == 1.2 else dropped)


def test_a_site_that_comes_after_a_load_is_kept_for_the_reset(dug, folder):
    other = Site(folder, {"terrain.grid_map": "survey"})
    with pytest.raises(ValueError, match="no site has come yet"):
        other.save(name="nothing")
    other.commands.load(request("Load", name="dug"))
    other.simulation.set_site(Terrain.from_heights(np.ones((4, 4)), 0.5), NOW)
    assert other.load == dug.load
    other.commands.reset(None)
    assert np.array_equal(other.simulator.heights(), np.ones((4, 4)))


@pytest.mark.parametrize(("name", "message"), [("dgu", "saved there: cut, dug"), ("cut", "cut.soilsim")])
def test_a_failed_load_changes_nothing(dug, folder, name, message):
    (folder / "cut.soilsim").write_bytes((folder / "dug.soilsim").read_bytes()[:-100])
    before = dug.simulator
    with pytest.raises((ValueError, OSError), match=message):
        dug.commands.load(request("Load", name=name))
    assert dug.simulator is before


@pytest.mark.parametrize("name", ["site.soilsim", "site.tif", "site.npy"])
def test_a_file_is_overwritten_only_on_request(dug, folder, name):
    (folder / name).write_text("precious")
    with pytest.raises(FileExistsError, match="set overwrite"):
        dug.save(name=name)
    assert (folder / name).read_text() == "precious"
    dug.save(name=name, overwrite=True)
    assert (folder / name).stat().st_size > 1000


@pytest.mark.parametrize("name", ["site", "site.tif", "site.TIFF", "site.npy", "site.NPY"])
def test_every_file_that_a_save_writes_is_guarded(dug, folder, tmp_path, name):
    (folder / "dug.soilsim").unlink()
    dug.save(name=name)
    written = [file.rename(tmp_path / file.name) for file in list(folder.iterdir())]
    for outside in written:
        inside = folder / outside.name
        inside.write_text("precious")
        with pytest.raises(FileExistsError, match="set overwrite"):
            dug.save(name=name)
        inside.unlink()
        inside.symlink_to(outside)
        with pytest.raises(ValueError, match="is a link"):
            dug.save(name=name, overwrite=True)
        inside.unlink()


def test_a_save_holds_the_moment_of_the_call_while_the_digging_goes_on(dug, folder, monkeypatch):
    has_dug_on, save = Event(), Simulator.save
    monkeypatch.setattr(
        Simulator, "save", lambda *args, **options: has_dug_on.wait(60) and save(*args, **options)
    )
    before, writing = dug.simulator.heights(), dug.commands.save(request("Save", name="then"))
    dug.commands.pour(request("Pour", x=3.0, y=3.0, volume=1.0))
    assert not writing.done()
    has_dug_on.set()
    assert writing.result() == f"Wrote {folder / 'then.soilsim'}"
    assert np.array_equal(Simulator.load(folder / "then.soilsim").heights(), before)
    assert not np.array_equal(dug.simulator.heights(), before)


def test_an_export_starts_the_next_node(dug, folder):
    dug.save(name="ground.tif")
    other = Site(folder, {"terrain.file": str(folder / "ground.tif")})
    assert other.simulator.heights() == pytest.approx(dug.simulator.heights(), abs=1e-4)


@pytest.mark.parametrize(
    "name", ["", "..", "../out", "a/b", "a\\b", "~", ".hidden", "a\n", "x" * 101, "link"]
)
def test_a_name_cannot_lead_out_of_the_folder(folder, tmp_path, name):
    site = Site(folder)
    folder.mkdir()
    (folder / "link.soilsim").symlink_to(tmp_path / "out.soilsim")
    with pytest.raises(ValueError, match=r"is not a name|is a link"):
        site.save(name=name, overwrite=True)
    with pytest.raises(ValueError, match=r"is not a name|is a link"):
        site.commands.load(request("Load", name=name))
    assert sorted(path.name for path in tmp_path.rglob("*")) == ["link.soilsim", "saves"]


@pytest.mark.parametrize(
    ("center", "height", "found", "origin"),
    [
        ((5e5, 5.39e6), 550.0, "m off the site", "[499999.0, 5389998.0, 547.0]"),
        ((0, 0), 550.0, "547 m under the ground", "[0.0, 0.0, 547.0]"),
        ((0, 0), -200.0, "203 m above the ground", "[0.0, 0.0, -203.0]"),
    ],
)
def test_a_misplaced_site_gets_one_warning_with_the_origin_to_set(folder, center, height, found, origin):
    values = {name: value for name, value in VALUES.items() if not name.startswith("terrain")}
    site = Site(folder, values | {"terrain.grid_map": "survey"})
    site.simulation.set_site(Terrain.from_heights(np.full((200, 200), height), 0.05, center), 0)
    site.move([Transform(1.0, 2.0, 3.0)] * 3)
    (warning,) = (text for text in site.warnings if "terrain.origin" in text)
    assert found in warning
    assert origin in warning


def test_cells_too_coarse_for_a_tool_get_a_warning(dug, folder):
    assert dug.warnings == []
    (warning,) = Site(folder, VALUES | {"terrain.cell_size": 1.0}).warnings
    assert "1.4 cells of 1 m" in warning
    assert warning.endswith("set terrain.cell_size to 0.07")
