"""The tree shows the design: imports run one way, `cimport` included, and no folder is crowded."""

import re
from collections import Counter
from graphlib import TopologicalSorter
from pathlib import Path

import pytest

ROOT = Path(__file__).parents[2]

# A part of a package may import only from the parts that come before it. Those joined by commas may import
# each other, in no circle. `*` stands for the package's other modules.
LAYERS = {
    "": "soilsim_core soilsim_ros",
    "soilsim_core": (
        "limits _support pose,soil _engine _sites _meshes _saves * machines dynamics drawing viewer envs"
    ),
    "soilsim_core._engine": "base data soil bodies forces gear stepping sensing *",
    "soilsim_core._sites": "limits,no_data coordinates options gridding formats *",
    "soilsim_core._sites.formats": "text *",
    "soilsim_core._meshes": "* formats urdf",
    "soilsim_ros": "errors tf config session replay,node demo cli",
}
NEEDS_ROS = re.compile(r"rclpy\b|\w+\.(msg|srv)$")
IMPORT = re.compile(r"^\s*(?:from ([\w.]+) c?import (\([^)]*\)|.*)|c?import ([\w.]+))", re.MULTILINE)

SOURCES = sorted(path for path in ROOT.glob("soilsim_*/**/*") if path.suffix in (".py", ".pyx", ".pxd"))


def name_of(path):
    return ".".join(path.relative_to(ROOT).with_suffix("").parts)


MODULES = {name_of(path) for path in SOURCES}


def imports_of(path):
    for source, names, plain in IMPORT.findall(path.read_text(encoding="utf-8")):
        module = source.lstrip(".") or plain
        if level := len(source) - len(source.lstrip(".")):
            module = ".".join([*name_of(path).split(".")[:-level], *filter(None, [module])])
        yield from {f"{module}.{name}" for name in re.findall(r"\w+", names)} & MODULES or [module]


IMPORTS = sorted({(name_of(path), module) for path in SOURCES for module in imports_of(path)})
OWN_IMPORTS = [(user, used) for user, used in IMPORTS if used in MODULES]


def is_within(module, *packages):
    return any(f"{module}.".startswith(f"{package}.") for package in packages)


@pytest.mark.parametrize("package", LAYERS)
def test_imports_run_one_way(package):
    ranks = {part: rank for rank, word in enumerate(LAYERS[package].split()) for part in word.split(",")}
    prefix = package and f"{package}."

    def rank(module):
        part = module.removeprefix(prefix).partition(".")[0]
        return ranks[part if part in ranks else "*"]

    inside = [pair for pair in OWN_IMPORTS if all(module.startswith(prefix) for module in pair)]
    assert inside
    assert [(user, used) for user, used in inside if rank(used) > rank(user)] == []


def test_no_imports_run_in_a_circle():
    graph = TopologicalSorter()
    for user, used in OWN_IMPORTS:
        graph.add(user, used)
    assert list(graph.static_order())  # raises CycleError, with the circle


def test_only_the_node_and_the_demo_need_ros():
    outside = [pair for pair in IMPORTS if not is_within(pair[0], "soilsim_ros.node", "soilsim_ros.demo")]
    assert [
        pair for pair in outside if NEEDS_ROS.match(pair[1]) or is_within(pair[1], "soilsim_ros.node")
    ] == []


def test_the_node_and_replay_use_only_the_public_core():
    of_ros = [pair for pair in IMPORTS if is_within(pair[0], "soilsim_ros")]
    assert [pair for pair in of_ros if pair[1].startswith("soilsim_core._")] == []


def test_no_folder_has_over_20_modules():
    modules = {
        path.with_suffix("") for path in [*SOURCES, *ROOT.glob("test/**/*.py")] if path.stem != "__init__"
    }
    assert [folder for folder, count in Counter(path.parent for path in modules).items() if count > 20] == []


def test_every_module_opens_by_saying_what_it_does():
    silent = [path for path in SOURCES if not path.read_text(encoding="utf-8").startswith(('"""', "# "))]
    assert [path for path in silent if path.suffix != ".pxd" or not path.with_suffix(".pyx").exists()] == []
