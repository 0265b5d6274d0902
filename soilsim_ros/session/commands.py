"""Carry out the node's services. Each takes a request, and gives the answer's message or raises a refusal."""

from collections.abc import Callable
from concurrent.futures import Future, ThreadPoolExecutor
from copy import copy
from typing import Any

from soilsim_ros.config.body import BodySettings, possible_names, read_body
from soilsim_ros.config.link_shapes import report_shape, with_link_shapes
from soilsim_ros.config.parameters import check_body_name
from soilsim_ros.config.saves import Saves
from soilsim_ros.session.simulation import Simulation

_UNSET = {"grouser_height": -1.0}  # the fields of AddBody for which 0 is a value


class Commands:
    def __init__(
        self,
        simulation: Simulation,
        now: Callable[[], int],
        log_shape: Callable[[str, BodySettings], object] = lambda *_: None,
    ) -> None:
        self._simulation = simulation
        self._now = now
        self._log_shape = log_shape
        self._saves = Saves(simulation.settings.save_folder)

    def reset(self, _request: Any) -> str:
        self._simulation.reset()
        return "The site is as it was at the start."

    def add_body(self, request: Any) -> str:
        name = request.name
        check_body_name(name)
        fields = {
            key: getattr(request, key) for key in (each.partition(".")[2] for each in possible_names(name))
        }
        given = {
            f"{name}.{key}": value if isinstance(value, str | float) else list(value)
            for key, value in fields.items()
            if (value != _UNSET[key] if key in _UNSET else value)
        }
        configured = self._simulation.settings.bodies
        body = configured[name] if name in configured and not given else read_body(name, given)
        bodies = with_link_shapes({**self._simulation.bodies, name: body})
        self._simulation.bodies.add(name, bodies[name], self._now())
        wait = f", once {body.source.topic} gives it link '{body.source.link}'" if body.source else ""
        remarks = self._report([name]) + self._reshape(bodies)
        return " ".join([f"{name} follows '{body.frame}'{wait}.", *remarks])

    def remove_body(self, request: Any) -> str:
        others = {name: body for name, body in self._simulation.bodies.items() if name != request.name}
        remarks = self._reshape(with_link_shapes(others))
        load = self._simulation.bodies.remove(request.name)
        return " ".join([f"Removed {request.name}, which dropped {load:.3f} m3.", *remarks])

    def pour(self, request: Any) -> str:
        self._simulation.site.pour(request.x, request.y, request.volume)
        return f"Poured {request.volume:g} m3 of loose soil at ({request.x:.2f}, {request.y:.2f})."

    def save(self, request: Any) -> Future[str]:
        """Write the simulation as it is now, on a thread that Python waits for before it exits."""
        fleet, writer = copy(self._simulation.machines.fleet), ThreadPoolExecutor(1, "save")
        twin = fleet.sim if fleet else self._simulation.simulator.copy()
        try:
            return writer.submit(
                lambda: (
                    f"Wrote {self._saves.save(twin, request.name, overwrite=request.overwrite, fleet=fleet)}"
                )
            )
        except RuntimeError as error:
            raise OSError(f"cannot save now: {error}") from None
        finally:
            writer.shutdown(wait=False)

    def load(self, request: Any) -> str:
        saved, fleet = self._saves.load(request.name)
        emptied = self._simulation.resume(saved, self._now(), fleet)
        remarks = [f"Loaded {request.name}."]
        if differences := self._simulation.site.unlike_parameters():
            remarks.append(f"Unlike the parameters, it has {', '.join(differences)}.")
        remarks += [f"{name} was saved with another shape, so its load is dropped." for name in emptied]
        remarks += [f"{body.name} stands where it was saved." for body in self._simulation.bodies.parked]
        return " ".join(remarks + self._simulation.machines.remarks())

    def _reshape(self, bodies: dict[str, BodySettings]) -> list[str]:
        changed = self._simulation.bodies.update(bodies)
        return [f"{name} has changed shape, so any load is dropped." for name in changed] + self._report(
            changed
        )

    def _report(self, names: list[str]) -> list[str]:
        """Logs the shapes of these bodies, and gives the same as sentences for the answer."""
        lines: list[str] = []
        for name in names:
            self._log_shape(name, self._simulation.bodies[name])
            report_shape(name, self._simulation.bodies[name], lines.append, lines.append)
        return [f"{line}." for line in lines]
