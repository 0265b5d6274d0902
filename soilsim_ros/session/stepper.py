"""Step the simulator through the bodies' poses: dig along each move, and teleport across each jump."""

from collections.abc import Callable, Mapping

from soilsim_core import Body, Mesh, Pose, Track, Wheel
from soilsim_core.body import TrackBody
from soilsim_ros.errors import RecurringWarning, Warn
from soilsim_ros.session import setup_checks
from soilsim_ros.session.site import Site
from soilsim_ros.session.tf_intake import TfIntake
from soilsim_ros.tf.extent import Box, groups_of
from soilsim_ros.tf.motion import Moment, MotionRecord, Waypoint
from soilsim_ros.tf.stamps import NEVER
from soilsim_ros.tf.timeline import PATIENCE
from soilsim_ros.tf.transform import Transform

Observer = Callable[[dict[str, Waypoint]], object]


class Stepper:
    def __init__(self, site: Site, tf: TfIntake, warn: Warn, advise: Callable[[str], object]) -> None:
        self._site, self._tf, self._warn, self._advise = site, tf, warn, advise
        self.stamp = 0  # of the latest poses stepped, in nanoseconds
        self.steps = 0  # counts the moments played
        self._records: dict[str, MotionRecord] = {}
        self._poses: dict[str, Transform] = {}
        self._forewarned: list[Observer] = []
        self._observers: list[Observer] = []
        self._shapes: dict[str, Mesh] = {}
        self._mounts: dict[str, Transform] = {}
        self._tracks: set[str] = set()
        self._boxes: dict[str, Box] = {}
        self._arriving: set[str] = set()  # with no path from where they are to their next pose
        self._advised: set[str] = set()

    @property
    def records(self) -> Mapping[str, MotionRecord]:
        """Of the bodies that TF has placed."""
        return self._records

    def pose_of(self, body: Body) -> Transform:
        """Of the body's frame. `body.pose` is that of its shape, and builds and checks a Pose each time."""
        if known := self._poses.get(body.name):
            return known
        pose, mount = Transform.of(body.pose), self.mount_of(body)
        return pose @ mount.inverse() if mount else pose

    def mount_of(self, body: Body) -> Transform | None:
        """The pose of its shape in its frame, if the two differ."""
        return self._mounts.get(body.name)

    def forewarn(self, observer: Observer) -> None:
        """It is told of each step before it is taken, though the simulator may yet refuse it."""
        self._forewarned.append(observer)

    def observe(self, observer: Observer) -> None:
        """It is told of each step taken."""
        self._observers.append(observer)

    def follow(self, name: str, frame: str, shape: Mesh, mount: Transform | None = None) -> None:
        """The body appears at its next pose, and cuts nothing on the way there."""
        in_frame, axle = shape, None
        if mount:
            self._mounts[name], in_frame = mount, Mesh(mount.apply_to_all(shape.vertices), shape.faces)
        if isinstance(shape, Wheel):
            axle = (mount or Transform()).apply_to_all([(0, -shape.width / 2, 0), (0, shape.width / 2, 0)])
        elif isinstance(shape, Track):
            self._tracks.add(name)
        self._tf.timeline.follow(name, frame, in_frame, axle)
        self._shapes[name], self._boxes[name] = shape, Box(in_frame)
        self._arriving.add(name)
        self._advised.discard(name)

    def forget(self, name: str) -> None:
        self._tf.timeline.forget(name)
        for by_body in (self._records, self._poses, self._shapes, self._mounts, self._boxes):
            by_body.pop(name, None)
        self._tracks.discard(name)

    def restart(self, now: int) -> None:
        """For a new simulator. Each body must be followed again, and starts at its pose at `now`."""
        self._tf.restart(now)
        self._records.clear()
        self._poses.clear()

    def count_step(self, stamp: int) -> None:
        """One that the driven machines have taken."""
        self.steps, self.stamp = self.steps + 1, stamp

    def play(self, moments: list[Moment]) -> bool:
        """Tells whether there was anything to step."""
        for moment in moments:
            for observe in self._forewarned:
                observe(moment.waypoints)
            self.steps += 1
            moved: dict[str, Waypoint] = {}
            for group in self._groups(moment.waypoints):
                moved |= self._move({name: moment.waypoints[name] for name in group})
            self._record(moved)
        return bool(moments)

    def _groups(self, waypoints: dict[str, Waypoint]) -> list[list[str]]:
        """Distant bodies are stepped one by one, so it does not matter whether one has overtaken another."""
        if len(waypoints) == 1:
            return [list(waypoints)]
        swept, placed = {}, self._site.simulator.bodies
        for name, waypoint in waypoints.items():
            start = self.pose_of(placed[name]) if name in placed else waypoint.pose
            swept[name] = self._boxes[name].swept(start, waypoint.pose)
        return groups_of(swept)

    def _move(self, waypoints: dict[str, Waypoint]) -> dict[str, Waypoint]:
        """Gives the waypoints that were reached."""
        for name, waypoint in waypoints.items():
            if waypoint.jump:
                self._arriving.add(name)
        try:
            poses = {name: self._shape_pose(name, pose) for name, (_, pose, _) in waypoints.items()}
            if not self._arriving.isdisjoint(poses):
                self._admit({name: pose for name, pose in poses.items() if name in self._arriving})
            for name in self._tracks.intersection(poses):
                _run_belt(self._site.simulator.bodies[name], poses[name])
            self._site.simulator.step(poses)
        except ValueError as error:
            if len(waypoints) == 1:
                (name,) = waypoints
                self._tf.drop(f"a pose of {name}", error)
                self._arriving.add(name)
                return {}
            # One body's bad pose must not hold the others back.
            return {name: waypoint for name, waypoint in waypoints.items() if self._move({name: waypoint})}
        for name, pose in poses.items():
            self._poses[name] = waypoints[name].pose if name in self._mounts else Transform.of(pose)
        return waypoints

    def _shape_pose(self, name: str, pose: Transform) -> Pose:
        if name in self._mounts:
            pose @= self._mounts[name]
        return Pose(pose[:3], pose[3:])

    def _record(self, waypoints: dict[str, Waypoint]) -> None:
        for name, waypoint in waypoints.items():
            before = self._records.get(name) or MotionRecord()
            self._records[name] = before.after(waypoint)
            if waypoint.jump:
                self._warn(RecurringWarning(f"jump of {name}", f"{name} {self._records[name].last_jump}"))
            was_overtaken = max(before.stamp, self.stamp - PATIENCE) <= waypoint.stamp < self.stamp
            if waypoint.stamp > NEVER and not was_overtaken:
                self.stamp = waypoint.stamp
        for observe in self._observers if waypoints else ():
            observe(waypoints)

    def _admit(self, poses: dict[str, Pose]) -> None:
        simulator = self._site.simulator
        for name in sorted(poses.keys() - self._advised):
            self._advised.add(name)
            if remark := setup_checks.on_place(poses[name].position, simulator.terrain, self._site.source):
                self._advise(f"{name} {remark}")
        if placed := {name: pose for name, pose in poses.items() if name in simulator.bodies}:
            simulator.teleport(placed)
        for name, pose in poses.items():
            if name not in placed:
                simulator.add_body(name, self._shapes[name], pose)
        self._arriving -= poses.keys()


def _run_belt(track: Body, goal: Pose) -> None:
    """TF says nothing of a belt, so it runs as far as the track moves along its own x axis."""
    assert isinstance(track, TrackBody)
    track.belt = (Transform.of(track.pose).inverse() @ Transform.of(goal)).x
