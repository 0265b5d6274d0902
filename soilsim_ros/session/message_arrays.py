"""Read messages into arrays. Anything with a message's fields will do. A broken one raises ValueError."""

from typing import Any, NamedTuple

import numpy as np

from soilsim_core.drawing.surface import Floats

# By sensor_msgs/PointField's datatype.
_FIELD_TYPES = {1: "i1", 2: "u1", 3: "i2", 4: "u2", 5: "i4", 6: "u4", 7: "f4", 8: "f8"}


class Elevation(NamedTuple):
    """heights[i, j] is at (x[i], y[j]), and both axes ascend."""

    x: Floats
    y: Floats
    heights: Floats
    cell_size: float

    @property
    def volume(self) -> float:
        """Above height 0, less what is missing below it."""
        return float(np.nansum(self.heights)) * self.cell_size**2


def elevation(message: Any, layer_name: str = "elevation") -> Elevation:
    """From a grid_map_msgs/GridMap."""
    layers = dict(zip(message.layers, message.data, strict=False))
    if layer_name not in layers:
        raise ValueError(f"the map has no layer '{layer_name}' (layers: {', '.join(layers) or 'none'})")
    layer = layers[layer_name]
    sizes = {dimension.label: dimension.size for dimension in layer.layout.dim}
    nx, ny = sizes.get("row_index", 0), sizes.get("column_index", 0)
    if not 0 < nx * ny == len(layer.data):
        raise ValueError(
            f"the layer has {len(layer.data):,} values, but its row_index and column_index are {nx} and {ny}"
        )
    order: Any = "F" if layer.layout.dim[0].label == "column_index" else "C"
    stored = np.array(layer.data, dtype=np.float64).reshape((nx, ny), order=order)
    unrolled = np.roll(
        stored, (-int(message.outer_start_index), -int(message.inner_start_index)), axis=(0, 1)
    )
    centre, cell_size = message.info.pose.position, message.info.resolution
    x = centre.x + (np.arange(nx) - (nx - 1) / 2) * cell_size
    y = centre.y + (np.arange(ny) - (ny - 1) / 2) * cell_size
    return Elevation(x, y, unrolled[::-1, ::-1], cell_size)


def points(message: Any) -> Floats:
    """(n, 3), from a sensor_msgs/PointCloud2. Points that are not finite are left out."""
    fields = {field.name: field for field in message.fields}
    rows, columns, step = message.height, message.width, message.point_step
    row_step = max(message.row_step, columns * step)  # often left at 0
    if rows * columns == 0:
        return np.empty((0, 3))
    if len(message.data) < (rows - 1) * row_step + columns * step:
        raise ValueError(
            f"the cloud has {len(message.data):,} bytes, too few for its {rows * columns:,} points"
        )
    axes = []
    for name in "xyz":
        if name not in fields or fields[name].datatype not in _FIELD_TYPES:
            raise ValueError(f"the cloud has no numeric field {name} (fields: {', '.join(fields) or 'none'})")
        kind = np.dtype((">" if message.is_bigendian else "<") + _FIELD_TYPES[fields[name].datatype])
        if fields[name].offset + kind.itemsize > step:
            raise ValueError(f"the cloud's field {name} ends beyond its point_step of {step}")
        axes.append(np.ndarray((rows, columns), kind, message.data, fields[name].offset, (row_step, step)))
    found = np.stack(axes, axis=-1, dtype=np.float64).reshape(-1, 3)
    return np.asarray(found[np.isfinite(found).all(axis=1)])


def triangles(marker: Any) -> Floats:
    """(n, 3, 3), from a visualization_msgs/Marker, before its pose is applied."""
    return np.array([(point.x, point.y, point.z) for point in marker.points]).reshape(-1, 3, 3)
