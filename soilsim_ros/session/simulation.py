"""A simulator driven by transforms: all of the node that is not ROS."""

from collections.abc import Callable, Iterable
from dataclasses import replace

import numpy as np

from soilsim_core import Body, CutFill, Mesh, Pose, Simulator, Terrain, check_fits
from soilsim_ros.config.body import BodySettings
from soilsim_ros.config.parameters import Settings
from soilsim_ros.errors import REFUSALS, RecurringWarning, Warn, blaming_parameter, one_line
from soilsim_ros.session import setup_checks
from soilsim_ros.tf.extent import Box, groups_of
from soilsim_ros.tf.stamps import NEVER
from soilsim_ros.tf.timeline import PATIENCE, Moment, Timeline
from soilsim_ros.tf.track import MotionRecord, Waypoint
from soilsim_ros.tf.transform import Transform
from soilsim_ros.tf.tree import Sample, TransformTree

_SAME_STEEL = 1e-6  # metres
_MAX_POUR_CELLS = 1_000_000  # cubic cells: nothing is stepped while a heap settles


class Simulation:
    """A change that is refused raises ValueError, and changes nothing."""

    def __init__(self, settings: Settings, warn: Warn, advise: Callable[[str], object] | None = None) -> None:
        """`warn` is told of each jump and dropped pose, and `advise` of a doubtful set-up."""
        self.settings = settings
        self._warn, self._advise = warn, advise or (lambda text: warn(RecurringWarning(text, text)))
        self.tree = TransformTree(settings.max_noise)
        self.bodies = dict(settings.bodies)  # those to follow, whether or not TF has placed them
        self.stamp = 0  # of the latest poses stepped, in nanoseconds
        self.records: dict[str, MotionRecord] = {}  # of the bodies that TF has placed
        self.dropped_poses = 0
        self.edits = 0  # counts the changes that are not steps
        self.observers: list[Callable[[dict[str, Waypoint]], object]] = []  # told of each step taken
        self.starts = 0  # counts the simulators: a reset or a load brings a new one
        self.cut_fill: CutFill | None = None
        self._site = settings.terrain
        self._simulator: Simulator | None = None
        self._arriving: set[str] = set()  # with no path from where they are to their next pose
        self._advised: set[str] = set()
        self._boxes: dict[str, Box] = {}
        self.timeline = Timeline(self.tree, settings.frame_id, settings.limits, warn)
        if self._site:
            self.reset()

    @property
    def has_site(self) -> bool:
        return self._simulator is not None

    @property
    def simulator(self) -> Simulator:
        if self._simulator is None:
            raise ValueError("no site has come yet")
        return self._simulator

    @property
    def parked(self) -> list[Body]:
        """The bodies of a saved simulation that nothing moves."""
        placed = self.simulator.bodies.items()
        return [body for name, body in placed if name not in self.bodies or not self.bodies[name].shape]

    def set_site(self, terrain: Terrain, now: int) -> None:
        """The ground to start from and to reset to. It does not replace a simulation that was loaded."""
        self._site = terrain
        if not self.has_site:
            self._begin(self._untouched(terrain), now)

    def reset(self) -> None:
        """Start again on untouched ground. Each body comes back at its next pose."""
        if self._site is None:
            raise ValueError("no site has come yet")
        self.tree.forget_motion()
        self._begin(self._untouched(self._site), 0)
        self.dropped_poses = 0

    def resume(self, saved: Simulator, now: int) -> list[str]:
        """Go on from a save. Gives the bodies that are emptied, for having another shape there."""
        shapes = {name: body.shape for name, body in self.bodies.items() if body.shape}
        for name, shape in shapes.items():
            with blaming_parameter(name):
                check_fits(shape, saved.terrain)
        emptied = [name for name, shape in shapes.items() if _remove_if_unlike(saved, name, shape)]
        self._begin(saved, now)
        return emptied

    def add_body(self, name: str, body: BodySettings, now: int) -> None:
        """It appears at its present pose. It takes over a parked body of that name, and its load."""
        if name in self.bodies:
            raise ValueError(f"there is already a body named {name}")
        self._check_fits(body.shape)
        self.timeline.close_past(now)
        self._enrol(name, body)

    def set_shape(self, name: str, shape: Mesh) -> bool:
        """Tells whether the shape is new. A body that changes shape drops its load."""
        body = self.bodies[name]
        if body.shape and _alike(body.shape, shape):
            return False
        self._check_fits(shape)
        self._enrol(name, replace(body, shape=shape))
        return True

    def remove_body(self, name: str) -> float:
        """Gives the volume of the load that it drops."""
        placed = self.simulator.bodies if self.has_site else {}
        if name not in self.bodies and name not in placed:
            raise ValueError(
                f"there is no body named {name!r} (bodies: {', '.join({**self.bodies, **placed}) or 'none'})"
            )
        load = 0.0
        if name in placed:
            load = placed[name].payload_volume
            self.simulator.remove_body(name)
        self.bodies.pop(name, None)
        self.records.pop(name, None)
        self._boxes.pop(name, None)
        self.timeline.forget(name)
        self.edits += 1
        return load

    def pour(self, x: float, y: float, volume: float) -> None:
        most = _MAX_POUR_CELLS * self.simulator.terrain.cell_size**3
        if not 0 < volume <= most:
            raise ValueError(f"volume must be over 0 and at most {most:.4g} m3 at a time, not {volume}")
        self.simulator.pour((x, y), volume)
        self.edits += 1

    def receive(self, samples: Iterable[Sample], now: int, *, static: bool) -> None:
        """Take the transforms of one /tf or /tf_static message, which came at `now` by the node's clock."""
        self.timeline.set_clock(now)
        for parent, child, stamp, transform in samples:
            try:
                if rewind := self.tree.add(parent, child, None if static else stamp, transform):
                    self.timeline.rewind(rewind)
            except ValueError as error:
                self.drop(f"a pose of '{parent}' -> '{child}'", error)
        self.timeline.update()

    def drop(self, what: str, error: ValueError) -> None:
        self.dropped_poses += 1
        self._warn(RecurringWarning(f"dropped {what}", f"dropped {what}: {error}"))

    def advance(self, now: int) -> bool:
        """Step through every pose that is ready up to `now`, and tell whether there was one."""
        return self._play(self.timeline.advance(now))

    def finish(self) -> bool:
        """At the end of a recording, step through the poses that still wait for the clock or for a body."""
        return self._play(self.timeline.finish())

    @property
    def _source(self) -> setup_checks.Source:
        if self.simulator.terrain is not self._site:
            return "save"
        return "survey" if self.settings.survey else "level"

    def _untouched(self, site: Terrain) -> Simulator:
        return Simulator(site, self.settings.soil, seed=self.settings.seed, gravity=self.settings.gravity)

    def _begin(self, simulator: Simulator, now: int) -> None:
        self._simulator, self.cut_fill = simulator, self._against_design(simulator)
        self.starts += 1
        self.timeline = Timeline(self.tree, self.settings.frame_id, self.settings.limits, self._warn)
        self.records.clear()
        self.timeline.close_past(now)
        self.edits += 1
        for name, body in self.bodies.items():
            self._enrol(name, body)

    def _against_design(self, simulator: Simulator) -> CutFill | None:
        if not (design := self.settings.design):
            return None
        if self.cut_fill and simulator.terrain is self.simulator.terrain:
            self.cut_fill.switch_to(simulator)
            return self.cut_fill
        try:
            return design.against(simulator)
        except REFUSALS as error:
            self._advise(f"this site has no design, and so no cut and fill: {one_line(error)}")
            return None

    def _check_fits(self, shape: Mesh | None) -> None:
        if shape and self.has_site:
            check_fits(shape, self.simulator.terrain)

    def _enrol(self, name: str, body: BodySettings) -> None:
        self.bodies[name] = body
        self.edits += 1
        if not (body.shape and self.has_site):
            return
        if _remove_if_unlike(self.simulator, name, body.shape):
            self._advise(f"{name} has changed shape, so any load is dropped")
        self.timeline.follow(name, body.frame, body.shape)
        self._boxes[name] = Box(body.shape)
        self._arriving.add(name)
        self._advised.discard(name)
        if remark := setup_checks.on_size(body.shape, self.simulator.terrain):
            self._advise(f"{name} {remark}")

    def _play(self, moments: list[Moment]) -> bool:
        for moment in moments:
            moved: dict[str, Waypoint] = {}
            for group in self._groups(moment.waypoints):
                moved |= self._move({name: moment.waypoints[name] for name in group})
            self._record(moved)
        return bool(moments)

    def _groups(self, waypoints: dict[str, Waypoint]) -> list[list[str]]:
        """Distant bodies are stepped one by one, so it does not matter whether one has overtaken another."""
        if len(waypoints) == 1:
            return [list(waypoints)]
        swept, placed = {}, self.simulator.bodies
        for name, waypoint in waypoints.items():
            box, start = (
                self._boxes[name],
                Transform.of(placed[name].pose) if name in placed else waypoint.pose,
            )
            swept[name] = box.at(start).joined(box.at(waypoint.pose))
        return groups_of(swept)

    def _move(self, waypoints: dict[str, Waypoint]) -> dict[str, Waypoint]:
        """Gives the waypoints that were reached."""
        self._arriving.update(name for name, waypoint in waypoints.items() if waypoint.jump)
        try:
            poses = {
                name: Pose(each.pose.position, each.pose.orientation) for name, each in waypoints.items()
            }
            if arrivals := {name: pose for name, pose in poses.items() if name in self._arriving}:
                self._admit(arrivals)
            self.simulator.step(poses)
        except ValueError as error:
            if len(waypoints) == 1:
                (name,) = waypoints
                self.drop(f"a pose of {name}", error)
                self._arriving.add(name)
                return {}
            # One body's bad pose must not hold the others back.
            return {name: waypoint for name, waypoint in waypoints.items() if self._move({name: waypoint})}
        return waypoints

    def _record(self, waypoints: dict[str, Waypoint]) -> None:
        for name, waypoint in waypoints.items():
            before = self.records.get(name, MotionRecord())
            self.records[name] = before.after(waypoint)
            if waypoint.jump:
                self._warn(RecurringWarning(f"jump of {name}", f"{name} {self.records[name].last_jump}"))
            was_overtaken = max(before.stamp, self.stamp - PATIENCE) <= waypoint.stamp < self.stamp
            if waypoint.stamp > NEVER and not was_overtaken:
                self.stamp = waypoint.stamp
        for observe in self.observers if waypoints else ():
            observe(waypoints)

    def _admit(self, poses: dict[str, Pose]) -> None:
        simulator = self.simulator
        for name in sorted(poses.keys() - self._advised):
            self._advised.add(name)
            if remark := setup_checks.on_place(poses[name].position, simulator.terrain, self._source):
                self._advise(f"{name} {remark}")
        if placed := {name: pose for name, pose in poses.items() if name in simulator.bodies}:
            simulator.teleport(placed)
        for name, pose in poses.items():
            if name not in placed and (shape := self.bodies[name].shape):
                simulator.add_body(name, shape, pose)
        self._arriving -= poses.keys()


def _remove_if_unlike(simulator: Simulator, name: str, shape: Mesh) -> bool:
    unlike = name in simulator.bodies and not _alike(simulator.bodies[name].shape, shape)
    if unlike:
        simulator.remove_body(name)
    return unlike


def _alike(first: Mesh, second: Mesh) -> bool:
    ours, theirs = first.vertices[first.faces], second.vertices[second.faces]
    return ours.shape == theirs.shape and np.allclose(ours, theirs, rtol=0, atol=_SAME_STEEL)
