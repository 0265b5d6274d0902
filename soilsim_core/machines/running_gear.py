"""Put tracks under a machine, or find the wheels that it has."""

from collections.abc import Sequence

import numpy as np

from .._meshes.triangles import transformed
from ..gear import Wheel
from .parts import Floats, Link, Mount, Tracks
from .postures import link_poses

LEFT_TRACK, RIGHT_TRACK = "left_track", "right_track"
_LEAST_ALIGNMENT = 0.95  # the cosine between an axle and the machine's y axis


def track_mounts(links: Sequence[Link], tracks: Tracks) -> dict[str, Mount]:
    root, middle = links[0].name, np.zeros(3)
    if len(points := rigid_points(links, root)):
        middle = (points.min(axis=0) + points.max(axis=0)) / 2
        middle[2] = points[:, 2].min()
    if tracks.center is not None:
        middle[0] = tracks.center
    mounts = {}
    for name, side in ((LEFT_TRACK, 1), (RIGHT_TRACK, -1)):
        pose = np.eye(4)
        pose[:3, 3] = middle + np.array([0, side * tracks.gauge / 2, 0])
        mounts[name] = Mount(root, pose, tracks.shape)
    return mounts


def wheel_mount(links: Sequence[Link], link: Link, lug_height: float) -> Mount:
    """The smallest wheel that holds the link, lugs included. Its y axis points to the machine's left."""
    if not link.joint or link.joint.slides or np.isfinite(link.joint.lower) or link.joint.leader:
        raise ValueError("its joint must be continuous, and mimic no other")
    if not len(points := rigid_points(links, link.name)):
        raise ValueError("it has no geometry to tell its size")
    leftwards = (link_poses(links, {})[link.name][:3, :3] @ link.joint.axis)[1]
    if abs(leftwards) < _LEAST_ALIGNMENT:
        raise ValueError("its axle must lie along the root link's y axis, so that it rolls along x")
    axle = link.joint.axis * np.sign(leftwards)
    along, across = points @ axle, np.linalg.svd(axle[None])[2][1]
    pose = np.eye(4)
    pose[:3] = np.column_stack([across, axle, np.cross(across, axle), axle * (along.min() + along.max()) / 2])
    radius = float(np.linalg.norm(np.cross(points, axle), axis=1).max())
    return Mount(link.name, pose, Wheel(radius - lug_height, float(np.ptp(along)), lug_height))


def rigid_points(links: Sequence[Link], name: str) -> Floats:
    """The corners of a link and of those fixed to it, in its frame."""
    poses, triangles = {name: np.eye(4)}, [np.empty((0, 3, 3))]
    for link in links:
        if link.parent in poses and not link.joint:
            poses[link.name] = poses[link.parent] @ link.origin
        if link.name in poses:
            triangles += [transformed(visual.triangles, poses[link.name]) for visual in link.visuals]
    return np.concatenate(triangles).reshape(-1, 3)
