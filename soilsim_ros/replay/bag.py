"""Read a rosbag2 recording. Whatever is wrong with one is a ValueError that names the cause."""

from collections.abc import Collection, Iterator
from contextlib import closing, contextmanager
from pathlib import Path
from typing import Any, NamedTuple

from rosbags.rosbag2 import ReaderError
from rosbags.serde import SerdeError

from soilsim_ros.replay.message_types import TF, typestore
from soilsim_ros.replay.storage import Storage, open_storage, stored_connections
from soilsim_ros.tf.message import decode_tf

_STORAGE = (".mcap", ".db3")
_RECOVERY = "`mcap recover` or sqlite3's `.recover` can save what is left of a file"


class Entry(NamedTuple):
    """A message that is not decoded until it is wanted."""

    topic: str
    type: str
    time: int  # when it was recorded
    data: bytes

    def decoded(self) -> Any:
        """TF comes as a TfMessage, by the node's decoder, which is much the faster."""
        try:
            return (
                decode_tf(self.data) if self.type == TF else typestore().deserialize_cdr(self.data, self.type)
            )
        except (SerdeError, ValueError) as error:
            raise ValueError(
                f"a message on {self.topic} is not a valid {self.type}: the bag is damaged, "
                "or its messages are compressed, and it must be given as a folder with its metadata.yaml"
            ) from error


class Bag:
    def __init__(self, path: Path, reader: Storage) -> None:
        self.path, self._reader = path, reader
        self._listed, self._stored = reader.connections, stored_connections(reader)

    def topics(self, message_type: str) -> list[str]:
        """Those that have messages."""
        connections = self._listed + self._stored
        return sorted({each.topic for each in connections if each.msgcount and each.msgtype == message_type})

    def count(self, wanted: Collection[tuple[str, str]]) -> int:
        """Of the messages with these topics and types, by the bag's own account."""
        return max(
            sum(each.msgcount for each in connections if (each.topic, each.msgtype) in wanted)
            for connections in (self._listed, self._stored)
        )

    def entries(self, wanted: Collection[tuple[str, str]]) -> Iterator[Entry]:
        """With these topics and types, in the order of recording."""
        chosen = [each for each in self._stored if (each.topic, each.msgtype) in wanted]
        with _explaining(self.path):
            for connection, time, data in self._reader.messages(chosen):
                yield Entry(connection.topic, connection.msgtype, time, data)


@contextmanager
def open_bag(path: Path) -> Iterator[Bag]:
    _check_files(path)
    with _explaining(path):
        reader = open_storage(path)
    with closing(reader):
        yield Bag(path, reader)


def _check_files(path: Path) -> None:
    if not path.exists():
        raise FileNotFoundError(f"there is no bag {path}")
    if path.is_file() and path.suffix == ".zstd":
        raise ValueError(f"{path} is compressed: give the bag's folder, or unpack it with `zstd -d`")
    if path.is_file() and path.suffix == ".bag":
        raise ValueError(f"{path} is a ROS 1 bag: convert it with `rosbags-convert`")
    if path.is_file() and path.suffix not in _STORAGE:
        raise ValueError(f"{path} is not a bag: give a recording's folder, or one .mcap or .db3 file")
    if path.is_dir() and not _has_bytes(path / "metadata.yaml"):
        if not _storage_files(path):
            raise ValueError(f"{path} is not a bag: it has no metadata.yaml, and no .mcap or .db3 file")
        raise ValueError(
            f"{path}/metadata.yaml is missing or empty, as when a recorder is killed: "
            "run `ros2 bag reindex` on the folder, or give one of its files"
        )
    for file in _storage_files(path):
        journal = file.with_name(f"{file.name}-wal")
        if _has_bytes(journal):  # rosbags would pass over what is in it
            raise ValueError(
                f"{file} was not closed, and has messages in {journal.name}: "
                "once its recorder has ended, run `PRAGMA wal_checkpoint` on it in sqlite3"
            )


def _has_bytes(file: Path) -> bool:
    return file.exists() and file.stat().st_size > 0


def _storage_files(path: Path) -> list[Path]:
    return sorted(file for file in path.iterdir() if file.suffix in _STORAGE) if path.is_dir() else [path]


@contextmanager
def _explaining(path: Path) -> Iterator[None]:
    try:
        yield
    except UnicodeDecodeError as error:
        raise ValueError(f"{path} has text, as in metadata.yaml, that is not {error.encoding}") from error
    except (ReaderError, OSError) as error:
        raise ValueError(f"cannot read {path}: {error}") from error
    except Exception as error:  # each decompressor and parser has its own kinds
        files = ", ".join(str(file) for file in _storage_files(path) if not _opens(file)) or path
        raise ValueError(f"{files} is truncated or damaged ({error}): {_RECOVERY}") from error


def _opens(file: Path) -> bool:
    try:
        with closing(open_storage(file)):
            return True
    except Exception:
        return False
