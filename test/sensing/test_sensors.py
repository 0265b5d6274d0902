"""The lidar and the depth camera."""

import math

import numpy as np
import pytest

from soilsim_core import DepthCamera, Lidar, Mesh, Pose, Prop, Simulator, Soil, Surface, Terrain
from soilsim_core.machines import MachineModel

PLATE = Mesh([(0, -1, -1), (0, 1, -1), (0, 1, 1), (0, -1, 1)], [(0, 1, 2), (0, 2, 3)])
TILTED = Pose.from_angles((1, -2, 3), 0.1, 0.4, 2.0)


@pytest.fixture
def sim():
    return Simulator(Terrain.flat((400.0, 400.0), 0.1), Soil())


def test_a_lidars_points_lie_on_the_ground_wherever_it_is_mounted(sim):
    mount = Pose.from_angles((0.5, 0.2, 0.3), yaw=1.0, roll=-0.2)
    scan, place = Lidar(mount=mount, max_range=50).read(sim, TILTED), TILTED @ mount
    has_return = ~np.isnan(scan.ranges)
    assert scan.ranges.shape == (32, 1024)
    assert 0.3 < has_return.mean() < 0.7
    assert (scan.points[has_return] @ place.axes.T + place.position)[:, 2] == pytest.approx(0, abs=1e-4)
    assert scan.intensities[has_return] == pytest.approx(
        place.position[2] / scan.ranges[has_return], rel=1e-4
    )
    assert np.isnan(scan.points[~has_return]).all()
    assert not scan.intensities[~has_return].any()
    assert 45 < np.nanmax(scan.ranges) <= 50


def test_rings_rise_and_columns_sweep_to_the_left(sim):
    lidar = Lidar(3, 4, (-0.2, 0.2), max_range=6)
    ranges = lidar.read(
        sim, Pose((0, 0, 9)), props=[Prop("left", PLATE, Pose.from_angles((0, 5, 9.5), yaw=1.57))]
    )[0]
    assert (~np.isnan(ranges)).tolist() == [[0, 0, 0, 0], [0, 0, 0, 1], [0, 0, 0, 1]]


def test_a_part_of_a_turn_is_centred_on_x(sim):
    points = Lidar(1, 4, (-0.5, -0.5), math.pi).read(sim, Pose((0, 0, 2))).points[0]
    assert np.degrees(np.arctan2(points[:, 1], points[:, 0])) == pytest.approx([-67.5, -22.5, 22.5, 67.5])
    with pytest.raises(TypeError, match="pose must be a Pose"):
        Lidar().read(sim, (0, 0, 2))


def test_depths_and_intrinsics_put_each_pixel_on_the_ground(sim):
    camera = DepthCamera(64, 48, 1.2, max_range=20)
    depths, (rows, columns) = camera.read(sim, TILTED), np.indices(camera.shape)
    right, down, ahead = np.linalg.solve(
        camera.intrinsics, np.array([columns, rows, 0 * rows + 1]).reshape(3, -1)
    )
    heights = (np.column_stack([ahead, -right, -down]) * depths.reshape(-1, 1)) @ TILTED.axes[2] + 3
    assert depths.dtype == np.float32
    assert heights[~np.isnan(heights)] == pytest.approx(0, abs=1e-4)
    assert np.isnan(depths[0]).all()
    assert not np.isnan(depths[-1]).any()
    assert 18 < np.nanmax(depths) <= 20


@pytest.mark.parametrize("kind", [Lidar, DepthCamera])
def test_a_sensor_sees_through_its_housing_and_nothing_from_under_the_ground(sim, kind):
    def reading(pose, props=()):
        found = kind().read(sim, pose, props=props)
        return found.ranges if kind is Lidar else found

    housing = Prop("housing", Mesh(PLATE.vertices / 10, PLATE.faces), TILTED @ Pose((0.1, 0, 0)))
    assert np.array_equal(reading(TILTED, [housing]), reading(TILTED), equal_nan=True)
    assert np.isnan(reading(Pose((0, 0, -2)))).all()


def test_noise_has_its_size_and_repeats_from_its_seed(sim):
    clean = Lidar().read(sim, TILTED).ranges
    lidar = Lidar(noise=0.03, seed=4)
    first, second = (lidar.read(sim, TILTED).ranges for _ in range(2))
    assert np.nanstd(first - clean) == pytest.approx(0.03, rel=0.03)
    assert np.nanstd(first - second) == pytest.approx(0.03 * math.sqrt(2), rel=0.03)
    assert np.array_equal(np.isnan(first), np.isnan(clean))
    for same in (
        Lidar(noise=0.03, seed=4).read(sim, TILTED),
        lidar.read(sim, TILTED, random=np.random.default_rng(4)),
    ):
        assert np.array_equal(same.ranges, first, equal_nan=True)


def test_a_sensor_on_a_machine_swings_with_its_link_and_sees_the_boom(sim):
    fleet = pytest.importorskip("soilsim_core.dynamics").Fleet(sim)
    machine = fleet.add("ours", MachineModel.preset("excavator"))
    fleet.add("theirs", MachineModel.preset("dozer"), (10, 0))
    lidar = Lidar(link="cab_link", mount=Pose((1.0, 0.85, 3.3)))

    def bearings(name):
        hits = fleet.sense("ours", lidar).hits
        is_it = np.isin(hits.owners, np.flatnonzero(np.array(hits.names) == name)) & (
            hits.surfaces == Surface.PROP
        )
        return (np.nonzero(is_it.reshape(lidar.shape))[1].mean() / 512 - 1) * math.pi

    before = bearings("ours/boom_link"), bearings("theirs/base_link")
    machine.command({"swing_joint": 1.0})
    fleet.step(400)
    assert bearings("ours/boom_link") == pytest.approx(before[0], abs=0.02)
    assert bearings("theirs/base_link") == pytest.approx(before[1] - 1.0, abs=0.12)
    with pytest.raises(KeyError, match="no link 'roof'; its links are base_link, cab_link"):
        fleet.sense("ours", Lidar(link="roof"))


@pytest.mark.parametrize(
    ("kind", "settings", "message"),
    [
        (Lidar, {"rings": 0}, "rings must be from 1"),
        (Lidar, {"columns": 10.5}, "columns must be a whole number"),
        (Lidar, {"rings": 5000, "columns": 5000}, "25,000,000 rays"),
        (Lidar, {"elevations": (-15, 15)}, "radians"),
        (Lidar, {"field_of_view": 360}, "radians"),
        (Lidar, {"min_range": 5, "max_range": 5}, "more than min_range"),
        (DepthCamera, {"field_of_view": 87}, "radians"),
        (DepthCamera, {"noise": -1}, "noise"),
        (DepthCamera, {"rate": 0}, "rate"),
        (DepthCamera, {"seed": -1}, "seed"),
        (DepthCamera, {"mount": (0, 0, 1)}, "mount must be a Pose"),
    ],
)
def test_bad_settings_are_refused(kind, settings, message):
    with pytest.raises((ValueError, TypeError), match=message):
        kind(**settings)
