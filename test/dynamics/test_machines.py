"""How driven machines stand, drive, follow their commands and stall."""

import math

import numpy as np
import pytest

pytest.importorskip("mujoco")

from coupled_rigs import site
from scipy.spatial.transform import Rotation

from soilsim_core import Simulator, Soil, Terrain
from soilsim_core.dynamics import Fleet
from soilsim_core.machines import PRESETS, MachineModel, Tracks
from soilsim_ros.demo import crew, job
from soilsim_ros.demo.machine import joint_positions

MODELS = {name: MachineModel.preset(name) for name in PRESETS}


def at_work(model, soil="loam", timestep=0.01, slope=0.0, **place):
    fleet = Fleet(site(soil, slope, 40.0), timestep)
    machine = fleet.add("it", MODELS.get(model, model), **place)
    fleet.step(round(1 / timestep))
    return fleet, machine


def readings(fleet, seconds, read):
    return np.array([fleet.step() or read() for _ in range(round(seconds / fleet.timestep))])


def heading_of(machine):
    return Rotation.from_quat(machine.pose.orientation).as_euler("ZYX")[0]


@pytest.mark.parametrize("name", PRESETS)
@pytest.mark.parametrize("slope", [0, math.radians(15)])
def test_it_stands_on_its_gear_and_holds_its_posture(name, slope):
    fleet, machine = at_work(name, slope=slope, position=(2, 1), heading=0.7)
    fleet.step(100)
    start = machine.pose.position
    fleet.step(300)
    assert machine.pose.position == pytest.approx(start, abs=1e-3)
    assert start[:2] == pytest.approx((2, 1), abs=0.05)
    assert machine.positions == pytest.approx(machine.model.posture, abs=0.01)
    borne = sum(machine.bodies[gear].force for gear in machine.model.gear)
    assert borne[2] == pytest.approx(machine.model.mass * 9.81, rel=0.02)
    assert np.linalg.norm(machine.motion.acceleration) == pytest.approx(9.81, abs=0.05)
    assert machine.motion.acceleration[2] == pytest.approx(9.81 * math.cos(slope), abs=0.1)


@pytest.mark.parametrize("name", PRESETS)
@pytest.mark.parametrize(("speed", "turn_rate"), [(1.0, 0.0), (1.0, 0.15), (-1.0, 0.15)])
def test_it_drives_turns_and_stops(name, speed, turn_rate):
    fleet, machine = at_work(name)
    machine.drive(speed, turn_rate)
    fleet.step(300)
    motion = readings(fleet, 2, lambda: [machine.motion.velocity[0], machine.motion.angular_velocity[2]])
    assert motion[:, 0].mean() == pytest.approx(speed, rel=0.07)
    assert 0.5 * turn_rate - 0.003 < motion[:, 1].mean() < 1.1 * turn_rate + 0.003
    machine.drive(0)
    fleet.step(200)
    assert abs(machine.motion.velocity).max() < 0.005
    assert fleet.sim.heights().min() < -0.005
    fleet.sim.check()


def test_tracks_and_skid_steered_wheels_turn_on_the_spot():
    for model in "dozer", MachineModel.preset("loader", steering=""):
        fleet, machine = at_work(model)
        machine.drive(0, 0.5)
        fleet.step(400)
        assert 0.3 < heading_of(machine) < 2
        assert math.hypot(*machine.pose.position[:2]) < 1.5


@pytest.mark.parametrize(("timestep", "excess"), [(0.002, 0.15), (0.01, 0.15), (0.025, 0.15), (1 / 30, 0.17)])
def test_joints_reach_positions_within_their_speeds_and_travel(timestep, excess):
    fleet, machine = at_work("excavator", timestep=timestep)
    goals = {"swing_joint": 4.0, "boom_joint": -1.0, "arm_joint": 1.2, "bucket_joint": -9.0}
    machine.command(goals)
    rows = readings(
        fleet, 9, lambda: [list(each.values()) for each in (machine.positions, machine.velocities)]
    )
    speeds = [joint.speed for joint in machine.model.joints.values()]
    assert abs(rows[:, 1]).max(axis=0) == pytest.approx(speeds, rel=excess)
    assert rows[:, 0, 0].max() < 4.03
    assert machine.positions == pytest.approx(goals | {"bucket_joint": -3.0}, abs=1e-3)


