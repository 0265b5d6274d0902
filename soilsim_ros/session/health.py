"""Report how a simulation is doing, for /diagnostics and the warnings."""

import math
from collections import defaultdict
from dataclasses import asdict
from enum import IntEnum
from statistics import fmean
from typing import NamedTuple

from soilsim_ros.session.simulation import Simulation
from soilsim_ros.tf.chain import Chain
from soilsim_ros.tf.motion import MotionRecord
from soilsim_ros.tf.stamps import SECOND
from soilsim_ros.tf.tree import NoChainError


class Level(IntEnum):
    """As in diagnostic_msgs/DiagnosticStatus."""

    OK = 0
    WARN = 1


class Report(NamedTuple):
    name: str
    level: Level
    message: str
    values: dict[str, str]


def tf_obstacle(simulation: Simulation, body: str, now: int) -> str | None:
    """What keeps a body from following the clock, if anything does."""
    return frame_obstacle(simulation, simulation.bodies[body].frame, now)


def frame_obstacle(simulation: Simulation, frame: str, now: int) -> str | None:
    settings = simulation.settings
    try:
        chain = simulation.tf.tree.chain(settings.frame_id, frame)
    except NoChainError as error:
        return str(error)
    if not chain.moving:
        return None
    link = min(chain.moving, key=lambda link: link.newest)
    newest, tolerance = link.newest, max(settings.limits.longest_gap, SECOND)
    if newest == 0 and now > tolerance:
        return f"{link} is stamped 0: set header.stamp in its publisher, or give that a /clock"
    if newest < now - tolerance:
        return f"{link} has stopped, or is behind the clock: check use_sim_time"
    if newest > now + tolerance:
        return f"{link} is ahead of the clock: check use_sim_time and /clock"
    ahead = max(chain.moving, key=lambda link: link.oldest)
    if ahead.oldest > now + 2 * tolerance:  # a localisation may date its corrections ahead
        return f"{ahead} is ahead of the clock, unlike {link}: check use_sim_time in its publisher"
    return None


def noise_on(chain: Chain) -> str:
    """The standard deviations found on each of its links. Empty if all are clean."""
    found = []
    for link in chain.moving:
        if noise := link.noise:
            fate = "filtered" if link.is_filtered else "over max_noise, so taken for motion"
            found.append(
                f"{link}: {1e3 * noise.shift:.1f} mm and {math.degrees(noise.angle):.2f} deg, {fate}"
            )
    return "; ".join(found)


class Health:
    """Each call of `reports` covers the wall time since the last."""

    def __init__(self, simulation: Simulation, wall_time: float) -> None:
        self._simulation = simulation
        self._begin_period(wall_time)

    def count_step(self, seconds: float) -> None:
        self._steps.append(seconds)

    def reports(self, now: int, wall_time: float, obstacles: dict[str, str | None]) -> list[Report]:
        """`obstacles` says what holds up each body, and `terrain`."""
        simulation = self._simulation
        reports = [self._of_soil(wall_time - self._since, obstacles.get("terrain"))]
        reports += [self._of_body(name, now, obstacles[name]) for name in simulation.bodies]
        reports += [self._of_machine(name) for name in simulation.settings.machines]
        self._begin_period(wall_time)
        return reports

    def _begin_period(self, wall_time: float) -> None:
        self._since, self._dropped = wall_time, self._simulation.tf.dropped_poses
        self._steps: list[float] = []
        machines = self._simulation.machines
        self._dropped_commands, self._skipped, self._stamp = (
            dict(machines.dropped),
            machines.skipped,
            machines.stamp,
        )
        self._reported = defaultdict(MotionRecord, self._simulation.stepper.records)

    def _of_soil(self, period: float, obstacle: str | None) -> Report:
        simulation = self._simulation
        simulated = [
            record.followed - self._reported[name].followed
            for name, record in simulation.stepper.records.items()
        ]
        machines = simulation.machines
        if self._stamp is not None and machines.stamp is not None:
            simulated.append(machines.stamp - self._stamp - (machines.skipped - self._skipped))
        values = {
            "mean step time (ms)": f"{1e3 * fmean(self._steps or [0.0]):.3f}",
            "longest step time (ms)": f"{1e3 * max(self._steps, default=0.0):.3f}",
            "real-time factor": f"{max([0, *simulated]) / SECOND / period:.2f}",
            "dropped poses": str(simulation.tf.dropped_poses),
        }
        if simulation.has_site:
            ledger = asdict(simulation.simulator.ledger)
            dug = zip(simulation.site.soil_names, ledger.pop("dug"), strict=True)
            ledger |= {f"dug from {name}": volume for name, volume in dug}
            values |= {f"{entry} (m3)": f"{volume:.6f}" for entry, volume in ledger.items()}
        dropping = "dropping poses" if simulation.tf.dropped_poses > self._dropped else None
        return report_of("soil", obstacle or dropping, values)

    def _of_machine(self, name: str) -> Report:
        machines = self._simulation.machines
        values = {
            "dropped commands": str(machines.dropped[name]),
            "skipped (s)": f"{machines.skipped / SECOND:.3f}",
        }
        troubles = [
            machines.running[name].fault if name in machines.running else "waiting for the site",
            "dropping commands" if machines.dropped[name] > self._dropped_commands[name] else None,
            "behind the clock" if machines.skipped > self._skipped else None,
        ]
        return report_of(f"machine {name}", next(filter(None, troubles), None), values)

    def _of_body(self, name: str, now: int, obstacle: str | None) -> Report:
        simulation = self._simulation
        frame = simulation.bodies[name].frame
        values = {"frame": frame}
        if chain := simulation.tf.chain_to(frame):
            values["TF age (s)"] = f"{(now - chain.end()) / SECOND:.3f}" if chain.moving else "static"
            values["noise"] = noise_on(chain) or "none"
            values["stray poses"] = str(sum(link.strays for link in chain.moving))
        jumped = None
        if record := simulation.stepper.records.get(name):
            values |= {"jumps": str(record.jumps), "skipped (s)": f"{record.skipped / SECOND:.3f}"}
            if record.last_jump:
                values["last jump"] = record.last_jump
            if record.jumps > self._reported[name].jumps:
                jumped = record.last_jump
        return report_of(f"body {name}", obstacle or jumped, values)


def report_of(name: str, trouble: str | None, values: dict[str, str]) -> Report:
    return Report(name, Level.WARN if trouble else Level.OK, trouble or "OK", values)
