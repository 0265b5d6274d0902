"""Mesh.load. The files are written here byte by byte, so that no library checks itself."""

import copy
import json
import pickle
import struct
import sys

import numpy as np
import pytest

from soilsim_core import Bucket, Mesh
from soilsim_core._meshes.limits import MAX_FILE_BYTES
from soilsim_core._meshes.triangles import welded
from soilsim_core.limits import MAX_TRIANGLES

POINTS = np.array([(0, 0, 0), (1.5, 0, 0), (0, 2, 0), (0, 0, -0.25)])
FACES = np.array([(0, 1, 2), (0, 3, 1)])
TRIANGLES = POINTS[FACES]
# A U of area 7, whose fan from the first corner would cover its mouth.
U_SHAPE = [(0, 0, 3), (0, 0, 0), (3, 0, 0), (3, 0, 3), (2, 0, 3), (2, 0, 1), (1, 0, 1), (1, 0, 3)]


def words(values):
    return " ".join(f"{value:g}" for value in np.ravel(values))


def binary_stl(triangles=TRIANGLES):
    facets = b"".join(struct.pack("<12fH", 0, 0, 0, *np.ravel(triangle), 0) for triangle in triangles)
    return b"solid, though binary".ljust(80) + struct.pack("<I", len(triangles)) + facets


def ascii_stl(triangles=TRIANGLES):
    loops = ["".join(f"  vertex {words(corner)}\n" for corner in triangle) for triangle in triangles]
    facets = "".join(f"facet normal 0 0 0\n outer loop\n{loop} endloop\nendfacet\n" for loop in loops)
    return f"solid tool\n{facets}endsolid tool\n"


def obj(points=POINTS, faces=FACES):
    lines = [f"v {words(point)}" for point in points] + [f"f {words(np.add(face, 1))}" for face in faces]
    return "\n".join(lines) + "\n"


VERTEX = '<input semantic="VERTEX" source="#vertices" offset="0"/>'
INSTANCE = '<instance_geometry url="#plate"/>'


def dae(points=POINTS, faces=None, asset="", nodes=f"<node>{INSTANCE}</node>", libraries=""):
    faces = faces or f'<triangles count="2">{VERTEX}<p>{words(FACES)}</p></triangles>'
    return f"""<?xml version="1.0" encoding="utf-8"?>
<COLLADA xmlns="http://www.collada.org/2005/11/COLLADASchema" version="1.4.1">
  <asset>{asset}</asset>{libraries}
  <library_geometries><geometry id="plate"><mesh>
    <source id="points">
      <float_array id="array" count="{np.size(points)}">{words(points)}</float_array>
      <technique_common><accessor source="#array" count="{len(points)}" stride="3">
        <param name="X" type="float"/><param name="Y" type="float"/><param name="Z" type="float"/>
      </accessor></technique_common>
    </source>
    <vertices id="vertices"><input semantic="POSITION" source="#points"/></vertices>
    {faces}
  </mesh></geometry></library_geometries>
  <library_visual_scenes><visual_scene id="scene">{nodes}</visual_scene></library_visual_scenes>
  <scene><instance_visual_scene url="#scene"/></scene>
</COLLADA>
"""


def glb(count=6, primitive=(), **changes):
    binary = TRIANGLES.astype("<f4").tobytes()
    header = {
        "asset": {"version": "2.0"},
        "scenes": [{"nodes": [0]}],
        "nodes": [{"mesh": 0}],
        "meshes": [{"primitives": [{"attributes": {"POSITION": 0}, **dict(primitive)}]}],
        "accessors": [{"bufferView": 0, "componentType": 5126, "count": count, "type": "VEC3"}],
        "bufferViews": [{"buffer": 0, "byteLength": len(binary)}],
        "buffers": [{"byteLength": len(binary)}],
    }
    text = json.dumps(header | changes).encode()
    text += b" " * (-len(text) % 4)
    chunks = (
        struct.pack("<I4s", len(text), b"JSON") + text + struct.pack("<I4s", len(binary), b"BIN") + binary
    )
    return struct.pack("<4sII", b"glTF", 2, 12 + len(chunks)) + chunks


@pytest.fixture
def load(tmp_path):
    def write_and_load(name, content, **options):
        if name.lower().endswith(".glb"):
            pytest.importorskip("trimesh")
        (tmp_path / name).write_bytes(content.encode() if isinstance(content, str) else content)
        return Mesh.load(tmp_path / name, **options)

    return write_and_load


def assert_triangles(mesh, expected):
    def in_order(triangles):
        return sorted(np.reshape(triangles, (-1, 9)).round(5).tolist())

    assert in_order(mesh.vertices[mesh.faces]) == in_order(expected)


