"""Keep the bodies that follow TF, by name: add them, change their shapes and remove them."""

from collections.abc import Callable, Iterator, Mapping
from dataclasses import replace

import numpy as np

from soilsim_core import Body, Mesh, Simulator, check_fits
from soilsim_core.gear import Gear
from soilsim_ros.config.body import BodySettings
from soilsim_ros.errors import blaming_parameter
from soilsim_ros.session import setup_checks
from soilsim_ros.session.machines import Machines
from soilsim_ros.session.site import Site
from soilsim_ros.session.stepper import Stepper
from soilsim_ros.session.tf_intake import TfIntake

_SAME_STEEL = 1e-6  # metres


class BodyRegistry(Mapping[str, BodySettings]):
    """Whether or not TF has placed them. A change that is refused raises ValueError."""

    def __init__(
        self, site: Site, tf: TfIntake, stepper: Stepper, machines: Machines, advise: Callable[[str], object]
    ) -> None:
        self._machines = machines
        self._site, self._tf, self._stepper, self._advise = site, tf, stepper, advise
        self._bodies = dict(site.settings.bodies)
        self.edits = 0  # counts the changes

    def __getitem__(self, name: str) -> BodySettings:
        return self._bodies[name]

    def __iter__(self) -> Iterator[str]:
        return iter(self._bodies)

    def __len__(self) -> int:
        return len(self._bodies)

    @property
    def parked(self) -> list[Body]:
        """The bodies of a saved simulation that nothing moves."""
        driven = self._driven()
        placed = [(name, body) for name, body in self._site.simulator.bodies.items() if name not in driven]
        return [body for name, body in placed if name not in self or not self[name].shape]

    def add(self, name: str, body: BodySettings, now: int) -> None:
        """It appears at its present pose. It takes over a parked body of that name, and its load."""
        if name in self:
            raise ValueError(f"there is already a body named {name}")
        self._check_fits(body.shape)
        self._tf.timeline.close_past(now)
        self._register(name, body)

    def set_shape(self, name: str, shape: Mesh) -> bool:
        """Tells whether the shape is new. A body that changes shape drops its load."""
        body = self[name]
        if body.shape and _alike(body.shape, shape):
            return False
        self._check_fits(shape)
        self._register(name, replace(body, shape=shape))
        return True

    def update(self, bodies: Mapping[str, BodySettings]) -> list[str]:
        """Bring known bodies up to these settings. Gives the names of those with new shapes."""
        changed = []
        for name, body in bodies.items():
            if body.shape and body.shape is not self[name].shape and self.set_shape(name, body.shape):
                changed.append(name)
            self._bodies[name] = body
        return changed

    def remove(self, name: str) -> float:
        """Gives the volume of the soil that it drops."""
        placed = self._site.simulator.bodies if self._site.has_started else {}
        if name not in self and name not in placed:
            known = ", ".join({**self, **placed}) or "none"
            raise ValueError(f"there is no body named {name!r} (bodies: {known})")
        if name in self._driven():
            raise ValueError(f"{name} is part of a driven machine")
        load = 0.0
        if name in placed:
            load = placed[name].soil_volume
            self._site.simulator.remove_body(name)
        self._bodies.pop(name, None)
        self._stepper.forget(name)
        self.edits += 1
        return load

    def reconcile(self, saved: Simulator) -> list[str]:
        """Take out of a save the bodies that have another shape here, and give their names."""
        shapes = {name: body.shape for name, body in self.items() if body.shape}
        for name, shape in shapes.items():
            with blaming_parameter(name):
                check_fits(shape, saved.terrain)
        return [name for name, shape in shapes.items() if _remove_if_unlike(saved, name, shape)]

    def follow_all(self) -> None:
        """In a simulator that has just started."""
        for name, body in self.items():
            self._register(name, body)

    def _driven(self) -> set[str]:
        return {body.name for machine in self._machines.running.values() for body in machine.bodies.values()}

    def _check_fits(self, shape: Mesh | None) -> None:
        if shape and self._site.has_started:
            check_fits(shape, self._site.simulator.terrain)

    def _register(self, name: str, body: BodySettings) -> None:
        self._bodies[name] = body
        self.edits += 1
        if not (body.shape and self._site.has_started):
            return
        simulator = self._site.simulator
        if _remove_if_unlike(simulator, name, body.shape):
            self._advise(f"{name} has changed shape, so any load is dropped")
        self._stepper.follow(name, body.frame, body.shape, body.mount)
        if remark := setup_checks.on_size(body.shape, simulator.terrain):
            self._advise(f"{name} {remark}")


def _remove_if_unlike(simulator: Simulator, name: str, shape: Mesh) -> bool:
    unlike = name in simulator.bodies and not _alike(simulator.bodies[name].shape, shape)
    if unlike:
        simulator.remove_body(name)
    return unlike


def _alike(first: Mesh, second: Mesh) -> bool:
    if isinstance(first, Gear) or isinstance(second, Gear):
        return repr(first) == repr(second)  # their triangles show no lugs
    ours, theirs = first.vertices[first.faces], second.vertices[second.faces]
    return ours.shape == theirs.shape and np.allclose(ours, theirs, rtol=0, atol=_SAME_STEEL)
