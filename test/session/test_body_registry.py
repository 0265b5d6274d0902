"""The bodies change only through their registry, and whoever holds it sees every change."""

from dataclasses import replace

import pytest
from recordings import Player, still, tool

from soilsim_core import Bucket


@pytest.fixture
def simulation():
    return Player().play(tool(still(z=3.0))).simulation


def test_a_body_cannot_be_assigned(simulation):
    with pytest.raises(TypeError):
        simulation.bodies["other"] = simulation.bodies["scoop"]


def test_an_update_takes_new_settings_and_names_only_the_bodies_with_new_shapes(simulation):
    bodies, edits = simulation.bodies, simulation.edits
    same_shape = replace(bodies["scoop"], other_bodies=frozenset({"lip"}))
    assert bodies.update({"scoop": same_shape}) == []
    assert (bodies["scoop"], simulation.edits) == (same_shape, edits)
    narrow = replace(same_shape, shape=Bucket((0, 0, 0), (0, 0, -1), (1.4, 0, -1), 0.8))
    assert bodies.update({"scoop": narrow}) == ["scoop"]
    assert bodies["scoop"] is narrow
    assert simulation.edits > edits


def test_a_removed_body_leaves_nothing_behind_even_for_a_reset(simulation):
    bodies = simulation.bodies
    assert "scoop" in simulation.stepper.records
    bodies.remove("scoop")
    assert [*bodies, *simulation.stepper.records, *simulation.simulator.bodies] == []
    simulation.reset()
    assert simulation.bodies is bodies
    assert not bodies
