import json

import numpy as np
import pytest
from ament_index_python import get_package_share_path
from grid_map_msgs.msg import GridMap
from rclpy.serialization import deserialize_message, serialize_message
from recordings import Player

from soilsim_core import Terrain
from soilsim_ros.config.parameters import read_settings
from soilsim_ros.node import messages
from soilsim_ros.session import message_arrays
from soilsim_ros.session.map_layers import LiveLayers, layer_names, read_layers
from soilsim_ros.session.map_regions import MapRegion
from soilsim_ros.session.survey_messages import terrain_from_grid_map
from soilsim_ros.tf.transform import Transform

HEADER = messages.header("map", 1_500_000_000)
TERRAIN = Terrain.flat(size=(1.5, 1.0), cell_size=0.5, center=(10.0, 20.0))
HEIGHTS = np.array([[0.0, 1.0], [10.0, 11.0], [20.0, 21.0]])


@pytest.mark.parametrize(
    ("name", "released"),
    [
        ("tf2_msgs/msg/TFMessage", "e369d0f05a23ae52508854b66f6aa0437f3449d652e8cbf22d5abe85d020f087"),
        ("grid_map_msgs/msg/GridMap", "343b0e72887541beda6b035cc053f2d6fffaad9d6dcb2773c15a808dfca31fde"),
        ("grid_map_msgs/srv/GetGridMap", "3ff0927db3d7a2ccf9d619e2332e7a5e0114c336219cd991230beb09bd661273"),
        (
            "simulation_interfaces/srv/GetSimulationState",
            "3362dcebee4b1afebbf9c4beee5c79c1455385aded62092a892d61fde8644f30",
        ),
        (
            "simulation_interfaces/srv/GetSimulatorFeatures",
            "abb9439c8cf196722a469fb6c68b44b484f198c2a1356ac38849a29c2a20a794",
        ),
        (
            "simulation_interfaces/srv/ResetSimulation",
            "4ce285d7ff9b8ac70dcc95161f32bf54c05a6f4b13427990e41ab40c36c39646",
        ),
        (
            "simulation_interfaces/srv/SetSimulationState",
            "a868b916dce49974f637ba252141258c4b07b0c06858b88af560e3eb6bfbcb30",
        ),
        (
            "simulation_interfaces/srv/StepSimulation",
            "913fe0653690ce6bf8f09f316e6a626747012e9fca31e26719910d417aa8565c",
        ),
    ],
)
def test_interfaces_are_the_released_ones_on_the_wire(name, released):
    package, _, path = name.partition("/")
    description = json.loads((get_package_share_path(package) / f"{path}.json").read_text())
    assert {"type_name": name, "hash_string": f"RIHS01_{released}"} in description["type_hashes"]


def test_a_grid_map_runs_down_columns_from_the_corner_of_greatest_x_and_y():
    message = messages.grid_map(HEADER, TERRAIN, {"elevation": HEIGHTS})
    (layer,) = message.data
    assert list(layer.data) == [21, 11, 1, 20, 10, 0]
    assert [(d.label, d.size, d.stride) for d in layer.layout.dim] == [
        ("column_index", 2, 6),
        ("row_index", 3, 3),
    ]
    info = message.info
    assert (info.resolution, info.length_x, info.length_y) == (0.5, 1.5, 1.0)
    assert (info.pose.position.x, info.pose.position.y, info.pose.orientation.w) == (10.0, 20.0, 1.0)


def test_a_grid_map_reads_back_from_any_start_index():
    message = messages.grid_map(HEADER, TERRAIN, {"elevation": np.roll(HEIGHTS, -1, axis=0)})
    message.outer_start_index = 1
    ground = message_arrays.elevation(message)
    assert (ground.x.tolist(), ground.y.tolist()) == ([9.5, 10.0, 10.5], [19.75, 20.25])
    assert np.array_equal(ground.heights, HEIGHTS)


def test_a_live_map_is_sent_as_a_new_one_would_be_whatever_has_changed():
    site = Player().simulation.site
    terrain, names = site.simulator.terrain, layer_names(site)
    live = LiveLayers(site, names)
    live_map, sent = messages.LiveGridMap(live), []
    whole, near = MapRegion.whole(terrain, 5000), MapRegion.around(terrain, 1, 0, 64)
    for stamp, region in enumerate([whole, whole, whole, near, near, whole]):
        site.simulator.pour((stamp / 4, 0.3), 0.1)
        live.catch_up(region)
        header = messages.header("map", stamp)
        sent.append(live_map.message(header, region))
        expected = messages.grid_map(header, region, read_layers(site, region, names))
        assert deserialize_message(serialize_message(sent[-1]), GridMap) == expected
    assert len({id(message) for message in sent}) == 3


def test_a_point_cloud_is_packed_float32():
    cloud = messages.point_cloud(HEADER, np.arange(6.0).reshape(2, 3))
    assert [(field.name, field.offset) for field in cloud.fields] == [("x", 0), ("y", 4), ("z", 8)]
    assert (cloud.width, cloud.height, cloud.point_step, cloud.row_step) == (2, 1, 12, 24)
    assert np.frombuffer(cloud.data, "<f4").tolist() == [0, 1, 2, 3, 4, 5]


def test_grid_maps_own_recording_comes_back_as_it_was(shared):
    with pytest.importorskip("rosbags.rosbag2").Reader(shared / "data/sites/grid_map/grid_map_bag") as reader:
        message = deserialize_message(bytes(next(reader.messages())[2]), GridMap)
    terrain = terrain_from_grid_map(message, Transform(), read_settings({"terrain.grid_map": "topic"}).survey)
    (layer,) = messages.grid_map(HEADER, terrain, {"elevation": terrain.heights()}).data
    assert terrain.shape == (40, 120)
    assert list(layer.data) == pytest.approx(list(message.data[0].data), abs=1e-4, nan_ok=True)
