"""A tool from a URDF is the whole tool: its fixed links, in the geometry that can hold soil."""

import math
import pickle

import numpy as np
import pytest
from urdfs import BOX, PLATES, SOLID, assert_bounds, fixed, mesh_part, part, plates, robot, write, write_plate

from soilsim_core import Mesh, Pose, Simulator, Soil, Terrain


def tool(parts, others="", **options):
    return Mesh.from_urdf_text(robot(parts, others), "bucket", **options)


def carried(shape):
    """After a drag at a depth of 0.4 m, and a lift."""
    sim = Simulator(Terrain.flat((12, 6), 0.05), Soil())
    bucket = sim.add_body("bucket", shape, Pose((-4, 0, 1)))
    curled = 0, math.sin(-0.3), 0, math.cos(-0.3)
    for pose in Pose((-3, 0, 0.4)), Pose((1, 0, 0.4)), Pose((1.3, 0, 0.4), curled), Pose((1.3, 0, 3), curled):
        sim.step({"bucket": pose})
    return bucket.payload_volume


def test_a_bucket_of_fixed_links_carries_what_one_link_does():
    floor, *walls = PLATES
    others = "".join(fixed(f"wall{n}", part(*wall)) for n, wall in enumerate(walls))
    whole = tool(part(*floor), others)
    assert str(whole.source) == "the collision geometry of bucket, wall0, wall1, wall2"
    assert carried(whole) == carried(tool(plates())) > 0.7


def test_the_recorded_buckets_carry_the_same(shared):
    of_parts, in_a_box = (
        Mesh.from_urdf(shared / f"data/faults/bucket_{name}.urdf", "bucket")
        for name in ("of_parts", "in_a_box")
    )
    assert (of_parts.source.geometry, in_a_box.source.geometry) == ("collision", "visual")
    assert carried(of_parts) == carried(in_a_box) > 0.7


@pytest.mark.parametrize("swapped", [False, True])
def test_a_solid_on_one_link_does_not_fill_the_hollow_of_another(swapped):
    own, other = (SOLID, plates("visual"))[:: -1 if swapped else 1]
    whole = tool(own, fixed("other", other))
    assert whole.source.geometry == "visual"
    assert carried(whole) == carried(tool(plates()))


def test_fixed_links_are_placed_through_their_joints_and_moving_ones_are_left_out():
    others = (
        fixed("tooth", part(BOX, 'xyz="1 0 0"'), "mount", 'xyz="2 0 0"')
        + fixed("mount", "", origin=f'xyz="0 0 5" rpy="0 0 {math.pi / 2}"')
        + fixed("thumb", part(BOX)).replace("fixed", "revolute")
        + fixed("thumb_tip", part(BOX), "thumb")
    )
    mesh = tool("", others)
    assert mesh.source.links == ("tooth",)
    assert_bounds(mesh, (-1, 2.5, 3.5), (1, 3.5, 6.5))


def test_an_excluded_link_takes_its_own_fixed_links_with_it():
    others = fixed("gate", part(BOX)) + fixed("latch", part(BOX), "gate") + fixed("lip", part(BOX))
    assert tool(part(BOX), others, exclude=["gate"]).source.links == ("bucket", "lip")


@pytest.mark.parametrize(
    ("shape", "tag", "is_kept"),
    [
        ('<box size="0.001 0.001 0.001"/>', "visual", False),
        ('<sphere radius="0.02"/>', "visual", False),
        ('<sphere radius="0.005"/>', "collision", False),
        ('<box size="0.04 0.01 0.01"/>', "collision", True),
        ('<box size="0.1 0.001 0.001"/>', "visual", True),
    ],
)
def test_marker_specks_are_left_out_and_teeth_are_not(shape, tag, is_kept):
    mesh = tool(plates(), fixed("tip", part(shape, tag=tag), origin='xyz="3 0 0"'))
    assert (mesh.vertices[:, 0].max() > 2) == is_kept


def test_a_small_scoop_keeps_its_small_teeth():
    mesh = tool(part('<box size="0.1 0.1 0.002"/>'), fixed("tooth", part('<box size="0.008 0.002 0.002"/>')))
    assert mesh.source.links == ("bucket", "tooth")


def test_a_tool_that_was_scaled_down_twice_is_no_speck(tmp_path):
    with pytest.raises(ValueError, match="scaled from millimetres twice"):
        tool(mesh_part(write_plate(tmp_path / "a.obj"), "0.001 0.001 0.001"), fixed("lip", part(BOX)))


def test_a_missing_mesh_of_a_fixed_link_is_told_and_is_an_error_if_the_tool_is_made_of_such_links():
    camera = fixed("camera", part(BOX, 'xyz="9 0 0"') + mesh_part("package://camera/case.stl"))
    with pytest.warns(UserWarning, match="fixed link 'camera'.*cannot find package://camera/case.stl"):
        mesh = tool(plates(), camera)
    assert np.array_equal(mesh.vertices, tool(plates()).vertices)
    assert len(mesh.source.warnings) == 1
    assert tool(plates(), camera, exclude=["camera"]).source.warnings == ()
    with pytest.raises(FileNotFoundError, match="fixed link 'camera'"):
        tool("", camera + fixed("lip", part(BOX)))


