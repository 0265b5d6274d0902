"""Run the node `demo_operators`, which works the job's machines through their topics, as a stack would."""

from collections.abc import Mapping

from geometry_msgs.msg import Twist, Vector3
from nav_msgs.msg import Odometry
from rclpy.node import Node
from sensor_msgs.msg import JointState
from std_msgs.msg import String

from soilsim_core import Pose
from soilsim_ros.demo import crew, job
from soilsim_ros.node import qos
from soilsim_ros.node.process import run_node
from soilsim_ros.tf.stamps import SECOND, nanoseconds


class RemoteLevers:
    def __init__(self, node: Node, name: str) -> None:
        self.pose, self.stamp = Pose((0, 0, 0)), -1
        self._joints = node.create_publisher(JointState, f"{name}/joint_commands", qos.MACHINE)
        self._cmd_vel = node.create_publisher(Twist, f"{name}/cmd_vel", qos.MACHINE)
        node.create_subscription(Odometry, f"{name}/odom", self._keep, 1)

    @property
    def is_connected(self) -> bool:
        return self.stamp >= 0 and all(
            each.get_subscription_count() for each in (self._joints, self._cmd_vel)
        )

    def command(self, positions: Mapping[str, float], /) -> None:
        self._joints.publish(JointState(name=list(positions), position=list(positions.values())))

    def drive(self, speed: float, turn_rate: float, /) -> None:
        self._cmd_vel.publish(Twist(linear=Vector3(x=speed), angular=Vector3(z=turn_rate)))

    def _keep(self, odom: Odometry) -> None:
        p, q = odom.pose.pose.position, odom.pose.pose.orientation
        self.pose, self.stamp = Pose((p.x, p.y, p.z), (q.x, q.y, q.z, q.w)), nanoseconds(odom.header.stamp)


class Operators(Node):
    """They keep the machines' time, so they wait while the simulation is paused."""

    def __init__(self) -> None:
        super().__init__("demo_operators")
        self._levers = {name: RemoteLevers(self, name) for name in crew.PLACES}
        self._work, self._activity = crew.work(self._levers), ""
        self._stamp: int | None = None
        self._activity_topic = self.create_publisher(String, "~/activity", qos.LATCHED)
        self.create_timer(crew.TICK / 4, self._tick)

    def _tick(self) -> None:
        now = self._levers["excavator"].stamp
        if self._stamp is None or now < self._stamp:  # at the start, and after a reset
            is_ready = all(each.is_connected for each in self._levers.values())
            self._work, self._stamp = crew.work(self._levers), now if is_ready else None
        while self._stamp is not None and self._stamp + crew.TICK * SECOND <= now:
            self._stamp += round(crew.TICK * SECOND)
            if (activity := next(self._work, job.DONE)) != self._activity:
                self._activity = activity
                self._activity_topic.publish(String(data=activity))
                self.get_logger().info(activity)


def main() -> None:
    run_node(Operators, "Works an excavator, a carrier and a dozer through a job.")
