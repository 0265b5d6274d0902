import math
import time

import pytest

from soilsim_core import Soil
from soilsim_core.machines import PRESETS

pytest.importorskip("viser")
pytest.importorskip("mujoco")

from view_client import Client

from soilsim_core.viewer.driving import Cab
from soilsim_core.viewer.levers import LEVERS


class Driver:
    """Works a cab through the websocket, in simulated time."""

    def __init__(self, viewer, client, preset):
        self.viewer, self.client = viewer, client
        self.cab = Cab(viewer, preset, Soil.preset("loam"))
        client.read_until(lambda: any(each.get("label") == "Reset" for each in client.controls.values()))

    @property
    def machine(self):
        (machine,) = self.cab.fleet.machines.values()
        return machine

    def set(self, **controls):
        """Returns once the server has them, which it shows by following the camera that comes after."""
        for label, value in controls.items():
            self.client.set(label, value)
        mark, clients = time.monotonic(), self.viewer.page.server.get_clients
        self.client.look_at((mark, 0.0, 0.0))
        self.until(lambda: any(each.camera.look_at[0] == mark for each in clients().values()), advance=False)

    def hold(self, seconds, **levers):
        self.set(**levers)
        self.cab.advance(seconds)
        self.set(**dict.fromkeys(levers, 0.0))

    def until(self, condition, advance=True):
        deadline = time.monotonic() + 60  # only ends a test that would otherwise hang
        while not condition():
            assert time.monotonic() < deadline
            self.cab.advance(0.05) if advance else time.sleep(0.001)


def test_the_excavator_digs_shows_its_payload_and_resets(viewer, client):
    driver = Driver(viewer, client, "excavator")
    driver.hold(1.5, Boom=-0.5)
    driver.hold(3.0, Arm=-0.5, Bucket=-0.5)
    bucket = driver.machine.bodies["bucket_link"]
    assert bucket.payload_volume > 0.3
    client.read_until(lambda: f"{bucket.payload_mass:,.0f} kg" in client.html)
    assert f"{math.hypot(*bucket.force) / 1e3:.0f} kN" in client.html
    driver.set(Swing=1.0, Reset=True)
    driver.until(lambda: driver.cab.fleet.time < 1)
    driver.cab.advance(1.0)
    assert driver.machine.bodies["bucket_link"].payload_volume == 0
    assert driver.machine.positions["swing_joint"] == pytest.approx(0, abs=0.01)


@pytest.mark.parametrize(
    ("preset", "lever"), [("excavator", "Boom"), ("dozer", "Blade"), ("loader", "Arms"), ("carrier", "Bed")]
)
def test_each_machine_lifts_travels_and_steers_as_its_levers_say(viewer, client, preset, lever):
    assert LEVERS.keys() == PRESETS.keys()
    driver = Driver(viewer, client, preset)
    driver.cab.advance(0.0)
    machine = driver.machine
    (tool,) = machine.model.mounts.keys() - machine.model.gear.keys()

    def height():
        client.read_until(lambda: len(client.triangles(f"machines%2F{preset}%2F{tool}")))
        return client.triangles(f"machines%2F{preset}%2F{tool}")[..., 2].max()

    before = height()
    driver.hold(1.0, **{lever: 1.0})
    client.read_until(lambda: height() > before + 0.15)
    driver.hold(4.0, Travel=0.5, Steer=0.8)
    assert machine.pose.position[0] > 0.3
    assert machine.pose.orientation[2] < -0.02  # to the right
    followed = pytest.approx(-machine.pose.position[0], abs=2e-3)
    client.read_until(lambda: client.nodes["/site"].get("position", [0])[0] == followed)


def test_the_levers_are_centred_when_the_browser_goes(viewer):
    with Client(viewer.url) as client:
        driver = Driver(viewer, client, "dozer")
        driver.set(Travel=-0.6, Blade=math.nan)
        driver.cab.advance(1.0)
        assert driver.machine.motion.velocity[0] < -0.5
    driver.until(lambda: not viewer.page.is_watched, advance=False)
    driver.cab.advance(2.0)
    assert driver.machine.motion.velocity[0] == pytest.approx(0, abs=0.01)
    with Client(viewer.url) as client:
        client.read_until(lambda: client.has_backlog)
        assert client.control("Travel")["value"] == 0


def test_a_fault_is_told_until_another_machine_is_chosen(viewer, client):
    driver = Driver(viewer, client, "dozer")
    driver.hold(20.0, Travel=-1.0)  # off the site
    client.read_until(lambda: f"The dozer has stopped: {driver.machine.fault}. Press Reset." in client.html)
    driver.set(Machine="loader")
    driver.cab.advance(0.1)
    client.read_until(lambda: "has stopped" not in client.html)
    assert (driver.machine.name, client.control("Arms")["value"]) == ("loader", 0)
