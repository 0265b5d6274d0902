"""Make a terrain from a grid map or a point cloud. `placement` is the pose of its frame in the site's."""

import math
from typing import Any

import numpy as np

from soilsim_core import Terrain
from soilsim_core.drawing.surface import Floats
from soilsim_ros.config.site import Survey, check_cell_count
from soilsim_ros.session import message_arrays
from soilsim_ros.tf.stamps import nanoseconds
from soilsim_ros.tf.transform import Transform
from soilsim_ros.tf.tree import TransformTree

_NO_TURN = 1e-9  # of a quaternion's vector part
_NEIGHBOURS = 1.5  # cells: more than a diagonal, and too few to bridge a hole


def terrain_from_message(message: Any, tree: TransformTree, frame_id: str, survey: Survey) -> Terrain:
    """Raises LookupError while TF cannot place the message in `frame_id`."""
    frame = message.header.frame_id.removeprefix("/")
    if not frame:
        raise ValueError(f"its header has no frame_id: set one, such as '{frame_id}'")
    placement = tree.lookup(frame_id, frame, nanoseconds(message.header.stamp))
    return (terrain_from_grid_map if survey.grid_map else terrain_from_cloud)(message, placement, survey)


def terrain_from_cloud(message: Any, placement: Transform, survey: Survey) -> Terrain:
    return _ground_through(message_arrays.points(message), placement, survey.options)


def terrain_from_grid_map(message: Any, placement: Transform, survey: Survey) -> Terrain:
    ground, pose = message_arrays.elevation(message, survey.layer), message.info.pose
    if math.hypot(pose.orientation.x, pose.orientation.y, pose.orientation.z) > _NO_TURN:
        raise ValueError("info.pose has a rotation, which grid_map does not support: put it on TF")
    options = dict(survey.options)
    cell_size = options.pop("cell_size", ground.cell_size)
    if math.hypot(placement.qx, placement.qy, placement.qz) > _NO_TURN:
        i, j = np.nonzero(np.isfinite(ground.heights))
        points = np.column_stack([ground.x[i], ground.y[j], ground.heights[i, j]])
        options |= {"cell_size": cell_size, "max_gap": _NEIGHBOURS * ground.cell_size}
        return _ground_through(points, placement, options)
    center = pose.position.x + placement.x, pose.position.y + placement.y
    check_cell_count(options.get("bounds"), ground.cell_size)
    terrain = Terrain.from_heights(ground.heights + placement.z, ground.cell_size, center, **options)
    check_cell_count(terrain.bounds, cell_size)
    return terrain if cell_size == ground.cell_size else terrain.resampled(cell_size)


def _ground_through(points: Floats, placement: Transform, options: dict[str, Any]) -> Terrain:
    if not len(points):
        raise ValueError("it has no finite point")
    placed = placement.apply_to_all(points)
    x, y, _ = placed.T
    # Before the gridding, which one stray point far away could stretch to minutes.
    check_cell_count(options.get("bounds", (x.min(), y.min(), x.max(), y.max())), options.get("cell_size"))
    return Terrain.from_points(placed, **options)
