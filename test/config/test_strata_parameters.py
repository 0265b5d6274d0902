from dataclasses import asdict, replace

import numpy as np
import pytest
from samples import VALUES

from soilsim_core import Soil, Terrain
from soilsim_ros.config.parameters import parameters_for, read_settings
from soilsim_ros.errors import ParameterError
from soilsim_ros.session.simulation import Simulation

pytestmark = pytest.mark.usefixtures("in_tmp_path")

CLAY = {"strata": ["clay"], "clay.depth": 0.6}
ROCK = {"strata": ["bedrock"], "bedrock.preset": "rock", "bedrock.file": "rock.npy"}


@pytest.fixture(autouse=True)
def rock(in_tmp_path):
    Terrain.from_heights(np.full((4, 4), 3.0), 1.0).save("rock.npy")


def simulator(given):
    return Simulation(read_settings(VALUES | given), print).simulator


@pytest.mark.parametrize(
    ("given", "soil"),
    [
        ({}, Soil.preset("clay")),
        ({"clay.cohesion": 9000, "soil.density": 900}, replace(Soil.preset("clay"), cohesion=9000.0)),
        ({"clay.preset": "loam", "clay.compaction": 0}, replace(Soil.preset("loam"), compaction=0.0)),
    ],
)
def test_a_stratum_has_the_preset_of_its_name_and_its_overrides_and_shows_the_values_in_force(given, soil):
    (stratum,) = simulator(CLAY | given).strata
    assert (stratum.soil, stratum.depth) == (soil, 0.6)
    shown = {parameter.name: parameter.read(CLAY | given) for parameter in parameters_for(CLAY | given)}
    properties = asdict(soil)
    properties |= {f"sinkage.{key}": value for key, value in properties.pop("sinkage").items()}
    assert {key: shown[f"clay.{key}"] for key in properties} == properties


def test_a_stratum_with_no_preset_has_the_defaults_and_nothing_of_the_top_soil():
    given = {"soil.preset": "loam", "strata": ["till"], "till.density": 2100, "till.depth": 1}
    assert simulator(given).strata[0].soil == Soil(density=2100)


def test_a_file_is_placed_by_its_options_and_its_stratum_is_absent_beyond_it():
    assert simulator(ROCK).materials().sum() == 80 * 80
    moved = simulator(ROCK | {"bedrock.origin": [-3.0, 0.0, 0.0]})
    assert moved.materials(moved.terrain.window((1.1, -1.9, 4.9, 1.9))).all()
    buried = simulator(ROCK | {"bedrock.origin": [0.0, 0.0, 4.0]})
    assert not buried.materials().any()
    assert np.nanmax(buried.strata[0].surface.heights()) == pytest.approx(-1.0)


@pytest.mark.parametrize(
    ("given", "words"),
    [
        ({"strata": "clay"}, "strata must be a list"),
        ({"strata": ["clay", "clay"]}, "strata must be a list of different names"),
        ({"strata.clay.depth": 1.0}, "unknown parameter strata.clay.depth: strata is a list of names"),
        ({"strata": ["soil"]}, "strata: 'soil' is the name of a parameter"),
        ({"strata": ["scoop"]}, "strata: 'scoop' is the name of a body"),
        ({"strata": ["clay"]}, "clay.depth or clay.file must say where"),
        ({"clay.depth": 1.0}, "unknown parameter clay.depth: 'clay' is not in strata, which is []"),
        (ROCK | {"strata": []}, "unknown parameter bedrock.file: 'bedrock' is not in strata"),
        (
            {"clay.file": "rock.npy"},
            "unknown parameter clay.file: 'clay' is not in bodies, which is [scoop], nor",
        ),
        ({"strata": ["till"], "till.depth": 1.0}, "till.preset is missing"),
        (CLAY | {"clay.dept": 1.0}, "unknown parameter clay.dept: did you mean clay.depth?"),
        (CLAY | {"clay.depth": -0.5}, "clay.depth must be a number from 0 to 10000 (m), not -0.5"),
        (CLAY | {"clay.compaction": 5}, "clay.compaction must be a number from 0 to"),
        (CLAY | {"clay.preset": "mud"}, "clay.preset: there is no soil preset 'mud'"),
        (CLAY | {"clay.file": "rock.npy"}, "clay.depth and clay.file each say where"),
        (CLAY | {"strata": ["clay", "rock"], "rock.depth": 0.6}, "rock.depth must be over clay.depth"),
        ({"strata": [f"layer{n}" for n in range(1001)]}, "strata has 1001 names"),
        (CLAY | {"clay.unit": "ft"}, "clay.unit is for reading clay.file, which is not set"),
        (ROCK | {"bedrock.file": "absent.tif"}, "bedrock: "),
        (ROCK | {"bedrock.origin": [900.0, 0.0, 0.0]}, "bedrock: "),
    ],
)
def test_a_refusal_is_one_line_that_names_the_parameter(given, words):
    with pytest.raises(ParameterError) as refusal:
        read_settings(VALUES | given)
    assert str(refusal.value).startswith(words)
    assert "\n" not in str(refusal.value)


def test_a_missing_file_is_refused_before_the_site_comes():
    with pytest.raises(ParameterError, match=r"bedrock: there is no file .*absent\.tif"):
        read_settings(ROCK | {"terrain.grid_map": "/survey", "bedrock.file": "absent.tif"})
