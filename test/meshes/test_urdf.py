"""Mesh.from_urdf and Mesh.from_urdf_text."""

import math
import sys

import numpy as np
import pytest
from urdfs import BOX, assert_bounds, install, mesh_part, part, robot, write, write_manifest, write_plate

from soilsim_core import Mesh

pytestmark = pytest.mark.usefixtures("no_workspace")


@pytest.mark.parametrize(
    ("path", "link", "triangles", "low", "high"),
    [
        ("zx200/zx200.urdf", "link6", 1352, (-0.4, -0.57, -0.1), (1.26, 0.56, 1.17)),
        ("excavator_model/urdf/zx135u.urdf", "backet_link", 3856, (-0.78, -0.44, -0.155), (0.08, 0.47, 1.25)),
        ("zx200_description/urdf/zx200.xacro", "bucket_link", 1352, (-0.4, -0.57, -0.1), (1.26, 0.56, 1.17)),
        ("d37pxi/d37pxi24.urdf", "blade_link", 514, (-0.1, -1.61, -0.3), (0.41, 1.61, 0.79)),
        (
            "ic120_description/urdf/ic120_gazebo.urdf",
            "vessel_pin_link",
            1775,
            (-0.58, -1.28, -0.09),
            (3.74, 1.32, 1.93),
        ),
    ],
)
def test_real_machines_load_in_the_links_frame(shared, path, link, triangles, low, high):
    mesh = Mesh.from_urdf(shared / "data/machines" / path, link)
    assert len(mesh.faces) == triangles
    assert_bounds(mesh, low, high, tolerance=0.005)


@pytest.mark.parametrize(
    ("shape", "half", "volume"),
    [
        (BOX, (0.5, 1, 1.5), 6),
        ('<cylinder radius="0.5" length="3"/>', (0.5, 0.5, 1.5), math.pi * 0.75),
        ('<sphere radius="2"/>', (2, 2, 2), math.pi * 32 / 3),
    ],
)
def test_primitives_are_closed_and_need_no_extra(monkeypatch, shape, half, volume):
    for module in ("trimesh", "collada", "mapbox_earcut"):
        monkeypatch.setitem(sys.modules, module, None)
    mesh = Mesh.from_urdf_text(robot(part(shape)), "bucket")
    assert_bounds(mesh, np.negative(half), half)
    assert np.linalg.det(mesh.vertices[mesh.faces]).sum() / 6 == pytest.approx(volume, rel=0.01)
    assert len(mesh.vertices) - len(mesh.faces) / 2 == 2  # Euler's formula


def test_a_mesh_is_scaled_then_rolled_pitched_and_yawed_then_moved(tmp_path):
    write(tmp_path / "plate.obj", "v 1 0 0\nv 0 1 0\nv 0 0 1\nf 1 2 3")
    origin = f'xyz="10 20 30" rpy="{math.pi / 2} {math.pi / 2} {-math.pi / 2}"'
    mesh = Mesh.from_urdf(
        write(tmp_path / "a.urdf", robot(mesh_part("plate.obj", "1 2 3", origin=origin))), "bucket"
    )
    # x goes to x, -z, -z; y goes to z, x, -y; z goes to -y, -y, -x.
    np.testing.assert_allclose(mesh.vertices[mesh.faces[0]], [(10, 20, 29), (10, 18, 30), (7, 20, 30)])


@pytest.mark.filterwarnings("ignore:.*its visual geometry cannot be read")
def test_every_collision_counts_and_no_other_mesh_need_exist():
    parts = part(BOX) + mesh_part("gone.stl", tag="visual") + part(BOX, 'xyz="4 0 0"')
    mesh = Mesh.from_urdf_text(robot(parts, f'<link name="arm">{mesh_part("gone.stl")}</link>'), "bucket")
    assert np.linalg.det(mesh.vertices[mesh.faces]).sum() / 6 == pytest.approx(12)
    assert_bounds(mesh, (-0.5, -1, -1.5), (4.5, 1, 1.5))


