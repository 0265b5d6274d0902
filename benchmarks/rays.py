"""Time rays, beside MuJoCo's on the same height field, and the sensors and pictures that they make."""

from collections.abc import Iterator
from itertools import pairwise
from operator import itemgetter
from typing import Any

import mujoco
import numpy as np
from measuring import Row, fastest, seconds_of
from numpy.typing import NDArray

from soilsim_core import Bucket, DepthCamera, Lidar, Pose, Simulator, Soil, Terrain
from soilsim_core.drawing.rendering import Shot, View, render
from soilsim_core.dynamics import Fleet
from soilsim_core.machines import MachineModel

Floats = NDArray[np.float64]
RAYS, MUJOCO_RAYS = 200_000, 20_000
MAX_RANGE, ELEVATIONS = 100.0, (-0.45, 0.05)


def rows() -> Iterator[Row]:
    for side, cell in (20.0, 0.05), (200.0, 0.1), (200.0, 0.05):
        sim = worked_site(side, cell)
        site = f"a worked site of {side:g} m at {cell * 100:g} cm"
        origins, ways = scattered_rays(sim)
        first = seconds_of(sim.raycast, origins, ways, MAX_RANGE) / RAYS
        yield "a ray", "`raycast`", f"scattered over {site}, in its first cast", first, ""
        theirs = mujoco_site(sim)
        for how, rays in ("scattered", (origins, ways)), ("from ten lidars", scans_from(origins[:10])):
            seconds = min(seconds_of(sim.raycast, *rays, MAX_RANGE) for _ in range(5)) / RAYS
            some = rays[0][:: RAYS // MUJOCO_RAYS], rays[1][:: RAYS // MUJOCO_RAYS]
            their_seconds, distances = min((mujoco_cast(*theirs, *some) for _ in range(3)), key=itemgetter(0))
            ours = sim.raycast(*some, MAX_RANGE)
            gap = np.median(abs(ours - distances)[np.isfinite(ours)])
            comparison = f"{their_seconds / seconds:.0f}x MuJoCo; the median gap is {gap * 1000:.1f} mm"
            yield "a ray", "`raycast`", f"{how} over {site}", seconds, comparison
    yield "one ray alone", "`raycast`", "on that site", fastest(sim.raycast, origins[0], ways[0]), ""

    fleet = Fleet(sim)
    fleet.add("excavator", MachineModel.preset("excavator"), (-20.0, 3.0))
    mount = Pose.from_angles((1.1, 0.85, 3.2), pitch=0.3)
    sensors: dict[str, Any] = {
        "a lidar of 32 by 1,024": Lidar(link="cab_link", mount=mount, noise=0.02),
        "a depth camera of 640 by 480": DepthCamera(640, 480, link="cab_link", mount=mount),
    }
    for name, sensor in sensors.items():
        yield (
            "sense",
            "`Fleet.sense`",
            f"{name} on an excavator there",
            fastest(fleet.sense, "excavator", sensor),
            "",
        )
    view = View(np.array([(-25.0, 3.0, 0.0), (-10.0, 3.0, 6.0)]), (480, 320))
    yield "draw", "`render`", "480 by 320 pixels of that", fastest(render, Shot.of(fleet), view), ""


def worked_site(side: float, cell: float) -> Simulator:
    """Rough hills, with a trench and a heap for each 200 m², and a full bucket."""
    random, x = np.random.default_rng(0), (np.arange(round(side / cell)) + 0.5) * cell - side / 2
    hills = 2 * np.outer(np.sin(x / 17), np.cos(x / 23)) + 0.2 * np.outer(np.sin(x / 1.9), np.sin(x / 2.3))
    sim = Simulator(
        Terrain.from_heights(hills + random.normal(0, 0.005, hills.shape), cell), Soil.preset("loam")
    )
    sim.add_body("bucket", Bucket((0, 0, 0), (0, 0, -1), (1.4, 0, -1), 1.2), Pose((0, 0, 9)))
    for x0, y0 in random.uniform(-side / 2 + 1, side / 2 - 9, (round(side**2 / 200), 2)):
        z = float(sim.height_map(Pose((x0, y0, 0)), (1, 1))[0, 0])
        sim.teleport({"bucket": Pose((x0, y0, z + 2))})
        sim.step({"bucket": Pose.from_angles((x0, y0, z + 2), pitch=1.2)})
        for ahead, up, pitch in (1, 0.6, 0), (6, 0.6, 0), (6.5, 2.5, -0.6):
            sim.step({"bucket": Pose.from_angles((x0 + ahead, y0, z + up), pitch=pitch)})
    return sim


def scattered_rays(sim: Simulator) -> tuple[Floats, Floats]:
    """Each from a place of its own, 3 m up, and within a lidar's elevations: the worst case for caches."""
    random, (low, _, high, _) = np.random.default_rng(1), sim.terrain.bounds
    origins = np.insert(random.uniform(low, high, (RAYS, 2)), 2, 50.0, axis=1)
    origins[:, 2] += 3 - sim.copy().raycast(origins, (0, 0, -1))
    return origins, towards(random.uniform(0, 2 * np.pi, RAYS), random.uniform(*ELEVATIONS, RAYS))


def scans_from(places: Floats) -> tuple[Floats, Floats]:
    """Ring by ring."""
    around, up = np.meshgrid(
        np.linspace(0, 2 * np.pi, RAYS // len(places) // 32), np.linspace(*ELEVATIONS, 32)
    )
    ways = towards(around.ravel(), up.ravel())
    return places.repeat(len(ways), axis=0), np.tile(ways, (len(places), 1))


def towards(around: Floats, up: Floats) -> Floats:
    return np.column_stack([np.cos(up) * np.cos(around), np.cos(up) * np.sin(around), np.sin(up)])


def mujoco_site(sim: Simulator) -> tuple[Any, Any]:
    """Its model and data."""
    heights, half = sim.heights(), float(sim.terrain.x[-1])
    low, span = float(heights.min()), float(np.ptp(heights))
    model = mujoco.MjModel.from_xml_string(
        f'<mujoco><asset><hfield name="site" nrow="{len(heights)}" ncol="{len(heights)}" '
        f'size="{half} {half} {span} 1"/></asset>'
        f'<worldbody><geom type="hfield" hfield="site" pos="0 0 {low}"/></worldbody></mujoco>'
    )
    model.hfield_data[:] = ((heights - low) / span).T.ravel()
    data = mujoco.MjData(model)
    mujoco.mj_forward(model, data)
    return model, data


def mujoco_cast(model: Any, data: Any, origins: Floats, ways: Floats) -> tuple[float, Floats]:
    """Its seconds for a ray, and the distances. Rays from one place go in one call."""
    distances, geoms = np.empty(len(ways)), np.empty(len(ways), np.int32)
    firsts = np.flatnonzero(np.diff(origins[:, 0], prepend=np.inf)).tolist()
    calls = [
        (origins[a], ways[a:b].ravel(), None, 1, -1, geoms[a:b], distances[a:b], None, b - a, np.inf)
        for a, b in pairwise([*firsts, len(ways)])
    ]
    seconds = seconds_of(lambda: [mujoco.mj_multiRay(model, data, *each) for each in calls])
    return seconds / len(ways), distances
