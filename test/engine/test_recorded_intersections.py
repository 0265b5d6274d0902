"""The displacement stage against outcomes recorded from Kenny Vilella's soil_dynamics_cpp."""

import json

from soilsim_core._engine.testing import ColumnFixture

SEEDS = 800


def frozen(terrain, walls):
    return tuple(sorted(map(tuple, terrain))), tuple(sorted(map(tuple, walls)))


def soil_in(terrain, walls):
    return sum(row[-1] for row in [*terrain, *walls])


def outcome(case, seed):
    columns = ColumnFixture(case["half_size"], case["before"]["terrain"], case["before"]["walls"], seed)
    if case["pass"] in ("body_soil", "both"):
        columns.displace_body_soil()
    if case["pass"] in ("terrain", "both"):
        columns.displace_terrain()
    return frozen(columns.terrain(), columns.loaded_walls())


def holds(case):
    ours = {outcome(case, seed) for seed in range(SEEDS)}
    recorded = {frozen(after["terrain"], after["walls"]) for after in case["after"]}
    conserved = {soil_in(*state) for state in ours} == {soil_in(**case["before"])}
    return (
        conserved
        and {"same": ours == recorded, "subset": ours <= recorded, "conserved": True}[case["expect"]]
    )


def test_every_recorded_case(shared):
    cases = [json.loads(line) for line in (shared / "data/intersections.jsonl").read_text().splitlines()]
    assert cases
    assert [case["id"] for case in cases if not holds(case)] == []
