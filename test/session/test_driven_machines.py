"""Driven machines in a session: their parameters, their commands, the clock, and saves."""

import math
import subprocess
import sys
from types import SimpleNamespace

import numpy as np
import pytest

pytest.importorskip("mujoco")

from soilsim_core.machines.postures import link_poses
from soilsim_ros.config.parameters import parameters_for, read_settings
from soilsim_ros.errors import ParameterError
from soilsim_ros.session.commands import Commands
from soilsim_ros.session.health import Health
from soilsim_ros.session.machine_frames import LinkFrames
from soilsim_ros.session.simulation import Simulation
from soilsim_ros.tf.stamps import SECOND
from soilsim_ros.tf.transform import Transform

DOZER = {"terrain.size": [24.0, 12.0], "soil.preset": "loam", "machines": ["cat"], "cat.preset": "dozer"}


class Session:
    def __init__(self, values=DOZER):
        self.warnings, self.now = [], SECOND
        self.simulation = Simulation(
            read_settings(values), lambda warning: self.warnings.append(warning.text)
        )
        self.machines, self.commands = self.simulation.machines, Commands(self.simulation, lambda: self.now)
        self.simulation.advance(self.now)

    @property
    def cat(self):
        return self.machines.running["cat"]

    def run(self, seconds, each_tick=lambda: None):
        for _ in range(round(seconds * 10)):
            each_tick()
            self.now += SECOND // 10
            self.simulation.advance(self.now)

    def drive(self):
        self.machines.command_drive("cat", (1.0, 0, 0), (0, 0, 0))


def test_velocities_that_stop_coming_stop_the_machine_and_positions_hold():
    session = Session()
    session.run(2, session.drive)
    assert session.cat.motion.velocity[0] == pytest.approx(1, rel=0.05)
    session.machines.command_joints("cat", ["tilt_joint"], [], [0.1])
    session.machines.command_joints("cat", ["lift_joint"], [-0.35], [-0.05])
    session.run(3)
    assert abs(session.cat.motion.velocity[0]) < 0.002
    assert session.cat.positions == pytest.approx({"lift_joint": -0.35, "tilt_joint": 0.05}, abs=0.003)
    assert session.simulation.stamp == session.now


@pytest.mark.parametrize(
    ("joints", "positions", "velocities", "cause"),
    [
        (["lift_joint", "ripper"], [-0.3, 0], [], "no joint 'ripper'"),
        (["lift_joint", "tilt_joint"], [-0.3, math.nan], [], "tilt_joint"),
        (["lift_joint"], [-0.3], [math.inf], "lift_joint"),
        (["lift_joint", "tilt_joint"], [-0.3], [], "for each name"),
        (["lift_joint"], [], [], "Efforts are not taken"),
        (["lift_joint", "lift_joint"], [-0.3, -0.2], [], "twice"),
    ],
)
def test_a_bad_command_is_dropped_whole_and_counted(joints, positions, velocities, cause):
    session = Session()
    health = Health(session.simulation, 0.0)
    session.machines.command_joints("cat", joints, positions, velocities)
    session.machines.command_drive("cat", (1.0, math.nan, 0), (0, 0, 0))
    session.run(1)
    assert cause in session.warnings[0]
    assert (session.cat.positions["lift_joint"], session.cat.pose.position[0]) == pytest.approx(
        (-0.1, 0), abs=0.01
    )
    report = health.reports(session.now, 1.0, {})[-1]
    assert (report.message, report.values["dropped commands"]) == ("dropping commands", "2")


