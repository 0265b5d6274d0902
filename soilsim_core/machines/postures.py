"""Find where a machine's links are in a posture, and what its joints must bear to hold it."""

from collections.abc import Mapping, Sequence

import numpy as np

from .parts import Floats, Joint, Link

_SAMPLES = 400


def driven_joints(links: Sequence[Link]) -> dict[str, Joint]:
    """Those that move, and mimic no other."""
    return {link.joint.name: link.joint for link in links if link.joint and not link.joint.leader}


def position_of(joint: Joint, posture: Mapping[str, float | Floats]) -> float | Floats:
    if joint.leader:
        return joint.offset + joint.multiplier * posture.get(joint.leader, 0.0)
    return posture.get(joint.name, 0.0)


def link_poses(links: Sequence[Link], posture: Mapping[str, float | Floats]) -> dict[str, Floats]:
    """In the root's frame. Arrays of positions give arrays of poses, and a joint that is left out is at 0."""
    poses: dict[str, Floats] = {}
    for link in links:
        pose = poses[link.parent] @ link.origin if link.parent else link.origin
        poses[link.name] = (
            pose @ _motion(link.joint, position_of(link.joint, posture)) if link.joint else pose
        )
    return poses


def _motion(joint: Joint, position: float | Floats) -> Floats:
    amount, twist = np.asarray(position)[..., None, None], np.zeros((4, 4))
    if joint.slides:
        twist[:3, 3] = joint.axis
        return np.asarray(np.eye(4) + amount * twist)
    twist[:3, :3] = np.cross(np.eye(3), joint.axis)
    return np.asarray(np.eye(4) + np.sin(amount) * twist + (1 - np.cos(amount)) * twist @ twist)


def sample_postures(links: Sequence[Link]) -> dict[str, Floats]:
    """The same ones each time, from all over the joints' travel. The first is the nearest to 0."""
    random, postures = np.random.default_rng(0), {}
    for name, joint in driven_joints(links).items():
        lower, upper = (joint.lower, joint.upper) if np.isfinite(joint.lower) else (-np.pi, np.pi)
        postures[name] = np.append(np.clip(0.0, lower, upper), random.uniform(lower, upper, _SAMPLES - 1))
    return postures


def greatest_loads(links: Sequence[Link], gravity: float) -> dict[str, float]:
    """The effort with which each driven joint holds up its links on level ground, in the worst posture."""
    poses = link_poses(links, sample_postures(links))
    # Of each link with all that hangs from it: the mass, and then the mass times its centre.
    masses = {link.name: link.inertial.mass for link in links}
    moments = {
        link.name: (poses[link.name] @ np.append(link.inertial.center, 1.0))[..., :3] * link.inertial.mass
        for link in links
    }
    loads: dict[str, Floats] = dict.fromkeys(driven_joints(links), np.zeros(1))
    for link in reversed(links[1:]):
        mass, moment, pose = masses[link.name], moments[link.name], poses[link.name]
        if joint := link.joint:
            axis = pose[..., :3, :3] @ joint.axis
            rise = mass * axis if joint.slides else np.cross(axis, moment - mass * pose[..., :3, 3])
            driver, share = (joint.leader, joint.multiplier) if joint.leader else (joint.name, 1.0)
            loads[driver] = loads[driver] + gravity * share * rise[..., 2]
        masses[link.parent] += mass
        moments[link.parent] = moments[link.parent] + moment
    return {name: float(abs(load).max()) for name, load in loads.items()}
