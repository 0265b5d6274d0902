"""Define the messages that a replay reads. Bags from before Iron do not describe their own."""

from functools import cache

from rosbags.typesys import Stores, get_types_from_msg, get_typestore
from rosbags.typesys.store import Typestore

TF = "tf2_msgs/msg/TFMessage"
CLOCK = "rosgraph_msgs/msg/Clock"
STRING = "std_msgs/msg/String"
POINT_CLOUD = "sensor_msgs/msg/PointCloud2"
GRID_MAP = "grid_map_msgs/msg/GridMap"

_GRID_MAP_FIELDS = {
    "grid_map_msgs/msg/GridMapInfo": """
        float64 resolution
        float64 length_x
        float64 length_y
        geometry_msgs/Pose pose
    """,
    GRID_MAP: """
        std_msgs/Header header
        GridMapInfo info
        string[] layers
        string[] basic_layers
        std_msgs/Float32MultiArray[] data
        uint16 outer_start_index
        uint16 inner_start_index
    """,
}


@cache
def typestore() -> Typestore:
    store = get_typestore(Stores.ROS2_JAZZY)
    for name, fields in _GRID_MAP_FIELDS.items():
        store.register(get_types_from_msg(fields, name))
    return store
