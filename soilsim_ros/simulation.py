"""A simulator driven by transforms: all of the node that is not ROS."""

from collections.abc import Callable, Iterable
from typing import Any

from soilsim_core import Pose, Simulator
from soilsim_ros.parameters import Settings
from soilsim_ros.timeline import Timeline
from soilsim_ros.transform import Transform
from soilsim_ros.transform_tree import TransformTree


class Simulation:
    def __init__(self, settings: Settings, warn: Callable[[str], object]) -> None:
        """`warn` is told of each transform or pose that is dropped."""
        self.settings = settings
        self._warn = warn
        self._tree = TransformTree()
        self.stamp = 0  # of the latest poses stepped, in nanoseconds
        self.reset()

    def reset(self) -> None:
        """Start again on untouched ground. Each body comes back at its next pose."""
        settings = self.settings
        frames = {name: body.frame for name, body in settings.bodies.items()}
        self._tree.forget_motion()
        self.timeline = Timeline(self._tree, settings.frame_id, frames)
        self.simulator = Simulator(settings.terrain, settings.soil, seed=settings.seed)
        self.dropped_poses = 0

    def receive(self, transforms: Iterable[Any], *, static: bool) -> None:
        """Take the transforms of one /tf or /tf_static message."""
        for message in transforms:
            try:
                self._tree.add_message(message, static=static)
            except ValueError as error:
                self._drop(f"'{message.header.frame_id}' -> '{message.child_frame_id}'", error)

    def advance(self, now: int) -> bool:
        """Step through every pose that is ready up to `now`, and tell whether there was one."""
        moments = self.timeline.advance(now)
        for stamp, poses in moments:
            self._move(poses)
            self.stamp = stamp
        return bool(moments)

    def _move(self, transforms: dict[str, Transform]) -> None:
        try:
            poses = {name: Pose(each.position, each.orientation) for name, each in transforms.items()}
            for name, pose in poses.items():
                if name not in self.simulator.bodies:
                    self.simulator.add_body(name, self.settings.bodies[name].shape, pose)
            self.simulator.step(poses)
        except ValueError as error:
            if len(transforms) == 1:
                self._drop(next(iter(transforms)), error)
                return
            # One body's bad pose must not hold the others back.
            for name, transform in transforms.items():
                self._move({name: transform})

    def _drop(self, what: str, error: ValueError) -> None:
        self.dropped_poses += 1
        self._warn(f"dropped a pose of {what}: {error}")
