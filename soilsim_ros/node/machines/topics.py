"""Take each driven machine's commands, and publish its joints, odometry, IMU and TF."""

from __future__ import annotations

from typing import TYPE_CHECKING

from geometry_msgs.msg import Twist, Vector3
from nav_msgs.msg import Odometry
from rclpy.node import Node
from rclpy.publisher import Publisher
from rclpy.serialization import deserialize_message
from sensor_msgs.msg import Imu, JointState
from tf2_msgs.msg import TFMessage

from soilsim_ros.node import messages, qos
from soilsim_ros.node.rclpy_compat import PolledSubscription
from soilsim_ros.node.stream import Stream
from soilsim_ros.session.machine_frames import LinkFrames
from soilsim_ros.session.machines import Machines
from soilsim_ros.session.simulation import Simulation
from soilsim_ros.tf.transform import Transform

if TYPE_CHECKING:
    from soilsim_core.dynamics import Machine


class MachineTopics:
    """Commands wait to be taken just before a step, so that each that has come by then counts."""

    def __init__(self, node: Node, simulation: Simulation) -> None:
        self._node, self._simulation, self._machines = node, simulation, simulation.machines
        self._each = {name: _OneMachine(node, name, self._machines) for name in simulation.settings.machines}
        self._frames: dict[str, LinkFrames] = {}
        self._tf: Stream | None = None
        self._tf_static: Publisher | None = None
        self._shown: tuple[int, int | None] = 0, None

    def take_commands(self) -> None:
        for each in self._each.values():
            each.take_commands()

    def publish(self) -> None:
        """After each step, and again for a new subscriber while the clock stands."""
        machines, site_frame = self._machines, self._simulation.settings.frame_id
        shown = self._simulation.site.starts, machines.stamp
        if not machines.running or machines.stamp is None:
            return
        if shown[0] != self._shown[0]:
            self._follow_fleet()
        has_changed, self._shown, links = shown != self._shown, shown, []
        for name, machine in machines.running.items():
            frames, pose = self._frames[name], Transform.of(machine.pose)
            links += [(site_frame, frames.root, pose), *frames.moving(machine.positions)]
            if each := self._each.get(name):
                each.publish(machine, machines.stamp, (site_frame, frames.root, pose), has_changed)
        if self._tf and self._tf.wants(has_changed):
            self._tf.publish(messages.tf(links, machines.stamp))

    def _follow_fleet(self) -> None:
        machines = self._machines
        self._frames = {
            name: LinkFrames(machine.model, machines.frame(name, ""))
            for name, machine in machines.running.items()
        }
        self._tf = self._tf or Stream(self._node, TFMessage, "/tf", qos.MACHINE)
        self._tf_static = self._tf_static or self._node.create_publisher(TFMessage, "/tf_static", qos.LATCHED)
        self._tf_static.publish(
            messages.tf([link for each in self._frames.values() for link in each.fixed], 0)
        )


class _OneMachine:
    def __init__(self, node: Node, name: str, machines: Machines) -> None:
        self._name, self._machines = name, machines
        self._joint_commands = PolledSubscription(node, JointState, f"{name}/joint_commands", qos.MACHINE)
        self._cmd_vel = PolledSubscription(node, Twist, f"{name}/cmd_vel", qos.MACHINE)
        self._joint_states = Stream(node, JointState, f"{name}/joint_states", qos.MACHINE)
        self._odom, self._imu = (
            Stream(node, Odometry, f"{name}/odom", qos.MACHINE),
            Stream(node, Imu, f"{name}/imu", qos.MACHINE),
        )

    def take_commands(self) -> None:
        """No more than a queue's worth, so that a flood leaves time for the rest."""
        for _ in range(qos.MACHINE.depth):
            if for_joints := self._joint_commands.take():
                joints = deserialize_message(for_joints, JointState)
                self._machines.command_joints(self._name, joints.name, joints.position, joints.velocity)
            if for_drive := self._cmd_vel.take():
                twist = deserialize_message(for_drive, Twist)
                self._machines.command_drive(self._name, _values(twist.linear), _values(twist.angular))
            if not (for_joints or for_drive):
                break

    def publish(
        self, machine: Machine, stamp: int, place: tuple[str, str, Transform], has_changed: bool
    ) -> None:
        site_frame, root, pose = place
        if self._joint_states.wants(has_changed):
            positions = machine.positions
            self._joint_states.publish(
                JointState(
                    header=messages.header("", stamp),
                    name=list(positions),
                    position=list(positions.values()),
                    velocity=list(machine.velocities.values()),
                    effort=list(machine.efforts.values()),
                )
            )
        wants_odom, wants_imu = self._odom.wants(has_changed), self._imu.wants(has_changed)
        if not (wants_odom or wants_imu):
            return
        placed = messages.pose(pose)
        velocity, turning, acceleration = (
            Vector3(x=x, y=y, z=z) for x, y, z in (each.tolist() for each in machine.motion)
        )
        if wants_odom:
            odom = Odometry(header=messages.header(site_frame, stamp), child_frame_id=root)
            odom.pose.pose, odom.twist.twist = placed, Twist(linear=velocity, angular=turning)
            self._odom.publish(odom)
        if wants_imu:
            readings = {"angular_velocity": turning, "linear_acceleration": acceleration}
            self._imu.publish(
                Imu(header=messages.header(root, stamp), orientation=placed.orientation, **readings)
            )


def _values(vector: Vector3) -> tuple[float, float, float]:
    return vector.x, vector.y, vector.z
