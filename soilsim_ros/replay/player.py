"""Hand a bag's messages to a Simulation, as the node's subscriptions and timer would have."""

from collections.abc import Callable, Iterable

from soilsim_ros.config.link_shapes import report_shape
from soilsim_ros.replay.bag import Bag, Entry
from soilsim_ros.replay.clock import RecorderClock, SimulatedClock, Timer
from soilsim_ros.replay.console import Console
from soilsim_ros.replay.message_types import CLOCK, STRING, TF
from soilsim_ros.replay.remapping import NameResolver
from soilsim_ros.replay.site_source import SiteSource
from soilsim_ros.session.health import tf_obstacle
from soilsim_ros.session.shape_source import ShapeSource
from soilsim_ros.session.simulation import Simulation
from soilsim_ros.tf.stamps import NEVER, SECOND
from soilsim_ros.tf.timeline import PATIENCE

# By then, a body that has not begun is unlikely to, and its user would rather not wait for the end.
_EARLY_CHECK = 10 * SECOND


class Player:
    def __init__(
        self, bag: Bag, simulation: Simulation, names: NameResolver, console: Console, *, use_sim_time: bool
    ) -> None:
        """Refuses a bag that lacks a topic that the simulation cannot do without."""
        self._bag, self._simulation, self._console = bag, simulation, console
        self._handlers: dict[tuple[str, str], Callable[[Entry], None]] = {}  # by topic and type
        self._timer = Timer(simulation.settings.step_rate)
        self._now = 0
        self._unread = 0
        self._listen_for_tf(names)
        self._listen_for_clock(names, use_sim_time)
        self._listen_for_descriptions(names)
        self._listen_for_site(names)
        self._report_shapes(simulation.bodies)

    def play(self) -> None:
        total = self._unread = self._bag.count(self._handlers)
        start, is_checked = None, False
        for entry in self._bag.entries(self._handlers):
            for tick in self._timer.ticks_until(entry.time):
                self._simulation.advance(self._clock.at(tick))
            self._handlers[entry.topic, entry.type](entry)
            self._now = self._clock.at(entry.time)
            if self._site:
                self._site.poll(self._now)

            self._unread -= 1
            start = entry.time if start is None else start
            self._console.show_progress(1 - self._unread / total, (entry.time - start) / SECOND)
            if not is_checked and entry.time - start > _EARLY_CHECK:
                is_checked = True
                for obstacle in self._obstacles():
                    self._console.say(f"so far, {obstacle}")
        self._simulation.finish()

    def shortfalls(self) -> list[str]:
        """After `play`: why the result is not all that the parameters and the bag promised."""
        found = []
        if self._unread > 0:
            found.append(
                f"{self._bag.path} is truncated, or its index is wrong: "
                f"{self._unread:,} of the {self._bag.count(self._handlers):,} messages needed are missing"
            )
        return found + self._obstacles()

    def early_ends(self) -> list[str]:
        """After `play`: the bodies whose TF stopped while that of other links or bodies went on."""
        simulation, found = self._simulation, []
        settings = simulation.settings
        for name, record in simulation.stepper.records.items():
            chain = simulation.tf.chain_to(simulation.bodies[name].frame)
            if not chain:
                found.append(f"{name} was lost: {tf_obstacle(simulation, name, self._now)}")
            elif chain.moving and record.stamp > NEVER:
                last = min(chain.moving, key=lambda link: link.newest)
                early = max(simulation.stamp, *(link.newest for link in chain.moving)) - record.stamp
                if early > settings.limits.longest_gap + PATIENCE:
                    found.append(f"{name} stands for the last {early / SECOND:.1f} s, since {last} stops")
        return found

    def _listen_for_tf(self, names: NameResolver) -> None:
        moving, static = names.topic("/tf"), names.topic("/tf_static")
        self._handlers |= {(moving, TF): self._receive_tf, (static, TF): self._receive_tf_static}
        recorded = self._bag.topics(TF)
        self._tf_hint = ""
        if others := [topic for topic in recorded if topic not in (moving, static)]:
            rules = {"/tf_static" if "static" in topic else "/tf": topic for topic in reversed(others)}
            options = " ".join(f"-r {old}:={new}" for old, new in sorted(rules.items()))
            self._tf_hint = f". The bag has TF on {', '.join(others)}: try {options}"
        if moving not in recorded:
            raise ValueError(f"{self._bag.path} has no TF on {moving}, so nothing moves{self._tf_hint}")
        if static not in recorded and not others:
            self._tf_hint = f". The bag has nothing on {static}"

    def _listen_for_clock(self, names: NameResolver, use_sim_time: bool) -> None:
        """With no /clock, the time of recording stands in, as it does under `ros2 bag play --clock`."""
        self._clock: RecorderClock | SimulatedClock = RecorderClock()
        topic = names.topic("/clock")
        if use_sim_time and topic in self._bag.topics(CLOCK):
            self._clock = clock = SimulatedClock()
            self._handlers[topic, CLOCK] = lambda entry: clock.set(entry.decoded())

    def _listen_for_descriptions(self, names: NameResolver) -> None:
        self._shapes = {
            name: ShapeSource(self._simulation.bodies, name, body.source, names.topic)
            for name, body in self._simulation.bodies.items()
            if body.source
        }
        recorded = self._bag.topics(STRING)
        for name, source in self._shapes.items():
            if source.names.keys().isdisjoint(recorded):
                hint = source.hint(recorded) or f": set {name}.file to the URDF"
                raise ValueError(f"{name}: {self._bag.path} has no {source.wanted}{hint}")
            self._handlers |= {(topic, STRING): self._receive_description for topic in source.names}

    def _listen_for_site(self, names: NameResolver) -> None:
        self._site = None
        survey = self._simulation.settings.survey
        if survey and not self._simulation.has_site:
            self._site = site = SiteSource(self._simulation, survey, names, self._console.say)
            if site.topic not in (recorded := self._bag.topics(site.type)):
                hint = f", but on {', '.join(recorded)}" if recorded else ""
                raise ValueError(f"terrain: {self._bag.path} has no {site.type} on {site.topic}{hint}")
            self._handlers[site.topic, site.type] = site.receive

    def _receive_tf(self, entry: Entry) -> None:
        message = entry.decoded()
        if isinstance(self._clock, RecorderClock):
            self._clock.notice(message, entry.time)
        self._simulation.tf.receive(message, self._clock.at(entry.time), static=False)

    def _receive_tf_static(self, entry: Entry) -> None:
        self._simulation.tf.receive(entry.decoded(), self._clock.at(entry.time), static=True)

    def _receive_description(self, entry: Entry) -> None:
        description = entry.decoded().data
        for source in self._shapes.values():
            try:
                self._report_shapes(source.receive(entry.topic, description))
            except ValueError as error:
                self._console.say(str(error))

    def _report_shapes(self, bodies: Iterable[str]) -> None:
        for name in bodies:
            report_shape(name, self._simulation.bodies[name], self._console.say, self._console.say)

    def _obstacles(self) -> list[str]:
        if self._site and not self._simulation.has_site:
            return [f"terrain: {self._site.obstacle}"]
        causes = {name: self._why_not_begun(name) for name in self._simulation.bodies}
        return [f"{name}: {cause}" for name, cause in causes.items() if cause]

    def _why_not_begun(self, name: str) -> str | None:
        simulation = self._simulation
        body, record = simulation.bodies[name], simulation.stepper.records.get(name)
        if not body.shape:
            return f"the bag has no usable {self._shapes[name].wanted}"
        if record and (record.followed or record.jumps or record.stamp == NEVER):
            return None
        cause = tf_obstacle(simulation, name, self._now)
        if not simulation.tf.chain_to(body.frame):
            return f"{cause}{self._tf_hint}"
        return cause or (None if record else "TF has given it no usable pose")
