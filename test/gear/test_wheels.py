"""How a wheel sinks, grips and leaves its rut."""

import math

import numpy as np
import pytest
from cutting import LOAM, SAND
from rigs import DRY_SAND, GRENVILLE_LOAM, SANDY_LOAM, Rig

from soilsim_core import Simulator, Soil, Stratum, Terrain, Wheel
from soilsim_core.soil import PRESETS

WHEEL, LOAD = Wheel(0.5, 0.4), 5000


def bekkers(soil):
    """The sinkage and the resistance of the wheel."""
    n, modulus = soil.sinkage.n, soil.sinkage.kc / WHEEL.width + soil.sinkage.kphi
    sinkage = (3 * LOAD / (WHEEL.width * (3 - n) * modulus * math.sqrt(2 * WHEEL.radius))) ** (
        2 / (2 * n + 1)
    )
    return sinkage, WHEEL.width * modulus * sinkage ** (n + 1) / (n + 1)


@pytest.mark.parametrize("soil", [DRY_SAND, SANDY_LOAM, GRENVILLE_LOAM], ids=["sand", "sandy loam", "loam"])
@pytest.mark.parametrize(("cell_size", "heading"), [(0.05, 0), (0.025, 0.5), (0.1, 3.9)])
@pytest.mark.parametrize("slip", [0, 0.05])
def test_it_sinks_and_resists_as_bekkers_rigid_wheel(soil, cell_size, heading, slip):
    run = Rig(WHEEL, soil, cell_size, heading).run(LOAD, slip, 3)
    assert (run.sinkage, run.torque / WHEEL.radius - run.pull) == pytest.approx(bekkers(soil), rel=0.1)
    assert run.ripple < 0.06


def test_slip_adds_pull_and_sinkage_and_lugs_add_grip():
    smooth = [Rig(WHEEL, DRY_SAND).run(LOAD, slip, 3) for slip in (-0.1, 0, 0.1, 0.2, 0.3)]
    assert (np.diff([run.pull for run in smooth[:4]]) > 0).all()
    assert (np.diff([run.sinkage for run in smooth[1:]]) > 0).all()
    assert smooth[0].torque < 0 < smooth[2].torque
    lugged = Rig(Wheel(0.5, 0.4, lug_height=0.03), DRY_SAND).run(LOAD, 0.3, 3)
    assert lugged.torque > 1.25 * smooth[-1].torque
    assert lugged.pull > 1.3 * smooth[-1].pull


@pytest.mark.parametrize("soil", [DRY_SAND, SAND], ids=["plain", "preset"])
def test_a_spinning_wheel_digs_itself_in(soil):
    rig, sinkages = Rig(WHEEL, soil), []
    for belt in 0, 0.002, 0.002:
        for _ in range(200):
            rig.step(LOAD, belt=belt)
        sinkages.append(rig.sinkage)
    rig.sim.check()
    assert (np.diff(sinkages) > 0.02).all()
    assert rig.sim.heights().min() < -sinkages[0] - 0.02


def test_a_wheel_that_spins_on_and_on_stays_above_its_axle():
    run = Rig(WHEEL, DRY_SAND).run(LOAD, 0.9, 4, stride=0.001)
    assert 0.15 < run.sinkage < 0.8 * WHEEL.radius


@pytest.mark.parametrize("soil", [DRY_SAND, SAND, LOAM], ids=["plain", "sand", "loam"])
@pytest.mark.parametrize("heading", [0, 0.6])
def test_it_leaves_a_rut_in_which_a_second_pass_meets_firmer_soil(soil, heading):
    rig = Rig(WHEEL, soil, 0.025, heading)
    first = rig.run(LOAD, 0, 3)
    x, y, _ = (rig.x - 1) * rig.ahead
    floor = rig.sim.heights(rig.sim.terrain.window((x - 0.05, y - 0.05, x + 0.05, y + 0.05)))
    # Sand runs back in from the walls.
    assert (floor if soil is LOAM else floor.min()) == pytest.approx(-first.sinkage, abs=0.005)
    assert rig.sim.ledger.ground == 0

    rig.sim.remove_body("gear")
    second = Rig(WHEEL, soil, heading=heading, sim=rig.sim).run(LOAD, 0, 2.5)
    assert 0.9 * first.sinkage < second.sinkage < 1.8 * first.sinkage
    assert second.torque / 0.5 - second.pull < 0.95 * (first.torque / 0.5 - first.pull)


def test_a_roller_sinks_further_into_spoil_and_compacts_it():
    rig = Rig(Wheel(0.6, 1.5), LOAM)
    for x in np.arange(-2, 3, 0.15):
        for y in np.arange(-1.2, 1.3, 0.15):
            rig.sim.pour((x, y), 0.15**2 * 0.25)
    on_bank = rig.run(30_000, 0, 0.9).sinkage
    rig.run(30_000, 0, 4)
    window = rig.sim.terrain.window((-0.5, -0.4, 0.5, 0.4))
    assert 0.25 - rig.sim.heights(window).mean() > 1.3 * on_bank
    assert rig.sim.compaction(window).mean() > 0.9


@pytest.mark.parametrize("name", PRESETS)
def test_every_preset_bears_it_and_an_estimate_is_of_the_same_order(name):
    preset = Soil.preset(name)
    plain = Soil(preset.repose_angle, preset.density, preset.friction_angle, preset.cohesion)
    given, estimated = (Rig(WHEEL, soil).run(LOAD, 0, 2).sinkage for soil in (preset, plain))
    assert 0 < given < 0.1
    assert name == "rock" or 0.2 < estimated / given < 3


def test_it_meets_the_stratum_at_the_top_of_the_bank():
    layered = Simulator(Terrain.flat((14, 14), 0.05), DRY_SAND, strata=[Stratum(GRENVILLE_LOAM, depth=0)])
    assert Rig(WHEEL, None, sim=layered).run(LOAD, 0, 2).sinkage == pytest.approx(
        bekkers(GRENVILLE_LOAM)[0], rel=0.1
    )
