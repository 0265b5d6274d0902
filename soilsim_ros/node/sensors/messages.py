"""Build the messages of a lidar and of a depth camera, as their drivers do."""

import numpy as np
from numpy.typing import NDArray
from sensor_msgs.msg import CameraInfo, Image, PointCloud2, PointField
from std_msgs.msg import Header

from soilsim_core import DepthCamera, Scan
from soilsim_ros.node.messages import bytes_of

# The Velodyne driver's point, which has no padding.
_FIELDS = {"x": "<f4", "y": "<f4", "z": "<f4", "intensity": "<f4", "ring": "<u2", "time": "<f4"}
_POINT = np.dtype(list(_FIELDS.items()))
_DATATYPES = {"<f4": PointField.FLOAT32, "<u2": PointField.UINT16}
_HEAD_ON_INTENSITY = 100.0
# A turn is seen at one instant. But FAST-LIO takes 0 for no time, and then corrects for a sweep of its own.
_SECONDS_AFTER_STAMP = 1e-9


def lidar_cloud(header: Header, scan: Scan, *, organized: bool) -> PointCloud2:
    """A row for each ring, or else only the returns, firing by firing. Either way it turns clockwise."""
    points: NDArray[np.void] = np.empty(scan.ranges.shape, _POINT)
    points["x"], points["y"], points["z"] = np.moveaxis(scan.points[:, ::-1], 2, 0)
    points["intensity"] = scan.intensities[:, ::-1] * _HEAD_ON_INTENSITY
    points["ring"], points["time"] = np.arange(len(points))[:, None], _SECONDS_AFTER_STAMP
    has_return = ~np.isnan(scan.ranges[:, ::-1])
    if not organized:  # as plain bytes, since NumPy would copy a record field by field
        points = points.view(f"V{_POINT.itemsize}").T[has_return.T][None]
    height, width = points.shape
    message = PointCloud2(header=header, height=height, width=width, point_step=_POINT.itemsize)
    message.row_step, message.is_dense = width * _POINT.itemsize, not organized or bool(has_return.all())
    offset = 0
    for name, kind in _FIELDS.items():
        message.fields.append(PointField(name=name, offset=offset, datatype=_DATATYPES[kind], count=1))
        offset += np.dtype(kind).itemsize
    message.data.frombytes(bytes_of(points))
    return message


def depth_image(header: Header, depths: NDArray[np.float32]) -> Image:
    """In metres, as REP 118 has it. In REP 117, no return is +inf, and NaN would be a fault."""
    height, width = depths.shape
    message = Image(header=header, height=height, width=width, encoding="32FC1", step=4 * width)
    message.data.frombytes(bytes_of(np.where(np.isnan(depths), np.inf, depths).astype("<f4", copy=False)))
    return message


def camera_info(header: Header, camera: DepthCamera) -> CameraInfo:
    return CameraInfo(
        header=header,
        height=camera.height,
        width=camera.width,
        distortion_model="plumb_bob",
        d=[0.0] * 5,
        k=camera.intrinsics.ravel(),
        r=np.eye(3).ravel(),
        p=np.column_stack([camera.intrinsics, np.zeros(3)]).ravel(),
    )
