"""Locate the frame that carries a sensor, and choose the stamp at which it sees the site."""

from soilsim_ros.session.health import frame_obstacle
from soilsim_ros.session.simulation import Simulation
from soilsim_ros.tf.chain import Chain
from soilsim_ros.tf.transform import Transform


class Carrier:
    """A driven machine is asked directly, since its TF comes back to the node only after a tick."""

    def __init__(self, simulation: Simulation, frame: str) -> None:
        self._simulation, self._frame = simulation, frame

    def stamp(self, now: int) -> int | None:
        """The time that the site stands at. None if the frame is not known.

        Each body is at a stamp of its own, so those of the sensor's own machine count first.
        """
        simulation = self._simulation
        if self._on_driven_link():
            return simulation.machines.stamp
        if not (chain := simulation.tf.chain_to(self._frame)):
            return None
        latest = min(now, chain.end())
        earliest = latest - simulation.settings.limits.longest_gap  # a body that is silent holds nothing up
        records = simulation.stepper.records
        stamps = {name: record.stamp for name, record in records.items() if earliest <= record.stamp <= now}
        if own := [stamp for name, stamp in stamps.items() if self._moves_with(name, chain)]:
            return max(own)
        if simulation.machines.running:
            return simulation.machines.stamp
        return max(stamps.values(), default=latest)

    def pose_at(self, stamp: int) -> Transform | None:
        """At a stamp that `stamp` gave. None until TF has reached that, and for good if TF lacks it."""
        if pose := self._on_driven_link():
            return pose if stamp == self._simulation.machines.stamp else None
        chain = self._simulation.tf.tree.find_chain(self._simulation.settings.frame_id, self._frame, stamp)
        return chain.at(stamp) if chain and chain.start() <= stamp <= chain.end() else None

    def obstacle(self, now: int) -> str | None:
        return None if self._on_driven_link() else frame_obstacle(self._simulation, self._frame, now)

    def _on_driven_link(self) -> Transform | None:
        """Its pose now, if it is such a link, or static transforms fix it to one."""
        machines, tree = self._simulation.machines, self._simulation.tf.tree
        for name, machine in machines.running.items():
            for link in machine.model.links:
                chain = tree.find_chain(machines.frame(name, link.name), self._frame)
                if chain and not chain.moving:
                    return Transform.of(machine.link_pose(link.name)) @ chain.at(0)
        return None

    def _moves_with(self, body: str, chain: Chain) -> bool:
        theirs = chain.moving and self._simulation.tf.chain_to(self._simulation.bodies[body].frame)
        return bool(theirs and any(link in theirs.moving for link in chain.moving))
