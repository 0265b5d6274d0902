"""Sites from grid maps and point clouds. Plain objects with the same fields stand in for the messages."""

import math
import struct
from types import SimpleNamespace as Message

import numpy as np
import pytest
from samples import yawed

from soilsim_core import Terrain
from soilsim_ros.config.parameters import read_settings
from soilsim_ros.session import message_arrays
from soilsim_ros.session.survey_messages import terrain_from_cloud, terrain_from_grid_map
from soilsim_ros.tf.transform import Transform

INT16, FLOAT32, FLOAT64 = 3, 7, 8  # of sensor_msgs/PointField
GRID = Terrain.flat(size=(4.0, 2.0), cell_size=0.1, center=(10.0, 0.0))


def survey(source, **options):
    return read_settings(
        {f"terrain.{key}": value for key, value in {source: "topic", **options}.items()}
    ).survey


def ramp_with_a_hole():
    """It rises by 0.1 for each metre of x."""
    heights = np.repeat(0.1 * GRID.x[:, None], GRID.shape[1], axis=1)
    heights[25:35, 5:15] = np.nan
    nx, ny = heights.shape
    layout = Message(dim=[Message(label="column_index", size=ny), Message(label="row_index", size=nx)])
    layer = Message(layout=layout, data=heights[::-1, ::-1].ravel("F").astype(np.float32).tolist())
    pose = Message(position=Message(x=GRID.center[0], y=GRID.center[1]), orientation=Message(x=0, y=0, z=0))
    info = Message(resolution=GRID.cell_size, pose=pose)
    return Message(info=info, layers=["elevation"], data=[layer], outer_start_index=0, inner_start_index=0)


def cloud_of(points):
    fields = [Message(name=name, offset=4 * index, datatype=FLOAT32) for index, name in enumerate("xyz")]
    size = {"height": 1, "width": len(points), "point_step": 12, "row_step": 12 * len(points)}
    return Message(fields=fields, data=np.array(points, "<f4").tobytes(), is_bigendian=False, **size)


def height_at(terrain, x, y):
    return terrain.heights()[np.abs(terrain.x - x).argmin(), np.abs(terrain.y - y).argmin()]


@pytest.mark.parametrize("options", [{}, {"cell_size": 0.05}])
@pytest.mark.parametrize("placement", [Transform(), Transform(5e5, 5e6, 300.0), yawed(0.5, 1.0, 2.0, 3.0)])
def test_a_grid_map_and_its_holes_go_where_tf_puts_them(placement, options):
    terrain = terrain_from_grid_map(ramp_with_a_hole(), placement, survey("grid_map", **options))
    assert terrain.cell_size == options.get("cell_size", 0.1)
    x, y, z = placement.apply(9.05, 0.55, 0.905)
    assert height_at(terrain, x, y) == pytest.approx(z, abs=0.008)
    assert math.isnan(height_at(terrain, *placement.apply(11.0, 0.0, 0.0)[:2]))


def test_a_grid_map_can_be_cropped_centred_and_filled():
    options = {"bounds": [10.0, -1.0, 12.0, 1.0], "origin": "center", "fill_holes": True}
    terrain = terrain_from_grid_map(ramp_with_a_hole(), Transform(), survey("grid_map", **options))
    assert (terrain.shape, terrain.center) == ((20, 20), (0, 0))
    assert terrain.origin == pytest.approx((11.0, 0.0, 1.1), abs=0.06)
    assert np.isfinite(terrain.heights()).all()


def test_a_grid_map_that_would_be_misread_is_refused():
    with pytest.raises(ValueError, match=r"no layer 'z' \(layers: elevation\)"):
        terrain_from_grid_map(ramp_with_a_hole(), Transform(), survey("grid_map", layer="z"))
    turned, short = ramp_with_a_hole(), ramp_with_a_hole()
    turned.info.pose.orientation.z = 0.5
    short.data[0].data.pop()
    for message, cause in ((turned, "has a rotation"), (short, "has 799 values")):
        with pytest.raises(ValueError, match=cause):
            terrain_from_grid_map(message, Transform(), survey("grid_map"))


def test_a_clouds_fields_are_read_by_offset_type_and_byte_order():
    layout = {"z": (0, INT16), "y": (3, FLOAT64), "x": (11, FLOAT32)}
    fields = [Message(name=name, offset=at, datatype=kind, count=1) for name, (at, kind) in layout.items()]
    cloud = Message(fields=fields, height=2, width=2, point_step=15, row_step=32, is_bigendian=True)
    rows = [(-3, 5390000.001, 1.5, 0, math.nan, 0.0), (4, 2.0, 3.0, 7, 8.0, 9.0)]
    cloud.data = b"".join(struct.pack(">hxdfhxdf2x", *row) for row in rows)
    assert message_arrays.points(cloud).tolist() == [[1.5, 5390000.001, -3], [3, 2, 4], [9, 8, 7]]
    cloud.height = 3
    with pytest.raises(ValueError, match="too few for its 6 points"):
        message_arrays.points(cloud)
    cloud.height, cloud.fields = 2, fields[1:]
    with pytest.raises(ValueError, match=r"no numeric field z \(fields: y, x\)"):
        message_arrays.points(cloud)


@pytest.mark.parametrize(
    ("points", "cause"),
    [
        ([(0, 0, 0), (1, 0, 0), (700, 700, 0)], "is 196,000,000 cells, and the node takes at most"),
        ([(math.nan, 0, 0)], "no finite point"),
        ([], "no finite point"),
    ],
)
def test_a_cloud_that_gives_too_many_cells_or_none_is_refused(points, cause):
    cloud = cloud_of(points)
    with pytest.raises(ValueError, match=cause):
        terrain_from_cloud(cloud, Transform(), survey("point_cloud", cell_size=0.05))


def recorded(bag):
    with pytest.importorskip("rosbags.rosbag2").Reader(bag) as reader:
        from soilsim_ros.replay.message_types import POINT_CLOUD, typestore

        return typestore().deserialize_cdr(next(reader.messages())[2], POINT_CLOUD)


def test_a_recorded_survey_gives_ground_through_its_points(shared):
    message = recorded(shared / "data/sites/static_terrain")
    terrain = terrain_from_cloud(message, Transform(), survey("point_cloud", cell_size=0.25))
    errors = [abs(height_at(terrain, x, y) - z) for x, y, z in message_arrays.points(message)[::500]]
    assert terrain.size == pytest.approx((76, 129), abs=1)
    assert np.nanmedian(errors) < 0.02
