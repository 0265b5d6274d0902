"""Time reading a tool from each kind of machine file, and making a body of it."""

from collections.abc import Iterator
from pathlib import Path
from tempfile import TemporaryDirectory

import numpy as np
import trimesh
from measuring import SHARED, Row, fastest, python_seconds, seconds_of
from worksite import round_bucket

from soilsim_core import Mesh, Pose, Simulator, Soil, Terrain

SMALL, LARGE = 30, 360  # segments of a round bucket
# The file's name, and trimesh's name for the format.
FORMATS = {
    "binary STL": ("binary.stl", "stl"),
    "ASCII STL": ("ascii.stl", "stl_ascii"),
    "OBJ": ("tool.obj", "obj"),
    "DAE": ("tool.dae", "dae"),
    "GLB": ("tool.glb", "glb"),
}
IN_A_BOX = """<robot name="digger"><link name="bucket">
  <collision><geometry><box size="1.4 1.2 0.7"/></geometry></collision>
  <visual><geometry><mesh filename="binary.stl"/></geometry></visual>
</link></robot>"""
REAL_MACHINES = {
    "the ZX200's URDF": ("zx200/zx200.urdf", "link6"),
    "the ZX200's xacro": ("zx200_description/urdf/zx200.xacro", "bucket_link"),
    "the D37PXi's URDF": ("d37pxi/d37pxi24.urdf", "blade_link"),
    "the IC120's URDF": ("ic120_description/urdf/ic120_gazebo.urdf", "vessel_pin_link"),
}


def rows() -> Iterator[Row]:
    for segments in (SMALL, LARGE):
        shape = round_bucket(segments)
        with TemporaryDirectory() as folder:
            yield from files_of(shape, Path(folder))
            if segments == SMALL:
                yield from first_reads(Path(folder))
        yield from in_memory(shape)
    for name, (file, link) in REAL_MACHINES.items():
        if (path := SHARED / "data/machines" / file).exists():
            triangles = f"{len(Mesh.from_urdf(path, link).faces):,} triangles"
            yield "read a tool", "`Mesh.from_urdf`", name, fastest(Mesh.from_urdf, path, link), triangles


def files_of(shape: Mesh, folder: Path) -> Iterator[Row]:
    size = f"{len(shape.faces):,} triangles"
    for kind, (name, file_type) in FORMATS.items():
        path = folder / name
        trimesh.Trimesh(shape.vertices, shape.faces, process=False).export(path, file_type)
        ours, theirs = fastest(Mesh.load, path), fastest(trimesh.load_mesh, path)
        yield (
            "read a mesh",
            "`Mesh.load`",
            f"{kind}, {size}",
            ours,
            f"{ours / theirs:.2f}x `trimesh.load_mesh`",
        )
    (urdf := folder / "digger.urdf").write_text(IN_A_BOX)
    choosing = fastest(Mesh.from_urdf, urdf, "bucket")
    told = fastest(lambda: Mesh.from_urdf(urdf, "bucket", geometry="visual"))
    comparison = f'{choosing / told:.1f}x that with `geometry="visual"`'
    yield "read a tool", "`Mesh.from_urdf`", f"a collision box round {size}", choosing, comparison


def first_reads(folder: Path) -> Iterator[Row]:
    """The first read imports its library."""
    importing = python_seconds(folder, "-c", "import soilsim_core")
    for kind in ("binary STL", "DAE", "GLB"):
        seconds = python_seconds(
            folder, "-c", f"from soilsim_core import Mesh; Mesh.load('{FORMATS[kind][0]}')"
        )
        comparison = f"{seconds / importing:.1f}x the import alone"
        yield "start, and read a mesh", "`Mesh.load`", f"a small {kind}", seconds, comparison


def in_memory(shape: Mesh) -> Iterator[Row]:
    size, terrain = f"{len(shape.faces):,} triangles", Terrain.flat((12, 12), 0.05)
    yield "make a mesh", "`Mesh`", size, fastest(Mesh, shape.vertices, shape.faces), ""
    # Each is a little larger than the last, so that none has been prepared before.
    meshes = (Mesh(shape.vertices * scale, shape.faces) for scale in np.linspace(1, 1.01, 3))
    adding = min(seconds_of(Simulator(terrain, Soil()).add_body, "tool", m, Pose((0, 0, 3))) for m in meshes)
    yield "simplify and add a new mesh", "`add_body`", size, adding, ""
