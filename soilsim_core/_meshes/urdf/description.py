"""Parse a robot description: its links, the fixed joints between them, and where its files are."""

import os
from collections import defaultdict
from collections.abc import Callable, Collection, Iterable, Mapping
from difflib import get_close_matches
from functools import partial
from pathlib import Path
from xml.etree.ElementTree import Element

from ..._support.errors import blaming
from ..._support.files import AnyPath
from ..reading import contents, xml_root
from .find_files import find_file
from .xacro_files import expand


class Description:
    def __init__(self, robot: Element, name: str, find: Callable[[str], Path]) -> None:
        """`name` is for messages, and `find` gives the file of a mesh."""
        if robot.tag != "robot":
            raise ValueError(f"it is not a URDF: its root element is <{robot.tag}>, not <robot>")
        self.name, self.find, self._robot = name, find, robot
        self.links: dict[str, list[Element]] = {}
        for link in robot.findall("link"):
            self.links.setdefault(link.get("name", ""), []).append(link)
        self.joints, self.materials = robot.findall("joint"), robot.findall("material")
        self._fixed_joints = defaultdict(list)  # by parent
        for joint in robot.findall("joint[@type='fixed']"):
            self._fixed_joints[joint_end(joint, "parent")].append(joint)

    @staticmethod
    def load(
        path: AnyPath, package_paths: Iterable[AnyPath], xacro_arguments: Mapping[str, object]
    ) -> "Description":
        """Xacro is told by what the file holds, since many that use it are named .urdf."""
        file = Path(os.path.abspath(path))
        find = _finder(file.parent, package_paths)
        with blaming(path):
            robot = xml_root(contents(Path(path)))
            if xacro_arguments or _needs_xacro(robot):
                robot = xml_root(expand(file, xacro_arguments, find))
            return Description(robot, str(path), find)

    @staticmethod
    def parse(text: str, package_paths: Iterable[AnyPath]) -> "Description":
        """Xacro is not expanded: it runs code, and a text may come from anyone on the network."""
        with blaming("the URDF"):
            return Description(xml_root(text), "the URDF", _finder(None, package_paths))

    def link(self, name: str) -> Element:
        found = self.links.get(name, [])
        if len(found) > 1:
            raise ValueError(f"it has {len(found)} links named {name!r}")
        if has_xacro(found[0] if found else self._robot):
            raise ValueError(
                f"link {name!r} is written in xacro, which is read only from a file: give the file, "
                "or expand it first, with: xacro robot.urdf.xacro -o robot.urdf"
            )
        if not found:
            guesses = "".join(f" Did you mean {each!r}?" for each in get_close_matches(name, self.links, n=1))
            raise ValueError(
                f"it has no link {name!r}.{guesses} Its links are: {', '.join(self.links) or 'none'}"
            )
        return found[0]

    def fixed_to(self, link: str, exclude: Collection[str] = ()) -> dict[str, Element]:
        """The joint of each link that hangs from this one by fixed joints alone. Parents come first."""
        joints: dict[str, Element] = {}
        parents = [link]
        for parent in parents:
            for joint in self._fixed_joints.get(parent, []):
                child = joint_end(joint, "child")
                if child == link or child in joints:
                    raise ValueError(f"its joints are not a tree: link {child!r} is reached twice")
                if child not in exclude:
                    joints[child] = joint
                    parents.append(child)
        return joints

    def is_like(self, other: "Description") -> bool:
        """Whether both describe one model of machine, as a file does and its text on a topic."""
        return self._robot.get("name") == other._robot.get("name") and self.links.keys() == other.links.keys()


def joint_end(joint: Element, end: str) -> str:
    """The name of its parent or child link."""
    element = joint.find(end)
    return "" if element is None else element.get("link", "")


def has_xacro(root: Element) -> bool:
    return any(
        element.tag.startswith("xacro:")
        or any("${" in text or "$(" in text for text in element.attrib.values())
        for element in root.iter()
    )


def _needs_xacro(robot: Element) -> bool:
    """A `$(find NAME)` that is left in a plugin's settings does not count."""
    return any(element.tag.startswith("xacro:") for element in robot.iter()) or any(
        has_xacro(element) for element in robot if element.tag in ("link", "joint")
    )


def _finder(folder: Path | None, package_paths: Iterable[AnyPath]) -> Callable[[str], Path]:
    if isinstance(package_paths, str | os.PathLike):
        raise TypeError(f"package_paths must be a list of folders, such as [{package_paths!r}]")
    return partial(find_file, urdf_folder=folder, package_paths=[Path(path) for path in package_paths])
