"""The topic `~/markers`: the site and the bodies, for RViz."""

from rclpy.node import Node
from visualization_msgs.msg import MarkerArray

from soilsim_ros import markers, qos
from soilsim_ros.simulation import Simulation
from soilsim_ros.transform import Transform


class Scene:
    def __init__(self, node: Node, simulation: Simulation) -> None:
        self._simulation = simulation
        self._publisher = node.create_publisher(MarkerArray, "~/markers", qos.LATCHED)
        self._ever_shown: set[str] = set()

    def publish_ground(self, origin: Transform) -> None:
        """The corners of its triangles count from `origin`."""
        simulation = self._simulation
        simulator = simulation.simulator
        frame = simulation.settings.frame_id
        ground = markers.ground_solid(frame, simulator.terrain, simulator.heights(), origin)
        solids = [ground, *markers.body_solids(simulation)]
        # Deletions are repeated, since a subscriber may miss any one message.
        shown = {solid.name for solid in solids}
        self._ever_shown |= shown
        deleted = sorted(self._ever_shown - shown)
        self._publisher.publish(markers.serialized_markers(solids, simulation.stamp, deleted))
