"""Bodies that several of the engine's tests load with soil."""

import math

from soilsim_core import Mesh

LINKS = {
    "zx200": ("zx200/zx200.urdf", "link6"),
    "zx135u": ("excavator_model/urdf/zx135u.urdf", "backet_link"),
    "blade": ("d37pxi/d37pxi24.urdf", "blade_link"),
    "bed": ("ic120_description/urdf/ic120_gazebo.urdf", "vessel_pin_link"),
}
LEVEL = {"zx200": math.radians(210), "zx135u": math.radians(-90), "bed": 0.0}
MIDDLE = {"zx200": -0.5, "zx135u": -0.5, "bed": 1.7}  # of the mouth, along x, when level


def machine(shared, name):
    path, link = LINKS[name]
    return Mesh.from_urdf(shared / "data/machines" / path, link)


def open_box(length, width, height):
    """A floor and three walls. The open end is at x = 0."""
    plan = (0, -width / 2), (0, width / 2), (length, width / 2), (length, -width / 2)
    plates = [(0, 1, 2, 3), (1, 2, 6, 5), (2, 3, 7, 6), (3, 0, 4, 7)]
    faces = [face for a, b, c, d in plates for face in ((a, b, c), (a, c, d))]
    return Mesh([(x, y, z) for z in (0, height) for x, y in plan], faces)


def tailgate(width, height):
    corners = [(0, -width / 2, 0), (0, width / 2, 0), (0, width / 2, height), (0, -width / 2, height)]
    return Mesh(corners, [(0, 1, 2), (0, 2, 3)])
