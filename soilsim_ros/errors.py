"""Define the errors that refuse an input, and the warnings that may come with every pose."""

from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import NamedTuple

from soilsim_core.support import blaming

# What the core raises for input that it cannot use. A missing extra is the third.
REFUSALS = (ValueError, OSError, ModuleNotFoundError)


class ParameterError(ValueError):
    """The parameters cannot be used. The message is one line, and names the cause."""


class RecurringWarning(NamedTuple):
    """A warning that may come with every pose. Those of one kind differ only in their details."""

    kind: str
    text: str


Warn = Callable[[RecurringWarning], object]


@contextmanager
def blaming_parameter(name: str) -> Iterator[None]:
    """Turn any refusal into a ParameterError about this parameter, or this section of them."""
    with blaming(name, ParameterError):
        try:
            yield
        except REFUSALS as error:
            raise ValueError(one_line(error)) from error


def one_line(error: Exception) -> str:
    return " ".join(str(error).split())
