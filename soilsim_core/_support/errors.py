"""Say in an error which file or link is at fault."""

from collections.abc import Iterator
from contextlib import contextmanager


@contextmanager
def blaming(source: object, kind: type[ValueError] = ValueError) -> Iterator[None]:
    """Start the message of an error with the file or link at fault. A ValueError becomes `kind`."""
    try:
        yield
    except ValueError as error:
        raise kind(f"{source}: {error}") from None
    except OSError as error:
        raise type(error)(f"{source}: {error.strerror or error}") from None


@contextmanager
def parsing(format_name: str) -> Iterator[None]:
    """Around a library's reader, which may raise anything at a damaged file."""
    try:
        yield
    except (ImportError, MemoryError):
        raise
    except Exception as error:
        raise ValueError(f"it is damaged, or is not {format_name} ({error})") from None
