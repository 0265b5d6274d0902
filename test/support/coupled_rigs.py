"""Small MuJoCo models in soil, for the tests and the benchmark of `Coupling`."""

import math

import mujoco
import numpy as np

from soilsim_core import Bucket, Mesh, Simulator, Soil, Terrain, Track, Wheel
from soilsim_core.dynamics import Coupling

STEPS = [0.001, 0.002, 0.005, 0.01]
GRAVITY = 9.81
# Its hinge is its origin. The floor is 0.6 m under that, and the teeth are 0.8 m ahead.
BUCKET = Bucket(joint=(0, 0, 0), base=(0, 0, -0.6), teeth=(0.8, 0, -0.6), width=1.0)


def box(length, width, height, centre=(0, 0, 0)):
    corners = np.array([(x, y, z) for x in (-1, 1) for y in (-1, 1) for z in (-1, 1)])
    quads = [(0, 1, 3, 2), (4, 6, 7, 5), (0, 4, 5, 1), (2, 3, 7, 6), (0, 2, 6, 4), (1, 5, 7, 3)]
    faces = [face for a, b, c, d in quads for face in ((a, b, c), (a, c, d))]
    return Mesh(corners * (length, width, height) / 2 + centre, faces)


def site(soil="loam", slope=0.0, size=16.0):
    """It rises along x, by `slope` radians, through the origin."""
    soil = Soil.preset(soil) if isinstance(soil, str) else soil
    flat = Terrain.flat((size, size), 0.05)
    if not slope:
        return Simulator(flat, soil)
    heights = np.broadcast_to(flat.x[:, None] * math.tan(slope), flat.shape)
    return Simulator(Terrain.from_heights(heights, 0.05), soil)


def model_of(bodies, rest="", step=0.01, options='integrator="implicitfast"'):
    return mujoco.MjModel.from_xml_string(f"""
        <mujoco>
          <compiler angle="radian"/>
          <option timestep="{step}" {options}/>
          <default><geom contype="0" conaffinity="0"/></default>
          <worldbody>{bodies}</worldbody>
          {rest}
        </mujoco>""")


def coupled(sim, model, shapes):
    return Coupling(sim, model, mujoco.MjData(model), shapes)


def run(coupling, seconds, read=lambda: 0.0):
    """Return what `read` gives after each step."""
    readings = []
    for _ in range(round(seconds / coupling.model.opt.timestep)):
        coupling.step()
        readings.append(np.array(read()))
    return np.array(readings)


def block(sim, step=0.01, mass=2000.0, height=0.0, euler=(0, 0, 0), is_lone=True, rest="", **options):
    """A free block, 1 m square and 0.5 m high, whose sole starts at `height`."""
    bodies = f"""
        <body name="block" pos="0 0 {height + 0.25 / math.cos(euler[1])}"
              euler="{euler[0]} {euler[1]} {euler[2]}" simple="{"auto" if is_lone else "false"}">
          <freejoint/><geom type="box" size="0.5 0.5 0.25" mass="{mass}"/>
        </body>"""
    return coupled(sim, model_of(bodies, rest, step, **options), {"block": box(1, 1, 0.5)})


def drag_line(sim, step=0.01, force=15e3, **options):
    """A bucket, teeth down, on two slides. Its controls are its speed along x, and its teeth's height."""
    pitch = 0.5
    height = 0.8 * math.sin(pitch) + 0.6 * math.cos(pitch)
    bodies = f"""
        <body name="carriage" pos="-3 0 {height}">
          <joint name="x" type="slide" axis="1 0 0"/><joint name="z" type="slide" axis="0 0 1"/>
          <geom size="0.2" mass="500"/>
          <body name="bucket" euler="0 {pitch} 0"><site name="wrist"/><geom size="0.2" mass="500"/></body>
        </body>"""
    rest = f"""
        <actuator>
          <velocity joint="x" kv="1e5" forcerange="{-force} {force}"/><position joint="z" kp="2e6" kv="1e5"/>
        </actuator>
        <sensor><force site="wrist"/></sensor>"""
    return coupled(sim, model_of(bodies, rest, step, **options), {"bucket": BUCKET})


