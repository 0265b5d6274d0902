"""Read the bytes of a mesh or a description, and parse XML as ROS does."""

from pathlib import Path
from xml.etree.ElementTree import Element, TreeBuilder
from xml.parsers import expat

from .._support.errors import parsing
from .._support.files import why_no_file
from .limits import MAX_FILE_BYTES


def contents(path: Path) -> bytes:
    if not path.is_file():
        raise FileNotFoundError(why_no_file(path))
    if (size := path.stat().st_size) > MAX_FILE_BYTES:
        raise ValueError(f"it has {size:,} bytes; the limit is {MAX_FILE_BYTES:,}")
    data = path.read_bytes()
    if not data:
        raise ValueError("it is empty")
    if data.startswith(b"version https://git-lfs"):
        raise ValueError("it is only a Git LFS pointer: run git lfs pull")
    return data


def xml_root(document: str | bytes) -> Element:
    """Tags stay as written: ROS takes no notice of namespaces, so URDFs use prefixes they never declare."""
    builder, parser = TreeBuilder(), expat.ParserCreate()
    parser.buffer_text = True
    parser.StartElementHandler, parser.EndElementHandler = builder.start, builder.end
    parser.CharacterDataHandler = builder.data
    with parsing("XML"):
        parser.Parse(document.lstrip(), True)
    return builder.close()
