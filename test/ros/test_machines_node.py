"""Driven machines and the node's own clock, over DDS."""

import math
import subprocess
from pathlib import Path

import pytest

pytest.importorskip("mujoco")

from geometry_msgs.msg import Twist, Vector3
from nav_msgs.msg import Odometry
from robot_stack import program
from rosgraph_msgs.msg import Clock
from samples import file_of
from sensor_msgs.msg import Imu, JointState
from simulation_interfaces.msg import Result, SimulationState
from simulation_interfaces.srv import GetSimulationState, ResetSimulation, SetSimulationState, StepSimulation
from std_msgs.msg import String
from tf2_msgs.msg import TFMessage

from soilsim_ros.demo import crew
from soilsim_ros.node import qos
from soilsim_ros.tf.stamps import SECOND, nanoseconds

DOZER = {"terrain.size": [24.0, 12.0], "soil.preset": "loam", "machines": ["cat"], "cat.preset": "dozer"}
TOPICS = {
    "cat/odom": Odometry,
    "cat/joint_states": JointState,
    "cat/imu": Imu,
    "tf": TFMessage,
    "clock": Clock,
}


class Driver:
    def __init__(self, stack, **values):
        self.stack, self.latest = stack, {}
        stack.start(parameters=file_of(DOZER | {f"clock.{key}": value for key, value in values.items()}))
        for topic, kind in TOPICS.items():
            stack.node.create_subscription(kind, topic, lambda m, t=topic: self.latest.update({t: m}), 100)
        self.cmd_vel = stack.node.create_publisher(Twist, "cat/cmd_vel", 10)
        self.joints = stack.node.create_publisher(JointState, "cat/joint_commands", 10)
        stack.wait_until(
            lambda: self.cmd_vel.get_subscription_count() and self.joints.get_subscription_count()
        )
        stack.wait_until(lambda: self.latest.keys() >= TOPICS.keys() - {"clock"})

    def at(self, stamp):
        topics = ["cat/odom", "cat/joint_states", "cat/imu"]
        self.stack.wait_until(lambda: all(nanoseconds(self.latest[t].header.stamp) == stamp for t in topics))
        return [self.latest[topic] for topic in topics]

    def set_state(self, state):
        return self.stack.call(SetSimulationState, "set_simulation_state", state=SimulationState(state=state))


def test_a_machine_drives_in_wall_time_and_rviz_is_shown_all_of_it(stack):
    driver = Driver(stack)

    def has_gone_a_metre():
        driver.cmd_vel.publish(Twist(linear=Vector3(x=1.0)))
        return driver.latest["cat/odom"].pose.pose.position.x > 1

    stack.wait_until(has_gone_a_metre)
    stack.wait_until(lambda: abs(driver.latest["cat/odom"].twist.twist.linear.x) < 0.002)
    assert driver.latest["cat/imu"].linear_acceleration.z == pytest.approx(9.81, abs=0.5)
    assert driver.latest["cat/joint_states"].effort[0] < -10_000
    frames = {"cat/base_link", "cat/frame_link", "cat/blade_link"}
    assert {each.child_frame_id for each in driver.latest["tf"].transforms} == frames
    stack.latest("markers", lambda array: frames <= {marker.header.frame_id for marker in array.markers})
    driver.joints.publish(JointState(name=["lift_joint"], position=[math.nan]))
    stack.wait_until(lambda: "dropped a command on cat/joint_commands" in stack.output)


def test_runs_in_lock_step_repeat_exactly(stack):
    driver, runs = Driver(stack, publish=True, paused=True), []
    for _ in range(2):
        readings = []
        for turn in range(1, 9):
            driver.cmd_vel.publish(Twist(linear=Vector3(x=1.0), angular=Vector3(z=0.02 * turn)))
            driver.joints.publish(JointState(name=["lift_joint"], position=[0.004 * turn]))
            assert stack.call(StepSimulation, "step_simulation", steps=40).result.result == Result.RESULT_OK
            readings.append(driver.at(turn * 40 * SECOND // 100))
        runs.append(readings)
        assert stack.latest("state", lambda state: state.ledger.dug[0] > 0.05)
        assert stack.call(ResetSimulation, "reset_simulation").result.result == Result.RESULT_OK
        assert driver.at(0)[0].pose.pose.position.x == 0
    assert runs[0] == runs[1]
    assert runs[0][-1][0].pose.pose.position.x > 2


def test_the_clock_plays_pauses_and_stops(stack):
    driver = Driver(stack, publish=True, speed=0.0)
    stack.wait_until(lambda: "clock" in driver.latest and driver.latest["clock"].clock.sec >= 3)
    refused = stack.call(StepSimulation, "step_simulation").result
    assert (refused.result, "pause" in refused.error_message) == (Result.RESULT_OPERATION_FAILED, True)
    assert driver.set_state(SimulationState.STATE_PAUSED).result.result == Result.RESULT_OK
    assert driver.set_state(SimulationState.STATE_PAUSED).result.result == 101
    assert driver.set_state(SimulationState.STATE_QUITTING).result.result == Result.RESULT_FEATURE_UNSUPPORTED

    client = stack.node.create_client(StepSimulation, "soilsim/step_simulation")
    stack.wait_until(client.service_is_ready)
    endless, seconds = (
        client.call_async(StepSimulation.Request(steps=2**63)),
        driver.latest["clock"].clock.sec,
    )
    stack.wait_until(lambda: driver.latest["clock"].clock.sec > seconds + 2)
    assert driver.set_state(SimulationState.STATE_STOPPED).result.result == Result.RESULT_OK
    stack.wait_until(endless.done)
    assert endless.result().result.result == Result.RESULT_OPERATION_FAILED
    stack.wait_until(lambda: nanoseconds(driver.latest["clock"].clock) == 0)
    assert stack.call(GetSimulationState, "get_simulation_state").state.state == SimulationState.STATE_STOPPED


def test_the_operators_load_the_carrier_of_the_jobs_parameter_file(stack):
    parameters = (Path(__file__).parents[2] / "config/job.yaml").read_text(encoding="utf-8")
    stack.start("-p", "clock.speed:=2.0", parameters=parameters)
    placed = {body.name: body.pose.position for body in stack.latest("state").bodies}
    for name, (position, _) in crew.PLACES.items():
        left, right = (placed[f"{name}/{side}_track"] for side in ("left", "right"))
        assert ((left.x + right.x) / 2, (left.y + right.y) / 2) == pytest.approx(position, abs=0.3)
    activities = []
    stack.node.create_subscription(String, "demo_operators/activity", activities.append, qos.LATCHED)
    with subprocess.Popen(
        [program("demo_operators"), "--ros-args", "-r", f"__ns:={stack.namespace}"]
    ) as crew_node:
        try:
            stack.wait_until(lambda: activities and activities[-1].data.startswith("load 2"))
        finally:
            crew_node.terminate()
    loads = {body.name: body.payload_volume for body in stack.latest("state").bodies}
    assert loads["carrier/bed_link"] > 0.5