def area(mesh):
    a, b, c = mesh.vertices[mesh.faces].transpose(1, 0, 2)
    return np.linalg.norm(np.cross(b - a, c - a), axis=1).sum() / 2


SAME_SHAPE = {
    "binary.stl": binary_stl(),
    "CAPITALS.STL": ascii_stl().upper(),
    "two solids.stl": ascii_stl(TRIANGLES[:1]) + ascii_stl(TRIANGLES[1:]),
    "windows.stl": "\ufeff" + ascii_stl().replace("\n", "\r\n"),
    "latin.stl": ascii_stl().replace("tool", "Löffel").encode("latin-1"),
    "bad normals.stl": ascii_stl().replace("normal 0", "normal -1.#IND"),
    "one line.stl": ascii_stl().replace("\n", "\t"),
    "named for its words.stl": ascii_stl().replace("tool", "solid vertex facet loop"),
    "signed zeros.stl": ascii_stl().replace("vertex 0 0 0", "vertex -0 +0 0E+00", 1),
    "plain.obj": obj(),
    "old mac.obj": obj().replace("\n", "\r"),
    "continued to the end.obj": obj().rstrip() + " \\\n",
    "coloured.obj": obj(np.hstack([POINTS, np.ones((4, 3))])),
    "continued.obj": "# v 9 9 9 \\\n" + obj().replace(" ", " \\ # more\n"),
    "windows.Obj": "\ufeff" + obj().replace("\n", "\r\n"),
    "indented.obj": obj().replace(" ", "\t").replace("\n", " # note\n\n  "),
    "latin.obj": ("# Löffel\nmtllib C:\\gone\\\n" + obj()).encode("latin-1"),
    "textured.obj": obj(faces=[]) + "usemtl gone\nvt 0 0\nf 1/1/1 2/1/1 3/1/1\nf 1//1 \\\n4//1 2//1\nl 1 2",
    "relative.obj": "".join(obj(triangle, []) + "f -3 -2 -1\n" for triangle in TRIANGLES),
    "plain.dae": dae(),
    "y up.dae": dae(asset="<up_axis>Y_UP</up_axis>"),
    "millimetres.dae": dae(POINTS * 1000, asset='<unit name="millimeter" meter="0.001"/>'),
    "version 1.5.dae": dae().replace("2005/11", "2008/03"),
    "empty part.dae": dae().replace("</mesh>", f'<triangles count="0">{VERTEX}</triangles></mesh>'),
    "lost material.dae": dae(
        nodes='<node><instance_light url="#gone"/><instance_geometry url="#plate"><bind_material>'
        '<technique_common><instance_material symbol="paint" target="#gone"/></technique_common>'
        "</bind_material></instance_geometry></node>"
    ),
    "lost normals.dae": dae(
        faces='<triangles count="2"><input semantic="NORMAL" source="#gone" offset="0"/>'
        '<input semantic="VERTEX" source="#vertices" offset="1"/><input semantic="TEXCOORD" source="#gone" '
        f'offset="2"/><p>{words([(9, corner, 9) for corner in FACES.flat])}</p></triangles>'
    ),
    "polygons.dae": dae(faces=f'<polygons count="2">{VERTEX}<p>0 1 2</p><p>0 3 1</p></polygons>'),
    "plain.glb": glb(),
    "lost texture.glb": glb(
        primitive={"material": 0},
        materials=[{"pbrMetallicRoughness": {"baseColorTexture": {"index": 0}}}],
        textures=[{"source": 0}],
        images=[{"uri": "gone.png"}],
        extensionsRequired=["KHR_texture_transform"],
    ),
}


@pytest.mark.parametrize("name", SAME_SHAPE)
def test_every_form_gives_the_same_welded_triangles(load, caplog, name):
    mesh = load(name, SAME_SHAPE[name])
    assert_triangles(mesh, TRIANGLES)
    assert len(mesh.vertices) == 4
    assert not caplog.text


def test_corners_are_welded_only_where_they_are_equal():
    """Some differ by less than rounding can tell in a sum of their coordinates."""
    values = [0.0, -0.0, 1e-30, 1.0, np.e, np.pi, 1e6]
    triangles = np.random.default_rng(0).choice(values, (2000, 3, 3))
    vertices, faces = welded(triangles)
    assert np.array_equal(vertices[faces], triangles)
    assert np.array_equal(vertices[:, ::-1], np.unique(triangles.reshape(-1, 3)[:, ::-1], axis=0))


@pytest.mark.parametrize("content", [binary_stl(), ascii_stl()], ids=["binary", "ascii"])
def test_stl_needs_no_extra(load, monkeypatch, content):
    monkeypatch.setitem(sys.modules, "trimesh", None)
    monkeypatch.setitem(sys.modules, "trimesh.exchange.stl", None)
    assert_triangles(load("tool.stl", content), TRIANGLES)


