"""`MachineModel`: all that is constant about a machine, read from a URDF and a few parameters."""

from __future__ import annotations

import math
from collections.abc import Collection, Iterable, Mapping
from dataclasses import dataclass, replace
from typing import Any

import numpy as np

from .._meshes.urdf.description import Description
from .._support.arguments import instance, number
from .._support.errors import blaming
from .._support.files import AnyPath
from ..gear import Gear, Wheel
from ..limits import DRIVE_RANGES
from ..shapes import Mesh, link_mesh
from ..soil import EARTH_GRAVITY
from .drives import IDLE_EFFORT, by_joint, check_steering, with_drives
from .links import read_links
from .masses import with_masses
from .parts import Floats, Joint, Link, Mount, Tracks
from .postures import driven_joints, greatest_loads, link_poses, sample_postures
from .presets import PRESETS
from .running_gear import track_mounts, wheel_mount

_LEAST_PULL = 0.1  # the share of the machine's weight with which its wheels must pull, to roll at all
_OUTLINE_VERTICES = 5000


@dataclass(frozen=True, eq=False, repr=False)
class MachineModel:
    """Make one with `from_urdf` or `preset`. Any number of machines may share it.

    >>> list(MachineModel.preset("dozer").joints)
    ['lift_joint', 'tilt_joint']
    """

    links: tuple[Link, ...]  # parents first
    mounts: dict[str, Mount]  # all that meets the soil: tools and wheels by their links' names, and tracks
    posture: dict[str, float]  # of the driven joints, at the start
    steering: str  # the joint that bends it, if any
    max_speed: float  # m/s
    warnings: tuple[str, ...] = ()  # about what could not be read, or was not believed

    @staticmethod
    def preset(name: str, **changes: Any) -> MachineModel:
        """ "excavator", "dozer", "loader" or "carrier". `changes` are arguments of `from_urdf`."""
        if name not in PRESETS:
            raise ValueError(f"there is no machine {name!r}; the presets are {', '.join(PRESETS)}")
        arguments = PRESETS[name] | changes
        arguments["posture"] = PRESETS[name].get("posture", {}) | dict(changes.get("posture") or {})
        return MachineModel.from_urdf(**arguments)

    @staticmethod
    def from_urdf(
        file: AnyPath,
        *,
        tools: Iterable[str] = (),
        mass: float | None = None,
        tracks: Tracks | None = None,
        wheels: Iterable[str] = (),
        lug_height: float = 0.02,
        steering: str = "",
        max_speed: float = 1.5,
        efforts: Mapping[str, float] | None = None,
        speeds: Mapping[str, float] | None = None,
        posture: Mapping[str, float] | None = None,
        package_paths: Iterable[AnyPath] = (),
        xacro_arguments: Mapping[str, object] | None = None,
    ) -> MachineModel:
        """Read a URDF or xacro file, whose root link has x ahead and z up.

        `tools` and `wheels` name links. With neither wheels nor `tracks`, it is bolted to the ground.
        `efforts`, `speeds` and the `posture` at the start are by the names of joints.
        """
        description, doubts = Description.load(file, package_paths, xacro_arguments or {}), list[str]()
        with blaming(file):
            tools, wheels = (
                _link_names("tools", tools, description),
                _link_names("wheels", wheels, description),
            )
            total = None if mass is None else number("mass (kg)", mass, *DRIVE_RANGES["mass"])
            links = with_masses(read_links(description, doubts.append), total, doubts)
            gear = _running_gear(links, tracks, wheels, number("lug_height", lug_height, 0.0, 1.0))
            if twice := gear.keys() & tools:
                raise ValueError(f"{min(twice)!r} cannot be both a tool and a wheel or a track")
            max_speed = number("max_speed (m/s)", max_speed, *DRIVE_RANGES["speed"])
            links = with_drives(links, gear, tools, max_speed, efforts or {}, speeds or {}, doubts.append)
            check_steering(steering, links, wheels)
        if not tools:
            doubts.append("it has no tools, so nothing of it digs or carries soil")
        for tool in tools:
            shape = link_mesh(description, tool, "auto", description.fixed_to(tool).keys() & tools)
            gear[tool] = Mount(tool, np.eye(4), shape)
            doubts += shape.source.warnings if shape.source else ()
        model = MachineModel(tuple(links), gear, {}, steering, max_speed, tuple(doubts))
        with blaming(file):
            return replace(model, posture=model._posture_with(posture or {}))

    @property
    def mass(self) -> float:
        return sum(link.inertial.mass for link in self.links)

    @property
    def joints(self) -> dict[str, Joint]:
        """All that move, mimics included."""
        return {link.joint.name: link.joint for link in self.links if link.joint}

    @property
    def gear(self) -> dict[str, Mount]:
        """The wheels or the tracks."""
        return {name: mount for name, mount in self.mounts.items() if isinstance(mount.shape, Gear)}

    @property
    def tools(self) -> dict[str, Mount]:
        """All else that meets the soil, by the names of their links."""
        return {name: mount for name, mount in self.mounts.items() if not isinstance(mount.shape, Gear)}

    def check(self, gravity: float = EARTH_GRAVITY) -> None:
        """Raise `ValueError`, with what to set, if it could not lift its own links or turn its wheels."""
        needs, weight = greatest_loads(self.links, gravity), self.mass * gravity
        for link in self.links:
            if link.joint and (mount := self.gear.get(link.name)) and isinstance(mount.shape, Wheel):
                needs[link.joint.name] += _LEAST_PULL * weight * mount.shape.radius / len(self.gear)
        faults = []
        for name, joint in driven_joints(self.links).items():
            if not joint.effort or joint.effort < needs[name]:
                has = f"{joint.effort:,.6g} {joint.unit}" if joint.effort else "no effort"
                need = f" and needs {needs[name]:,.0f}" if needs[name] > IDLE_EFFORT * weight else ""
                faults.append(f"{name} has {has}{need}")
        if faults:
            raise ValueError(
                f"it could not move its own weight: {'; '.join(faults)}. Set efforts for these joints: "
                "a real machine has about three times what it needs"
            )

    def __repr__(self) -> str:
        return f"<MachineModel of {self.mass:,.0f} kg, with the joints {', '.join(self.joints) or 'none'}>"

    def _posture_with(self, given: Mapping[str, float]) -> dict[str, float]:
        """The other joints are as near to 0 as lets the tools clear level ground."""
        joints, samples = driven_joints(self.links), sample_postures(self.links)
        for name, value in by_joint("posture", given, joints).items():
            samples[name][:] = number(f"posture of {name}", value, joints[name].lower, joints[name].upper)
        poses = link_poses(self.links, samples)
        lowest = {
            name: ((poses[link] @ pose)[..., 2, :] @ _outline(shape).T).min(axis=-1)
            for name, (link, pose, shape) in self.mounts.items()
        }
        ground = min((np.min(lowest[name]) for name in self.gear), default=0.0)
        score = sum((each**2 for each in samples.values()), np.zeros(1))
        for name in lowest.keys() - self.gear.keys():
            score = score + 1e6 * np.maximum(ground - lowest[name] - 1e-3, 0.0)
        best = {name: float(each[score.argmin()]) for name, each in samples.items()}
        # Turning a wheel, or a slew ring, lifts nothing.
        endless = {name for name in best.keys() - given.keys() if math.isinf(joints[name].lower)}
        loads = greatest_loads(self.links, 1 / self.mass)
        return best | {name: 0.0 for name in endless if loads[name] < IDLE_EFFORT}


def _outline(shape: Mesh) -> Floats:
    """Enough of its vertices to tell how low it reaches, as rows of x, y, z, 1."""
    return np.insert(shape.vertices[:: len(shape.vertices) // _OUTLINE_VERTICES + 1], 3, 1.0, axis=1)


def _link_names(argument: str, names: Iterable[str], description: Description) -> list[str]:
    if isinstance(names, str):
        raise TypeError(f"{argument} must be a list of links, such as [{names!r}]")
    found = list(dict.fromkeys(names))
    for name in found:
        with blaming(argument):
            description.link(name)
    return found


def _running_gear(
    links: list[Link], tracks: Tracks | None, wheels: Collection[str], lug_height: float
) -> dict[str, Mount]:
    if tracks is not None:
        instance("tracks", tracks, Tracks)
        if wheels:
            raise ValueError("give it tracks or wheels, not both")
        return track_mounts(links, tracks)
    mounts = {}
    for link in links:
        if link.name in wheels:
            with blaming(f"wheel {link.name!r}"):
                mounts[link.name] = wheel_mount(links, link, lug_height)
    return mounts
