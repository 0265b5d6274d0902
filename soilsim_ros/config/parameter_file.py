"""Read a ROS 2 parameter file by ROS's rules, which are not quite YAML's, and explain what is wrong."""

import re
from collections.abc import Iterator
from contextlib import suppress
from pathlib import Path
from typing import Any

import yaml

from soilsim_ros.errors import ParameterError

_PARAMETERS_KEY = "ros__parameters"
_BOOLEANS = {
    spelling: value
    for value, words in ((True, ("y", "yes", "true", "on")), (False, ("n", "no", "false", "off")))
    for word in words
    for spelling in (word, word.title(), word.upper())
}
# A section with one of these is meant for soilsim, whatever node it names.
_OUR_KEYS = ("bodies", "terrain", "soil", "strata")

Sections = dict[str, dict[str, Any]]


def read_sections(path: Path) -> Sections:
    """For each node pattern in the file, its values by dotted name."""
    sections: Sections = {}
    try:
        documents = list(yaml.compose_all(path.read_bytes(), Loader=yaml.SafeLoader))
        for document in documents:
            for keys, node in _leaves(document, ()):
                pattern, name = _split(keys, node)
                sections.setdefault(pattern, {})[name] = _value(name, node)
    except OSError as error:
        raise ParameterError(f"{path}: {error.strerror}") from error
    except yaml.MarkedYAMLError as error:
        # The scanner notices a broken word only on a later line, and says where it began.
        mark: Any = (
            isinstance(error, yaml.scanner.ScannerError) and error.context_mark
        ) or error.problem_mark
        line = mark.get_snippet(indent=0).partition("\n")[0].strip(" ")  # its repr shows invisible characters
        raise ParameterError(f"{path}, line {mark.line + 1}: {error.problem}, in {line!r}") from error
    except yaml.reader.ReaderError as error:
        raise ParameterError(f"{path} is not UTF-8 text: {error.reason}") from error
    if not documents:  # `ros__parameters: {}` will do: launch_ros writes it for an empty dictionary
        raise ParameterError(f"{path} has no parameters")
    return sections


def values_for(node_name: str, path: Path) -> dict[str, Any]:
    """What a file gives to the node with this full name. Refuses a file meant for soilsim that misses it."""
    sections = read_sections(path)
    ours = [pattern for pattern, values in sections.items() if any(map(_is_ours, values))]
    if ours and not any(_matches(pattern, node_name) for pattern in ours):
        raise ParameterError(
            f"{path} has parameters for {', '.join(ours)}, but this node is {node_name}: write that, or /**"
        )
    matching = (values for pattern, values in sections.items() if _matches(pattern, node_name))
    return {name: value for values in matching for name, value in values.items()}


def _is_ours(name: str) -> bool:
    return name.partition(".")[0] in _OUR_KEYS


def _matches(pattern: str, node_name: str) -> bool:
    expression = re.escape(pattern).replace(r"/\*\*", r"(/\w+)*").replace(r"/\*", r"/\w+")
    return re.fullmatch(expression, node_name) is not None


def _leaves(
    node: yaml.Node, keys: tuple[str, ...], seen: set[int] | None = None
) -> Iterator[tuple[tuple[str, ...], yaml.Node]]:
    seen = set() if seen is None else seen
    if id(node) in seen:
        raise _problem(node, "ROS does not read YAML anchors and aliases: write the value out")
    seen.add(id(node))
    if isinstance(node, yaml.MappingNode):
        for key, value in node.value:
            yield from _leaves(value, (*keys, str(key.value)), seen)
    else:
        yield keys, node


def _split(keys: tuple[str, ...], node: yaml.Node) -> tuple[str, str]:
    """The node pattern and the parameter name on either side of `ros__parameters`."""
    if _PARAMETERS_KEY not in keys[1:-1]:
        found = ": ".join(keys) or "a value"
        raise _problem(node, f"parameters go under '/**:' and then '{_PARAMETERS_KEY}:', but found {found!r}")
    index = keys.index(_PARAMETERS_KEY, 1)
    return "/" + "/".join(key.strip("/") for key in keys[:index]), ".".join(keys[index + 1 :])


def _value(name: str, node: yaml.Node) -> Any:
    if not isinstance(node, yaml.SequenceNode):
        return _scalar(name, node)
    items = [_scalar(name, item) for item in node.value]
    types = {type(item) for item in items}
    if types == {int, float}:
        fixed = [float(item) for item in items]
        raise _problem(node, f"ROS does not mix integers and decimals in a list: write {name} as {fixed}")
    if len(types) > 1:
        raise _problem(node, f"ROS does not mix types in a list, and {name} is {items}")
    return items or None


def _scalar(name: str, node: yaml.Node) -> bool | int | float | str:
    if not isinstance(node, yaml.ScalarNode):
        raise _problem(node, f"{name} must be a list of plain values")
    text = str(node.value)
    if node.style in ("'", '"'):
        return text
    if not text:
        raise _problem(node, f"{name} has no value")
    if text in _BOOLEANS:
        return _BOOLEANS[text]
    if text.isascii() and "_" not in text:  # Python alone reads 1_000 as a number
        with suppress(ValueError):
            return int(text, 8 if re.fullmatch(r"[-+]?0\d+", text) else 0)
        with suppress(ValueError):
            return float(re.sub(r"\.(inf|nan)$", r"\1", text.lower()))
    return text


def _problem(node: yaml.Node, problem: str) -> yaml.MarkedYAMLError:
    return yaml.MarkedYAMLError(problem=problem, problem_mark=node.start_mark)
