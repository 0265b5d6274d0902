"""Copies, pickles and saves of a fleet go on bit for bit."""

import copy
import pickle
from pathlib import Path

import numpy as np
import pytest

pytest.importorskip("mujoco")

from coupled_rigs import site

from soilsim_core import Simulator
from soilsim_core.dynamics import Fleet
from soilsim_core.machines import MachineModel

MODELS = {name: MachineModel.preset(name) for name in ("excavator", "loader")}


def working_fleet():
    fleet = Fleet(site("loam", size=30.0))
    for (name, model), y in zip(MODELS.items(), (-4, 4), strict=True):
        fleet.add(name, model, (-4, y)).drive(0.7, 0.05)
    fleet.machines["excavator"].command({"boom_joint": -0.45}, {"arm_joint": 0.1})
    fleet.machines["loader"].command({"lift_joint": 0.01, "bucket_joint": 0.1})
    fleet.step(200)
    return fleet


def everything(fleet):
    machines = [
        (each.positions, each.velocities, each.efforts, repr(each.pose), np.array(each.motion).tobytes())
        for each in fleet.machines.values()
    ]
    bodies = {name: (body.work, *body.force) for name, body in fleet.sim.bodies.items()}
    return fleet.time, machines, bodies, fleet.sim.heights().tobytes()


def through_a_file(fleet, folder):
    fleet.save(folder / "site.soilsim")
    return Fleet.load(folder / "site.soilsim")


@pytest.mark.parametrize(
    "twin_of",
    [
        lambda fleet, _: fleet.copy(),
        lambda fleet, _: copy.deepcopy(fleet),
        lambda fleet, _: pickle.loads(pickle.dumps(fleet)),
        through_a_file,
    ],
    ids=["copy", "deepcopy", "pickle", "file"],
)
def test_a_twin_goes_on_as_the_fleet_does_and_restores_it(twin_of, tmp_path):
    fleet = working_fleet()
    saved, twin, loader = twin_of(fleet, tmp_path), twin_of(fleet, tmp_path), fleet.machines["loader"]
    assert everything(twin) == everything(fleet)
    for each in fleet, twin:
        each.step(150)
    assert fleet.sim.ledger.dug[0] > 0.2
    assert everything(twin) == everything(fleet)

    loader.drive(-1.0)
    fleet.remove("excavator")
    fleet.add("late", MODELS["loader"], (8, 10))
    fleet.step(50)
    fleet.restore(saved)
    fleet.step(150)
    assert everything(fleet) == everything(twin)
    assert fleet.machines["loader"] is loader


def test_a_simulator_opens_a_fleets_save_and_a_fleet_a_simulators(tmp_path):
    fleet = working_fleet()
    fleet.save(tmp_path / "fleet.soilsim")
    fleet.sim.save(tmp_path / "soil.soilsim")
    assert np.array_equal(Simulator.load(tmp_path / "fleet.soilsim").heights(), fleet.sim.heights())
    assert not Fleet.load(tmp_path / "soil.soilsim").machines


def test_a_fleet_in_format_4_opens_and_works_on():
    fleet = Fleet.load(Path(__file__).parents[1] / "core/saved/format-4-fleet.soilsim")
    assert (fleet.time, list(fleet.machines)) == (2.0, ["excavator", "loader"])
    loader = fleet.machines["loader"]
    start = loader.pose.position[0]
    fleet.step(100)
    assert loader.pose.position[0] - start == pytest.approx(0.68, abs=0.06)
    assert loader.bodies["bucket_link"].payload_volume > 0.1


def test_putting_back_the_soil_alone_digs_no_way_to_the_machines():
    fleet = Fleet(site("loam", size=30.0))
    fleet.add("loader", MODELS["loader"]).drive(1.0)
    soil = fleet.sim.copy()
    fleet.step(400)
    fleet.sim.restore(soil)
    fleet.step()
    assert not fleet.sim.heights(fleet.sim.terrain.window((-3, -3, 1, 3))).any()
