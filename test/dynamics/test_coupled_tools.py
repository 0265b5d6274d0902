"""Meshes on MuJoCo's bodies: they land, lean, dig and stall alike at any timestep."""

import math

import numpy as np
import pytest

pytest.importorskip("mujoco")

from coupled_rigs import GRAVITY, STEPS, block, box, coupled, dig, digger, drag_line, model_of, run, site

SLOPE = math.radians(15)
SOILS = ["sand", "loam", "clay"]


def speeds(coupling, seconds):
    return run(coupling, seconds, lambda: abs(coupling.data.qvel).max())


@pytest.mark.parametrize("step", STEPS)
@pytest.mark.parametrize("soil", SOILS)
@pytest.mark.parametrize("mass", [20.0, 2000.0, 8000.0])
def test_a_dropped_block_is_at_rest_within_a_second_and_the_soil_bears_its_weight(soil, step, mass):
    coupling = block(site(soil), step, mass, height=0.1)
    run(coupling, 1)
    assert speeds(coupling, 0.5).max() < 1e-4
    assert coupling.bodies["block"].force == pytest.approx([0, 0, mass * GRAVITY], abs=1e-3 * mass * GRAVITY)


@pytest.mark.parametrize("height", np.linspace(0.05, 0.2, 7))
def test_a_light_block_is_not_in_the_ground_before_it_feels_it(height):
    coupling = block(site(), mass=20.0, height=height)
    assert run(coupling, 0.5, lambda: coupling.data.qpos[2]).min() > 0.25 - 1e-3


@pytest.mark.parametrize("step", STEPS)
@pytest.mark.parametrize("soil", SOILS)
def test_a_dropped_machine_is_at_rest_within_a_second(soil, step):
    coupling = digger(site(soil), step, height=0.1)
    run(coupling, 1)
    assert speeds(coupling, 0.5).max() < 1e-4
    assert coupling.bodies["base"].force[2] == pytest.approx(8000 * GRAVITY, rel=1e-3)


@pytest.mark.parametrize("step", STEPS)
@pytest.mark.parametrize("soil", SOILS)
def test_a_machine_does_not_creep_on_15_degrees(soil, step):
    coupling = digger(site(soil, SLOPE), step, slope=SLOPE)
    run(coupling, 1)
    start = coupling.data.qpos[:3].copy()
    run(coupling, 3)
    assert abs(start).max() < 2e-3
    assert coupling.data.qpos[:3] == pytest.approx(start, abs=1e-6)


@pytest.mark.parametrize("step", STEPS)
def test_a_block_holds_against_less_than_its_friction_and_slides_under_more(step):
    held, pulled = (block(site("sand"), step, mass=500.0) for _ in range(2))
    friction = math.tan(held.sim.soil.tool_friction) * 500 * GRAVITY
    for coupling, share in ((held, 0.8), (pulled, 1.5)):
        run(coupling, 0.3)
        coupling.data.qfrc_applied[0] = share * friction
        run(coupling, 1)
    assert abs(held.data.qvel).max() < 1e-3
    assert pulled.data.qvel[0] == pytest.approx(0.5 * friction / 500, rel=0.1)


def leaning(soil, step):
    """The digger presses its bucket's floor flat on the ground. Return it, and the bucket's upward forces."""
    coupling = digger(site(soil), step)

    def press():
        angle = 0.2 * min(coupling.data.time / 2, 1)
        coupling.data.ctrl = angle, 0, -angle
        return coupling.bodies["bucket"].force[2]

    return coupling, run(coupling, 4, press)


@pytest.mark.parametrize("soil", SOILS)
def test_a_machine_lifts_its_front_on_its_bucket_without_chatter(soil):
    works = []
    for step in STEPS:
        coupling, forces = leaning(soil, step)
        assert coupling.data.body("base").xmat[6] == pytest.approx(0.059, abs=0.003)  # its nose is up
        assert np.ptp(forces[round(2.5 / step) :]) < 0.04 * forces[-1]
        assert abs(np.diff(forces)).sum() < 2.5 * forces[-1]  # chatter would add twice the force at each step
        assert forces[-1] + coupling.bodies["base"].force[2] == pytest.approx(8000 * GRAVITY, rel=0.01)
        works.append(coupling.bodies["bucket"].work)
    assert works == pytest.approx([works[0]] * len(STEPS), rel=0.03)


