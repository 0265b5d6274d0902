"""Name the extra to install when an optional library is missing. The bare core needs only NumPy."""

from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def needing(extra: str) -> Iterator[None]:
    """Around imports: say what to install if one fails."""
    try:
        yield
    except ModuleNotFoundError as error:
        raise ModuleNotFoundError(
            f"this needs the module {error.name}, which comes with the extra '{extra}': "
            f"run pip install '.[{extra}]' in soilsim's folder",
            name=error.name,
        ) from None
