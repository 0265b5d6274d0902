"""Say what a sample of TF is, and read one from a message."""

from typing import Any

from soilsim_ros.tf.stamps import nanoseconds
from soilsim_ros.tf.transform import Transform

Sample = tuple[str, str, int, Transform]  # with the parent, the child and the stamp


def sample_of(message: Any) -> Sample:
    """Of anything with the fields of geometry_msgs/TransformStamped."""
    header, p, q = message.header, message.transform.translation, message.transform.rotation
    pose = Transform(p.x, p.y, p.z, q.x, q.y, q.z, q.w)
    return header.frame_id, message.child_frame_id, nanoseconds(header.stamp), pose
