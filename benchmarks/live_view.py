"""Time the updates of the browser's view on a large site, and count the bytes that they send."""

from collections.abc import Iterator
from contextlib import redirect_stdout
from io import StringIO

import numpy as np
from measuring import Row, seconds_of
from view_client import Client
from worksite import rolling_ground

from soilsim_core import Simulator, Soil
from soilsim_core.dynamics import Fleet
from soilsim_core.machines import MachineModel
from soilsim_core.viewer import Viewer

STEPS_A_FRAME = 3  # of 10 ms
# Each is a number of frames, with the joints' velocities and the speed of travel.
MOTIONS = {
    "standing": (30, {}, 0.0),
    "swinging": (30, {"swing_joint": 0.5}, 0.0),
    "digging": (100, {"boom_joint": 0.05, "arm_joint": 0.3, "bucket_joint": 0.4}, 0.0),
    "driving": (200, {"boom_joint": -0.5}, 1.5),
}


def rows() -> Iterator[Row]:
    for size in (20, 200):
        with redirect_stdout(StringIO()):
            viewer = Viewer(port=0)
        with viewer, Client(viewer.url) as client:
            yield from updates(viewer, client, size)


def updates(viewer: Viewer, client: Client, size: int) -> Iterator[Row]:
    fleet = Fleet(Simulator(rolling_ground(size), Soil.preset("loam")))
    machine, site = fleet.add("excavator", MachineModel.preset("excavator"), (-4.0, 0.0)), f"a {size} m site"

    def update() -> tuple[float, int]:
        """Its caption, which is sent last, tells when all has come."""
        caption, before = f"at {fleet.time:.2f} s", client.bytes
        seconds = seconds_of(viewer.show, fleet, None, caption)
        client.read_until(lambda: caption in client.html)
        return seconds, client.bytes - before

    seconds, sent = update()
    yield "show it all", "`Viewer.show`", f"an excavator on {site}", seconds, f"{sent / 1e3:,.0f} kB"
    for name, (frames, velocities, speed) in MOTIONS.items():
        if name == "digging":  # with the teeth down on the ground
            machine.command({"boom_joint": -0.2, "arm_joint": 1.2, "bucket_joint": -1.6})
        fleet.step(400)
        update()
        machine.command(velocities=velocities)
        machine.drive(speed)
        measured = []
        for _ in range(frames):
            fleet.step(STEPS_A_FRAME)
            measured.append(update())
        machine.stop()
        (mean, sent), (longest, _) = np.mean(measured, axis=0), np.max(measured, axis=0)
        comparison = f"{sent / 1e3:,.1f} kB; the slowest took {longest * 1e3:.0f} ms"
        yield "show 30 ms more", "`Viewer.show`", f"{name}, on {site}", mean, comparison
