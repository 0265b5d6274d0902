"""The kinds of parameter: what each accepts, and how it says no."""

import math
from abc import ABC, abstractmethod
from dataclasses import dataclass
from typing import Any, TypeGuard


class ParameterError(ValueError):
    """The parameters cannot be used. The message is one line, and names the cause."""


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
    axes: str

    @property
    def expected(self) -> str:
        return f"a list of {len(self.axes)} finite numbers, [{', '.join(self.axes)}] (m)"

    def _convert(self, value: object) -> list[float] | None:
        if isinstance(value, list) and len(value) == len(self.axes) and all(map(_is_number, value)):
            return [float(item) for item in value]
        return None


@dataclass(frozen=True, kw_only=True)
class Choice(Parameter):
    choices: tuple[str, ...]

    @property
    def expected(self) -> str:
        return " or ".join(self.choices)

    def _convert(self, value: object) -> object:
        return value if value in self.choices else None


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
