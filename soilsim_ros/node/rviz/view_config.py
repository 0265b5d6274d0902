"""Fit an RViz configuration to a parameter file: the site's frame, and a camera on the site's middle."""

from pathlib import Path

import numpy as np
import yaml

from soilsim_core import Terrain
from soilsim_ros.config.parameter_file import values_for
from soilsim_ros.config.parameters import GENERAL
from soilsim_ros.config.site import read_site
from soilsim_ros.errors import ParameterError
from soilsim_ros.node.local_frame import local_frame_name, local_origin
from soilsim_ros.session.map_regions import MapRegion
from soilsim_ros.tf.transform import Transform

_SAMPLED_CELLS = 256 * 256

Point = tuple[float, float, float]


def config_for_site(template: Path, params_file: Path, node_name: str) -> str:
    """`node_name` is the soilsim node's full name."""
    config = yaml.safe_load(template.read_bytes())
    try:
        frame, middle = _site_view(params_file, node_name)
    except ParameterError:
        return yaml.safe_dump(config)  # the node refuses the same file, and says why
    manager = config["Visualization Manager"]
    manager["Global Options"]["Fixed Frame"] = frame
    for axis, shift in zip("XYZ", middle, strict=True):
        manager["Views"]["Current"]["Focal Point"][axis] += shift
    return yaml.safe_dump(config)


def _site_view(params_file: Path, node_name: str) -> tuple[str, Point]:
    """A frame that the site is fixed in and near to, and the site's middle in that frame."""
    given = values_for(node_name, params_file)
    (frame_id,) = (parameter.read(given) for parameter in GENERAL if parameter.name == "frame_id")
    terrain, _ = read_site(given)
    if terrain is None:  # it will come on a topic, and may be anywhere
        is_near = given.get("terrain.origin") == "center"
        return frame_id if is_near else local_frame_name(node_name), (0.0, 0.0, 0.0)
    origin, (x, y) = local_origin(terrain), terrain.center
    frame = frame_id if origin == Transform() else local_frame_name(node_name)
    return frame, (x - origin.x, y - origin.y, _middle_height(terrain))


def _middle_height(terrain: Terrain) -> float:
    """Of the ground nearest to the middle, which may be a hole."""
    region = MapRegion.whole(terrain, _SAMPLED_CELLS)
    points = region.points(terrain.heights(region.window).astype(np.float32), *terrain.center)
    return float(points[np.hypot(*points.T[:2]).argmin(), 2]) if len(points) else 0.0
