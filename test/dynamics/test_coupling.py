"""What `Coupling` takes and refuses, what it leaves alone in MuJoCo, and its copies."""

import copy
import pickle
import re
import subprocess
import sys

import numpy as np
import pytest

pytest.importorskip("mujoco")

import mujoco
from coupled_rigs import (
    BUCKET,
    GRAVITY,
    block,
    box,
    coupled,
    crawler,
    dig,
    digger,
    drive,
    model_of,
    run,
    site,
)
from markdown_pages import ROOT

from soilsim_core import Pose, Simulator, Wheel
from soilsim_core.dynamics import Coupling, InstabilityError


def state_of(coupling):
    whole = mujoco.mjtState.mjSTATE_INTEGRATION
    state = np.empty(mujoco.mj_stateSize(coupling.model, whole))
    mujoco.mj_getState(coupling.model, coupling.data, state, whole)
    bodies = [(each.pose, each.force.tobytes(), each.work) for each in coupling.bodies.values()]
    return state.tobytes(), coupling.sim.heights().tobytes(), coupling.sim.ledger, bodies


def test_the_bodies_are_added_and_kept_where_mujoco_has_them():
    sim = site()
    coupling = digger(sim)
    assert list(sim.bodies) == ["base", "bucket"]
    for _ in range(2):
        mujoco.mj_kinematics(coupling.model, coupling.data)
        for name, body in sim.bodies.items():
            assert body.pose == Pose(
                coupling.data.body(name).xpos, np.roll(coupling.data.body(name).xquat, -1)
            )
        dig(coupling, 3)
    assert coupling.data.time == pytest.approx(6)


def test_in_the_air_it_steps_as_mujoco_does():
    coupling = digger(site(), height=30)
    alone = mujoco.MjData(coupling.model)
    for data in (alone, coupling.data):
        data.ctrl, data.qvel[3:6], data.qfrc_applied[0], data.xfrc_applied[4] = (
            (0.1, -0.2, 0.3),
            0.5,
            900,
            300,
        )
    for _ in range(100):
        mujoco.mj_step(coupling.model, alone)
        coupling.step()
    assert coupling.data.qpos.tobytes() == alone.qpos.tobytes()


@pytest.mark.parametrize("is_lone", [True, False])
def test_applied_forces_act_and_stay_as_they_were_set(is_lone):
    coupling = block(site(), is_lone=is_lone)
    data = coupling.data
    data.qfrc_applied[2], data.xfrc_applied[1] = -5000, (1000, 0, -3000, 0, 0, 200)
    run(coupling, 1)
    assert coupling.bodies["block"].force == pytest.approx([-1000, 0, 2000 * GRAVITY + 8000], abs=10)
    assert coupling.bodies["block"].torque[2] == pytest.approx(-200, abs=5)
    assert data.qfrc_applied.tolist() == [0, 0, -5000, 0, 0, 0]
    assert data.xfrc_applied[1].tolist() == [1000, 0, -3000, 0, 0, 200]


def test_a_controller_reads_the_models_own_inertia():
    coupling = digger(site())
    run(coupling, 0.5)
    alone = copy.copy(coupling.data)
    mujoco.mj_forward(coupling.model, alone)
    coupling.step()
    for name in ("M", "qLD", "qLDiagInv"):
        assert np.array_equal(getattr(coupling.data, name), getattr(alone, name))


def test_a_solve_that_is_repeated_advances_time_and_activations_once():
    rest = '<actuator><general joint="free" dyntype="integrator" gainprm="0"/></actuator>'
    bodies = (
        '<body name="block" pos="0 0 0.6" euler="0.2 0.1 0"><freejoint name="free"/><geom size="0.3"/></body>'
    )
    coupling = coupled(site(), model_of(bodies, rest), {"block": box(1, 1, 0.5)})
    coupling.data.ctrl = 2
    run(coupling, 1)
    assert coupling._solver.solves > 105
    assert (coupling.data.time, coupling.data.act[0]) == pytest.approx((1, 2))


def test_a_mocap_body_digs_though_the_model_has_no_joints():
    coupling = coupled(site(), model_of('<body name="tool" mocap="true" pos="0 0 0.4"/>'), {"tool": BUCKET})
    for _ in range(100):
        coupling.data.mocap_pos[0, 0] += 0.01
        coupling.step()
    assert coupling.bodies["tool"].pose.position == pytest.approx((1, 0, 0.4))
    assert coupling.bodies["tool"].force[0] < -1000