def digger(sim, step=0.01, stick_effort=4e5, height=0.0, slope=0.0, **options):
    """An 8 t machine on a flat sole, whose bucket's floor starts level and 0.1 m above it.

    Its controls are the angles of the boom, the stick and the bucket. A positive angle lowers each.
    """
    bodies = f"""
        <body name="base" pos="0 0 {height}" euler="0 {-slope} 0">
          <freejoint/><geom type="box" size="1.5 1 0.4" pos="-0.3 0 0.6" mass="7000"/>
          <body name="boom" pos="0.8 0 1.2">
            <joint name="boom" axis="0 1 0"/>
            <geom type="capsule" fromto="0 0 0 1.6 0 1" size="0.1" mass="500"/>
            <body name="stick" pos="1.6 0 1">
              <joint name="stick" axis="0 1 0"/>
              <geom type="capsule" fromto="0 0 0 0.4 0 -1.5" size="0.1" mass="300"/>
              <body name="bucket" pos="0.4 0 -1.5">
                <joint name="bucket" axis="0 1 0" armature="50"/>
                <geom type="box" size="0.4 0.5 0.3" pos="0.3 0 -0.35" mass="200"/>
              </body>
            </body>
          </body>
        </body>"""
    servos = "".join(
        f'<position joint="{name}" kp="3e6" kv="3e5" forcerange="{-effort} {effort}"/>'
        for name, effort in {"boom": 4e5, "stick": stick_effort, "bucket": 4e5}.items()
    )
    model = model_of(bodies, f"<actuator>{servos}</actuator>", step, **options)
    return coupled(sim, model, {"base": box(3, 2, 0.5, (0, 0, 0.25)), "bucket": BUCKET})


def crawler(sim, step=0.01, height=0.0, slope=0.0, x=0.0):
    """20 t on two tracks, 3.4 m by 0.6 m and 2.2 m apart."""
    bodies = f"""
        <body name="hull" pos="{x} 0 {height}" euler="0 {-slope} 0">
          <freejoint/><geom type="box" size="1.8 1.2 0.7" pos="0 0 1.1" mass="20000"/>
          <body name="left" pos="0 1.1 0"/><body name="right" pos="0 -1.1 0"/>
        </body>"""
    track = Track(length=3.4, width=0.6, height=0.9)
    return coupled(sim, model_of(bodies, step=step), {"left": track, "right": track})


WHEELS = {"front_left": (1, 1), "rear_left": (-1, 1), "front_right": (1, -1), "rear_right": (-1, -1)}


def rover(sim, step=0.01, height=0.0, slope=0.0, x=0.0):
    """3 t on four driven wheels of 0.5 m radius. Its controls are the angles of the wheels."""
    wheels = "".join(
        f"""<body name="{name}" pos="{0.8 * ahead} {0.9 * left} 0.5">
              <joint name="{name}" axis="0 1 0"/>
              <geom type="cylinder" size="0.5 0.2" zaxis="0 1 0" mass="100"/>
            </body>"""
        for name, (ahead, left) in WHEELS.items()
    )
    bodies = f"""
        <body name="hull" pos="{x} 0 {height}" euler="0 {-slope} 0">
          <freejoint/><geom type="box" size="1.1 0.6 0.3" pos="0 0 0.7" mass="2600"/>{wheels}
        </body>"""
    servos = "".join(f'<position joint="{name}" kp="2e5" kv="2e4"/>' for name in WHEELS)
    model = model_of(bodies, f"<actuator>{servos}</actuator>", step)
    return coupled(sim, model, dict.fromkeys(WHEELS, Wheel(radius=0.5, width=0.4, lug_height=0.02)))


def drive(coupling, left, right, seconds, read=lambda: 0.0):
    """Run the sides of a crawler or a rover at these speeds, which they reach over the first half second."""
    data, step, start = coupling.data, coupling.model.opt.timestep, coupling.data.time

    def steer():
        share = min((data.time - start) / 0.5, 1)
        if coupling.model.nu:
            data.ctrl += np.repeat([left, right], 2) * share * step / 0.52
        else:
            coupling.drive("left", left * share)
            coupling.drive("right", right * share)
        return read()

    return run(coupling, seconds, steer)


# Seconds, and the digger's controls: it lowers its teeth, pushes them 0.2 m deep through the soil, and lifts.
DIG = np.array(
    [(0, 0, 0, 0), (1, -0.3, 0.3, 0.5), (2, -0.13, 0.3, 0.5), (5, 0.15, -0.4, 0.6), (7, -0.3, -0.6, -0.2)]
)


def dig(coupling, seconds=7.0, read=lambda: 0.0):
    def steer():
        coupling.data.ctrl = [np.interp(coupling.data.time, DIG[:, 0], angles) for angles in DIG.T[1:]]
        return read()

    return run(coupling, seconds, steer)