def test_a_joint_runs_at_a_velocity_to_the_end_of_its_travel_and_its_effort_bears_its_links():
    fleet, machine = at_work("carrier")
    machine.command(velocities={"bed_joint": -0.1})
    fleet.step(200)
    assert machine.velocities["bed_joint"] == pytest.approx(-0.1, rel=0.01)
    mass, (x, _, z), _ = machine.model.links[1].inertial
    angle = machine.positions["bed_joint"]
    torque = -mass * 9.81 * (x * math.cos(angle) + z * math.sin(angle))
    assert machine.efforts["bed_joint"] == pytest.approx(torque, rel=0.02)
    fleet.step(1000)
    assert machine.positions["bed_joint"] == pytest.approx(-1.1, abs=1e-3)


def test_a_weak_arm_digs_sand_and_stalls_in_clay_at_its_effort():
    model, found = MachineModel.preset("excavator", efforts={"arm_joint": 60e3}), {}
    for soil in "sand", "clay":
        fleet, machine = at_work(model, soil)
        lags, posture = [], job.START
        for _, seconds, goal in job.moves(job.Pass(3.0, 0.3))[:2]:
            start = posture
            for posture in job.path(start, goal, 3 * seconds):
                machine.command(goals := joint_positions(posture))
                fleet.step(2)
                lags.append(
                    (goals["arm_joint"] - machine.positions["arm_joint"], machine.efforts["arm_joint"])
                )
        found[soil] = np.max(lags[250:], axis=0)  # once it has reached out
    assert found["sand"][0] < 0.06
    assert found["clay"][0] > 0.15
    assert found["clay"][1] == 60e3


def test_a_dozer_with_its_blade_deep_in_clay_stalls_and_its_tracks_slip():
    fleet, machine = at_work("dozer", "clay")
    machine.drive(1.0)
    machine.command({"lift_joint": 0.2})
    fleet.step(1000)
    assert abs(readings(fleet, 2, lambda: machine.motion.velocity[0]).mean()) < 0.2
    assert machine.bodies["left_track"].belt_force > 20e3


def test_it_climbs_a_heap():
    fleet, machine = at_work("carrier", position=(-6, 0))
    for y in np.arange(-2, 2, 0.1):
        fleet.sim.pour((0, y), 0.03)
    machine.drive(1.0)
    heights = readings(fleet, 12, lambda: machine.pose.position[2])
    assert heights.max() > 0.15
    assert machine.pose.position[0] > 4.5


@pytest.mark.parametrize("hazard", ["edge", "hole", "cliff"])
def test_one_that_falls_or_tips_over_stops_and_the_others_go_on(hazard):
    flat = Terrain.flat((12 if hazard == "edge" else 40, 16), 0.1)
    beyond = {"edge": 0.0, "hole": math.nan, "cliff": -8.0}[hazard]
    heights = np.where(flat.x[:, None] > 6, beyond, np.zeros(flat.shape))
    fleet = Fleet(Simulator(Terrain.from_heights(heights, 0.1), Soil.preset("clay")))
    lost, other = (fleet.add(name, MODELS["dozer"], (0, y)) for name, y in (("lost", -4), ("other", 4)))
    lost.drive(2.0)
    fleet.step(1500)
    assert lost.fault
    other.drive(-1.0)
    fleet.step(200)
    assert (other.fault, other.pose.position[0] < -1) == (None, True)
    assert np.isfinite([*lost.pose.position, *lost.efforts.values()]).all()
    fleet.sim.check()


def test_one_with_no_gear_is_bolted_to_the_ground():
    fleet, machine = at_work(MachineModel.preset("excavator", tracks=None), position=(3, 0), heading=1.0)
    machine.command({"swing_joint": 0.5})
    fleet.step(300)
    assert (*machine.pose.position, heading_of(machine)) == pytest.approx((3, 0, 0, 1))
    assert machine.positions["swing_joint"] == pytest.approx(0.5, abs=1e-3)
    with pytest.raises(ValueError, match="neither tracks nor wheels"):
        machine.drive(1.0)


def test_a_bad_command_or_place_is_refused_and_changes_nothing():
    fleet, machine = at_work("dozer")
    with pytest.raises(KeyError, match="its joints are lift_joint, tilt_joint"):
        machine.command({"lift_joint": -0.3, "ripper": 0.0})
    with pytest.raises(ValueError, match="tilt_joint"):
        machine.command({"lift_joint": -0.3}, {"tilt_joint": math.nan})
    with pytest.raises(ValueError, match="speed"):
        machine.drive(math.inf)
    with pytest.raises(ValueError, match="off the site"):
        fleet.add("other", machine.model, (19.5, 0))
    with pytest.raises(ValueError, match="already"):
        fleet.add("it", machine.model, (9, 0))
    fleet.step(100)
    assert machine.positions == pytest.approx(machine.model.posture, abs=0.01)
    fleet.remove("it")
    assert not fleet.sim.bodies


