"""Pictures that are drawn with rays."""

import math

import numpy as np
import pytest
from markdown_pages import code_blocks
from PIL import Image
from PIL.ImageSequence import Iterator

from soilsim_core import Mesh, Pose, Prop, Simulator, Soil, Stratum, Terrain
from soilsim_core.drawing import shading
from soilsim_core.drawing.pictures import Shot, draw, save_gif
from soilsim_core.drawing.rendering import View, render

SQUARE = Mesh([(-1, -1, 0), (1, -1, 0), (1, 1, 0), (-1, 1, 0)], [(0, 1, 2), (0, 2, 3)])
RED = (1.0, 0.0, 0.0)


def hue(colour):
    return np.divide(colour, np.sum(colour, axis=-1, keepdims=True))


def test_an_animation_keeps_its_camera_its_timing_and_the_colour_of_a_small_thing(tmp_path):
    sim = Simulator(Terrain.flat((4.0, 4.0), 0.1), Soil())
    sim.pour((0, 0), 0.5)
    speck = Mesh(SQUARE.vertices / 15, SQUARE.faces)
    shots = [Shot(sim), *(Shot(sim, [Prop("speck", speck, Pose((x, 0, 1)), RED)]) for x in (1, -1))]
    save_gif(draw(shots, (160, 120)), [80, 160, 80], tmp_path / "film.gif")
    with Image.open(tmp_path / "film.gif") as film:
        frames = [(np.array(each.convert("RGB"), int), each.info["duration"]) for each in Iterator(film)]
    assert [duration for _, duration in frames] == [80, 160, 80]
    assert [(pixels[..., 0] > 4 * pixels[..., 1]).any() for pixels, _ in frames] == [False, True, True]
    assert (frames[0][0] == frames[1][0]).mean() > 0.9


@pytest.mark.usefixtures("in_tmp_path")
def test_the_pages_example_films_a_growing_heap():
    exec(*code_blocks("docs/reference/rays.md", "python"), {})
    with Image.open("heap.gif") as film:
        assert (film.n_frames, film.size) == (5, (400, 240))


def test_a_roof_hides_the_ground_and_casts_a_shadow_away_from_the_sun():
    shot = Shot(
        Simulator(Terrain.flat((12.0, 12.0), 0.1), Soil()), [Prop("roof", SQUARE, Pose((0, 0, 4)), RED)]
    )
    pixels = render(shot, View(5 * SQUARE.vertices, (106, 106), -math.pi / 2, math.pi / 2))
    shadow, roof, sunlit = pixels[33, 73], pixels[53, 53], pixels[73, 33]
    assert roof[0] > roof[1] == 0
    assert 0 < shadow[1] < 0.6 * sunlit[1]


def test_the_wall_of_a_trench_shows_the_strata_at_their_depths():
    clay = Soil.preset("clay")
    step, top = np.where(np.indices((40, 40))[1] < 20, -0.6, 0.0), np.full((40, 40), -0.3)
    strata = [Stratum(clay, surface=Terrain.from_heights(top, 0.05))]
    sim = Simulator(Terrain.from_heights(step, 0.05), clay, strata=strata)
    wall = np.array([(0, 0, -0.55), (0, 0, -0.05)])
    pixels = render(Shot(sim), View(wall, (1, 20), -math.pi / 2, 0.6))[:, 0]
    is_clay = abs(hue(pixels) - hue(shading.stratum_colour(1))).max(axis=1) < 0.03
    assert is_clay.tolist() == [False] * (~is_clay).sum() + [True] * is_clay.sum()
    assert 7 <= is_clay.sum() <= 13


@pytest.mark.parametrize("heights", [[[0.0]], [[0.0, np.nan], [1.0, 0.0]]])
def test_a_site_with_nothing_on_it_is_drawn_whole(heights):
    (picture,) = draw([Shot.of(Simulator(Terrain.from_heights(heights, 1.0), Soil()))], (40, 30))
    assert (np.asarray(picture)[..., 2] < 200).any()
