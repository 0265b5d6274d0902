"""The topic `~/markers`: the site and the bodies, for RViz."""

from collections.abc import Callable

from rclpy.node import Node
from rclpy.timer import Timer
from visualization_msgs.msg import MarkerArray

from soilsim_ros import markers, qos
from soilsim_ros.simulation import Simulation
from soilsim_ros.transform import Transform


class Scene:
    def __init__(
        self, node: Node, simulation: Simulation, every: Callable[[float, Callable[[], None]], Timer]
    ) -> None:
        self._simulation = simulation
        self._publisher = node.create_publisher(MarkerArray, "~/markers", qos.LATCHED)
        self._ever_shown: set[str] = set()
        self._shows: tuple[int, int] | None = None
        every(1 / simulation.settings.map_rate, self._publish)

    def _publish(self) -> None:
        simulation = self._simulation
        if not (simulation.has_site and self._publisher.get_subscription_count()):
            return
        simulator = simulation.simulator
        shows = (simulation.edits, simulator.revision)
        if shows == self._shows:
            return
        self._shows = shows
        origin = Transform(*map(round, simulator.terrain.center))
        frame = simulation.settings.frame_id
        ground = markers.ground_solid(frame, simulator.terrain, simulator.heights(), origin)
        solids = [ground, *markers.body_solids(simulation)]
        # Deletions are repeated, since a subscriber may miss any one message.
        shown = {solid.name for solid in solids}
        self._ever_shown |= shown
        deleted = sorted(self._ever_shown - shown)
        self._publisher.publish(markers.serialized_markers(solids, simulation.stamp, deleted))
