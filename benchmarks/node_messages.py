"""Time what the node publishes, from the simulator to the serialised message, with no DDS."""

import sys
from collections.abc import Callable, Iterator
from importlib.util import find_spec
from pathlib import Path
from tempfile import TemporaryDirectory
from types import SimpleNamespace
from typing import Any

import numpy as np
from measuring import Row, fastest, seconds_of
from worksite import Scoop, path_through, pose_of, rolling_ground

from soilsim_core import Terrain
from soilsim_ros.config.parameters import read_settings
from soilsim_ros.session.map_layers import LiveLayers, layer_names, read_layers
from soilsim_ros.session.map_regions import MapRegion
from soilsim_ros.session.map_requests import requested_map
from soilsim_ros.session.simulation import Simulation

HAS_ROS = find_spec("rclpy") is not None
if HAS_ROS:
    from rclpy.serialization import serialize_message

    from soilsim_ros.node import messages, step_messages
    from soilsim_ros.node.rviz.markers import BodyMarkers, GroundMarkers

SCOOP = Scoop()
BUCKET = {
    "scoop.shape": "bucket",
    "scoop.joint": [0.0, 0.0, 0.0],
    "scoop.base": [0.0, 0.0, -SCOOP.height],
    "scoop.teeth": [SCOOP.length, 0.0, -SCOOP.height],
    "scoop.width": SCOOP.width,
}


def rows() -> Iterator[Row]:
    if not HAS_ROS:
        print("The node's messages are not timed: they need ROS 2.", file=sys.stderr)
        return
    for size in (12, 100):
        simulation, site = started(size), f"a {size} m survey"
        yield from while_digging(simulation, site)
        yield from maps(simulation, site)
        yield whole_ground(simulation, site)
    yield from small_messages(simulation)


def started(size: float) -> Simulation:
    """With a design, and so with every layer."""
    with TemporaryDirectory() as folder:
        site, design = Path(folder, "site.tif"), Path(folder, "design.tif")
        rolling_ground(size).save(site)
        Terrain.flat((size, size), 1.0).save(design)
        values = {"terrain.file": str(site), "design.file": str(design), "soil.preset": "loam"}
        simulation = Simulation(read_settings(values | {"bodies": ["scoop"]} | BUCKET), warn=print)
    simulation.simulator.add_body("scoop", SCOOP.shape, pose_of(SCOOP.dig()[0]))
    return simulation


def while_digging(simulation: Simulation, site: str) -> Iterator[Row]:
    """The mean of the updates, each after a fifth of a second's work."""
    sim, terrain = simulation.simulator, simulation.simulator.terrain
    region = MapRegion.whole(terrain, simulation.settings.maps.max_cells)
    live = LiveLayers(simulation.site, layer_names(simulation.site))
    live_map = messages.LiveGridMap(live)
    ground, bodies = (
        GroundMarkers("map", sim),
        BodyMarkers(simulation.site, simulation.bodies, simulation.machines),
    )

    def publish_map() -> None:
        live.catch_up(region)
        serialize_message(live_map.message(messages.site_header(simulation), region))

    updates: dict[tuple[str, str], Callable[[], object]] = {
        ("update a map of five layers", "`~/terrain`"): publish_map,
        ("redraw the ground", "`~/markers`"): lambda: draw(ground, simulation),
        ("redraw a load and its force", "`~/markers`"): bodies.picture,
    }
    path, times = path_through(SCOOP.dig(), 0.01), []
    for piece in np.array_split(path, len(path) // 20):
        sim.follow({"scoop": piece})
        times.append([seconds_of(update) for update in updates.values()])
    for (feature, topic), seconds in zip(updates, np.mean(times[1:], axis=0), strict=True):
        yield feature, topic, f"0.2 s of a dig, on {site}", seconds, ""


def maps(simulation: Simulation, site: str) -> Iterator[Row]:
    terrain, header = simulation.simulator.terrain, messages.site_header(simulation)
    side = min(terrain.size[0], 40.0)
    request = SimpleNamespace(
        frame_id="", position_x=0, position_y=0, length_x=side, length_y=side, layers=[]
    )
    answer = serialised(lambda: messages.grid_map(header, *requested_map(simulation, request)))
    yield "answer for five layers", "`~/get_map`", f"{side:g} m of {site}", *answer

    overview = MapRegion.whole(terrain, simulation.settings.maps.overview_cells)
    heights = read_layers(simulation.site, overview, ["elevation"])["elevation"]
    cloud = serialised(lambda: messages.point_cloud(header, overview.points(heights, 0.0, 0.0)))
    yield "the ground as points", "`~/terrain_cloud`", site, *cloud


def whole_ground(simulation: Simulation, site: str) -> Row:
    seconds = fastest(lambda: draw(GroundMarkers("map", simulation.simulator), simulation))
    draw(ground := GroundMarkers("map", simulation.simulator), simulation)
    comparison = f"{len(ground.picture)} tiles, {sum(map(len, ground.picture.values())) / 1e6:.1f} MB"
    return "draw all the ground", "`~/markers`", site, seconds, comparison


def small_messages(simulation: Simulation) -> Iterator[Row]:
    header, body = messages.site_header(simulation), simulation.simulator.bodies["scoop"]
    size = f"{len(step_messages.state(simulation))} bytes"
    yield "the state", "`~/state`", "a bucket and a design", fastest(step_messages.state, simulation), size
    load = serialised(lambda: messages.point_cloud(header, body.soil_points()))
    yield "a load as points", "`~/body_soil`", "a full bucket", *load


def draw(ground: "GroundMarkers", simulation: Simulation) -> dict[Any, bytes]:
    ground.look(simulation.simulator)
    while not ground.is_up_to_date:
        ground.draw_next()
    return ground.picture


def serialised(build: Callable[[], Any]) -> tuple[float, str]:
    seconds, message = fastest(lambda: serialize_message(build())), build()
    share, size = fastest(serialize_message, message) / seconds, len(serialize_message(message))
    return seconds, f"{size / 1e3:,.1f} kB; rclpy's serialiser takes {share:.0%}"
