"""Dig into a bank, load a truck, drive it away and tip it. Writes truck.png and truck.soilsim here."""

import math
from pathlib import Path

import numpy as np
from PIL import Image

from soilsim_core import Bucket, Mesh, Pose, Simulator, Soil, Terrain
from soilsim_core.drawing.pictures import Shot, draw

LEVEL = -math.atan2(0.9, 1.3)  # the pitch at which the bucket's mouth is horizontal


def pose(x: float, y: float, z: float, pitch: float = 0.0, yaw: float = 0.0) -> Pose:
    return Pose.from_angles((x, y, z), pitch=pitch, yaw=yaw)


def site() -> Terrain:
    """Level ground, and a bank that is steeper than loose soil would stand."""
    grid = Terrain.flat(size=(14.0, 12.0), cell_size=0.05)
    x, y = np.meshgrid(grid.x, grid.y, indexing="ij")
    return Terrain.from_heights(0.8 * (1 + np.tanh(1.5 * (x - 4.5 + 0.4 * np.sin(y)))), grid.cell_size)


def main() -> None:
    sim = Simulator(site(), Soil(repose_angle=0.6))
    shape = Bucket(joint=(0, 0, 0), base=(0, 0, -0.9), teeth=(1.3, 0, -0.9), width=1.2)
    bucket = sim.add_body("bucket", shape, pose(0, 0, 3))
    bed = sim.add_body(
        "bed", Mesh.from_urdf(Path(__file__).with_name("truck.urdf"), "bed"), pose(-1, -3.5, 1)
    )

    for y, along_bed in ((3.0, -0.2), (1.5, -1.0), (0.0, -0.3), (1.5, -0.8)):
        for dig in (pose(1, y, 0.9), pose(3.9, y, 0.9), pose(4.1, y, 1.6, LEVEL), pose(3, y, 3.6, LEVEL)):
            sim.step({"bucket": dig})
        sim.step({"bucket": pose(along_bed, -3.5, 3.6, LEVEL)})
        loading = Shot.of(sim, "Loading")
        print(f"{bucket.payload_volume:.2f} m³ in the bucket, {bed.payload_volume:.2f} m³ in the bed")
        sim.step({"bucket": pose(along_bed + 0.8, -3.5, 3.8, 1.2)})
        sim.step({"bucket": pose(1, 0, 3.6)})

    for haul in (pose(-2.5, -3.5, 1, yaw=1.0), pose(-4, -3, 1, yaw=math.pi / 2)):
        sim.step({"bed": haul})
    print(f"{bed.payload_volume:.2f} m³ hauled")
    for y in (-3.0, -1.0):
        sim.step({"bed": pose(-4, y, 1, -1.0, math.pi / 2)})
    print(f"{bed.payload_volume:.2f} m³ left after tipping")

    sim.save("truck.soilsim")
    pictures = draw([loading, Shot.of(sim, "Tipped")], (720, 480), azimuth=-2.3)
    Image.fromarray(np.hstack([np.asarray(picture) for picture in pictures])).save("truck.png")


if __name__ == "__main__":
    main()
