"""Reads the node's messages back into arrays."""

from typing import NamedTuple

import numpy as np
from grid_map_msgs.msg import GridMap
from sensor_msgs.msg import PointCloud2
from visualization_msgs.msg import Marker

from soilsim_ros.surface import Floats


class Elevation(NamedTuple):
    """heights[i, j] is at (x[i], y[j]), and both axes ascend."""

    x: Floats
    y: Floats
    heights: Floats
    cell_size: float

    @property
    def volume(self) -> float:
        """Above height 0, less what is missing below it."""
        return float(self.heights.sum()) * self.cell_size**2


def elevation(message: GridMap) -> Elevation:
    layer = message.data[message.layers.index("elevation")]
    ny, nx = (dimension.size for dimension in layer.layout.dim)
    stored = np.array(layer.data, dtype=np.float64).reshape((nx, ny), order="F")
    heights = np.roll(stored, (-message.outer_start_index, -message.inner_start_index), axis=(0, 1))[
        ::-1, ::-1
    ]
    centre, cell_size = message.info.pose.position, message.info.resolution
    x = centre.x + (np.arange(nx) - (nx - 1) / 2) * cell_size
    y = centre.y + (np.arange(ny) - (ny - 1) / 2) * cell_size
    return Elevation(x, y, heights, cell_size)


def load_points(message: PointCloud2) -> Floats:
    """(n, 3), from ~/body_soil."""
    return np.frombuffer(message.data, dtype="<f4").reshape(-1, 3).astype(np.float64)


def triangles(marker: Marker) -> Floats:
    """(n, 3, 3), in the marker's frame."""
    return np.array([(point.x, point.y, point.z) for point in marker.points]).reshape(-1, 3, 3)
