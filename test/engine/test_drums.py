"""Scoops that turn as they travel: a drum, and a bucket that curls with or against its travel."""

import math
from dataclasses import replace
from itertools import pairwise

import numpy as np
import pytest
from worksite import Drum, Scoop, Worksite, at, turned

from soilsim_core import Mesh, Soil

DRUM = Drum()
DEPTH = 0.15


def taken_in(shape, waypoints, heading=0.0, spacing=0.05, **options):
    waypoints = turned(waypoints, heading)
    return Worksite(shape, waypoints[0], size=8, **options).move(waypoints, spacing)


def swept(lips, waypoints, width):
    """The volume of ground over the paths of some lips, each given by its x and z."""
    x, _, z, pitch = np.concatenate([np.linspace(*leg, 4000) for leg in pairwise(waypoints)]).T[:4]
    floor, step = np.zeros(2000), 0.004
    for along, up in lips:
        places = (x + along * np.cos(pitch) + up * np.sin(pitch)) / step + len(floor) / 2
        np.minimum.at(floor, places.astype(int), z - along * np.sin(pitch) + up * np.cos(pitch))
    return -floor.sum() * step * width


def swept_by(drum, dig):
    angles = np.arange(drum.scoops) * math.tau / drum.scoops
    return swept(drum.radius * np.column_stack([np.cos(angles), np.sin(angles)]), dig, drum.width)


def share_of_swept(drum, advance, soil, **options):
    dig = drum.dig(0.3 * drum.radius, advance)
    return taken_in(drum.shape, dig, soil=soil, **options) / (1 + soil.swell) / swept_by(drum, dig)


def shallow_cut(advance, cell_size):
    """Where the soil ends up, in shares of the swept volume: in the drum, ahead, behind and beside."""
    dig = DRUM.dig(0.08, advance)
    site = Worksite(DRUM.shape, dig[0], cell_size, size=4)
    load = site.move(dig, spacing=0.05)
    grid, loose = site.sim.terrain, site.sim.loose_depths() * cell_size**2
    track, is_ahead = loose[:, abs(grid.y) < DRUM.width / 2], (grid.x - dig[-1][0]) * advance > 0
    parts = load, track[is_ahead].sum(), track[~is_ahead].sum(), loose.sum() - track.sum()
    return np.divide(parts, swept_by(DRUM, dig))


@pytest.mark.parametrize("advance", [0.2, 0.5])
@pytest.mark.parametrize(
    ("drum", "soil", "heading", "cell_size"),
    [
        (DRUM, "sand", 0, 0.05),
        (DRUM, "clay", 0.6, 0.05),
        (replace(DRUM, scoops=3), "gravel", math.pi / 4, 0.05),
        (DRUM, "loam", 2.0, 0.025),
        (Drum(1.0, 1.6), "sand", 3.5, 0.1),
        (Drum(0.2, 0.3), "sand", 1.2, 0.01),
    ],
)
def test_a_drum_takes_in_about_as_much_either_way(drum, soil, heading, cell_size, advance):
    options = {"soil": Soil.preset(soil), "heading": heading, "cell_size": cell_size}
    along, against = (share_of_swept(drum, way * advance * 2 * drum.radius, **options) for way in (1, -1))
    assert 0.6 < against < 1
    assert against == pytest.approx(along, rel=0.15)


@pytest.mark.parametrize(("cell_size", "most_beside"), [(0.05, 0.13), (0.025, 0.05), (0.01, 0.03)])
def test_what_a_drum_misses_lies_ahead_or_behind_as_it_travels(cell_size, most_beside):
    """Each lip pushes a wedge of soil, and leaves it on the side where it rises, however fine the cells."""
    along, against = (shallow_cut(advance, cell_size) for advance in (0.5, -0.5))
    assert along[:3] == pytest.approx([0.9, 0.1, 0.02], abs=0.04)
    assert against[:3] == pytest.approx([0.71, 0, 0.33], abs=0.05)
    for shares in (along, against):
        assert shares[3] < most_beside
        assert shares.sum() == pytest.approx(1, abs=3 * cell_size + 0.02)  # the cut is about a cell too large


@pytest.mark.parametrize("advance", [0.5, -0.5])
def test_a_mirrored_drum_takes_in_the_same(advance):
    shape, dig = DRUM.shape, DRUM.dig(DEPTH, advance)
    mirrored = Mesh(shape.vertices * (-1, 1, 1), shape.faces), [at(-x, 0, z, -p) for x, _, z, p, *_ in dig]
    assert taken_in(*mirrored) == pytest.approx(taken_in(shape, dig), rel=0.03)


def test_the_rate_of_poses_hardly_changes_what_a_drum_takes_in():
    loads = [taken_in(DRUM.shape, DRUM.dig(DEPTH, -0.5), 0.6, spacing) for spacing in (0.002, 0.03, 0.5)]
    assert np.ptp(loads) < 0.08 * np.mean(loads)


def test_a_drum_that_turns_backwards_takes_in_next_to_nothing():
    dig = DRUM.dig(DEPTH, 0.5)
    backwards = [at(x, 0, z, -pitch) for x, _, z, pitch, *_ in dig]
    assert taken_in(DRUM.shape, backwards) < 0.1 * taken_in(DRUM.shape, dig)


@pytest.mark.parametrize("heading", [0, 0.78])
def test_a_bucket_that_curls_against_its_travel_takes_what_its_teeth_sweep(heading):
    scoop, shares = Scoop(), []
    for travel in (0.3, -0.3):
        curl = [at(0, 0, 1.15, 2.0), at(travel, 0, 1.15, -0.7)]
        shares.append(taken_in(scoop.shape, curl, heading) / swept([(1.1, -0.8)], curl, scoop.width))
    assert shares[1] == pytest.approx(shares[0], rel=0.1)


@pytest.mark.parametrize("slope", [1.0, 3.0])
def test_a_plate_that_is_pressed_in_aslant_gathers_nothing_through_itself(slope):
    plate = Mesh([(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0)], [(0, 1, 2), (0, 2, 3)])
    site = Worksite(plate, at(0, 0, 0))
    site.move([at(0, 0, 0), at(0.06 / slope, 0, -0.06)], spacing=0.002)
    assert site.sim.heights().min() < -0.04
    assert not (abs(site.tool.soil_points()[:, :2]) < 0.5).all(axis=1).any()
