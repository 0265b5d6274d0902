"""Publish each sensor's readings while it has a subscriber, and its frames on /tf_static."""

from rclpy.exceptions import NameValidationException
from rclpy.node import Node
from sensor_msgs.msg import CameraInfo, Image, PointCloud2
from tf2_msgs.msg import TFMessage

from soilsim_core import DepthCamera, Scan
from soilsim_ros.errors import ParameterError
from soilsim_ros.node import messages, qos
from soilsim_ros.node.process import ros_cause
from soilsim_ros.node.sensors.messages import camera_info, depth_image, lidar_cloud
from soilsim_ros.node.stream import Stream
from soilsim_ros.session.health import Report
from soilsim_ros.session.sensors.feed import Reading, SensorFeed
from soilsim_ros.session.simulation import Simulation

# The first of each needs the rays. The camera's have the names that depth_image_proc listens to.
_OF_LIDAR = {"points": PointCloud2}
_OF_CAMERA = {"depth/image_rect": Image, "depth/camera_info": CameraInfo}


class SensorTopics:
    def __init__(self, node: Node, simulation: Simulation) -> None:
        sensors = simulation.settings.sensors
        self._each = {name: _OneSensor(node, simulation, name) for name in sensors}
        self._last_repeat: int | None = None
        if links := [link for settings in sensors.values() for link in settings.static_links]:
            node.create_publisher(TFMessage, "/tf_static", qos.LATCHED).publish(messages.tf(links, 0))

    def topics_of(self, name: str) -> str:
        return " and ".join(self._each[name].topics)

    def publish(self, now: int, *, waits: bool) -> None:
        """After each step. If it `waits`, the readings are out when it returns, so none is ever skipped."""
        for each in self._each.values():
            each.advance(now, waits=waits or each.settings.blocking)
        for each in self._each.values():
            if waits or each.settings.blocking:
                each.feed.finish()

    def repeat(self, now: int) -> None:
        """If the clock has stood since the last call, read again for subscribers that have had nothing."""
        for each in self._each.values():
            if each.has_newcomer and now == self._last_repeat:
                each.feed.finish()
                each.feed.restart()
        self._last_repeat = now

    def obstacles(self, now: int) -> dict[str, str | None]:
        return {f"sensor {name}": each.feed.obstacle(now) for name, each in self._each.items()}

    def reports(self, now: int) -> list[Report]:
        return [each.feed.report(now) for each in self._each.values()]

    def close(self) -> None:
        for each in self._each.values():
            each.feed.close()


class _OneSensor:
    def __init__(self, node: Node, simulation: Simulation, name: str) -> None:
        self.settings = simulation.settings.sensors[name]
        self.feed = SensorFeed(simulation, name, self._publish)
        self.has_newcomer = False
        kinds = _OF_CAMERA if isinstance(self.settings.sensor, DepthCamera) else _OF_LIDAR
        try:
            self._streams = [Stream(node, kind, f"{name}/{key}", qos.SENSOR) for key, kind in kinds.items()]
        except (RuntimeError, NameValidationException) as error:
            raise ParameterError(f"sensors: cannot publish {name}: {ros_cause(error)}") from error
        self.topics = [node.resolve_topic_name(f"{name}/{key}") for key in kinds]

    def advance(self, now: int, *, waits: bool) -> None:
        for stream in self._streams:
            if stream.poll():
                self.has_newcomer = True
        if any(stream.listeners for stream in self._streams):
            self.feed.advance(now, waits=waits, casts=self._streams[0].listeners > 0)
        else:
            self.feed.restart()

    def _publish(self, reading: Reading) -> None:
        """On the sensor's thread."""
        settings, (stamp, values) = self.settings, reading
        header = messages.header(settings.message_frame, stamp)
        if values is not None or not self._streams[0].listeners:
            self.has_newcomer = False
        if isinstance(values, Scan):
            self._streams[0].publish(lidar_cloud(header, values, organized=settings.organized))
        elif values is not None:
            self._streams[0].publish(depth_image(header, values))
        if isinstance(settings.sensor, DepthCamera):
            self._streams[1].publish(camera_info(header, settings.sensor))
