"""Plates and buckets in the soil, with the force read at every step."""

import math
from dataclasses import dataclass

import numpy as np
from worksite import Worksite, at, path_through, plate, turned

from soilsim_core import Pose, Soil

SAND, LOAM, CLAY = (Soil.preset(name) for name in ("sand", "loam", "clay"))

# Rake, friction angle and tool friction in degrees, cohesion and density, for a cut 0.3 m deep and 1 m wide.
# Then the failure angle, the two factors and the horizontal force.
# The first two are Rankine's passive thrust, and the third is Coulomb's.
TABLE = [
    ((90, 30, 0, 0, 1800), (30.0, 1.500, 3.464, 2384)),
    ((90, 30, 0, 10_000, 1800), (30.0, 1.500, 3.464, 12_776)),
    ((90, 30, 20, 0, 1800), (18.1, 3.053, 7.473, 4559)),
    ((45, 35, 20, 0, 1600), (32.8, 1.610, 2.060, 2061)),
    ((45, 30, 20, 10_000, 1800), (40.9, 1.463, 1.901, 7275)),
]


def case_of(row):
    """The soil and the rake."""
    rake, friction, tool_friction = np.radians(row[:3])
    return Soil(friction, row[4], friction, row[3], tool_friction), rake


@dataclass
class Trace:
    positions: np.ndarray
    forces: np.ndarray
    torques: np.ndarray


def trace(site, waypoints, spacing=0.005):
    rows = path_through(waypoints, spacing)
    wrenches = []
    for row in rows:
        site.sim.step({"tool": Pose(row[:3], row[3:])})
        wrenches.append((site.tool.force, site.tool.torque))
    return Trace(rows[:, :3], *np.swapaxes(wrenches, 0, 1))


def plate_in(soil, depth=0.2, width=1.0, rake=math.pi / 2, heading=0.0, cell_size=0.05):
    return Worksite(plate(width, rake), at(0, 0, -depth, 0, heading), cell_size, 24.0, soil)


def draught(site, distance, spacing=0.005):
    """Drive the tool straight ahead, and return the force against it at each step."""
    (x, y, z), (_, _, sin, cos) = site.tool.pose.position, site.tool.pose.orientation
    heading = 2 * math.atan2(sin, cos)
    dx, dy = turned([at(1, 0, 0)], heading)[0][:2]
    way = [at(x + s * dx, y + s * dy, z, 0, heading) for s in (0, distance)]
    return -trace(site, way, spacing).forces @ (dx, dy, 0)
