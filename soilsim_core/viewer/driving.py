"""Let a person work one of the preset machines from the browser, in real time. This imports MuJoCo."""

import math
import threading
import time
from typing import NoReturn

import numpy as np

from ..drawing import shading
from ..dynamics import Fleet
from ..machines import MachineModel
from ..machines.presets import READY_POSTURES
from ..simulator import Simulator
from ..soil import Soil
from ..terrain import Terrain
from . import panel
from .levers import LEVERS, Levers
from .viewer import Viewer

_FRAME_SECONDS = 1 / 30
_MOST_CATCHING_UP = 0.25  # seconds: after a longer hold-up, the machine loses time rather than leaps
_SIDE, _CELL = 60.0, 0.05  # of the site, in metres
_HEAP = (8.0, 0.0), 6.0  # where, and its m³
_BED_LOAD = (-0.7, 0.0), 3.0


class Cab:
    """The controls and the readings of one machine on a practice site."""

    def __init__(self, viewer: Viewer, preset: str, soil: Soil) -> None:
        self._viewer, self._preset, self._soil, self._terrain = viewer, preset, soil, _practice_ground()
        self.fleet = self._new_fleet()
        self._behind = 0.0  # seconds that are yet to be stepped
        gui = viewer.page.server.gui
        self._fault = gui.add_html("")
        self._choice = gui.add_dropdown("Machine", list(LEVERS), initial_value=preset)
        self._folder = gui.add_folder("Levers")
        with self._folder:
            self._levers = Levers(gui, preset)
        # Callbacks run on other threads, so they leave the work to `advance`.
        self._wants_stop, self._wants_reset = threading.Event(), threading.Event()
        gui.add_button("Stop (space)", color="red").on_click(lambda _: self._wants_stop.set())
        gui.add_command("Stop", hotkey="space").on_trigger(lambda _: self._wants_stop.set())
        gui.add_button("Reset", color="gray").on_click(lambda _: self._wants_reset.set())
        viewer.page.server.on_client_disconnect(lambda _: self._wants_stop.set())

    def run(self) -> NoReturn:
        last = time.monotonic()
        while True:
            time.sleep(max(last + _FRAME_SECONDS - time.monotonic(), 0.0))
            last, before = time.monotonic(), last
            self.advance(min(last - before, _MOST_CATCHING_UP))

    def advance(self, seconds: float) -> None:
        """Obey the controls for so long, and show the result. With no browser, the levers are centred."""
        if self._wants_reset.is_set() or self._choice.value != self._preset:
            self._wants_reset.clear()
            self._reset()
        if self._wants_stop.is_set() or not self._viewer.page.is_watched:
            self._wants_stop.clear()
            self._levers.centre()
        machine = self.fleet.machines[self._preset]
        self._levers.work(machine)
        steps, self._behind = divmod(self._behind + seconds, self.fleet.timestep)
        self.fleet.step(int(steps))

        fault = machine.fault and f"The {machine.name} has stopped: {machine.fault}. Press Reset."
        self._fault.content = panel.paragraph(fault or "", shading.FORCE)
        (tool,) = (machine.bodies[name] for name in machine.model.tools)
        payload = f"{tool.payload_volume:.2f} m³, {tool.payload_mass:,.0f} kg"
        readings = f"Payload: {payload}\nForce on the tool: {math.hypot(*tool.force) / 1e3:.0f} kN"
        with self._viewer.page.server.atomic():  # or the machine would shake against the camera
            self._viewer.show(self.fleet, caption=readings)
            self._viewer.page.follow(np.array([*machine.pose.position[:2], 0.0]))

    def _reset(self) -> None:
        if self._choice.value in LEVERS:
            self._preset = self._choice.value
        panel.set_value(self._choice, self._preset)
        self.fleet = self._new_fleet()
        self._levers.remove()
        with self._folder:
            self._levers = Levers(self._viewer.page.server.gui, self._preset)

    def _new_fleet(self) -> Fleet:
        fleet = Fleet(Simulator(self._terrain, self._soil))
        fleet.add(self._preset, MachineModel.preset(self._preset, posture=READY_POSTURES.get(self._preset)))
        if self._preset != "excavator":
            fleet.sim.pour(*(_BED_LOAD if self._preset == "carrier" else _HEAP))
        return fleet


def _practice_ground() -> Terrain:
    """Level in the middle, and rolling beyond, since on plain ground no travel would show."""
    axis = np.arange(-_SIDE / 2, _SIDE / 2, _CELL) + _CELL / 2
    x, y = axis[:, None], axis
    rolling = np.clip((np.hypot(x - 3.0, y) - 6.0) / 8.0, 0.0, 1.0)
    waves = np.sin(x / 2.3 + np.sin(y / 4.1)) * np.cos(y / 1.9 + np.sin(x / 5.3))
    return Terrain.from_heights(0.35 * rolling**2 * (3 - 2 * rolling) * waves, _CELL)
