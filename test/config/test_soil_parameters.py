import math
from dataclasses import asdict, replace
from operator import attrgetter

import pytest

from soilsim_core import Bekker, Soil
from soilsim_ros.config.parameters import parameters_for, read_settings
from soilsim_ros.config.soil import soil_differences, soil_parameters
from soilsim_ros.errors import ParameterError
from soilsim_ros.session.simulation import Simulation


@pytest.mark.parametrize(
    ("given", "soil"),
    [
        ({}, Soil()),
        ({"soil.repose_angle": 0.8}, Soil(repose_angle=0.8, friction_angle=0.8)),
        ({"soil.preset": "lunar_regolith"}, Soil.preset("lunar regolith")),
        ({"soil.preset": "clay", "soil.cohesion": 0}, replace(Soil.preset("clay"), cohesion=0.0)),
        ({"soil.shear_modulus": 0.01}, Soil(shear_modulus=0.01)),
        (
            {"soil.sinkage.n": 1.1, "soil.sinkage.kc": -990, "soil.sinkage.kphi": 2e6},
            Soil(sinkage=Bekker(1.1, -990, 2e6)),
        ),
        ({"soil.sinkage.kc": 50}, Soil(sinkage=replace(Soil().estimated_sinkage(1.62), kc=50))),
        (
            {"soil.preset": "clay", "soil.sinkage.n": 0.9},
            replace(Soil.preset("clay"), sinkage=replace(Soil.preset("clay").sinkage, n=0.9)),
        ),
    ],
)
def test_single_parameters_override_the_preset_and_all_show_the_value_in_force(given, soil):
    given = given | {"gravity": 1.62}
    simulator = Simulation(read_settings(given), print).simulator
    assert (simulator.soil, simulator.gravity) == (soil, 1.62)
    shown = {parameter.name: parameter.read(given) for parameter in parameters_for(given)}
    properties = asdict(replace(soil, sinkage=soil.sinkage or soil.estimated_sinkage(1.62)))
    properties |= {f"sinkage.{key}": value for key, value in properties.pop("sinkage").items()}
    assert {key: shown[f"soil.{key}"] for key in properties} == properties


def test_a_stratum_has_its_own_sinkage_and_shear_modulus():
    given = {"strata": ["clay"], "clay.depth": 1, "clay.sinkage.kphi": 5e5, "clay.shear_modulus": 0.006}
    settings = read_settings(given)
    (clay,) = (stratum.soil for stratum in settings.strata)
    assert (clay.sinkage.kphi, clay.shear_modulus, settings.soil) == (5e5, 0.006, Soil())


def test_a_difference_in_sinkage_is_named():
    measured = Soil(sinkage=Bekker(1.1, 990, 2e6))
    assert soil_differences(measured, Soil(sinkage=Bekker(1, 990, 2e6)), "soil") == ["soil.sinkage.n 1.1"]
    assert len(soil_differences(measured, Soil(), "soil")) == 3
    assert soil_differences(Soil(), measured, "clay") == ["an estimate for clay.sinkage"]
    assert soil_differences(Soil(cohesion=5), Soil(), "soil") == ["soil.cohesion 5"]


def test_an_unknown_preset_is_refused_with_those_that_exist():
    with pytest.raises(ParameterError, match=r"soil\.preset: .*'mud'.*loam"):
        read_settings({"soil.preset": "mud"})


@pytest.mark.parametrize("parameter", soil_parameters({})[1:], ids=lambda parameter: parameter.name)
def test_the_declared_ranges_are_the_cores(parameter):
    key = parameter.name.removeprefix("soil.")
    for edge, outwards in ((parameter.low, -math.inf), (parameter.high, math.inf)):
        soil = read_settings({parameter.name: edge}).soil
        assert attrgetter(key)(soil) == edge
        owner, _, field = key.rpartition(".")
        with pytest.raises(ValueError, match=field):
            replace(soil.sinkage if owner else soil, **{field: math.nextafter(edge, outwards)})
