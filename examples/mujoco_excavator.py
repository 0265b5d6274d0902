"""An excavator in MuJoCo drives up and digs. Its stick gets through sand, and stalls in clay."""

import mujoco
import numpy as np

from soilsim_core import Bucket, Simulator, Soil, Terrain, Track
from soilsim_core.dynamics import Coupling

EXCAVATOR = """
<mujoco>
  <option timestep="0.01" integrator="implicitfast"/>
  <default>
    <geom contype="0" conaffinity="0"/>
    <joint axis="0 1 0" armature="50"/>
    <position kp="3e6" kv="3e5" forcerange="-2e5 2e5"/>
  </default>
  <worldbody>
    <body name="hull">
      <freejoint/> <geom type="box" size="1.5 1 0.4" pos="-0.3 0 0.9" mass="7000"/>
      <body name="left" pos="0 0.9 0"/> <body name="right" pos="0 -0.9 0"/>
      <body name="boom" pos="0.8 0 1.2">
        <joint name="boom"/> <geom type="capsule" fromto="0 0 0 2.4 0 1" size="0.1" mass="500"/>
        <body name="stick" pos="2.4 0 1">
          <joint name="stick"/> <geom type="capsule" fromto="0 0 0 0 0 -1.4" size="0.1" mass="300"/>
          <body name="bucket" pos="0 0 -1.4">
            <joint name="bucket"/> <geom type="box" size="0.4 0.5 0.3" pos="-0.3 0 -0.3" mass="200"/>
          </body>
        </body>
      </body>
    </body>
  </worldbody>
  <actuator>
    <position joint="boom"/> <position joint="stick" forcerange="-2e4 2e4"/> <position joint="bucket"/>
  </actuator>
</mujoco>"""
TRACK = Track(length=2.4, width=0.45, height=0.6)
BUCKET = Bucket(joint=(0, 0, 0), base=(0, 0, -0.6), teeth=(-0.8, 0, -0.6), width=1.0)
# Seconds, the belts' speed, and the angles of the boom, the stick and the bucket.
PLAN = np.array(
    [
        (0, 0, 0, 0, 0),
        (1, 1, -0.2, -0.3, 0),
        (3, 0, -0.1, -0.7, -0.2),
        (4, 0, 0.12, -0.7, -0.1),
        (7, 0, 0.05, 0.1, -0.5),
        (8, 0, 0, 0.2, 0.1),
        (10, 0, -0.4, 0.2, 0.9),
    ]
)


def work_in(soil: str) -> None:
    sim = Simulator(Terrain.flat(size=(16.0, 8.0), cell_size=0.05), Soil.preset(soil))
    model = mujoco.MjModel.from_xml_string(EXCAVATOR)
    data = mujoco.MjData(model)
    coupling = Coupling(sim, model, data, {"left": TRACK, "right": TRACK, "bucket": BUCKET})
    lag = 0.0
    while data.time < PLAN[-1, 0]:
        speed, *data.ctrl = (np.interp(data.time, PLAN[:, 0], column) for column in PLAN.T[1:])
        coupling.drive("left", speed)
        coupling.drive("right", speed)
        coupling.step()
        lag = max(lag, abs(data.ctrl[1] - data.joint("stick").qpos[0]))
    bucket = sim.bodies["bucket"]
    print(
        f"{soil}: drove {data.qpos[0]:.2f} m, the stick fell {np.degrees(lag):.1f}° behind, "
        f"and it lifted {bucket.payload_mass:.0f} kg for {bucket.work / 1e3:.1f} kJ"
    )


if __name__ == "__main__":
    work_in("sand")
    work_in("clay")
