"""`soilsim view`: show a survey or a save in the browser."""

from __future__ import annotations

import argparse
import time
from pathlib import Path
from typing import TYPE_CHECKING, Any

from soilsim_core import CutFill, Simulator, Soil, Terrain, load_design
from soilsim_core.drawing.layers import CUT_AND_FILL, LAYERS, SOIL
from soilsim_core.drawing.scene import contents_of
from soilsim_core.support import needing
from soilsim_ros.cli.serving import add_address

if TYPE_CHECKING:
    from soilsim_core.dynamics import Fleet

SUMMARY = "Show a survey or a save in a web browser."
_POLL_SECONDS = 0.1  # for a new layer, or a camera that has moved
# The arguments of `Terrain.load`.
_SURVEY_OPTIONS: dict[str, dict[str, Any]] = {
    "cell_size": {"type": float, "metavar": "METRES", "help": "the side of the site's cells"},
    "bounds": {"type": float, "nargs": 4, "metavar": ("X0", "Y0", "X1", "Y1"), "help": "the part to read"},
    "fill_holes": {"action": "store_true", "default": None, "help": "stretch ground over missing data"},
    "crs": {"help": "WKT or EPSG:n, in place of the file's own"},
    "unit": {"help": "of x, y and z: m, cm, mm, in, ft or us-ft"},
    "height_unit": {"metavar": "UNIT", "help": "of z alone"},
    "nodata": {"type": float, "metavar": "VALUE", "help": "one more value that means a hole"},
    "height_range": {"type": float, "nargs": 2, "metavar": ("BLACK", "WHITE"), "help": "a picture's heights"},
    "size": {"type": float, "nargs": 2, "metavar": ("X", "Y"), "help": "the metres that a heightmap covers"},
    "max_gap": {"type": float, "metavar": "METRES", "help": "the longest distance to bridge between points"},
    "classes": {"type": int, "nargs": "+", "metavar": "N", "help": "the LAS classes that are ground"},
    "columns": {"metavar": "LETTERS", "help": "one for each column of text, such as PNEZD"},
    "decimal": {"metavar": "MARK", "help": "the decimal mark of text"},
    "surface": {"metavar": "NAME", "help": "the LandXML surface or DXF layer to read"},
}


def add_arguments(parser: argparse.ArgumentParser) -> None:
    add = parser.add_argument
    add("file", type=Path, metavar="FILE", help="a survey, such as a GeoTIFF or LAS file, or a .soilsim save")
    add("--design", type=Path, metavar="FILE", help="the surface to be built, for the cut and fill")
    add("--layer", choices=[name.replace(" ", "-") for name in LAYERS], help="the one to show first")
    add_address(parser)
    survey = parser.add_argument_group("reading a survey")
    for name, settings in _SURVEY_OPTIONS.items():
        survey.add_argument(_flag(name), **settings)


def run(options: argparse.Namespace) -> int:
    layer = options.layer and options.layer.replace("-", " ")
    if layer == CUT_AND_FILL and not options.design:
        raise ValueError("--layer cut-and-fill needs --design")
    with needing("view"):
        from soilsim_core.viewer import Viewer
    site = _site(options)
    simulator, _ = contents_of(site)
    design = options.design and load_design(options.design, simulator.terrain)
    caption = _caption(options.file, simulator, design)
    layer = layer or (CUT_AND_FILL if design else "height" if site is simulator else SOIL)
    with Viewer(options.host, options.port, layer=layer, detail_at_camera=True) as viewer:
        while True:
            viewer.show(site, design, caption)
            time.sleep(_POLL_SECONDS)


def _site(options: argparse.Namespace) -> Simulator | Fleet:
    """A survey gives a simulator, and a save a fleet, which may have no machines."""
    given = {name: value for name in _SURVEY_OPTIONS if (value := getattr(options, name)) is not None}
    if options.file.suffix.lower() != ".soilsim":
        return Simulator(Terrain.load(options.file, **given), Soil())
    if given:
        raise ValueError(f"{_flag(next(iter(given)))} is for a survey, and {options.file} is a save")
    with needing("view"):
        from soilsim_core.dynamics import Fleet
    return Fleet.load(options.file)


def _caption(file: Path, simulator: Simulator, design: Terrain | None) -> str:
    (length, width), cell = simulator.terrain.size, simulator.terrain.cell_size
    lines = [file.name, f"{length:,.6g} by {width:,.6g} m, in cells of {cell:.3g} m"]
    if design:
        cut, fill = CutFill(simulator, design).remaining()
        lines.append(f"To cut {cut:,.2f} m³, to fill {fill:,.2f} m³")
    return "\n".join(lines)


def _flag(name: str) -> str:
    return "--" + name.replace("_", "-")
