"""The force on a bucket as it comes up to a face, enters it, and fills."""

import math

import numpy as np
import pytest
from cutting import CLAY, LOAM, SAND, draught, plate_in
from shells import HOE, LOADER, PRISM, shell
from worksite import Worksite, at, dozer_blade, path_through, plate, pose_of, turned

from soilsim_core import Simulator, Soil, Terrain, earthmoving_equation

SOILS = pytest.mark.parametrize("soil", [SAND, LOAM, CLAY], ids=["sand", "loam", "clay"])
GRIDS = pytest.mark.parametrize(
    ("cell_size", "heading"), [(0.05, 0), (0.1, math.pi), (0.025, 0.5), (0.05, 2.2)]
)


def at_a_face(soil, height, shape, start, cell_size=0.05, heading=0.0):
    """The face is across the heading, through the origin."""
    grid = Terrain.flat((8, 8), cell_size)
    ahead = np.add.outer(grid.x * math.cos(heading), grid.y * math.sin(heading))
    sim = Simulator(Terrain.from_heights(height * (ahead > 0), cell_size), soil)
    sim.add_body("tool", shape, pose_of(turned([start], heading)[0]))
    return sim


def pushes(sim, way, heading=0.0, spacing=0.005):
    """How far ahead the tool is at each step, and the force against it."""
    rows, ahead = path_through(turned(way, heading), spacing), (math.cos(heading), math.sin(heading), 0)
    return rows[:, :3] @ ahead, -sim.follow({"tool": rows}, record=True)["tool"].force @ ahead


@SOILS
@GRIDS
@pytest.mark.parametrize(("outline", "width", "height"), [(LOADER, 2.5, 2.0), (HOE, 1.0, 1.0)])
@pytest.mark.parametrize("z", [0.02, -0.01])
def test_a_face_is_not_felt_early_and_is_entered_by_degrees(
    soil, cell_size, heading, outline, width, height, z
):
    way = [at(x, 0, z, 0.03) for x in (-0.433, 0.8)]
    sim = at_a_face(soil, height, shell(outline, width), way[0], cell_size, heading)
    x, push = pushes(sim, way, heading)
    stair = cell_size * abs(math.sin(2 * heading)) / 2  # on the grid, a face at an angle is a stair
    assert push[x < -0.015 - stair].max() < 0.02 * push[-1]
    assert 500 < np.interp(0.1, x, push) < 0.5 * push[-1]


def test_a_bucket_that_is_lowered_before_a_face_does_not_feel_it():
    way = [at(-0.07, 0, 3, 0.03), at(-0.07, 0, 0.5, 0.03), at(-0.015, 0, 0.5, 0.03), at(0.03, 0, 0.5, 0.03)]
    x, push = pushes(at_a_face(LOAM, 2.0, shell(LOADER, 2.5), way[0]), way)
    assert not push[x < -0.01].any()
    assert push[-1] > 1000


def test_an_upright_plate_meets_a_face_in_full_at_once():
    way = [at(x, 0, 0.02) for x in (-0.3, 0.5)]
    x, push = pushes(at_a_face(CLAY, 0.6, plate(2.0), way[0]), way)
    assert push[x < -0.015].max() < 1e-4 * push[-1]
    assert np.interp(0.02, x, push) == pytest.approx(draught(plate_in(CLAY, 0.58, 2.0), 0.02)[-1], rel=0.15)


@SOILS
def test_backing_off_and_entering_again_saves_no_work(soil):
    works = []
    for stops in [2.0], np.ravel([(x, x - 0.15) for x in np.linspace(0.2, 2, 10)])[:-1]:
        way = [at(x, 0, 0.02, 0.03) for x in (-0.3, *stops)]
        sim = at_a_face(soil, 0.4, shell(HOE, 1.0), way[0])
        pushes(sim, way)
        works.append(sim.bodies["tool"].work)
    assert works[1] > 0.97 * works[0]


def drag(shape, pitch, soil, depth, cell_size=0.05, heading=0.0):
    """The force at each 5 cm of a level cut of 12 m."""
    way = [at(-6.3, 0, 0.1, pitch), at(-6, 0, -depth, pitch), at(6, 0, -depth, pitch)]
    site = Worksite(shape, turned(way, heading)[0], cell_size, 20.0, soil)
    site.move(turned(way[:2], heading))
    return pushes(site.sim, way[1:], heading, 0.05)[1]


@SOILS
@GRIDS
@pytest.mark.parametrize("outline", [HOE, LOADER, PRISM], ids=["hoe", "loader", "prism"])
@pytest.mark.parametrize("depth", [0.25, 0.5])
def test_a_full_bucket_drags_as_an_upright_plate_does(soil, cell_size, heading, outline, depth):
    bucket = drag(shell(outline, 1.0), 0.2, soil, depth, cell_size, heading)
    upright = drag(plate(1.0), 0, soil, depth, cell_size, heading)[-20:].mean()
    assert 0.8 < bucket[-20:].mean() / upright < 1.75
    assert bucket[5] < 0.5 * upright


@pytest.mark.parametrize(
    ("shape", "pitch"), [(plate(rake=0.5), 0), (plate(rake=0.5, length=0.4), 0), (dozer_blade(1), 0)]
)
def test_plates_and_blades_never_jam(shape, pitch):
    assert drag(shape, pitch, LOAM, 0.25)[-1] < 0.7 * drag(plate(), 0, LOAM, 0.25)[-1]


@pytest.mark.parametrize("start", np.linspace(-0.5, -0.46, 5))
@pytest.mark.parametrize(
    ("name", "most", "heading"), [("clay", 2e4, 0), ("rock", 2e5, 0), ("rock", 2e5, 0.7)]
)
def test_touching_a_face_brings_none_of_it_down(start, name, most, heading):
    sim = at_a_face(Soil.preset(name), 1.0, plate(1.5), at(start, 0, 0.01), heading=heading)
    for row in path_through(turned([at(start, 0, 0.01), at(0.5, 0, 0.01)], heading), 0.001):
        sim.follow({"tool": [row]})
        if np.linalg.norm(sim.bodies["tool"].force) > most:
            break
    assert sim.ledger.dug == (0,)


def test_a_short_flat_knife_has_entered_once_it_has_gone_far_enough():
    knife = Worksite(plate(1.0, 0.01, 0.05), at(-2, 0, -0.5), soil=CLAY)
    assert (
        draught(knife, 4.0, 0.05)[-1]
        > 0.9 * earthmoving_equation(CLAY, 0.5, 1.0, math.radians(15)).horizontal
    )
