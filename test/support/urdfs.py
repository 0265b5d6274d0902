"""Writes small URDFs, meshes and packages."""

import numpy as np

BOX = '<box size="1 2 3"/>'
# A bucket that is open to +x and +z: its floor, back and sides.
PLATES = [
    ('<box size="1.2 1.2 0.03"/>', 'xyz="0.6 0 -0.8"'),
    ('<box size="0.03 1.2 0.8"/>', 'xyz="0 0 -0.4"'),
    *(('<box size="1.2 0.03 0.8"/>', f'xyz="0.6 {y} -0.4"') for y in (0.6, -0.6)),
]


def part(shape, origin="", tag="collision"):
    return f"<{tag}><origin {origin}/><geometry>{shape}</geometry></{tag}>"


def mesh_part(filename, scale="1 1 1", **options):
    return part(f'<mesh filename="{filename}" scale="{scale}"/>', **options)


def robot(parts, others=""):
    return f'<?xml version="1.0"?>\n<robot name="digger"><link name="bucket">{parts}</link>{others}</robot>'


def plates(tag="collision"):
    return "".join(part(*plate, tag) for plate in PLATES)


def fixed(name, parts, parent="bucket", origin=""):
    ends = f'<parent link="{parent}"/><child link="{name}"/><origin {origin}/>'
    return f'<link name="{name}">{parts}</link><joint name="to_{name}" type="fixed">{ends}</joint>'


def write(path, text):
    path.parent.mkdir(parents=True, exist_ok=True)
    path.write_text(text, encoding="utf-8")
    return path


def write_plate(path, size=1):
    return write(path, f"v 0 0 0\nv {size} 0 0\nv 0 {size} 0\nf 1 2 3\n")


def write_manifest(folder, name):
    write(folder / "package.xml", f'<package format="3"><name> {name} </name></package>')


def install(prefix, package, size):
    write(prefix / "share/ament_index/resource_index/packages" / package, "")
    write_plate(prefix / "share" / package / "meshes/plate.obj", size)


def assert_bounds(mesh, low, high, tolerance=1e-9):
    bounds = mesh.vertices.min(axis=0), mesh.vertices.max(axis=0)
    np.testing.assert_allclose(bounds, (low, high), rtol=0, atol=tolerance)


SOLID = part('<box size="1.2 1.2 0.8"/>', 'xyz="0.6 0 -0.4"')  # round the bucket
