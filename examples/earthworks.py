"""Three driven machines do a whole job, and it is drawn as earthworks.png, or filmed with `--film`.

The excavator loads the carrier, which drives off and tips. The dozer spreads the heap, and packs it.
The operators are those of `ros2 launch soilsim job.launch.py`, in soilsim_ros/demo/crew.py.
"""

import argparse

import numpy as np

from soilsim_core import Simulator, Soil, Terrain
from soilsim_core.drawing.pictures import Shot, draw, save_gif
from soilsim_core.dynamics import Fleet
from soilsim_core.machines import MachineModel
from soilsim_ros.demo import crew

SECONDS_A_FRAME = 1.0

parser = argparse.ArgumentParser(description=__doc__)
parser.add_argument("--film", action="store_true", help="write earthworks.gif, which takes a minute")
films = parser.parse_args().film

sim = Simulator(Terrain.flat(size=(22.0, 22.0), cell_size=0.05, center=(-5.0, 4.0)), Soil.preset("loam"))
fleet = Fleet(sim)
for name, (position, heading) in crew.PLACES.items():
    fleet.add(name, MachineModel.preset(name), position, heading)

shots, hauled = [], 0.0
for tick, activity in enumerate(crew.work(fleet.machines)):
    fleet.step(round(crew.TICK / fleet.timestep))
    hauled = max(hauled, fleet.machines["carrier"].bodies["bed_link"].payload_mass)
    if films and tick % round(SECONDS_A_FRAME / crew.TICK) == 0:
        shots.append(Shot.of(fleet, f"{fleet.time:.0f} s  {activity}"))

fill = sim.terrain.window((-12.0, 3.5, -2.0, 8.5))
is_filled = sim.loose_depths(fill) > 0.05
print(
    f"In {fleet.time:.0f} s, the carrier hauled {hauled / 1000:.1f} t. It lies over "
    f"{is_filled.sum() * 0.05**2:.1f} m2, up to {sim.heights(fill).max():.2f} m high, "
    f"and {np.mean(sim.compaction(fill)[is_filled] > 0.85):.0%} of that is packed."
)
if films:
    save_gif(draw(shots, (720, 420)), 120, "earthworks.gif")
else:
    next(draw([Shot.of(fleet)])).save("earthworks.png")
