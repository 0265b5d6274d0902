"""Whole runs must end as they did, bit for bit. After a change that is meant to alter them: ./run pin"""

import hashlib
import json
import os
from functools import partial
from pathlib import Path

import numpy as np
import pytest
from recordings import TWO_BODIES, crossing, noisy
from worksite import Scoop, Worksite, at, dozer_blade, dozer_pass, dump_bed, path_through, pose_of, turned

from soilsim_core import Soil
from soilsim_core.soil import PRESETS

PINS = Path(__file__).with_name("pinned_runs.json")
SCOOP = Scoop()


def dig(soil):
    cycle = turned(SCOOP.cycle(), 0.4)
    site = Worksite(SCOOP.shape, cycle[0], soil=soil)
    site.move(cycle + cycle[:5])
    return site.sim


def doze():
    way = turned(dozer_pass(), 0.3)
    site = Worksite(dozer_blade(), way[0], soil=Soil.preset("loam"))
    site.move(way)
    return site.sim


def haul():
    """Two bucketfuls go into a bed, which drives off and tips them."""
    site, parked = (
        Worksite(SCOOP.shape, SCOOP.cycle()[0], size=16.0, soil=Soil.preset("sand")),
        at(-1.8, 3.9, 0.4),
    )
    site.sim.add_body("bed", dump_bed(), pose_of(parked))
    site.move(SCOOP.cycle() * 2)
    assert site.sim.ledger.carried > 0.5
    site.sim.follow(
        {"bed": path_through([parked, at(-4, -4, 0.9, 0, 0.5), at(-4, -4, 0.9, -1.1, 0.5)], 0.02)}
    )
    return site.sim


def replay():
    """Two buckets on noisy TF, with a correction."""
    pytest.importorskip("rosbags")
    from replaying import bag_of, on_tf, replayed

    return replayed(bag_of(on_tf(noisy(crossing((0.2, 0.0, 0.1))))), TWO_BODIES | {"soil.preset": "loam"})


RUNS = {
    "dig in plain soil": partial(dig, Soil()),
    **{f"dig in {name}": partial(dig, Soil.preset(name)) for name in PRESETS},
    "dozer pass": doze,
    "truck": haul,
    "replay": replay,
}


def outcome(sim):
    """The soil is whole numbers, and is hashed. The last digits of a force depend on the libraries."""
    layers = np.rint(np.array([sim.heights(), sim.loose_depths()]) * 1024 / sim.terrain.cell_size)
    return {
        "ground": hashlib.sha256(layers.astype("<i8").tobytes()).hexdigest()[:16],
        **{
            name: f"{body.payload_volume:.9f} m3, {body.work:.6g} J, {np.linalg.norm(body.force):.6g} N"
            for name, body in sim.bodies.items()
        },
    }


@pytest.mark.usefixtures("in_tmp_path")
@pytest.mark.parametrize("name", RUNS)
def test_a_run_ends_as_it_is_pinned(name):
    found, pins = outcome(RUNS[name]()), json.loads(PINS.read_text())
    if os.environ.get("SOILSIM_PIN"):
        PINS.write_text(json.dumps(pins := pins | {name: found}, indent=2) + "\n")
    assert found == pins[name]
