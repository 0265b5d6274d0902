"""Define the types of parameter: what each accepts, and how it words a refusal."""

import math
import re
from abc import ABC, abstractmethod
from collections.abc import Sequence
from dataclasses import dataclass
from typing import Any, TypeGuard

from soilsim_ros.errors import ParameterError

_TOPIC = re.compile(r"(~?/)?[A-Za-z_]\w*(/[A-Za-z_]\w*)*", re.ASCII)
# xacro evaluates its arguments as Python, and anyone on the network can call ~/add_body.
_ASSIGNMENT = re.compile(r"[\w.-]+:=[\w .,:/+-]*")
_LONGEST_TOPIC = 200  # ROS takes 247, with the namespace


@dataclass(frozen=True)
class Parameter(ABC):
    name: str
    description: str
    default: Any = None  # None: it must be given

    @property
    @abstractmethod
    def expected(self) -> str:
        """Completes "it must be ..."."""

    @abstractmethod
    def _convert(self, value: object) -> Any:
        """The value in this parameter's own type, or None if it will not do."""

    def read(self, given: dict[str, Any]) -> Any:
        if self.name not in given and self.default is None:
            raise ParameterError(f"{self.name} is missing: it must be {self.expected}")
        value = given.get(self.name, self.default)
        converted = self._convert(value)
        if converted is None:
            found = "empty" if value is None else repr(value)
            raise ParameterError(f"{self.name} must be {self.expected}, not {found}")
        return converted


@dataclass(frozen=True, kw_only=True)
class Real(Parameter):
    low: float
    high: float
    unit: str

    @property
    def expected(self) -> str:
        return f"a number from {self.low:g} to {self.high:g} ({self.unit})"

    def _convert(self, value: object) -> float | None:
        return float(value) if _is_number(value) and self.low <= value <= self.high else None


@dataclass(frozen=True, kw_only=True)
class Integer(Parameter):
    low: int
    high: int

    @property
    def expected(self) -> str:
        return f"an integer from {self.low} to {self.high}"

    def _convert(self, value: object) -> int | None:
        return value if type(value) is int and self.low <= value <= self.high else None


@dataclass(frozen=True, kw_only=True)
class Vector(Parameter):
    axes: Sequence[str]
    unit: str = "m"

    @property
    def expected(self) -> str:
        return f"a list of {len(self.axes)} finite numbers, [{', '.join(self.axes)}] ({self.unit})"

    def _convert(self, value: object) -> list[float] | None:
        if isinstance(value, list) and len(value) == len(self.axes) and all(map(_is_number, value)):
            return [float(item) for item in value]
        return None


@dataclass(frozen=True, kw_only=True)
class Angles(Vector):
    axes: Sequence[str] = ("roll", "pitch", "yaw")
    unit: str = "rad"


@dataclass(frozen=True, kw_only=True)
class Bounds(Vector):
    axes: Sequence[str] = ("least x", "least y", "greatest x", "greatest y")

    def _convert(self, value: object) -> list[float] | None:
        edges = super()._convert(value)
        return edges if edges and edges[0] < edges[2] and edges[1] < edges[3] else None


@dataclass(frozen=True, kw_only=True)
class VectorOrWord(Vector):
    word: str

    @property
    def expected(self) -> str:
        return f"{self.word} or {super().expected}"

    def _convert(self, value: object) -> Any:
        return value if value == self.word else super()._convert(value)


@dataclass(frozen=True, kw_only=True)
class Choice(Parameter):
    choices: tuple[str, ...]

    @property
    def expected(self) -> str:
        return " or ".join(self.choices)

    def _convert(self, value: object) -> object:
        return value if value in self.choices else None


@dataclass(frozen=True, kw_only=True)
class Choices(Parameter):
    choices: tuple[str, ...]

    @property
    def expected(self) -> str:
        return f"a list of any of {', '.join(self.choices)}"

    def _convert(self, value: object) -> list[str] | None:
        chosen = [] if value is None else value  # ROS reads [] as no value
        return chosen if isinstance(chosen, list) and all(each in self.choices for each in chosen) else None


class Integers(Parameter):
    expected = "a list of integers"

    def _convert(self, value: object) -> list[int] | None:
        return value if isinstance(value, list) and all(type(item) is int for item in value) else None


class Flag(Parameter):
    expected = "true or false"

    def _convert(self, value: object) -> bool | None:
        return value if isinstance(value, bool) else None


class Text(Parameter):
    expected = "text"

    def _convert(self, value: object) -> str | None:
        return value if isinstance(value, str) and (value or self.default == "") else None


class Texts(Parameter):
    expected = "a list of texts"

    def _convert(self, value: object) -> list[str] | None:
        texts = [] if value is None else value  # ROS reads [] as no value
        return texts if isinstance(texts, list) and all(isinstance(each, str) for each in texts) else None


class Assignments(Texts):
    expected = "a list of NAME:=VALUE, with values of letters, digits, spaces and _.,:/+-"

    def _convert(self, value: object) -> list[str] | None:
        texts = super()._convert(value)
        return texts if all(map(_ASSIGNMENT.fullmatch, texts or [])) else None


class Topic(Parameter):
    expected = "the name of a topic"

    def _convert(self, value: object) -> str | None:
        return (
            value
            if isinstance(value, str) and len(value) <= _LONGEST_TOPIC and _TOPIC.fullmatch(value)
            else None
        )


class Frame(Parameter):
    expected = "the name of a TF frame"

    def _convert(self, value: object) -> str | None:
        if isinstance(value, str) and value.split() == [value]:
            return value.removeprefix("/") or None
        return None


class Names(Parameter):
    expected = "a list of different names, each of letters, digits and _, and not starting with a digit"

    def _convert(self, value: object) -> list[str] | None:
        names = [] if value is None else value  # ROS reads [] as no value
        if not isinstance(names, list):
            return None
        valid = {name for name in names if isinstance(name, str) and name.isascii() and name.isidentifier()}
        return names if len(valid) == len(names) else None


def _is_number(value: object) -> TypeGuard[float]:
    return isinstance(value, int | float) and not isinstance(value, bool) and math.isfinite(value)


def section_values(parameters: Sequence[Parameter], given: dict[str, Any]) -> dict[str, Any]:
    """By name, less the section: `size` for `terrain.size`."""
    return {each.name.partition(".")[2]: each.read(given) for each in parameters}