def test_a_clock_that_leaps_or_goes_back_costs_at_most_a_second_of_steps():
    session = Session()
    for now, time in (10**6 * SECOND, 1), (0, 1), (SECOND // 2, 1.5):
        session.simulation.advance(now)
        assert (session.machines.fleet.time, session.simulation.stamp) == (time, now)


def test_one_that_drives_off_the_site_is_reported_once_and_comes_back_at_a_reset():
    session = Session(DOZER | {"cat.position": [9.0, 0.0]})
    session.run(15, session.drive)
    assert len([text for text in session.warnings if "cat has stopped" in text]) == 1
    session.commands.reset(None)
    assert (session.cat.fault, session.cat.pose.position[0]) == (None, 9)


def test_a_save_brings_a_machine_back_where_it_was_and_standing(tmp_path):
    values, request = DOZER | {"save_folder": str(tmp_path)}, SimpleNamespace(name="noon", overwrite=False)
    session = Session(values)
    session.run(3, session.drive)
    session.commands.save(request).result()
    for other in Session(values), Session({"save_folder": str(tmp_path)}):
        other.commands.load(request)
        assert other.cat.pose.position == session.cat.pose.position
        assert not other.simulation.bodies.parked
        other.run(2)
        assert abs(other.cat.motion.velocity[0]) < 0.002
    with pytest.raises(ValueError, match="part of a driven machine"):
        session.commands.remove_body(SimpleNamespace(name="cat/blade_link"))


def test_the_frames_on_tf_put_each_tool_where_the_soil_has_it():
    session = Session(DOZER | {"cat.preset": "excavator", "cat.heading": 2.0, "cat.posture.swing_joint": 1.0})
    session.run(1)
    pose, frames = Transform.of(session.cat.pose), LinkFrames(session.cat.model, "cat/")
    for _, _, transform in frames.moving(session.cat.positions):
        pose @= transform
    assert pose.apply(1, 2, 3) == pytest.approx(
        Transform.of(session.cat.bodies["bucket_link"].pose).apply(1, 2, 3)
    )
    in_root = link_poses(session.cat.model.links, session.cat.positions)["bucket_link"][:3, 3]
    assert np.array(Transform.of(session.cat.pose).apply(*in_root)) == pytest.approx(pose.position)


def test_the_zx200_starts_from_its_parameters(shared):
    efforts = {"swing_joint": 68e3, "boom_joint": 700e3, "arm_joint": 400e3, "bucket_joint": 200e3}
    values = {"machines": ["cat"], "cat.tools": ["bucket_link"], "cat.mass": 20000.0}
    values |= {"cat.file": str(shared / "data/machines/zx200_description/urdf/zx200.xacro")}
    values |= {"cat.tracks.length": 3.4, "cat.tracks.width": 0.6, "cat.tracks.gauge": 2.2}
    with pytest.raises(ParameterError, match="swing_joint has no effort; boom_joint has 500 N·m and needs"):
        read_settings(values)
    values |= {f"cat.efforts.{joint}": effort for joint, effort in efforts.items()}
    assert values.keys() <= {each.name for each in parameters_for(values)}
    session = Session(values)
    session.run(2, session.drive)
    assert session.cat.pose.position[0] == pytest.approx(1.65, abs=0.1)


@pytest.mark.parametrize(
    ("values", "message"),
    [
        ({"cat.file": "cat.urdf"}, "give one of cat.file and cat.preset"),
        ({"cat.efforts.lift": 1e5}, "it drives no joint 'lift'"),
        ({"cat.efforts.lift_joint": 10}, "could not move its own weight"),
        ({"cat.tracks.length": 3.0}, "cat.tracks.width is missing"),
        ({"cat.positon": [1.0, 1.0]}, "did you mean cat.position"),
        ({"cat.position": [30.0, 1.0]}, "off the site"),
        ({"machines": []}, "'cat' is not in machines"),
        ({"bodies": ["cat"]}, "a body or a stratum already"),
        ({"clock.paused": True}, "set clock.publish"),
        ({"machines": ["cat", "b"], "b.preset": "dozer", "b.frame_prefix": "cat/"}, "both have the frame"),
    ],
)
def test_a_bad_parameter_stops_the_start_with_its_cause(values, message):
    with pytest.raises(ParameterError, match=message):
        Session(DOZER | values)


def test_following_tf_needs_no_mujoco_and_a_machine_names_the_extra(tmp_path):
    code = f"""import sys; sys.modules["mujoco"] = None
from soilsim_ros.config.parameters import read_settings
from soilsim_ros.session.simulation import Simulation
Simulation(read_settings({{}}), print).advance(1); print("followed")
Simulation(read_settings({DOZER}), print)"""
    result = subprocess.run([sys.executable, "-c", code], cwd=tmp_path, capture_output=True, text=True)
    assert result.stdout == "followed\n"
    assert "[dynamics]" in result.stderr.splitlines()[-1]


def test_mimics_may_be_named_with_no_values_as_ros2_control_does(shared):
    values = {"machines": ["cat"], "cat.mass": 14e3, "cat.efforts.swing_joint": 6e4}
    values |= {"cat.file": str(shared / "data/machines/mst110cr_description/urdf/mst110cr.urdf")}
    session = Session(values | {"cat.efforts.vessel_pin_joint": 4e5})
    names = ["vessel_rod_joint", "vessel_pin_joint", "vessel_cylinder_joint", "swing_joint"]
    session.machines.command_joints("cat", names, [-0.5, 0.2], [])
    session.run(3)
    assert [session.cat.positions[name] for name in names] == pytest.approx(
        [0.286, -0.5, -0.55, 0.2], abs=0.005
    )


def test_a_load_keeps_the_nodes_timestep_and_tells_of_another_machine(tmp_path):
    values, session = DOZER | {"save_folder": str(tmp_path)}, Session()
    session.machines.fleet.save(tmp_path / "fleet.soilsim")
    session.simulation.simulator.save(tmp_path / "soil.soilsim")
    other = Session(values | {"clock.step": 0.002, "cat.preset": "carrier"})
    assert "unlike its parameters" in other.commands.load(SimpleNamespace(name="fleet"))
    assert (other.machines.fleet.timestep, "blade_link" in other.cat.bodies) == (0.002, True)
    other.commands.load(SimpleNamespace(name="soil"))
    assert set(other.simulation.simulator.bodies) == {body.name for body in other.cat.bodies.values()}


def test_a_machine_drives_down_into_a_cut_that_a_blade_on_tf_has_made():
    blade = {"shape": "blade", "joint": [0, 0, 0.4], "base": [0.1, 0, 1], "teeth": [0.1, 0, 0], "width": 4.0}
    values = DOZER | {"cat.position": [-9.0, 0.0], "bodies": ["blade"]}
    session = Session(values | {f"blade.{key}": value for key, value in blade.items()})

    def tick():
        seconds = session.now / SECOND - 1
        pose = Transform(seconds - 4, 0, -min(0.05 * seconds, 0.2))
        session.simulation.tf.receive([("map", "blade", session.now, pose)], session.now, static=False)
        session.drive()

    session.run(12, tick)
    assert session.cat.pose.position[::2] == pytest.approx((2.6, -0.21), abs=0.1)
    assert session.simulation.stamp == session.now
    session.simulation.simulator.check()