@pytest.mark.parametrize(
    "text",
    [
        robot(part(BOX, tag="visual")),
        "\ufeff" + robot(part(BOX)),
        "\n  " + robot(part('<box size=" 1e0\t2.\n+3 "/>')),
        robot(part(BOX), '<gazebo><sensor:camera/><plugin file="$(find digger)/a.yaml"/></gazebo>'),
        robot(part(BOX)).replace("<robot", '<robot xmlns="http://www.ros.org"'),
        robot(part(BOX) + "<!-- ${größe} -->", '<ros2_control><link name="bucket"/></ros2_control>'),
    ],
)
def test_urdfs_as_people_write_them(tmp_path, text):
    for mesh in (
        Mesh.from_urdf_text(text, "bucket"),
        Mesh.from_urdf(write(tmp_path / "a.urdf", text), "bucket"),
    ):
        assert_bounds(mesh, (-0.5, -1, -1.5), (0.5, 1, 1.5))


@pytest.mark.parametrize(
    ("filename", "place"),
    [
        ("package://digger/meshes/plate.obj", "src/digger/meshes/plate.obj"),
        ("package://tools/plate.obj", "src/tools/plate.obj"),
        ("package://meshes/plate.obj", "src/digger/urdf/meshes/plate.obj"),
        ("package://renamed/meshes/plate.obj", "src/digger/meshes/plate.obj"),
        ("../meshes/plate.obj", "src/digger/meshes/plate.obj"),
        ("file://ROOT/my%20plate.obj", "my plate.obj"),
        ("package://digger/my%20plate.obj", "src/digger/my plate.obj"),
        ("package://digger/my plate.obj", "src/digger/my plate.obj"),
        ("ROOT/my plate.obj", "my plate.obj"),
    ],
)
def test_meshes_are_found_around_the_urdf(tmp_path, monkeypatch, filename, place):
    write_plate(tmp_path / place)
    path = write(
        tmp_path / "src/digger/urdf/a.urdf", robot(mesh_part(filename.replace("ROOT", str(tmp_path))))
    )
    monkeypatch.chdir(path.parent)
    assert_bounds(Mesh.from_urdf("a.urdf", "bucket"), (0, 0, 0), (1, 1, 0))


def test_package_paths_come_before_the_ament_index_and_that_before_the_urdfs_folder(tmp_path, monkeypatch):
    path = write(tmp_path / "digger/a.urdf", robot(mesh_part("package://digger/meshes/plate.obj")))
    write_plate(tmp_path / "digger/meshes/plate.obj", 1)
    install(tmp_path / "overlay", "digger", 2)
    install(tmp_path / "underlay", "digger", 3)
    write_plate(tmp_path / "mine/digger/meshes/plate.obj", 4)
    assert Mesh.from_urdf(path, "bucket").vertices.max() == 1
    monkeypatch.setenv("AMENT_PREFIX_PATH", f"{tmp_path}/other:{tmp_path}/overlay:{tmp_path}/underlay")
    assert Mesh.from_urdf(path, "bucket").vertices.max() == 2
    assert Mesh.from_urdf_text(path.read_text(), "bucket").vertices.max() == 2
    assert Mesh.from_urdf(path, "bucket", package_paths=[tmp_path / "mine"]).vertices.max() == 4


@pytest.mark.parametrize("folder", ["", "src", "src/repository", "src/repository/digger-main"])
def test_package_paths_are_or_hold_packages(tmp_path, folder):
    for name, size in (("another", 1), ("digger", 2)):
        write_manifest(tmp_path / f"src/repository/{name}-main", name)
        write_plate(tmp_path / f"src/repository/{name}-main/plate.obj", size)
    text = robot(mesh_part("package://digger/plate.obj"))
    assert Mesh.from_urdf_text(text, "bucket", package_paths=[str(tmp_path / folder)]).vertices.max() == 2


