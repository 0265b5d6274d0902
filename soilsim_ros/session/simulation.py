"""Run a simulation from TF: join the site, the bodies and their poses, and start and advance them."""

from collections.abc import Callable

from soilsim_core import Simulator, Terrain
from soilsim_ros.config.parameters import Settings
from soilsim_ros.errors import RecurringWarning, Warn
from soilsim_ros.session.body_registry import BodyRegistry
from soilsim_ros.session.site import Site
from soilsim_ros.session.stepper import Stepper
from soilsim_ros.session.tf_intake import TfIntake


class Simulation:
    """Its parts last as long as it does. A refused change raises ValueError, and changes nothing."""

    def __init__(self, settings: Settings, warn: Warn, advise: Callable[[str], object] | None = None) -> None:
        """`warn` is told of each jump and dropped pose, and `advise` of a doubtful set-up."""
        advise = advise or (lambda text: warn(RecurringWarning(kind=text, text=text)))
        self.settings = settings
        self.site = Site(settings, advise)
        self.tf = TfIntake(settings, warn)
        self.stepper = Stepper(self.site, self.tf, warn, advise)
        self.bodies = BodyRegistry(self.site, self.tf, self.stepper, advise)
        if settings.terrain:
            self.reset()

    @property
    def has_site(self) -> bool:
        return self.site.has_started

    @property
    def simulator(self) -> Simulator:
        return self.site.simulator

    @property
    def stamp(self) -> int:
        return self.stepper.stamp

    @property
    def edits(self) -> int:
        """Grows with each change that is not a step."""
        return self.site.edits + self.bodies.edits

    @property
    def version(self) -> tuple[int, int]:
        """While it stays the same, so do the soil and the bodies."""
        return self.stepper.steps, self.edits

    def set_site(self, terrain: Terrain, now: int) -> None:
        """The ground to start from and to reset to. It does not replace a simulation that was loaded."""
        self.site.set_terrain(terrain)
        if not self.has_site:
            self._start(self.site.untouched(), now)

    def reset(self) -> None:
        """Start again on untouched ground. Each body comes back at its next pose."""
        untouched = self.site.untouched()
        self.tf.forget_history()
        self._start(untouched, 0)

    def resume(self, saved: Simulator, now: int) -> list[str]:
        """Go on from a save. Gives the bodies that are emptied, for having another shape there."""
        emptied = self.bodies.reconcile(saved)
        self._start(saved, now)
        return emptied

    def advance(self, now: int) -> bool:
        """Step through every pose that is ready up to `now`, and tell whether there was one."""
        return self.stepper.play(self.tf.timeline.advance(now))

    def finish(self) -> bool:
        """At the end of a recording, step through the poses that still wait for the clock or for a body."""
        return self.stepper.play(self.tf.timeline.finish())

    def _start(self, simulator: Simulator, now: int) -> None:
        self.site.start(simulator)
        self.stepper.restart(now)
        self.bodies.follow_all()