@pytest.mark.parametrize("soil", SOILS)
def test_a_dig_takes_the_same_work_and_load_at_any_timestep(soil):
    buckets = []
    for step in STEPS:
        coupling = digger(site(soil), step)
        dig(coupling)
        coupling.sim.check()
        buckets.append((coupling.bodies["bucket"].work, coupling.bodies["bucket"].payload_volume))
    assert buckets[0][1] > 0.1
    assert np.array(buckets) == pytest.approx(np.array([buckets[0]] * len(STEPS)), rel=0.05)


@pytest.mark.parametrize("step", STEPS)
def test_an_arm_of_limited_force_digs_sand_and_stalls_in_clay(step):
    sand, clay = (digger(site(soil), step, stick_effort=1.2e4) for soil in ("sand", "clay"))
    dig(sand, 5)
    dig(clay, 5)
    assert sand.data.joint("stick").qpos == pytest.approx(sand.data.ctrl[1], abs=0.03)
    assert clay.data.joint("stick").qpos > clay.data.ctrl[1] + 0.2
    assert clay.data.actuator_force[1] == -1.2e4


def dragged(soil, step=0.01, **options):
    """Return the drag line after 5 s, and the work that its drives have put into the soil."""
    coupling = drag_line(site(soil), step, **options)
    data = coupling.data

    def pull():
        data.ctrl = 0.5, -min(0.2, data.qpos[0] / 4)
        return data.qfrc_actuator @ data.qvel * step

    work = run(coupling, 5, pull).sum()
    return coupling, work - 1000 * (GRAVITY * data.qpos[1] + data.qvel @ data.qvel / 2)


@pytest.mark.parametrize("step", STEPS)
@pytest.mark.parametrize("soil", ["sand", "clay"])
def test_the_soil_takes_the_work_that_the_drives_give(soil, step):
    coupling, work = dragged(soil, step)
    assert coupling.bodies["bucket"].work == pytest.approx(work, rel=0.03)


@pytest.mark.parametrize("step", STEPS)
def test_a_stalled_drive_rests_against_its_whole_force(step):
    coupling, _ = dragged("clay", step)
    assert coupling.data.qvel == pytest.approx([0, 0], abs=1e-4)
    assert coupling.bodies["bucket"].force[0] == pytest.approx(-15e3, rel=1e-3)


def test_a_force_sensor_feels_the_soil():
    coupling, _ = dragged("clay")
    held = coupling.data.body("bucket").xmat.reshape(3, 3) @ coupling.data.sensordata
    assert held == pytest.approx((0, 0, 500 * GRAVITY) - coupling.bodies["bucket"].force, abs=50)


def test_a_lone_free_body_tumbles_as_any_other_does():
    lone, full = (block(site(), height=0.3, euler=(0.2, 0.15, 0.4), is_lone=each) for each in (True, False))
    assert lone.model.nC < full.model.nC
    run(lone, 1.5)
    run(full, 1.5)
    assert lone.data.qpos == pytest.approx(full.data.qpos, abs=1e-3)
    assert abs(lone.data.qvel).max() < 1e-3


@pytest.mark.parametrize("is_lone", [True, False])
def test_a_tilted_plate_on_servos_presses_with_their_force(is_lone):
    bodies = f"""
        <body name="plate" pos="0 0 0.1" simple="{"auto" if is_lone else "false"}">
          <joint name="x" type="slide" axis="1 0 0"/><joint name="z" type="slide" axis="0 0 1"/>
          <joint name="pitch" axis="0 1 0"/><geom type="box" size="0.5 0.5 0.05" mass="50"/>
        </body>"""
    servos = "".join(f'<position joint="{name}" kp="1e5" kv="2e4"/>' for name in ("x", "z", "pitch"))
    model = model_of(bodies, f"<actuator>{servos}</actuator>")
    assert bool(model.dof_simplenum[0]) == is_lone
    coupling = coupled(site(), model, {"plate": box(1, 1, 0.1, (0.3, 0, 0))})
    coupling.data.ctrl = 0.01, -0.2, 0.05
    run(coupling, 3)
    plate = coupling.bodies["plate"]
    assert speeds(coupling, 0.5).max() < 1e-3
    assert plate.force[2] > 1e4
    needed = (0, 50 * GRAVITY, 0) - coupling.data.actuator_force
    assert [plate.force[0], plate.force[2], plate.torque[1]] == pytest.approx(needed, abs=100)