def test_a_jump_in_qpos_digs_its_way_unless_it_is_a_teleport():
    swept, jumped = block(site(), height=-0.1), block(site(), height=-0.1)
    for coupling in (swept, jumped):
        coupling.data.qpos[0] = 3
    jumped.teleport()
    for coupling in (swept, jumped):
        coupling.step()
        assert coupling.bodies["block"].pose.position[0] == pytest.approx(3, abs=0.01)
    between = swept.sim.terrain.window((1.4, -0.2, 1.6, 0.2))
    assert swept.sim.heights(between).max() < -0.05
    assert not jumped.sim.heights(between).any()


def test_two_models_with_the_same_names_share_a_site_with_other_bodies():
    sim = site()
    sim.add_body("rock", box(1, 1, 1), Pose((0, 5, 3)))
    first = block(sim, height=0.1)
    data = mujoco.MjData(first.model)
    data.qpos[0] = 3
    second = Coupling(
        sim, first.model, data, {"block": sim.add_body("other", box(1, 1, 0.5), Pose(data.qpos[:3]))}
    )
    sim.remove_body("rock")
    for _ in range(100):
        first.step()
        second.step()
    assert [body.force[2] for body in sim.bodies.values()] == pytest.approx([2000 * GRAVITY] * 2, rel=1e-3)
    assert sim.bodies["other"].pose.position[0] == pytest.approx(3, abs=1e-3)


def test_it_takes_a_model_with_no_shapes():
    coupling = coupled(site(), block(site()).model, {})
    run(coupling, 1)
    assert coupling.data.qvel[2] == pytest.approx(-GRAVITY)


# ---- Refusals ----


@pytest.mark.parametrize(
    ("shapes", "error", "message"),
    [
        (
            {"base": BUCKET, "spoon": BUCKET},
            KeyError,
            r"no body named 'spoon'; its bodies are \['base', 'boom'",
        ),
        ({"base": BUCKET, 2: BUCKET}, TypeError, "the name of a body must be a str"),
        ({"base": BUCKET, "bucket": "bucket.stl"}, TypeError, "the shape of 'bucket' must be a Mesh"),
        ({"base": Wheel(0.5, 0.4), "bucket": box(900, 1, 1)}, ValueError, "^'bucket': "),
        ({"base": BUCKET, "boom": BUCKET}, ValueError, "already a body named 'boom'"),
        ([BUCKET], TypeError, "shapes must be a Mapping"),
    ],
)
def test_bad_names_and_shapes_add_nothing(shapes, error, message):
    sim = site()
    boom = sim.add_body("boom", BUCKET, Pose((5, 5, 5)))
    with pytest.raises(error, match=message):
        coupled(sim, digger(site()).model, shapes)
    assert dict(sim.bodies) == {"boom": boom}
    assert not sim.heights().any()


def test_the_wrong_data_or_body_is_refused():
    ours, theirs = digger(site()), block(site())
    with pytest.raises(ValueError, match="data is of another model"):
        Coupling(site(), ours.model, theirs.data, {})
    with pytest.raises(TypeError, match="model must be a MjModel"):
        Coupling(site(), ours.data, ours.model, {})
    with pytest.raises(ValueError, match="not in this simulator"):
        Coupling(ours.sim, ours.model, ours.data, {"boom": theirs.bodies["block"]})
    with pytest.raises(ValueError, match="given for two"):
        Coupling(ours.sim, ours.model, ours.data, dict.fromkeys(["boom", "stick"], ours.bodies["base"]))


@pytest.mark.parametrize(
    ("option", "value", "message"),
    [
        ("integrator", mujoco.mjtIntegrator.mjINT_RK4, "RK4 cannot be coupled: use implicitfast"),
        ("integrator", mujoco.mjtIntegrator.mjINT_DISCRETE, "DISCRETE cannot be coupled"),
        ("enableflags", mujoco.mjtEnableBit.mjENBL_SLEEP, "sleep"),
        ("timestep", 0.0, "timestep"),
    ],
)
def test_options_that_cannot_work_are_refused_at_the_start_and_later(option, value, message):
    coupling = block(site())
    setattr(coupling.model.opt, option, value)
    with pytest.raises(ValueError, match=message):
        coupling.step()
    with pytest.raises(ValueError, match=message):
        Coupling(site(), coupling.model, coupling.data, {})
    assert coupling.data.time == 0


def test_a_body_that_has_been_removed_is_named():
    coupling = block(site())
    coupling.sim.remove_body("block")
    coupling.sim.add_body("block", BUCKET, Pose((0, 0, 3)))
    with pytest.raises(KeyError, match="'block' has been removed"):
        coupling.step()


