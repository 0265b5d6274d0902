"""Machines from URDFs as users have them: placeholders, mimics, wheels and mistakes."""

import math

import numpy as np
import pytest

from soilsim_core.machines import PRESETS, MachineModel, Tracks
from soilsim_core.machines.postures import greatest_loads


def link(name, size="1 1 1", xyz="0 0 0", mass=0.03):
    shape = f'<box size="{size}"/>' if " " in size else f'<cylinder radius="{size}" length="0.3"/>'
    return f"""<link name="{name}"><inertial><mass value="{mass}"/></inertial>
        <collision><origin xyz="{xyz}"/><geometry>{shape}</geometry></collision></link>"""


def joint(name, parent, child, kind="revolute", axis="0 1 0", origin='xyz="0 0 1"', more=""):
    return f"""<joint name="{name}" type="{kind}"><parent link="{parent}"/><child link="{child}"/>{more}
        <origin {origin}/><axis xyz="{axis}"/>
        <limit lower="-1" upper="1" effort="500" velocity="6.2"/></joint>"""


CRANE = link("base", "3 2 1", "0 0 0.5") + link("boom", "4 0.5 0.5", "2 0 0") + joint("luff", "base", "boom")


@pytest.fixture
def read(tmp_path):
    def read(body, **options):
        (tmp_path / "it.urdf").write_text(f'<robot name="it">{body}</robot>', encoding="utf-8")
        return MachineModel.from_urdf(tmp_path / "it.urdf", **options)

    return read


@pytest.mark.parametrize("name", PRESETS)
@pytest.mark.parametrize("gravity", [1.62, 9.81])
def test_each_preset_can_move_its_own_weight(name, gravity):
    model = MachineModel.preset(name)
    model.check(gravity)
    assert 11e3 < model.mass < 22e3
    assert not model.warnings


def test_placeholder_masses_are_refused_or_give_way_to_shares_by_size(read):
    with pytest.raises(ValueError, match=r"weigh 0\.06 kg in all, which is a placeholder: set mass"):
        read(CRANE)
    assert [each.inertial.mass for each in read(CRANE, mass=7000).links] == pytest.approx([6000, 1000])


def test_real_masses_keep_their_shares_and_get_an_inertia():
    model = MachineModel.preset("carrier", mass=24_000)
    assert [each.inertial.mass for each in model.links] == pytest.approx([20_800, 3200])
    assert all(np.linalg.eigvalsh(each.inertial.inertia).min() > 1000 for each in model.links)


def test_a_machine_that_could_not_lift_its_arm_is_refused_with_what_to_set(read):
    with pytest.raises(ValueError, match=r"luff has 500 N·m and needs 19,620\. Set efforts"):
        read(CRANE, mass=7000).check()
    read(CRANE, mass=7000, efforts={"luff": 20_000}).check()
    read(CRANE, mass=7000, efforts={"luff": 4000}).check(gravity=1.62)


def test_a_placeholder_speed_is_cut_down_and_a_given_one_is_kept(read):
    model = read(CRANE, mass=7000)
    assert model.joints["luff"].speed == pytest.approx(4 / math.hypot(4, 0.25, 0.25))
    assert "set speeds" in model.warnings[0]
    assert read(CRANE, mass=7000, speeds={"luff": 2.5}).joints["luff"].speed == 2.5


def test_a_mimic_of_a_mimic_follows_the_driven_joint_which_bears_its_weight(read):
    body = CRANE + link("a", "1 1 1") + link("b", "1 1 1")
    body += joint("a", "base", "a", more='<mimic joint="luff" multiplier="2" offset="0.1"/>')
    body += joint("b", "base", "b", "prismatic", "0 0 2", more='<mimic joint="a" multiplier="-3"/>')
    model = read(body, mass=9000)
    assert model.joints["b"][-3:] == ("luff", -6, pytest.approx(-0.3))
    assert greatest_loads(model.links, 10) == pytest.approx({"luff": 80_000})


def test_a_wheel_is_measured_about_its_own_axle_whichever_way_that_points(read):
    body = link("base") + link("wheel", "0.5", "0 0 0.1")
    body += joint("hub", "base", "wheel", "continuous", "0 0 1", f'rpy="{math.pi / 2} 0 0"')
    mount = read(body, mass=500, wheels=["wheel"], lug_height=0.02).mounts["wheel"]
    assert (mount.shape.radius, mount.shape.width) == pytest.approx((0.48, 0.3))
    assert pytest.approx(np.array([(0, 0, -1), (0, 0, 0.1)])) == mount.pose[:3, [1, 3]].T


def test_a_tool_starts_clear_of_the_ground(read):
    body = CRANE.replace('xyz="0 0 1"', 'xyz="0 0 1" rpy="0 0.6 0"')
    model = read(body, mass=7000, tools=["boom"], tracks=Tracks(2, 0.4, 1.5))
    assert -0.45 < model.posture["luff"] < -0.4


@pytest.mark.parametrize(
    ("body", "options", "message"),
    [
        (CRANE + link("loose"), {}, "these have none: base, loose"),
        (CRANE + joint("again", "base", "boom"), {}, "two parents"),
        (CRANE + joint("x", "base", "bom"), {}, "Did you mean 'boom'"),
        (CRANE.replace("revolute", "floating"), {}, "joint 'luff': its type"),
        (CRANE.replace("0 1 0", "0 0 0"), {}, "axis has no length"),
        (CRANE.replace('lower="-1"', 'lower="2"'), {}, "lower limit"),
        (CRANE.replace('effort="500"', 'effort="5,0"'), {}, "must be a number"),
        (CRANE.replace("<axis", '<mimic joint="luff"/><axis'), {}, "mimics itself"),
        (CRANE, {"efforts": {"lift": 1}}, "efforts: it drives no joint 'lift', but only: luff"),
        (CRANE, {"speeds": {"luff": math.nan}}, "speed of luff"),
        (CRANE, {"posture": {"luff": 45}}, "posture of luff"),
        (CRANE, {"tools": ["bucket"]}, "tools: it has no link"),
        (CRANE, {"wheels": ["boom"]}, "must be continuous"),
        (CRANE, {"wheels": ["boom"], "tracks": Tracks(2, 0.4, 1.5)}, "not both"),
        (CRANE, {"steering": "luff"}, "upright hinge"),
    ],
)
def test_a_mistake_is_refused_with_its_cause(read, body, options, message):
    with pytest.raises(ValueError, match=message):
        read(body, mass=7000, **options)


def test_a_world_link_and_limits_that_mean_none_are_understood(read):
    body = CRANE.replace('lower="-1" upper="1"', 'lower="-1e16" upper="1e16"')
    model = read(f'<link name="world"/>{body}{joint("free", "world", "base", "floating")}', mass=7000)
    assert (model.links[0].name, model.joints["luff"].upper) == ("base", math.inf)


def test_mass_is_not_shared_out_without_the_hulls_mesh(read):
    with pytest.raises(ValueError, match=r"Set package_paths.*hull\.stl"):
        read(CRANE.replace('<box size="3 2 1"/>', '<mesh filename="hull.stl"/>'), mass=7000)
