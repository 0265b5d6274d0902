"""Strata and compaction in the installed node, over DDS."""

import numpy as np
import pytest
from grid_map_msgs.srv import GetGridMap
from rcl_interfaces.srv import GetParameters
from rclpy.parameter import parameter_value_to_python
from samples import DIG, STRATA, VALUES, file_of, rockhead
from soilsim.srv import Load, Save
from std_srvs.srv import Trigger
from viewer import Viewer

from soilsim_core import Simulator, Soil
from soilsim_core.drawing.shading import stratum_colour
from soilsim_ros.session import message_arrays

LAYERS = ["material", "compaction"]


def shows(simulator):
    expected = np.float32([simulator.materials(), simulator.compaction()])
    return lambda ground: np.array_equal(
        [message_arrays.elevation(ground, layer).heights for layer in LAYERS], expected
    )


def test_strata_reach_the_state_the_maps_and_the_diagnostics_and_outlast_a_reset_and_a_load(stack):
    rockhead().save(stack.folder / STRATA["bedrock.file"])
    values = VALUES | STRATA | {"save_folder": ".", "maps.layers": LAYERS, "soil.compaction": 0.1}
    stack.start(parameters=file_of(values))
    names = ["strata", "soil.compaction", "clay.preset", "clay.depth", "bedrock.density"]
    shown = map(parameter_value_to_python, stack.call(GetParameters, "get_parameters", names=names).values)
    assert list(shown) == [STRATA["strata"], 0.1, "clay", 0.1, Soil.preset("rock").density]

    ledger = stack.move(DIG).ledger
    assert len(ledger.dug) == 3
    assert min(ledger.dug) > 0.02
    assert stack.call(Save, "save", name="dug").success
    saved = Simulator.load(stack.folder / "dug.soilsim")
    assert tuple(ledger.dug) == saved.ledger.dug
    assert set(saved.materials().flat) == {0, 1, 2}
    assert stack.latest("terrain", shows(saved)).layers == ["elevation", *LAYERS]
    assert shows(saved)(stack.call(GetGridMap, "get_map", length_x=16.0, length_y=12.0, layers=LAYERS).map)
    told = {each.key: each.value for each in stack.diagnostics(lambda _: True).status[0].values}
    assert float(told["dug from bedrock (m3)"]) == pytest.approx(ledger.dug[2], abs=1e-6)

    assert stack.call(Trigger, "reset").success
    assert list(stack.latest("state", lambda state: not state.bodies).ledger.dug) == [0, 0, 0]
    stack.latest("terrain", lambda ground: not shows(saved)(ground))
    assert stack.call(Load, "load", name="dug").message == "Loaded dug."
    assert stack.latest("state", lambda state: state.bodies).ledger == ledger
    stack.latest("terrain", shows(saved))


def test_the_markers_show_each_stratum_once_it_is_laid_bare(stack):
    def strata_seen():
        colours = viewer.colours("terrain").reshape(-1, 3)
        hues = colours / colours.sum(axis=1, keepdims=True)
        wanted = (np.divide(colour, sum(colour)) for colour in map(stratum_colour, (1, 2)))
        return [(abs(hues - hue).max(axis=1) < 1e-3).any() for hue in wanted]

    rockhead().save(stack.folder / STRATA["bedrock.file"])
    stack.start(parameters=file_of(VALUES | STRATA))
    viewer = Viewer.of(stack)
    stack.wait_until(lambda: viewer.area() > 190)
    assert not any(strata_seen())
    stack.move(DIG)
    stack.wait_until(lambda: all(strata_seen()))
