"""Save pictures as a small GIF."""

from collections.abc import Sequence
from pathlib import Path

import numpy as np
from PIL import Image

_COLOURS = 127
_SAMPLED_PICTURES = 6


def save_gif(pictures: Sequence[Image.Image], milliseconds: Sequence[int], path: Path) -> None:
    """One palette and no dithering leave most pixels as they were, and a GIF stores only the others."""
    sample = pictures[:: max(len(pictures) // _SAMPLED_PICTURES, 1)]
    strip = Image.fromarray(np.concatenate([np.asarray(picture) for picture in sample]))
    palette = strip.quantize(_COLOURS, Image.Quantize.MAXCOVERAGE, kmeans=3)
    first, *rest = (picture.quantize(palette=palette, dither=Image.Dither.NONE) for picture in pictures)
    first.save(path, format="GIF", save_all=True, append_images=rest, duration=list(milliseconds), loop=0)
