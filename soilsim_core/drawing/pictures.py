"""Draw shots of a site as pictures with captions, and save them as a small GIF. This needs Pillow."""

from collections.abc import Iterable, Iterator, Sequence

import numpy as np

from .._support.arguments import number, numbers
from .._support.extras import needing
from .._support.files import AnyPath
from .rendering import Shot, View, render

with needing("pictures"):
    from PIL import Image, ImageDraw, ImageFont

__all__ = ["Shot", "draw", "save_gif"]

_INK = (40, 42, 48)
_COLOURS = 127
_MOST_PIXELS = 4096  # along a side
_SAMPLED_PICTURES = 6
_OUTLINE = np.random.default_rng(0).normal(size=(3, 100))  # directions in which to find a subject's extremes


def draw(
    shots: Iterable[Shot], size: tuple[int, int] = (1200, 700), azimuth: float = 1.3, elevation: float = 0.58
) -> Iterator[Image.Image]:
    """A picture of each, all from one place that has the whole of the work in view.

    The angles lead from the scene to the camera, in radians: anticlockwise from x, and up from level.
    """
    shots = [shots] if isinstance(shots, Shot) else list(shots)
    if not shots or not all(isinstance(shot, Shot) for shot in shots):
        raise TypeError("shots must be a list of one or more, such as [Shot.of(sim)]")
    for count in numbers("size", size, 2):
        number("each side of size", count, 1, _MOST_PIXELS)
    extremes = [(points := shot.subject())[(points @ _OUTLINE).argmax(axis=0)] for shot in shots]
    view, font = (
        View(np.concatenate(extremes), size, azimuth, elevation),
        ImageFont.load_default(size[1] // 24 + 1),
    )
    for shot in shots:
        picture = Image.fromarray(render(shot, view, samples=2))
        ImageDraw.Draw(picture).text((size[1] // 30,) * 2, shot.caption, _INK, font)
        yield picture


def save_gif(pictures: Iterable[Image.Image], milliseconds: int | Sequence[int], path: AnyPath) -> None:
    """One palette and no dithering leave most pixels as they were, and a GIF stores only the others."""
    if not (pictures := list(pictures)):
        raise ValueError("there are no pictures to save")
    sample = pictures[:: max(len(pictures) // _SAMPLED_PICTURES, 1)]
    strip = Image.fromarray(np.concatenate([np.asarray(picture) for picture in sample]))
    palette = strip.quantize(_COLOURS, Image.Quantize.MAXCOVERAGE, kmeans=3)
    first, *rest = (picture.quantize(palette=palette, dither=Image.Dither.NONE) for picture in pictures)
    durations = np.broadcast_to(milliseconds, len(pictures)).tolist()
    first.save(path, format="GIF", save_all=True, append_images=rest, duration=durations, loop=0)
