"""Give each link a mass that could be real, since many URDFs have only placeholders."""

import math

import numpy as np

from .parts import Floats, Inertial, Link
from .running_gear import rigid_points

# In kg for each m³ of the boxes round the links. Real machines have some hundreds.
_LEAST_DENSITY = 10.0
# A URDF's own masses are scaled to the total if they are within this factor of it.
_MOST_SCALING = 3.0
_LEAST_SHARE = 1e-6  # of the machine's mass: MuJoCo needs some in each moving link
_THINNEST = 1e-3  # metres


def with_masses(links: list[Link], total: float | None, missing: list[str]) -> list[Link]:
    """With no `total`, they keep the URDF's, unless those are placeholders. `missing` is of meshes."""
    boxes = [_box_of(link) for link in links]
    volume, own = sum(box.mass for box in boxes), sum(link.inertial.mass for link in links)
    if total is None:
        if own <= _LEAST_DENSITY * volume:
            raise ValueError(f"its links weigh {own:.3g} kg in all, which is a placeholder: set mass, in kg")
        total = own
    if total / _MOST_SCALING <= own <= total * _MOST_SCALING:
        shares = [_own_or_boxed(link.inertial, box) for link, box in zip(links, boxes, strict=True)]
        factor = total / own
    elif missing and not len(rigid_points(links, links[0].name)):
        raise ValueError(f"its mass cannot be shared out without its hull. Set package_paths: {missing[0]}")
    elif volume:
        shares, factor = boxes, total / volume
    else:
        raise ValueError("it has no geometry to share its mass over")
    least = _LEAST_SHARE * total
    return [
        link._replace(
            inertial=Inertial(
                max(factor * mass, least), center, factor * inertia + least * _THINNEST * np.eye(3)
            )
        )
        for link, (mass, center, inertia) in zip(links, shares, strict=True)
    ]


def _own_or_boxed(own: Inertial, box: Inertial) -> Inertial:
    """A real mass often comes with an inertia that no body has, or that is far too small for its size."""
    boxed = box.inertia * own.mass / (box.mass or 1.0)
    least, middle, most = np.linalg.eigvalsh(own.inertia)
    is_real = least > 0 and least + middle >= most * (1 - 1e-9) and own.inertia.trace() > boxed.trace() / 20
    return own if is_real else own._replace(inertia=boxed)


def _box_of(link: Link) -> Inertial:
    """Of a solid box round the link, whose density is 1. A bent boom's box is turned to fit it."""
    if not link.visuals:
        return Inertial(0.0, np.zeros(3), np.zeros((3, 3)))
    points = np.concatenate([visual.triangles for visual in link.visuals]).reshape(-1, 3)

    def sides(axes: Floats) -> Floats:
        return np.asarray(np.maximum(np.ptp(points @ axes, axis=0), _THINNEST))

    axes = min(np.eye(3), np.linalg.eigh(np.cov(points.T))[1], key=lambda axes: math.prod(sides(axes)))
    squares, volume = sides(axes) ** 2, math.prod(sides(axes))
    center = axes @ ((points @ axes).min(axis=0) + sides(axes) / 2)
    return Inertial(volume, center, axes @ np.diag(volume * (squares.sum() - squares) / 12) @ axes.T)