def test_a_loaded_tray_falls_no_faster_than_an_empty_one():
    bodies = """
        <body name="tray" pos="0 0 5"><joint type="slide" axis="0 0 1"/><geom size="0.1" mass="20"/></body>"""
    coupling = coupled(site(), model_of(bodies), {"tray": box(2, 2, 0.1)})
    coupling.sim.pour((0, 0), 0.2)
    assert coupling.bodies["tray"].payload_mass > 200
    run(coupling, 0.5)
    assert coupling.data.qvel == pytest.approx(-0.5 * GRAVITY)


def test_a_block_rides_on_the_load_of_a_lift():
    bodies = """
        <body name="tray" pos="0 0 1">
          <joint name="lift" type="slide" axis="0 0 1"/><geom size="0.1" mass="200"/>
        </body>
        <body name="block" pos="3 0 5">
          <joint type="slide" axis="0 0 1"/><geom size="0.1" mass="100"/>
        </body>"""
    model = model_of(bodies, '<actuator><position joint="lift" kp="1e7" kv="1e6"/></actuator>')
    coupling = coupled(site("sand"), model, {"tray": box(3, 3, 0.1), "block": box(0.8, 0.8, 0.2)})
    coupling.sim.pour((0, 0), 1.0)
    model.body("block").pos = 0, 0, 1.9
    coupling.teleport()
    run(coupling, 1.5)
    start = coupling.data.qpos.copy()

    def lift():
        coupling.data.ctrl += 0.002
        return coupling.bodies["block"].force[2]

    forces = run(coupling, 2, lift)
    tray, rider = coupling.data.qpos - start
    assert tray > 0.35
    assert rider == pytest.approx(tray, abs=0.03)
    assert forces[100:].mean() == pytest.approx(100 * GRAVITY, rel=0.1)


@pytest.mark.parametrize("integrator", ["Euler", "implicit", "implicitfast"])
def test_each_single_step_integrator_works(integrator):
    options = f'integrator="{integrator}"'
    dropped = block(site(), height=0.1, euler=(0.05, 0.02, 0), options=options)
    run(dropped, 1)
    assert speeds(dropped, 0.5).max() < 1e-3
    assert dropped.bodies["block"].force[2] == pytest.approx(2000 * GRAVITY, rel=1e-3)
    coupling, work = dragged("sand", options=options)
    assert coupling.data.qpos[0] == pytest.approx(2.39, abs=0.02)
    assert coupling.bodies["bucket"].work == pytest.approx(work, rel=0.03)


@pytest.mark.parametrize("options", ["", 'solver="CG"', 'solver="PGS"', 'noslip_iterations="3"'])
@pytest.mark.parametrize("is_lone", [True, False])
def test_mujocos_own_contacts_press_a_body_on_the_soil(options, is_lone):
    bodies = f"""
        <body name="block" pos="0 0 0.25" simple="{"auto" if is_lone else "false"}">
          <freejoint/><geom type="box" size="0.5 0.5 0.25" mass="500" contype="1" conaffinity="1"/>
        </body>
        <body pos="0.2 0.1 0.8">
          <freejoint/><geom type="box" size="0.2 0.2 0.2" mass="1000" contype="1" conaffinity="1"/>
        </body>"""
    coupling = coupled(site(), model_of(bodies, options=options), {"block": box(1, 1, 0.5)})
    run(coupling, 2)
    assert speeds(coupling, 0.5).max() < 5e-3
    assert coupling.bodies["block"].force[2] == pytest.approx(1500 * GRAVITY, rel=0.01)
    assert coupling.bodies["block"].torque[:2] == pytest.approx([981, -1962], rel=0.1)