@pytest.mark.parametrize(
    ("array", "value", "message"),
    [
        ("qpos", np.nan, r"data.qpos\[0\] is nan"),
        ("qvel", np.inf, r"data.qvel\[0\] is inf"),
        ("qfrc_applied", np.nan, "NaN acceleration"),
        ("qfrc_applied", 1e30, "huge or NaN acceleration"),
        ("qfrc_applied", 1e10, "'base' would move at over 100 m/s"),
    ],
)
def test_a_model_that_blows_up_leaves_the_soil_and_the_data_as_they_were(array, value, message):
    coupling = digger(site())
    dig(coupling, 4)
    untouched = coupling.copy()
    for _ in range(2):
        values = getattr(coupling.data, array)
        kept, values[0] = values[0], value
        with pytest.raises(InstabilityError, match=f"unstable at 4 s: .*{message}"):
            coupling.step()
        values[0] = kept
        assert state_of(coupling) == state_of(untouched)
    dig(coupling, 1)
    dig(untouched, 1)
    assert state_of(coupling) == state_of(untouched)


def test_servos_too_stiff_for_the_integrator_end_in_that_error():
    coupling = digger(site(), options='integrator="Euler"')
    coupling.model.actuator_forcelimited = False
    with pytest.raises(InstabilityError, match="use implicitfast"):
        dig(coupling)
    coupling.sim.check()


def test_a_body_that_falls_off_the_site_is_stopped_at_the_depth_limit():
    coupling = block(site())
    coupling.data.qpos[0] = 20
    coupling.teleport()
    with pytest.raises(ValueError, match=r"'block' would be 100.* m below the ground"):
        run(coupling, 10)
    assert coupling.bodies["block"].pose.position[2] == coupling.data.qpos[2]


def test_without_mujoco_the_core_works_and_the_error_names_the_extra():
    script = "import sys; sys.modules['mujoco'] = None; import soilsim_core; print(1)"
    script += "; import soilsim_core.dynamics"
    result = subprocess.run([sys.executable, "-c", script], capture_output=True, text=True)
    assert result.stdout == "1\n"
    assert "needs the module mujoco, which comes with the extra 'dynamics'" in result.stderr


# ---- Copies ----


def digging():
    coupling = digger(site())
    dig(coupling, 3.5)
    return coupling, lambda each: dig(each, 2)


def driving():
    coupling = crawler(site("sand"))
    drive(coupling, 1, 0.6, 1.5)
    return coupling, lambda each: run(each, 1)


jobs = pytest.mark.parametrize("job", [digging, driving])


@jobs
@pytest.mark.parametrize(
    "twin_of", [Coupling.copy, copy.copy, copy.deepcopy, lambda c: pickle.loads(pickle.dumps(c))]
)
def test_a_copy_goes_on_bit_for_bit_and_alone(job, twin_of):
    coupling, go_on = job()
    twin, start = twin_of(coupling), state_of(coupling)
    go_on(twin)
    assert state_of(coupling) == start
    go_on(coupling)
    assert state_of(coupling) == state_of(twin) != start
    assert dict(twin.bodies) == dict(twin.sim.bodies)


@jobs
@pytest.mark.parametrize("twin_of", [Coupling.copy, lambda c: pickle.loads(pickle.dumps(c))])
def test_a_restore_repeats_the_same_run_in_place(job, twin_of):
    coupling, go_on = job()
    saved, data = twin_of(coupling), coupling.data
    go_on(coupling)
    first = state_of(coupling)
    if job is driving:
        coupling.drive("left", -1)
    for _ in range(2):
        coupling.restore(saved)
        go_on(coupling)
        assert state_of(coupling) == first
    assert coupling.data is data


def test_only_a_copy_is_restored():
    with pytest.raises(ValueError, match="not a copy of this coupling"):
        block(site()).restore(block(site()))


def test_a_saved_simulator_is_coupled_again(tmp_path):
    coupling, go_on = digging()
    coupling.sim.save(tmp_path / "site.soilsim")
    sim = Simulator.load(tmp_path / "site.soilsim")
    resumed = Coupling(sim, coupling.model, copy.copy(coupling.data), sim.bodies)
    go_on(coupling)
    go_on(resumed)
    assert state_of(resumed) == state_of(coupling)


# ---- The docs ----


def test_the_guides_code_runs(capsys):
    page = (ROOT / "docs/guides/mujoco.md").read_text(encoding="utf-8")
    names = {}
    for code in re.findall(r"```python\n(.*?)```", page, re.DOTALL):
        exec(code, names)
    printed = [float(number) for number in capsys.readouterr().out.split()]
    assert printed == pytest.approx(
        [float(each) for each in re.findall(r"# prints (-?[\d.]+)", page)], rel=0.1
    )


def test_the_examples_excavator_digs_sand_and_stalls_in_clay():
    output = subprocess.check_output([sys.executable, ROOT / "examples/mujoco_excavator.py"], text=True)
    sand, clay = ([float(number) for number in re.findall(r"\d[\d.]*", line)] for line in output.splitlines())
    assert sand[0] == pytest.approx(1.5, abs=0.1)
    assert sand[1] < 5 < 15 < clay[1]
    assert sand[2] > 150
