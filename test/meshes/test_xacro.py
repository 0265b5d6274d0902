"""Mesh.from_urdf on xacro files, with no ROS sourced."""

import sys
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from urdfs import BOX, install, mesh_part, part, robot, write, write_manifest, write_plate

from soilsim_core import Mesh

pytest.importorskip("xacro")
pytestmark = pytest.mark.usefixtures("no_workspace")

MACRO = f"""<xacro:macro name="tool" params="width">
<link name="bucket">{part('<box size="1 ${width} 1"/>')}</link></xacro:macro>"""
WITH_ARGUMENTS = f"""{MACRO}<xacro:arg name="width" default="2"/><xacro:arg name="wide" default="false"/>
<xacro:if value="$(arg wide)"><xacro:tool width="${{2 * $(arg width)}}"/></xacro:if>
<xacro:unless value="$(arg wide)"><xacro:tool width="$(arg width)"/></xacro:unless>"""


def xacro(content):
    return f'<robot name="digger" xmlns:xacro="http://www.ros.org/wiki/xacro">{content}</robot>'


def width(path, **options):
    return np.ptp(Mesh.from_urdf(path, "bucket", **options).vertices[:, 1])


@pytest.mark.parametrize("name", ["a.xacro", "a.urdf.xacro", "a.urdf"])
def test_macros_and_arguments_are_expanded(tmp_path, name):
    path = write(tmp_path / name, "\ufeff" + xacro(WITH_ARGUMENTS))
    arguments = {"wide": True, "width": 1.5}
    assert (width(path, xacro_arguments=arguments), width(path)) == (3, 2)
    assert arguments == {"wide": True, "width": 1.5}


def test_threads_keep_their_own_arguments(tmp_path):
    path = write(tmp_path / "a.xacro", xacro(WITH_ARGUMENTS))
    with ThreadPoolExecutor(4) as pool:
        widths = pool.map(lambda n: width(path, xacro_arguments={"width": n}), range(1, 25))
    assert list(widths) == list(range(1, 25))


@pytest.mark.parametrize("included", ["tool.xacro", "*.xacro"])
@pytest.mark.parametrize("where", ["around", "package_paths", "ament"])
def test_find_looks_where_package_addresses_do(tmp_path, monkeypatch, where, included):
    folder = tmp_path / {"around": "src/a/tools", "package_paths": "b/main", "ament": "c/share/tools"}[where]
    write_manifest(folder, "tools")
    write(folder / "urdf/tool.xacro", xacro(MACRO))
    write(folder / "sizes.yaml", "width: 2.5")
    install(tmp_path / "c", "tools", 1)
    if where == "ament":
        monkeypatch.setenv("AMENT_PREFIX_PATH", str(tmp_path / "c"))
    content = f"""<xacro:include filename="$(find tools)/urdf/{included}"/>
    <xacro:include filename="$(find absent)/extras.xacro" optional="true"/>
    <gazebo><plugin><parameters>$(find absent)/control.yaml</parameters></plugin></gazebo>
    <xacro:property name="file" value="$(find tools)/sizes.yaml"/>
    <xacro:tool width="${{xacro.load_yaml(file).width}}"/>"""
    path = write(tmp_path / "src/a/digger/a.xacro", xacro(content))
    assert width(path, package_paths=[tmp_path / "b"]) == 2.5


@pytest.mark.parametrize("scheme", ["", "file://", "file:///"])
def test_meshes_are_found_through_find(tmp_path, scheme):
    write_plate(tmp_path / "digger/meshes/plate.obj", 2)
    link = f'<link name="bucket">{mesh_part(f"{scheme}$(find digger)/meshes/plate.obj")}</link>'
    assert width(write(tmp_path / "digger/urdf/a.xacro", xacro(link))) == 2


@pytest.mark.parametrize(
    ("content", "arguments", "error", "cause"),
    [
        (WITH_ARGUMENTS, {"widht": 1}, ValueError, "no xacro argument 'widht'.*are: wide, width"),
        (MACRO + '<xacro:tool width="$(arg w)"/>', {}, ValueError, "argument w. Give it in xacro_arguments"),
        (MACRO + '<xacro:tool width="${w}"/>', {}, ValueError, "'w' is not defined"),
        ("<xacro:teeth/>", {}, ValueError, "unknown macro name: xacro:teeth"),
        ('<xacro:include filename="bad.xacro"/>', {}, ValueError, "in .*bad.xacro: .*line 1"),
        ('<xacro:include filename="a.xacro"/>', {}, ValueError, "recursion"),
        ('<xacro:include filename="gone.xacro"/>', {}, FileNotFoundError, "No such file.*gone.xacro"),
        ('<xacro:include filename="$(find b)/c"/>', {}, FileNotFoundError, "package://b/c.*package_paths"),
        ('<xacro:include filename="$(find b)/c/*"/>', {}, FileNotFoundError, "package://b/c.*package_paths"),
    ],
    ids=lambda value: value[-30:] if isinstance(value, str) else "",
)
def test_a_fault_is_named_with_its_file(tmp_path, content, arguments, error, cause):
    write(tmp_path / "bad.xacro", "<robot>")
    with pytest.raises(error, match=f"a.xacro: .*{cause}"):
        width(write(tmp_path / "a.xacro", xacro(content)), xacro_arguments=arguments)


@pytest.mark.parametrize(
    "text",
    [xacro(WITH_ARGUMENTS), robot(part('<box size="${1} 1 1"/>')), robot(part(BOX) + "<xacro:teeth/>")],
)
def test_a_text_is_never_run_as_xacro(text):
    with pytest.raises(ValueError, match="xacro, which is read only from a file"):
        Mesh.from_urdf_text(text, "bucket")


def test_a_missing_library_names_the_extra(tmp_path, monkeypatch):
    monkeypatch.setitem(sys.modules, "xacro", None)
    with pytest.raises(ModuleNotFoundError, match=r"\[meshes\]"):
        width(write(tmp_path / "a.xacro", xacro(WITH_ARGUMENTS)))
