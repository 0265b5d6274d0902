"""Test rigs for a single wheel or track, which hold its load and its slip."""

import math
from dataclasses import dataclass

import numpy as np
from worksite import at, pose_of

from soilsim_core import Bekker, Simulator, Soil, Terrain, Wheel


def soil_of(n, kc, kphi, cohesion, degrees, **others):
    """From Wong's tables, in kN."""
    friction = math.radians(degrees)
    return Soil(0.6, 1600, friction, 1000 * cohesion, sinkage=Bekker(n, 1000 * kc, 1000 * kphi), **others)


DRY_SAND = soil_of(1.1, 0.99, 1528, 1.04, 28)
SANDY_LOAM = soil_of(0.7, 5.27, 1515, 1.72, 29)
GRENVILLE_LOAM = soil_of(1.01, 0.06, 5880, 3.1, 29.8)


@dataclass
class Run:
    sinkage: float
    pull: float
    torque: float  # or, of a track, the force on its belt
    ripple: float  # of the load


class Rig:
    def __init__(self, shape, soil, cell_size=0.05, heading=0.0, size=14.0, sim=None):
        self.sim = sim or Simulator(Terrain.flat((size, size), cell_size), soil)
        self.shape, self.heading, self.spin = shape, heading, 0.0
        self.ahead = np.array([math.cos(heading), math.sin(heading), 0])
        self.x, self.sinkage = -size / 4, 0.0
        self.body = self.sim.add_body("gear", shape, self.pose())

    def pose(self):
        x, y, _ = self.x * self.ahead
        height = self.shape.radius if isinstance(self.shape, Wheel) else 0
        return pose_of(at(x, y, height - self.sinkage, self.spin, self.heading))

    def step(self, load, advance=0.0, belt=0.0):
        """It sinks towards the load, by the stiffness that it has."""
        stiffness = max(self.body.stiffness[2, 2], load / 0.02)
        self.sinkage += np.clip(0.5 * (load - self.body.force[2]) / stiffness, -0.002, 0.002)
        self.x += advance
        if isinstance(self.shape, Wheel):
            self.spin += belt / (self.shape.radius + self.shape.lug_height)
        else:
            self.body.belt += belt
        self.sim.step({"gear": self.pose()})

    def run(self, load, slip, distance, stride=0.004):
        """The means over the last third of the way."""
        rows = []
        for _ in range(round(distance / stride)):
            self.step(load, stride, stride / (1 - slip))
            body = self.body
            drive = -body.torque @ np.cross((0, 0, 1), self.ahead)
            drive = drive if isinstance(self.shape, Wheel) else body.belt_force
            rows.append((self.sinkage, body.force @ self.ahead, drive, body.force[2]))
        self.sim.check()
        last = np.array(rows[-len(rows) // 3 :])
        return Run(*last[:, :3].mean(axis=0), np.ptp(last[:, 3]) / load)