@pytest.mark.parametrize("scale", [2, (1, -2, 3), np.array([0.5, 1, 2])])
def test_scale_is_one_factor_or_three(load, scale):
    assert_triangles(load("tool.stl", binary_stl(), scale=scale), TRIANGLES * scale)


@pytest.mark.parametrize(
    ("scale", "error"), [(0, ValueError), ((1, 1), ValueError), (np.nan, ValueError), ("mm", TypeError)]
)
def test_a_bad_scale_is_refused(load, scale, error):
    with pytest.raises(error, match="scale"):
        load("tool.stl", binary_stl(), scale=scale)


NESTED = {
    "nested.dae": dae(
        libraries=f'<library_nodes><node id="part">{INSTANCE}</node></library_nodes>',
        nodes='<node><translate>5 0 0</translate><instance_node url="#part"/>'
        '<node><rotate>0 0 1 90</rotate><scale>2 2 2</scale><instance_node url="#part"/></node></node>',
    ),
    "nested.glb": glb(
        nodes=[
            {"mesh": 0, "translation": [5, 0, 0], "children": [1]},
            {"mesh": 0, "rotation": [0, 0, 0.5**0.5, 0.5**0.5], "scale": [2, 2, 2]},
        ]
    ),
}


@pytest.mark.parametrize("name", NESTED)
def test_instances_are_placed_by_the_scene_graph(load, name):
    turned = TRIANGLES[..., [1, 0, 2]] * (-2, 2, 2)
    assert_triangles(load(name, NESTED[name]), np.add([TRIANGLES, turned], (5, 0, 0)))


CONCAVE = {
    "u.obj": obj(U_SHAPE, [range(8)]),
    "u.dae": dae(U_SHAPE, f'<polylist count="1">{VERTEX}<vcount>8</vcount><p>0 1 2 3 4 5 6 7</p></polylist>'),
}


@pytest.mark.parametrize("name", CONCAVE)
def test_a_concave_face_keeps_its_mouth_open(load, name):
    pytest.importorskip("mapbox_earcut")
    assert area(load(name, CONCAVE[name])) == pytest.approx(7)


def doubling_nodes(levels):
    nodes = [f'<node id="n0">{INSTANCE * 1000}</node>']
    nodes += [
        f'<node id="n{n + 1}">' + f'<instance_node url="#n{n}"/>' * 2 + "</node>" for n in range(levels)
    ]
    return f"<library_nodes>{''.join(nodes)}</library_nodes>"


TOO_MANY = "triangles; the limit is 1,000,000"
REFUSED = {
    "tool.step": ("ISO-10303-21;", "must end in one of .stl, .obj, .dae, .glb"),
    "empty.stl": ("", "it is empty"),
    "pointer.stl": ("version https://git-lfs.github.com/spec/v1\n", "git lfs pull"),
    "none.stl": (binary_stl([]), "no triangles"),
    "short.stl": (binary_stl()[:-10], "cut short"),
    "short ascii.stl": (ascii_stl() + ascii_stl()[:-20], "cut short"),
    "nan.stl": (binary_stl(TRIANGLES * (1, 1, np.nan)), "NaN"),
    "commas.stl": (ascii_stl().replace(".", ","), "three numbers"),
    "two numbers.stl": (ascii_stl().replace("vertex 1.5 0 0", "vertex 1.5 0"), "three numbers"),
    "four corners.stl": (ascii_stl([POINTS] * 3), "three vertices to a facet"),
    "lost line.stl": (ascii_stl().replace("endloop", "", 1), "not whole"),
    "lost loop.stl": (ascii_stl().replace("loop", "", 2), "not whole"),
    "misspelt.stl": (ascii_stl().replace("vertex 1.5", "vertex1 .5"), "lacks the word vertex"),
    "many.stl": (b"endloop\n" * (MAX_TRIANGLES + 1), TOO_MANY),
    "commas.obj": (obj().replace(".", ","), "line 2, 'v 1,5 0 0', must have three numbers"),
    "short.obj": (obj()[:-3], "line 6, 'f 1 4', must have three or more"),
    "fraction.obj": (obj() + "f 1 \\\n2 3\n\n# note\nf 1 2.5 3\nf x", "line 11, 'f 1 2.5 3', must have"),
    "no index.obj": (obj() + "f 1 2 3 /4", "line 7, 'f 1 2 3 /4', must have"),
    "bare.obj": ("v\n" + obj(), "line 1, 'v', must have three numbers"),
    "far.obj": (obj() + f"f 1 2 {10**30}", "not among its 4"),
    "too far back.obj": ("f -1 -2 -3\n" + obj(), "not among its 4"),
    "faces.obj": (obj(points=[]), "no vertices"),
    "from zero.obj": (obj(faces=FACES - 1), "counted from 1"),
    "points.obj": (obj(faces=[]), "no faces"),
    "line.obj": (obj(POINTS * (1, 0, 0)), "no area"),
    "nurbs.obj": (obj() + "surf 0 1 0 1 1 2 3 4", "line 7 starts a free-form"),
    "many.obj": (b"\nf 1 2 3" * (MAX_TRIANGLES + 1), TOO_MANY),
    "short.dae": (dae()[:-40], "damaged, or is not XML"),
    "page.dae": ("<html/>", "root element is <html>"),
    "nan.dae": (dae(POINTS * (1, 1, np.nan)), "positions 'points' must be numbers"),
    "unit.dae": (dae(asset='<unit meter="0,01"/>'), 'meter="0,01"> must be a positive number'),
    "lost part.dae": (dae(nodes=f'<node>{INSTANCE}<instance_geometry url="#gone"/></node>'), "#gone"),
    "lost vertex.dae": (dae(POINTS[:3]), "damaged"),
    "skin.dae": (dae(nodes='<node><instance_controller url="#skin"/></node>'), "skinned"),
    "many.dae": (dae().replace('triangles count="2"', 'triangles count="2000000"'), TOO_MANY),
    "instances.dae": (
        dae(libraries=doubling_nodes(30), nodes='<node><instance_node url="#n30"/></node>'),
        TOO_MANY,
    ),
    "short.glb": (glb()[:-8], "cut short"),
    "lost vertex.glb": (glb(count=9), "damaged"),
    "draco.glb": (glb(extensionsRequired=["KHR_draco_mesh_compression"]), "draco.*uncompressed"),
    "fan.glb": (glb(primitive={"mode": 6}), "triangle fans"),
    "split.glb": (glb(buffers=[{"uri": "tool.bin", "byteLength": 72}]), "another file"),
    "many.glb": (glb(count=3 * MAX_TRIANGLES, nodes=[{"mesh": 0}] * 2), TOO_MANY),
}


