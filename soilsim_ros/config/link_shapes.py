"""Make the shapes of bodies that are links, so that a link which is a body is no part of another."""

from collections.abc import Callable
from dataclasses import replace

from soilsim_core.urdf import link_mesh
from soilsim_ros.config.body import BodySettings
from soilsim_ros.errors import blaming_parameter


def with_link_shapes(bodies: dict[str, BodySettings]) -> dict[str, BodySettings]:
    """The same bodies, with a new shape for each link that lacks one, or gains or loses a fixed link."""
    shaped = dict(bodies)
    for name, body in bodies.items():
        if not (body.urdf and body.description):
            continue
        urdf = body.urdf
        links = {other.urdf.link for other in bodies.values() if other.urdf and _of_one_machine(body, other)}
        with blaming_parameter(name):
            others = frozenset(links.intersection(body.description.fixed_to(urdf.link, urdf.exclude)))
            if not body.shape or others != body.other_bodies:
                shape = link_mesh(body.description, urdf.link, urdf.geometry, [*urdf.exclude, *others])
                shaped[name] = replace(body, shape=shape, other_bodies=others)
    return shaped


def report_shape(
    name: str, body: BodySettings, say: Callable[[str], object], warn: Callable[[str], object]
) -> None:
    """Tell which geometry of which links a body has. Other kinds of shape leave nothing to tell."""
    if body.urdf and body.shape and (source := body.shape.source):
        say(f"{name} has the shape of link '{body.urdf.link}': {source}")
        for warning in source.warnings:
            warn(f"{name}: {' '.join(warning.split())}")


def _of_one_machine(first: BodySettings, second: BodySettings) -> bool:
    """Two machines of one model may share a description, but then their frames have different prefixes."""
    prefixes = {_frame_prefix(first), _frame_prefix(second)}
    if _location(first) == _location(second):
        return None in prefixes or len(prefixes) == 1
    if None in prefixes or len(prefixes) > 1:
        return False
    return bool(first.description and second.description and first.description.is_like(second.description))


def _location(body: BodySettings) -> object:
    return body.urdf and (body.urdf.file or body.urdf.topic)


def _frame_prefix(body: BodySettings) -> str | None:
    """None if the frame is not named after the link."""
    if body.urdf and body.frame.endswith(body.urdf.link):
        return body.frame.removesuffix(body.urdf.link)
    return None
