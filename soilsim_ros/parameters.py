"""The node's parameters, and the settings that they make."""

from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import dataclass
from difflib import get_close_matches
from typing import Any

from soilsim_core import Blade, Bucket, Soil, Terrain, check_fits
from soilsim_core.limits import MAX_CELL_SIZE, MAX_REPOSE_ANGLE, MIN_CELL_SIZE, MIN_REPOSE_ANGLE
from soilsim_ros.parameter_types import Choice, Frame, Integer, Names, Parameter, ParameterError, Real, Vector

# The whole map goes into each ~/terrain message, at four bytes a cell.
MAX_CELLS = 4096 * 4096

SHAPES: dict[str, type[Bucket | Blade]] = {"bucket": Bucket, "blade": Blade}

BODIES = Names("bodies", "The tools. Each name has a section of parameters of its own.", [])
GENERAL = (
    Frame("frame_id", "The frame that the site is fixed in, with z up.", "map"),
    Vector("terrain.size", "The site's extent. It is rounded to whole cells.", [20.0, 20.0], axes="xy"),
    Vector("terrain.center", "The middle of the site.", [0.0, 0.0], axes="xy"),
    Real(
        "terrain.cell_size", "The side of a grid cell.", 0.05, low=MIN_CELL_SIZE, high=MAX_CELL_SIZE, unit="m"
    ),
    Real(
        "soil.repose_angle",
        "The steepest slope that soil rests at.",
        0.6,
        low=MIN_REPOSE_ANGLE,
        high=MAX_REPOSE_ANGLE,
        unit="rad",
    ),
    Integer("seed", "One seed and one set of transforms give one result.", 0, low=0, high=2**63 - 1),
    Real("rates.step", "How often to step and publish ~/state.", 100.0, low=1.0, high=1000.0, unit="Hz"),
    Real("rates.body_soil", "The highest rate of ~/body_soil.", 30.0, low=0.01, high=1000.0, unit="Hz"),
    Real("rates.map", "The highest rate of ~/terrain and ~/markers.", 5.0, low=0.01, high=100.0, unit="Hz"),
    BODIES,
)
SECTIONS = {parameter.name.partition(".")[0] for parameter in GENERAL}


def body_parameters(body: str) -> tuple[Parameter, ...]:
    return (
        Frame(f"{body}.frame", "The TF frame that the tool is fixed in.", body),
        Choice(f"{body}.shape", "The kind of tool.", choices=tuple(SHAPES)),
        Vector(f"{body}.joint", "A bucket's hinge, or where a blade's two plates meet.", axes="xyz"),
        Vector(f"{body}.base", "Where a bucket's floor meets its back, or a blade's top.", axes="xyz"),
        Vector(f"{body}.teeth", "The middle of the cutting edge.", axes="xyz"),
        Real(f"{body}.width", "Across the plane of joint, base and teeth.", low=0.001, high=100.0, unit="m"),
    )


@dataclass(frozen=True)
class BodySettings:
    frame: str
    shape: Bucket | Blade


@dataclass(frozen=True)
class Settings:
    frame_id: str
    terrain: Terrain
    soil: Soil
    seed: int
    bodies: dict[str, BodySettings]
    step_rate: float
    body_soil_rate: float
    map_rate: float


def parameters_for(given: dict[str, Any]) -> list[Parameter]:
    """Every parameter that exists, with the bodies that `given` lists."""
    bodies = BODIES.read(given)
    for body in bodies:
        if body in SECTIONS:
            raise ParameterError(f"bodies: '{body}' is the name of a parameter, so a body cannot have it")
    return [*GENERAL, *(parameter for body in bodies for parameter in body_parameters(body))]


def read_settings(given: dict[str, Any]) -> Settings:
    """Check values given by dotted name, such as `terrain.size`, and add the defaults."""
    parameters = parameters_for(given)
    # Before the values, since a misspelt name also leaves one missing.
    _refuse_unknown(given, [parameter.name for parameter in parameters])
    values = {parameter.name: parameter.read(given) for parameter in parameters}
    terrain = _terrain(values)
    return Settings(
        frame_id=values["frame_id"],
        terrain=terrain,
        soil=Soil(repose_angle=values["soil.repose_angle"]),
        seed=values["seed"],
        bodies={body: _body(body, values, terrain) for body in values["bodies"]},
        step_rate=values["rates.step"],
        body_soil_rate=values["rates.body_soil"],
        map_rate=values["rates.map"],
    )


def _refuse_unknown(given: dict[str, Any], known: list[str]) -> None:
    # A misspelt `bodies` comes first: it makes every body's section unknown too.
    for name in sorted(given.keys() - known, key=lambda name: ("." in name, name)):
        section = name.partition(".")[0]
        of_a_body = name in {parameter.name for parameter in body_parameters(section)}
        if of_a_body and section not in SECTIONS:
            hint = f": '{section}' is not in bodies, which is [{', '.join(BODIES.read(given))}]"
        elif close := get_close_matches(name, known, n=1):
            hint = f": did you mean {close[0]}?"
        else:
            hint = ""
        raise ParameterError(f"unknown parameter {name}{hint}")


def _terrain(values: dict[str, Any]) -> Terrain:
    size, cell_size = values["terrain.size"], values["terrain.cell_size"]
    with _blaming("terrain"):
        terrain = Terrain.flat(size=size, cell_size=cell_size, center=values["terrain.center"])
    nx, ny = terrain.shape
    if nx * ny > MAX_CELLS:
        raise ParameterError(
            f"terrain.size {size} at terrain.cell_size {cell_size} is {nx * ny:,} cells, "
            f"and the node takes at most {MAX_CELLS:,}"
        )
    return terrain


def _body(name: str, values: dict[str, Any], terrain: Terrain) -> BodySettings:
    dimensions = {key: values[f"{name}.{key}"] for key in ("joint", "base", "teeth", "width")}
    with _blaming(name):
        shape = SHAPES[values[f"{name}.shape"]](**dimensions)
        check_fits(shape, terrain)
    return BodySettings(values[f"{name}.frame"], shape)


@contextmanager
def _blaming(section: str) -> Iterator[None]:
    """The core's errors name an argument: add the section that it came from."""
    try:
        yield
    except ValueError as error:
        raise ParameterError(f"{section}: {error}") from error
