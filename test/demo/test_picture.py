"""The demo's pictures and its renderer."""

import math

import numpy as np
from PIL import Image
from PIL.ImageSequence import Iterator

from soilsim_ros.demo import picture
from soilsim_ros.demo.animation import save_gif
from soilsim_ros.demo.renderer import View, render
from soilsim_ros.session.message_arrays import Elevation


def test_an_animation_keeps_its_camera_its_timing_and_the_colour_of_a_small_arrow(tmp_path):
    x = np.linspace(-2, 2, 41)
    heap = np.maximum(0.5 - np.hypot(x[:, None], x), 0.0)
    ground = Elevation(x, x, heap, 0.1)
    arrows = [None, np.array([(1, 0, 2.0), (1, 0, 1.0)]), np.array([(-1, 0, 1.0), (-1, 1, 1.0)])]
    scenes = [
        picture.Scene(ground, heap, 0 * heap, 0 * heap, np.empty((0, 3)), [], arrow, "") for arrow in arrows
    ]
    save_gif(list(picture.draw(scenes, (160, 120))), [80, 160, 80], tmp_path / "film.gif")
    with Image.open(tmp_path / "film.gif") as film:
        frames = [(np.array(each.convert("RGB"), int), each.info["duration"]) for each in Iterator(film)]
    assert [duration for _, duration in frames] == [80, 160, 80]
    assert [(pixels[..., 0] > 4 * pixels[..., 1]).any() for pixels, _ in frames] == [False, True, True]
    assert (frames[0][0] == frames[1][0]).mean() > 0.9


def test_a_roof_hides_the_ground_and_casts_a_shadow_away_from_the_sun():
    square = np.array(
        [[(-1, -1, 0), (1, -1, 0), (1, 1, 0)], [(-1, -1, 0), (1, 1, 0), (-1, 1, 0)]], dtype=float
    )
    triangles = np.concatenate([square + np.array([0, 0, 3]), 5 * square])
    colours = np.array([(1.0, 0, 0)] * 2 + [(0, 0.5, 0)] * 2)
    from_above = View(-math.pi / 2, math.pi / 2, triangles, (100, 100))
    sun = View(0.0, math.pi / 4, triangles, (400, 400))
    pixels = render(triangles, colours, from_above, sun, np.zeros(3))
    shadow, roof, sunlit = pixels[50, [20, 50, 80]]
    assert roof[0] > roof[1] == 0
    assert 0 < shadow[1] < 0.6 * sunlit[1]
