"""Turn the node's latest messages at one moment of the demo into a shot to draw."""

import math
from collections.abc import Mapping
from typing import NamedTuple

import numpy as np
from geometry_msgs.msg import WrenchStamped
from grid_map_msgs.msg import GridMap
from sensor_msgs.msg import PointCloud2
from soilsim.msg import State
from visualization_msgs.msg import Marker

from soilsim_core import Mesh, Pose, Prop, Simulator, Soil, Terrain
from soilsim_core.drawing import shading
from soilsim_core.drawing.body_shapes import force_arrow, load_surface
from soilsim_core.drawing.ground_paint import SoilMaps
from soilsim_core.drawing.rendering import Shot
from soilsim_core.drawing.shading import Colour
from soilsim_core.drawing.surface import Floats, grid_faces
from soilsim_ros.demo.job import CLAY_DEPTH
from soilsim_ros.session import message_arrays
from soilsim_ros.tf.stamps import nanoseconds
from soilsim_ros.tf.transform import Transform
from soilsim_ros.tf.tree import TransformTree

BUCKET = "bodies/scoop"
LAYERS = ("loose_depth", "material", "compaction")  # of the map, beside its heights

_ARROW_RADIUS = 0.05
_LEAST_SWELL = Soil.preset("loam").swell  # of the demo's soils
_IN_PLACE = Pose((0, 0, 0))


class Snapshot(NamedTuple):
    terrain: GridMap
    body_soil: PointCloud2
    state: State
    wrench: WrenchStamped

    @property
    def stamp(self) -> int:
        """That of the load, so that a bucket drawn at this stamp holds it."""
        return nanoseconds(self.body_soil.header.stamp)

    def summary(self) -> str:
        ground, loose = (
            message_arrays.elevation(self.terrain, each) for each in ("elevation", "loose_depth")
        )
        top_soil, *strata = self.state.ledger.dug
        return (
            f"Dug {top_soil:.3f} m3 of top soil and {sum(strata):.3f} m3 from under it, "
            f"{-ground.heights.min():.2f} m deep. "
            f"Loosened, {loose.volume:.3f} m3 lies on the ground, up to {ground.heights.max():.2f} m high, "
            f"and {self.state.bodies[0].soil_volume:.3f} m3 is in the bucket."
        )

    def shot(self, tree: TransformTree, solids: Mapping[str, Marker]) -> Shot:
        """`tree` must reach to the stamp. The site started level, at height 0."""
        x, y, heights, cell_size = message_arrays.elevation(self.terrain)
        loose, materials, compaction = (
            message_arrays.elevation(self.terrain, each).heights for each in LAYERS
        )
        packing, level = shading.packing(compaction, loose, _LEAST_SWELL), np.zeros_like(heights)
        maps = SoilMaps(x, y, heights, level, loose, materials, packing, [level - CLAY_DEPTH], cell_size)
        placed = {name: self._placed(marker, tree) for name, marker in solids.items()}
        if len(load := message_arrays.points(self.body_soil)):
            placed["load"] = load_surface(load, cell_size)[0], shading.LOOSE
        bucket, force = self._pose_of(self.wrench.header.frame_id, tree), force_of(self.wrench)
        vertices = np.unique(placed[BUCKET][0].reshape(-1, 3), axis=0)
        in_site, y_axis = np.subtract([bucket.apply(*force), bucket.apply(0, 1, 0)], bucket.position)
        if (arrow := force_arrow(in_site, vertices, y_axis)) is not None:
            placed["force"] = _arrow(*arrow), shading.FORCE
        return Shot(
            Simulator(Terrain.from_heights(heights, cell_size, (x.mean(), y.mean())), Soil()),
            [
                Prop(name, Mesh.of_triangles(corners), _IN_PLACE, paint)
                for name, (corners, paint) in placed.items()
            ],
            f"Force  {math.hypot(*force) / 1e3:.0f} kN\nLoad  {self.state.bodies[0].payload_mass:,.0f} kg",
            maps=maps,
        )

    def _pose_of(self, frame: str, tree: TransformTree) -> Transform:
        return tree.chain(self.terrain.header.frame_id, frame).at(self.stamp)

    def _placed(self, marker: Marker, tree: TransformTree) -> tuple[Floats, Colour]:
        """In the colour of its best lit face, since the picture has a sun of its own."""
        corners = self._pose_of(marker.header.frame_id, tree).apply_to_all(message_arrays.triangles(marker))
        return corners, max((colour.r, colour.g, colour.b) for colour in marker.colors)


def force_of(wrench: WrenchStamped) -> tuple[float, float, float]:
    return wrench.wrench.force.x, wrench.wrench.force.y, wrench.wrench.force.z


def _arrow(tail: Floats, tip: Floats) -> Floats:
    span = tip - tail
    length = float(np.linalg.norm(span))
    _, _, (_, *across) = np.linalg.svd(span[None])
    angles = np.linspace(0, 2 * np.pi, 9)
    circle = _ARROW_RADIUS * np.column_stack([np.cos(angles), np.sin(angles)]) @ across
    neck = max(1 - 6 * _ARROW_RADIUS / length, 0.0)
    outline = [(0.0, 0.0), (0.0, 1.0), (neck, 1.0), (neck, 2.5), (1.0, 0.0)]
    rings = np.array([tail + share * span + radius * circle for share, radius in outline])
    return np.asarray(rings.reshape(-1, 3)[grid_faces(rings[..., 2])])
