"""The errors that refuse an input, and their one-line messages."""

from collections.abc import Iterator
from contextlib import contextmanager

# What the core raises for input that it cannot use. A missing extra is the third.
REFUSALS = (ValueError, OSError, ModuleNotFoundError)


class ParameterError(ValueError):
    """The parameters cannot be used. The message is one line, and names the cause."""


@contextmanager
def blaming(section: str) -> Iterator[None]:
    """The core's errors name an argument: add the section that it came from."""
    try:
        yield
    except REFUSALS as error:
        raise ParameterError(f"{section}: {one_line(error)}") from error


def one_line(error: Exception) -> str:
    return " ".join(str(error).split())