@pytest.mark.filterwarnings("ignore:string or file could not be read")  # an error from NumPy 2.3 on
@pytest.mark.parametrize("name", REFUSED)
def test_a_bad_file_is_refused_with_its_name_and_the_cause(load, name):
    content, cause = REFUSED[name]
    with pytest.raises(ValueError, match=f"{name}: .*{cause}"):
        load(name, content)


@pytest.mark.parametrize(
    ("size", "cause"), [(84 + 50 * (MAX_TRIANGLES + 1), TOO_MANY), (MAX_FILE_BYTES + 1, "bytes; the limit")]
)
def test_a_huge_file_is_refused(tmp_path, size, cause):
    with open(tmp_path / "huge.stl", "wb") as file:
        file.write(struct.pack("<80xI", MAX_TRIANGLES + 1))
        file.truncate(size)
    with pytest.raises(ValueError, match=cause):
        Mesh.load(tmp_path / "huge.stl")


def test_a_missing_file_is_named(tmp_path):
    with pytest.raises(FileNotFoundError, match=r"gone\.stl: there is no such file"):
        Mesh.load(tmp_path / "gone.stl")


@pytest.mark.parametrize("length", [0.05, 2, 15])
def test_real_sizes_load_and_wrong_units_are_told_the_right_scale(load, length):
    metres, millimetres = (binary_stl(TRIANGLES * length / 2 * factor) for factor in (1, 1000))
    assert np.ptp(load("m.stl", metres).vertices[:, 1]) == pytest.approx(length)
    assert np.ptp(load("mm.stl", millimetres, scale=0.001).vertices[:, 1]) == pytest.approx(length)
    with pytest.raises(ValueError, match=r"in millimetres, use a scale of 0\.001"):
        load("mm.stl", millimetres)
    with pytest.raises(ValueError, match=r"twice, use a scale of 1$"):
        load("m.stl", metres, scale=0.001)


def test_a_missing_library_names_the_extra(load, monkeypatch):
    monkeypatch.setitem(sys.modules, "collada", None)
    with pytest.raises(ModuleNotFoundError, match=r"\[meshes\]"):
        load("tool.dae", dae())


@pytest.mark.parametrize("clone", [copy.copy, copy.deepcopy, lambda mesh: pickle.loads(pickle.dumps(mesh))])
def test_a_copy_is_equal_and_read_only(clone):
    bucket = Bucket((0, 0, 0), (0, 0, -1), (1, 0, -1), 1)
    twin = clone(bucket)
    assert type(twin) is Bucket
    assert_triangles(twin, bucket.vertices[bucket.faces])
    assert not twin.vertices.flags.writeable
    assert not twin.faces.flags.writeable