def drum(tag):
    """Twelve staves round the y axis, less one, between two ends."""
    angles = np.arange(1, 12) * math.pi / 6
    origins = [f'xyz="{0.3 * math.sin(a)} 0 {0.3 * math.cos(a)}" rpy="0 {a} 0"' for a in angles]
    ends = [f'xyz="0 {y} 0" rpy="1.5708 0 0"' for y in (-0.5, 0.5)]
    return "".join(
        [part('<box size="0.17 1 0.004"/>', origin, tag) for origin in origins]
        + [part('<cylinder radius="0.31" length="0.004"/>', origin, tag) for origin in ends]
    )


TURNED = 'rpy="0.4 0.7 1.1"'
RIBS = "".join(part('<box size="0.3 0.05 3"/>', f'xyz="0.6 {y} 0"', "visual") for y in (-0.9, 0, 0.9))
CHOICES = {
    "a box round a bucket": (SOLID + plates("visual"), "", "visual"),
    "a cylinder round a drum": (
        part('<cylinder radius="0.31" length="1"/>', 'rpy="1.5708 0 0"') + drum("visual"),
        "",
        "visual",
    ),
    "a turned box round a bucket": ("", fixed("a", SOLID + plates("visual"), origin=TURNED), "visual"),
    "a box round a bucket, on a large block": (
        SOLID + plates("visual"),
        fixed("motor", part(BOX), origin='xyz="-1 0 0"'),
        "visual",
    ),
    "a floor alone under a bucket": (part(*PLATES[0]) + plates("visual"), "", "visual"),
    "plates in a bucket": (plates() + mesh_part("unread.stl", tag="visual"), "", "collision"),
    "turned plates in a box": (
        "",
        fixed("a", plates() + SOLID.replace("collision", "visual"), origin=TURNED),
        "collision",
    ),
    "a box round a ribbed block": (part(BOX) + part(BOX, tag="visual") + RIBS, "", "collision"),
    "a sheet": (part('<box size="1 1 0"/>') + part(BOX, tag="visual"), "", "collision"),
    "no collision": (plates("visual"), "", "visual"),
}


@pytest.mark.filterwarnings("error")
@pytest.mark.parametrize("case", CHOICES)
def test_the_geometry_that_holds_soil_is_taken(case):
    parts, others, geometry = CHOICES[case]
    mesh = tool(parts, others)
    assert mesh.source.geometry == geometry
    assert np.array_equal(mesh.vertices, tool(parts, others, geometry=geometry).vertices)


def test_either_geometry_can_be_chosen():
    boxed = SOLID + plates("visual")
    assert carried(tool(boxed)) == carried(tool(plates())) > 0.7
    assert carried(tool(boxed, geometry="collision")) < 0.2
    assert len(tool(plates() + part(BOX, tag="visual"), geometry="visual").faces) == 16


def test_a_solid_is_kept_with_a_warning_if_its_visual_is_missing():
    with pytest.warns(UserWarning, match="holds no soil.*cannot find gone.stl"):
        assert tool(SOLID + mesh_part("gone.stl", tag="visual")).source.geometry == "collision"


def test_a_real_bucket_is_taken_out_of_its_box(shared, tmp_path):
    visual = mesh_part(shared / "data/machines/zx200/meshes/zx200-bucket.dae", tag="visual")
    path = write(tmp_path / "a.urdf", robot(part('<box size="1.7 1.2 1.3"/>') + visual))
    assert len(Mesh.from_urdf(path, "bucket").faces) == 1352


def test_a_pickle_keeps_the_source():
    mesh = tool(plates())
    assert pickle.loads(pickle.dumps(mesh)).source == mesh.source


@pytest.mark.parametrize(
    ("others", "options", "error", "cause"),
    [
        ("", {"geometry": "Visual"}, ValueError, "must be auto or collision or visual"),
        ("", {"geometry": "visual"}, ValueError, "no <visual> geometry"),
        (fixed("gate", ""), {"exclude": ["gait"]}, ValueError, "exclude: it has no link 'gait'"),
        (fixed("gate", ""), {"exclude": "gate"}, TypeError, "list of links"),
        (fixed("pin", part("<capsule/>")), {}, ValueError, "fixed link 'pin' .add it to exclude.*<capsule>"),
        (fixed("pin", "", origin='xyz="1,5 0 0"'), {}, ValueError, "fixed link 'pin'.*three numbers"),
        (fixed("pin", "").replace('link name="pin"', "link"), {}, ValueError, "no link 'pin'"),
        (fixed("a", "") + fixed("a", "", "a"), {}, ValueError, "not a tree"),
    ],
)
def test_what_will_not_do_is_named(others, options, error, cause):
    with pytest.raises(error, match=cause):
        tool(plates(), others, **options)