def test_the_zx200_digs_and_drives(shared):
    efforts = {"swing_joint": 68e3, "boom_joint": 700e3, "arm_joint": 400e3, "bucket_joint": 200e3}
    file = shared / "data/machines/zx200_description/urdf/zx200.xacro"
    options = {"tools": ["bucket_link"], "mass": 20e3, "tracks": Tracks(3.4, 0.6, 2.2), "efforts": efforts}
    fleet, machine = at_work(MachineModel.from_urdf(file, **options))
    assert fleet.sim.ledger.dug[0] < 0.01
    for boom in -1.1, -0.6:  # with the speed in its URDF, this would tip it
        machine.command({"boom_joint": boom})
        assert abs(readings(fleet, 4, lambda: machine.pose.orientation[1])).max() < 0.02
    postures = (-0.5, 1.2, 0), (-0.33, 1.45, 0), (-0.36, 1.9, 0.3), (-0.4, 1.9, 1.6), (-1, 1.9, 2.2)
    for boom, arm, bucket in postures:
        machine.command({"boom_joint": boom, "arm_joint": arm, "bucket_joint": bucket})
        fleet.step(250)
    assert machine.bodies["bucket_link"].payload_volume > 0.4
    start = machine.pose.position[0]
    machine.drive(-1.0)
    fleet.step(400)
    assert start - machine.pose.position[0] == pytest.approx(3.65, abs=0.2)


def test_the_mst110cr_hauls_and_tips_and_its_cylinder_follows(shared):
    file = shared / "data/machines/mst110cr_description/urdf/mst110cr.urdf"
    options = {
        "efforts": {"swing_joint": 60e3, "vessel_pin_joint": 400e3},
        "speeds": {"vessel_pin_joint": 0.2},
    }
    model = MachineModel.from_urdf(
        file, tools=["vessel_link"], mass=14e3, tracks=Tracks(3.8, 0.7, 2.1), **options
    )
    fleet, machine = at_work(model)
    fleet.sim.pour((-0.8, 0), 2.0)
    machine.drive(1.0)
    fleet.step(400)
    assert machine.bodies["vessel_link"].payload_volume == pytest.approx(2.0, rel=0.05)
    machine.command({"vessel_pin_joint": -1.0, "vessel_rod_joint": 0.0})
    fleet.step(700)
    assert machine.bodies["vessel_link"].payload_volume < 0.1
    angles = {"vessel_pin_joint": -1.0, "vessel_cylinder_joint": -1.1, "vessel_rod_joint": 0.573}
    assert machine.positions == pytest.approx(angles | {"swing_joint": 0}, abs=0.005)


def test_the_job_takes_soil_from_the_trench_to_a_packed_fill():
    sim = Simulator(Terrain.flat((22.0, 22.0), 0.05, (-5.0, 4.0)), Soil.preset("loam"))
    fleet = Fleet(sim)
    for name, place in crew.PLACES.items():
        fleet.add(name, MODELS[name], *place)
    for _ in crew.work(fleet.machines):
        fleet.step(2)
    sim.check()
    fill = sim.terrain.window((-12.0, 3.5, -2.0, 8.5))
    assert sim.loose_depths(fill).sum() * 0.05**2 > 2.3
    assert sim.heights(fill).max() < 0.45
    assert np.mean(sim.compaction(fill)[sim.loose_depths(fill) > 0.05] > 0.85) > 0.4
    assert [machine.fault for machine in fleet.machines.values()] == [None] * 3


@pytest.mark.parametrize("soil", ["sand", "clay"])
@pytest.mark.parametrize("model", ["excavator", "dozer", "loader", "carrier"])
def test_it_drives_and_comes_to_rest_alike_at_long_timesteps(model, soil):
    ends = []
    for timestep in 0.01, 0.025, 1 / 30:
        fleet, machine = at_work(model, soil, timestep, slope=0.1)
        machine.drive(1.0, 0.1)
        fleet.step(round(4 / timestep))
        machine.stop()
        fleet.step(round(3 / timestep))
        assert abs(machine.motion.velocity).max() < 0.01
        ends.append(machine.pose.position)
    assert math.dist(ends[0], ends[1]) < 0.1
    assert math.dist(ends[0], ends[2]) < 0.05 * math.hypot(*ends[0][:2])