def test_another_packages_file_is_not_taken_and_the_paths_tried_are_listed(tmp_path):
    write_manifest(tmp_path / "digger", "digger")
    write_plate(tmp_path / "digger/plate.obj")
    path = write(tmp_path / "digger/a.urdf", robot(mesh_part("package://tools/plate.obj")))
    with pytest.raises(FileNotFoundError, match=r"a\.urdf: link 'bucket': cannot find package://") as error:
        Mesh.from_urdf(path, "bucket", package_paths=[tmp_path / "mine"])
    for folder in ("mine/tools", "digger/tools", "tools"):
        assert f"\n  {tmp_path / folder}/plate.obj" in str(error.value)


def test_one_folder_is_not_taken_for_a_list_of_letters():
    with pytest.raises(TypeError, match="list of folders"):
        Mesh.from_urdf_text(robot(part(BOX)), "bucket", package_paths="src")


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("robot.urdf", "not XML"),
        ("<sdf/>", "not a URDF: its root element is <sdf>"),
        ('<robot><link name="arm"/><link name="backet"/></robot>', "mean 'backet'.*are: arm, backet"),
        (robot(part(BOX), '<link name="bucket"/>'), "2 links named 'bucket'"),
        (robot("", f'<link name="arm">{part(BOX)}</link>'), "no <collision> or <visual>.*has: arm"),
        (robot(part("")), "one shape, not 0"),
        (robot(part('<capsule radius="1" length="1"/>')), "<capsule> is not a box"),
        (robot(part('<box size="1,5 1 1"/>')), 'size="1,5 1 1"> must be three numbers'),
        (robot(part('<sphere radius="-1"/>')), "must not be negative"),
        (robot(part('<cylinder radius="1"/>')), 'length=""> must be a number'),
        (robot(part(BOX, 'rpy="0 nan 0"')), "rpy=.* must be three numbers"),
        (robot(part(BOX, 'quat_xyzw="1 0 0 0"')), "as rpy"),
        (robot(part("<mesh/>")), "no filename"),
        (robot(mesh_part("model://digger/plate.obj")), "named by package://, file:// or a path"),
        (robot(part('<box size="1000 500 20"/>')), "1000 m long.*for metres"),
        (robot(part('<sphere radius="1"/>') * 500), "triangles; the limit is"),
    ],
    ids=lambda value: value[-40:],
)
def test_a_bad_urdf_is_refused_with_its_name_and_the_cause(tmp_path, text, cause):
    with pytest.raises(ValueError, match=f"a.urdf: .*{cause}"):
        Mesh.from_urdf(write(tmp_path / "a.urdf", text), "bucket")


@pytest.mark.parametrize("others", ["", part(BOX)], ids=["alone", "beside a box"])
@pytest.mark.parametrize(
    ("size", "scale", "fix"), [(1500, "1 -1 1", "0.001 -0.001 0.001"), (1.5, "0.001 0.001 0.001", "1")]
)
def test_a_mesh_in_the_wrong_unit_is_told_its_scale(tmp_path, others, size, scale, fix):
    text = robot(mesh_part(write_plate(tmp_path / "plate.obj", size), scale) + others)
    with pytest.raises(ValueError, match=f"plate.obj: .*millimetres.*use a scale of {fix}"):
        Mesh.from_urdf_text(text, "bucket")


def test_a_tiny_piece_of_a_tool_is_kept(tmp_path):
    parts = [mesh_part(write_plate(tmp_path / f"{size}.obj", size)) for size in (0.001, 1)]
    assert len(Mesh.from_urdf_text(robot("".join(parts)), "bucket").faces) == 2


def test_text_and_a_path_are_told_each_others_call():
    with pytest.raises(ValueError, match=r"use Mesh\.from_urdf_text$"):
        Mesh.from_urdf(robot(part(BOX)), "bucket")
    with pytest.raises(ValueError, match=r"use Mesh\.from_urdf$"):
        Mesh.from_urdf_text("robot.urdf", "bucket")


def test_a_mesh_shows_its_size():
    mesh = Mesh.from_urdf_text(robot(part('<box size="1 2 0.5"/>')), "bucket")
    assert repr(mesh) == "<Mesh of 16 triangles, 1 by 2 by 0.5 m>"
