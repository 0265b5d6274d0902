"""Strata and compaction in saves, and files in which they are damaged."""

import json
import zipfile
from io import BytesIO
from pathlib import Path

import numpy as np
import pytest
from cutting import CLAY, LOAM
from worksite import Scoop, path_through, pose_of

from soilsim_core import Simulator, Soil, Stratum, Terrain

SCOOP = Scoop()


@pytest.fixture(scope="module")
def worked():
    """With pressed bank, pressed fill, mixed spoil and a load."""
    site = Terrain.flat((8, 4), 0.1)
    rock = Terrain.from_heights(np.add.outer(0.1 * site.x - 0.3, 0 * site.y), 0.1)
    sim = Simulator(site, LOAM, strata=[Stratum(CLAY, depth=0.1), Stratum(Soil.preset("rock"), surface=rock)])
    sim.pour((-2, 0), 0.5)
    sim.add_body("tool", SCOOP.shape, pose_of(SCOOP.dig()[0]))
    sim.follow({"tool": path_through(SCOOP.dig(), 0.05)})
    return sim


@pytest.fixture
def entries(worked, tmp_path):
    worked.save(tmp_path / "site.soilsim")
    with zipfile.ZipFile(tmp_path / "site.soilsim") as archive:
        return {name: archive.read(name) for name in archive.namelist()}


def loaded(entries, folder):
    with zipfile.ZipFile(folder / "edited.soilsim", "w") as archive:
        for name, content in entries.items():
            archive.writestr(name, content)
    return Simulator.load(folder / "edited.soilsim")


def parent_of(state, where):
    *keys, last = (int(key) if key.isdigit() else key for key in where.split())
    for key in keys:
        state = state[key]
    return state, last


def test_all_comes_back(worked, entries, tmp_path):
    sim = loaded(entries, tmp_path)
    assert [stratum.soil for stratum in sim.strata] == [stratum.soil for stratum in worked.strata]
    assert np.array_equal([sim.materials(), sim.compaction()], [worked.materials(), worked.compaction()])
    assert (sim.ledger, sim.ledger.dug) == (worked.ledger, worked.ledger.dug)
    assert sim.bodies["tool"].payload_mass == worked.bodies["tool"].payload_mass
    assert min(sim.ledger.dug) > 0
    sim.restore(worked)


@pytest.mark.parametrize("version", [1, 2, 3])
def test_an_old_file_has_one_soil_which_does_not_compact(version):
    sim = Simulator.load(Path(__file__).with_name("saved") / f"format-{version}.soilsim")
    assert (sim.strata, sim.soil.compaction, np.nanmax(sim.materials())) == ((), 0, 0)
    removed = sim.terrain.heights() - sim.heights() + sim.loose_depths()
    assert sim.ledger.dug == pytest.approx([np.nansum(removed) * sim.terrain.cell_size**2])


@pytest.mark.parametrize(
    ("where", "value"),
    [
        ("strata", []),
        ("strata", None),
        ("strata 0 depth", -1),
        ("strata 0 soil swell", "much"),
        ("strata 1 surface terrain shape", [3, 3]),
        ("strata 1 surface terrain cell_size", 0.2),
        ("engine site pressed", None),
        ("engine site pressed", 7),
        ("engine site spoil", None),
        ("engine site excess", 1),
        ("engine site lost room", 1),
        ("engine bodies 0 spoil", None),
        ("engine bodies 0 spoil room", 0),
        ("engine bodies 0 spoil excess", 2**63 - 1),
        ("engine bodies 0 spoil as_bank", float("nan")),
    ],
    ids=str,
)
def test_a_wrong_value_is_refused(entries, where, value, tmp_path):
    state = json.loads(entries["state.json"])
    parent, key = parent_of(state, where)
    parent[key] = value
    with pytest.raises(ValueError, match="is damaged"):
        loaded(entries | {"state.json": json.dumps(state)}, tmp_path)


@pytest.mark.parametrize("fault", ["least", "most", "short", "type"])
@pytest.mark.parametrize(
    "where",
    [f"pressed {name}" for name in ("tiles", "sunk", "base", "top", "upper", "lower")]
    + [f"spoil {name}" for name in ("tiles", "room", "excess", "as_bank", "at_densest")],
)
def test_a_wrong_array_is_refused(entries, where, fault, tmp_path):
    parent, key = parent_of(json.loads(entries["state.json"]), f"engine site {where}")
    array = np.load(BytesIO(entries[name := parent[key]["array"]]))
    extremes = (np.finfo if array.dtype.kind == "f" else np.iinfo)(array.dtype)
    faults = {
        "least": np.full_like(array, extremes.min),
        "most": np.full_like(array, extremes.max),
        "short": array[1:],
        "type": array.astype(str),
    }
    np.save(content := BytesIO(), faults[fault])
    with pytest.raises(ValueError, match="is damaged"):
        loaded(entries | {name: content.getvalue()}, tmp_path)
