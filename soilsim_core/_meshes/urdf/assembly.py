"""Put a tool together from a link and those fixed to it, in the geometry that can hold soil."""

from collections.abc import Collection, Iterator
from contextlib import contextmanager, nullcontext, suppress
from dataclasses import dataclass, replace
from xml.etree.ElementTree import Element

import numpy as np
from numpy.typing import NDArray

from ..._support.errors import blaming
from ..limits import bounding_box, check_count, check_size, longest_side
from ..triangles import Triangles, joined
from .description import Description, joint_end
from .elements import Part, check_scales, origin_of, read_part
from .hollow import room_in

GEOMETRIES = ("auto", "collision", "visual")

_LEAST_HOLLOW = 0.25  # of the solid volume, in a shape that holds soil; ribs and recesses make less
_VISUAL_GAIN = 2.0  # the visual geometry must have this many times the room of the collision geometry
_CASING_PLAY = 0.2  # the share of the visual geometry that may stick out of a casing, on each side
_LARGEST_SPECK = 0.05  # metres
# Of the largest link's size. A link that collides is less likely to be a marker.
_SPECK_SHARE = {"collision": 0.02, "visual": 0.05}

_PlacedLinks = dict[str, tuple[Element, NDArray[np.float64]]]


@dataclass(frozen=True)
class MeshSource:
    """What of a URDF a mesh was made from."""

    geometry: str  # collision or visual
    links: tuple[str, ...]
    warnings: tuple[str, ...] = ()  # about what could not be read

    def __str__(self) -> str:
        return f"the {self.geometry} geometry of {', '.join(self.links)}"


def assemble(
    description: Description, link: str, geometry: str, exclude: Collection[str]
) -> tuple[Triangles, MeshSource]:
    """In the frame of `link`."""
    links = _placed_links(description, link, exclude)
    has = {kind: {name for name in links if links[name][0].findall(kind)} for kind in GEOMETRIES[1:]}
    with blaming(f"link {link!r}"):
        if not any(has.values()):
            others = [name for name, [other, *_] in description.links.items() if _elements(other, "visual")]
            raise ValueError(
                "it has no <collision> or <visual> geometry. Add some, or name a link that has: "
                + (", ".join(others) or "there is none")
            )
        if geometry == "auto" and all(has.values()):
            return _holding_soil(description, links)
        if geometry != "auto" and not has[geometry]:
            raise ValueError(f"it has no <{geometry}> geometry: leave geometry as auto")
        return _read(description, links, "visual" if geometry == "visual" else "collision")


def _placed_links(description: Description, link: str, exclude: Collection[str]) -> _PlacedLinks:
    """Each with its pose in the frame of `link`, which comes first."""
    links: _PlacedLinks = {link: (description.link(link), np.eye(4))}
    for name in exclude:
        if name not in description.links:
            with blaming("exclude"):
                description.link(name)
    for name, joint in description.fixed_to(link, exclude).items():
        with _blaming_fixed(name):
            links[name] = description.link(name), links[joint_end(joint, "parent")][1] @ origin_of(joint)
    return links


@contextmanager
def _blaming_fixed(name: str) -> Iterator[None]:
    try:
        yield
    except (ValueError, OSError):
        with blaming(f"fixed link {name!r} (add it to exclude if it does not touch soil)"):
            raise


def _holding_soil(description: Description, links: _PlacedLinks) -> tuple[Triangles, MeshSource]:
    """The collision geometry, unless it fills a hollow in the visual geometry."""
    collision, source = _read(description, links, "collision")
    room = room_in(collision)
    if room.hollow > _LEAST_HOLLOW * room.solid:
        return collision, source
    try:
        visual, visual_source = _read(description, links, "visual")
    except (ValueError, OSError, ModuleNotFoundError) as error:
        warning = f"its collision geometry holds no soil, and its visual geometry cannot be read: {error}"
        return collision, replace(source, warnings=(*source.warnings, warning))
    visual_room = room_in(visual)
    is_roomier = visual_room.hollow > max(_LEAST_HOLLOW * visual_room.solid, _VISUAL_GAIN * room.hollow)
    if is_roomier or _root_needs_visual(description, links):
        return visual, visual_source
    return collision, replace(source, warnings=tuple(dict.fromkeys(source.warnings + visual_source.warnings)))


def _root_needs_visual(description: Description, links: _PlacedLinks) -> bool:
    """A bulky fixed link, such as a motor, can dwarf the hollow of a scoop."""
    root, (link, pose) = next(iter(links.items()))
    if len(links) > 1 and link.findall("collision") and link.findall("visual"):
        with suppress(ValueError):  # it may be too small to be a tool by itself
            return _holding_soil(description, {root: (link, pose)})[1].geometry == "visual"
    return False


def _read(description: Description, links: _PlacedLinks, preferred: str) -> tuple[Triangles, MeshSource]:
    root = next(iter(links))
    found: dict[str, list[Part]] = {}
    missing: dict[str, FileNotFoundError] = {}
    count = 0
    for name, (link, pose) in links.items():
        try:
            with nullcontext() if name == root else _blaming_fixed(name):
                for element in _elements(link, preferred):
                    part = read_part(element, pose, description.find)
                    found.setdefault(name, []).append(part)
                    count += len(part.triangles)
                    check_count(count)
        except FileNotFoundError as error:
            # Such as a camera's, from a package that is not installed.
            if name == root:
                raise
            missing[name] = error
            found.pop(name, None)
    found = _without_specks(found, root)
    if preferred == "visual":
        found = _without_casings(found)
    if missing and root not in found:
        raise next(iter(missing.values()))
    parts = [part for each in found.values() for part in each]
    check_scales(parts)
    whole = joined(part.triangles for part in parts)
    check_size(whole, None)
    geometry = preferred if any(part.geometry == preferred for part in parts) else parts[0].geometry
    warnings = tuple(f"it lacks a mesh of {error}" for error in missing.values())
    return whole, MeshSource(geometry, tuple(found), warnings)


def _elements(link: Element, preferred: str) -> list[Element]:
    return link.findall(preferred) or link.findall("collision") or link.findall("visual")


def _without_casings(links: dict[str, list[Part]]) -> dict[str, list[Part]]:
    """A link with nothing but a collision shape round the visual geometry of others stands for them."""
    corners = {name: bounding_box(joined(part.triangles for part in parts)) for name, parts in links.items()}
    seen = [corners[name] for name, parts in links.items() if parts[0].geometry == "visual"]
    if not seen:
        return links
    inner = np.concatenate(seen)
    play = _CASING_PLAY * np.ptp(inner, axis=0)
    low, high = inner.min(axis=0) + play, inner.max(axis=0) - play
    return {
        name: parts
        for name, parts in links.items()
        if parts[0].geometry == "visual"
        or (corners[name].min(axis=0) > low).any()
        or (corners[name].max(axis=0) < high).any()
    }


def _without_specks(links: dict[str, list[Part]], root: str) -> dict[str, list[Part]]:
    """A speck marks a frame, such as the tip of the teeth, and is no steel."""
    sizes = {name: longest_side(joined(part.triangles for part in parts)) for name, parts in links.items()}
    largest = max(sizes.values(), default=0.0)
    return {
        name: parts
        for name, parts in links.items()
        if sizes[name] >= min(_LARGEST_SPECK, _SPECK_SHARE[parts[0].geometry] * largest)
        # The tool's own mesh is tiny only by a wrong scale, which is refused.
        or (name == root and any(part.shape.tag == "mesh" for part in parts))
    }
