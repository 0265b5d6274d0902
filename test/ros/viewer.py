"""Keeps markers as RViz does: each until it is replaced or deleted."""

import numpy as np
from rclpy.serialization import deserialize_message
from triangle_measures import upward_areas
from visualization_msgs.msg import Marker, MarkerArray

from soilsim_ros.node import qos
from soilsim_ros.node.rviz import serialization


class Viewer:
    def __init__(self):
        self._shown = {}

    @classmethod
    def of(cls, stack, profile=qos.LATCHED):
        viewer = cls()
        viewer.subscription = stack.node.create_subscription(
            MarkerArray, "soilsim/markers", viewer.receive, profile, raw=True
        )
        return viewer

    @classmethod
    def showing(cls, picture):
        viewer = cls()
        viewer.receive(serialization.array(list(picture.values()), 0))
        return viewer

    def receive(self, serialized):
        for marker in deserialize_message(serialized, MarkerArray).markers:
            if marker.action == Marker.DELETEALL:
                self.reset()
            elif marker.action == Marker.DELETE:
                self._shown.pop((marker.ns, marker.id), None)
            else:
                assert marker.points, "RViz takes a marker with no points for an error"
                points = np.array([(point.x, point.y, point.z) for point in marker.points], np.float32)
                assert np.isfinite(points).all()
                origin = marker.pose.position
                self._shown[marker.ns, marker.id] = marker, points + np.array([origin.x, origin.y, origin.z])

    def reset(self):
        """As RViz's button, which the publisher is not told of."""
        self._shown.clear()

    def names(self):
        return {name for name, _ in self._shown}

    def named(self, name):
        return [marker for marker, _ in self._shown.values() if marker.ns == name]

    def points(self, name):
        """In the markers' frame, with the precision that RViz gives them."""
        return np.vstack([np.empty((0, 3)), *(p for marker, p in self._shown.values() if marker.ns == name)])

    def triangles(self, name):
        return self.points(name).reshape(-1, 3, 3)

    def colours(self, name):
        return np.array([(c.r, c.g, c.b) for marker in self.named(name) for c in marker.colors])

    def lowest(self):
        """Of the ground that shows from above."""
        triangles = self.triangles("terrain")
        return triangles[upward_areas(triangles) > 1e-9][..., 2].min(initial=np.inf)

    def area(self):
        return upward_areas(self.triangles("terrain")).sum()
