"""Run a simulation: join the site, the bodies on TF and the driven machines, and start and advance them."""

from __future__ import annotations

from collections.abc import Callable
from typing import TYPE_CHECKING

from soilsim_core import Simulator, Terrain
from soilsim_ros.config.parameters import Settings
from soilsim_ros.errors import RecurringWarning, Warn
from soilsim_ros.session.body_registry import BodyRegistry
from soilsim_ros.session.machines import Machines
from soilsim_ros.session.site import Site
from soilsim_ros.session.stepper import Stepper
from soilsim_ros.session.tf_intake import TfIntake

if TYPE_CHECKING:
    from soilsim_core.dynamics import Fleet


class Simulation:
    """Its parts last as long as it does. A refused change raises ValueError, and changes nothing."""

    def __init__(self, settings: Settings, warn: Warn, advise: Callable[[str], object] | None = None) -> None:
        """`warn` is told of each jump and dropped pose, and `advise` of a doubtful set-up."""
        advise = advise or (lambda text: warn(RecurringWarning(kind=text, text=text)))
        self.settings = settings
        self.site = Site(settings, advise)
        self.tf = TfIntake(settings, warn)
        self.stepper = Stepper(self.site, self.tf, warn, advise)
        self.machines = Machines(settings, warn, advise)
        self.bodies = BodyRegistry(self.site, self.tf, self.stepper, self.machines, advise)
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
            untouched = self.site.untouched()
            self._start(untouched, self.machines.fleet_on(untouched), now)

    def reset(self) -> None:
        """Start again on untouched ground. Each body comes back at its next pose."""
        untouched = self.site.untouched()
        fleet = self.machines.fleet_on(untouched)
        self.tf.forget_history()
        self._start(untouched, fleet, 0)

    def resume(self, saved: Simulator, now: int, fleet: Fleet | None = None) -> list[str]:
        """Go on from a save. Gives the bodies that are emptied, for having another shape there."""
        emptied = self.bodies.reconcile(saved)
        self._start(saved, self.machines.fleet_on(saved, fleet), now)
        return emptied

    def advance(self, now: int) -> bool:
        """Step through the poses that are ready and the machines' steps up to `now`. Were there any?"""
        has_stepped = self.stepper.play(self.tf.timeline.advance(now))
        if self.machines.advance(now) and self.machines.stamp is not None:
            self.stepper.count_step(self.machines.stamp)
            return True
        return has_stepped

    def finish(self) -> bool:
        """At the end of a recording, step through the poses that still wait for the clock or for a body."""
        return self.stepper.play(self.tf.timeline.finish())

    def _start(self, simulator: Simulator, fleet: Fleet | None, now: int) -> None:
        self.site.start(simulator)
        self.machines.start(fleet)
        self.stepper.restart(now)
        self.bodies.follow_all()
