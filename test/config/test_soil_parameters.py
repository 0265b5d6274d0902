import math
from dataclasses import replace

import pytest

from soilsim_core import Soil
from soilsim_ros.config.parameters import parameters_for, read_settings
from soilsim_ros.config.soil import soil_parameters
from soilsim_ros.errors import ParameterError
from soilsim_ros.session.simulation import Simulation


@pytest.mark.parametrize(
    ("given", "soil"),
    [
        ({}, Soil()),
        ({"soil.repose_angle": 0.8}, Soil(repose_angle=0.8, friction_angle=0.8)),
        ({"soil.preset": "lunar_regolith"}, Soil.preset("lunar regolith")),
        ({"soil.preset": "clay", "soil.cohesion": 0}, replace(Soil.preset("clay"), cohesion=0.0)),
    ],
)
def test_single_parameters_override_the_preset_and_all_show_the_value_in_force(given, soil):
    simulator = Simulation(read_settings(given | {"gravity": 1.62}), print).simulator
    assert (simulator.soil, simulator.gravity) == (soil, 1.62)
    shown = {parameter.name: parameter.read(given) for parameter in parameters_for(given)}
    assert {key: shown[f"soil.{key}"] for key in vars(soil)} == vars(soil)


def test_an_unknown_preset_is_refused_with_those_that_exist():
    with pytest.raises(ParameterError, match=r"soil\.preset: .*'mud'.*loam"):
        read_settings({"soil.preset": "mud"})


@pytest.mark.parametrize("parameter", soil_parameters({})[1:], ids=lambda parameter: parameter.name)
def test_the_declared_ranges_are_the_cores(parameter):
    key = parameter.name.removeprefix("soil.")
    for edge, outwards in ((parameter.low, -math.inf), (parameter.high, math.inf)):
        assert getattr(read_settings({parameter.name: edge}).soil, key) == edge
        with pytest.raises(ValueError, match=key):
            Soil(**{key: math.nextafter(edge, outwards)})
