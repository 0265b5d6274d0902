"""A 20 t crawler and a 3 t four-wheeler stand, drive, turn, pull and climb."""

import math

import numpy as np
import pytest

pytest.importorskip("mujoco")

from coupled_rigs import GRAVITY, STEPS, crawler, drive, rover, run, site

SLOPE = math.radians(15)
SOILS = ["sand", "loam", "clay"]
both = pytest.mark.parametrize("vehicle", [crawler, rover])
ends = pytest.mark.parametrize("step", [STEPS[0], STEPS[-1]])


def weight_of(coupling):
    return coupling.model.body_mass.sum() * GRAVITY


def force_on(coupling):
    return sum(body.force for body in coupling.bodies.values())


@both
@pytest.mark.parametrize("step", STEPS)
@pytest.mark.parametrize("soil", [*SOILS, "rock"])
def test_a_dropped_vehicle_is_at_rest_within_a_second(vehicle, soil, step):
    coupling = vehicle(site(soil), step, height=0.1)
    run(coupling, 1)
    assert run(coupling, 1, lambda: abs(coupling.data.qvel).max()).max() < 1e-3
    assert force_on(coupling)[2] == pytest.approx(weight_of(coupling), rel=2e-3)


@both
@ends
@pytest.mark.parametrize("soil", SOILS)
def test_it_does_not_creep_on_15_degrees(vehicle, soil, step):
    coupling = vehicle(site(soil, SLOPE), step, slope=SLOPE)
    run(coupling, 2)
    start = coupling.data.qpos[:3].copy()
    run(coupling, 3)
    assert abs(start[0]) < 0.04
    assert coupling.data.qpos[:3] == pytest.approx(start, abs=1e-4)


@both
@pytest.mark.parametrize("soil", SOILS)
def test_it_turns_on_the_spot_alike_at_any_timestep(vehicle, soil):
    turns = []
    for step in (STEPS[0], STEPS[-1]):
        coupling = vehicle(site(soil), step)
        drive(coupling, -0.5, 0.5, 4)
        assert abs(coupling.data.qpos[:2]).max() < 0.03
        turns.append(2 * math.atan2(coupling.data.qpos[6], coupling.data.qpos[3]))
        coupling.sim.check()
    assert 0.5 < turns[0] < 0.5 * 3.75 / 0.9  # which is without slip
    assert turns[1] == pytest.approx(turns[0], rel=0.1)


@ends
@pytest.mark.parametrize("soil", ["sand", "loam"])
def test_tracks_slip_under_a_pull_as_janosi_has_it(soil, step):
    coupling, pull = crawler(site(soil), step, x=-4), 50e3
    run(coupling, 0.5)
    coupling.data.qfrc_applied[0] = -pull
    drive(coupling, 1, 1, 5)
    left, right = coupling.bodies.values()
    speed, force, thrust = run(
        coupling,
        2,
        lambda: (coupling.data.qvel[0], force_on(coupling)[0], left.belt_force + right.belt_force),
    ).mean(axis=0)
    ground, length = coupling.sim.soil, 3.4
    most = 2 * length * 0.6 * ground.cohesion + weight_of(coupling) * math.tan(ground.friction_angle)
    shear = (1 - speed) * length / ground.shear_modulus
    assert force == pytest.approx(pull, rel=0.01)
    assert thrust == pytest.approx(most * (1 - (1 - math.exp(-shear)) / shear), rel=0.15)


def test_wheels_slip_more_under_more_pull_and_alike_at_any_timestep():
    def slip(pull, step):
        coupling = rover(site("loam"), step, x=-4)
        coupling.data.qfrc_applied[0] = -pull * weight_of(coupling)
        return 1 - drive(coupling, 1, 1, 4, lambda: coupling.data.qvel[0])[round(2 / step) :].mean()

    slips = [slip(pull, 0.01) for pull in (0, 0.1, 0.2)]
    assert slips == sorted(slips)
    assert slips[0] < 0.05 < 0.1 < slips[2] < 0.4
    assert slip(0.2, 0.001) == pytest.approx(slips[2], rel=0.1)


@both
@ends
def test_it_climbs_a_windrow_and_presses_it_down(vehicle, step):
    sim = site("loam")
    for y in np.arange(-3, 3, 0.25):
        sim.pour((0, y), 0.06)
    crest = sim.terrain.window((-0.1, 0.9, 0.1, 1.0))
    before = sim.heights(crest).max()
    coupling = vehicle(sim, step, x=-4)
    heights, pitches = drive(coupling, 1, 1, 8.5, lambda: coupling.data.qpos[[2, 5]] * (1, 2)).T
    assert coupling.data.qpos[0] > 3
    assert 0.08 < heights.max() < before
    assert pitches.min() < -0.04 < 0.04 < pitches.max()
    assert sim.heights(crest).max() < before - 0.05
    sim.check()


def test_a_belt_may_be_run_a_step_at_a_time():
    held, stepped = crawler(site()), crawler(site())
    for name in ("left", "right"):
        held.drive(name, 0.5)
    for _ in range(100):
        held.step()
        for track in stepped.bodies.values():
            track.belt += 0.005
        stepped.step()
    assert stepped.bodies["left"].belt == 0
    assert held.data.qpos[0] > 0.4
    assert stepped.data.qpos == pytest.approx(held.data.qpos, abs=1e-4)


def test_only_a_track_is_driven_and_at_a_real_speed():
    with pytest.raises(KeyError, match=r"no track named 'front_left'; the tracks are \[\]"):
        rover(site()).drive("front_left", 1)
    for speed in (math.nan, 1e3):
        with pytest.raises(ValueError, match="speed"):
            crawler(site()).drive("left", speed)
