"""Open a recording with rosbags, less its checks of type definitions and QoS, which a replay never uses.

rosbag2 stores the encoding "" or "unknown" for a type whose definition it cannot find. rosbags then refuses
the whole file.
"""

import os
import sqlite3
import struct
from collections.abc import Collection, Generator
from pathlib import Path
from typing import Any

from rosbags.interfaces import Connection, ConnectionExtRosbag2, MessageDefinition, MessageDefinitionFormat
from rosbags.rosbag2 import ReaderError
from rosbags.rosbag2.reader import DirectoryReader
from rosbags.rosbag2.storage_mcap import McapReader, Schema
from rosbags.rosbag2.storage_sqlite3 import Sqlite3Reader

_NO_DEFINITION = MessageDefinition(MessageDefinitionFormat.NONE, "")
_MCAP_MAGIC = b"\x89MCAP0\r\n"
_MCAP_RECORD = struct.Struct("<BQ")  # its opcode, which is never 0, and its length
_TOPICS = """
    SELECT topics.id, name, type, serialization_format, count(*) FROM messages
    JOIN topics ON topics.id = topic_id GROUP BY topics.id
"""


class _UndefinedSchemas(dict[int, Schema]):
    def __setitem__(self, key: int, schema: Schema) -> None:
        super().__setitem__(key, schema._replace(encoding=""))


class _McapFile(McapReader):
    def __init__(self, path: Any) -> None:
        super().__init__(path)
        self.schemas = _UndefinedSchemas()

    def open(self) -> None:
        """Raises EOFError for a file that is cut short. rosbags has one kind of error for every cause."""
        try:
            super().open()
        except ReaderError as error:
            if _is_whole_mcap(Path(str(self.path))):
                raise
            raise EOFError(error) from error


def _is_whole_mcap(path: Path) -> bool:
    """The format is its magic, then records that each give their length, then its magic again."""
    with path.open("rb") as file:
        if file.read(len(_MCAP_MAGIC)) != _MCAP_MAGIC:
            return False
        end = path.stat().st_size - len(_MCAP_MAGIC)
        while file.tell() + _MCAP_RECORD.size <= end:
            opcode, length = _MCAP_RECORD.unpack(file.read(_MCAP_RECORD.size))
            if not opcode or file.tell() + length > end:
                return False
            file.seek(length, os.SEEK_CUR)
        return file.read() == _MCAP_MAGIC


class _SqliteFile(Sqlite3Reader):
    """These columns are in every version of rosbag2's schema."""

    def open(self) -> None:
        path = Path(str(self.path)).absolute()
        path.open("rb").close()  # SQLite would not say why it cannot
        self._database = sqlite3.connect(f"{path.as_uri()}?immutable=1", uri=True)
        try:
            topics = self._database.execute(_TOPICS).fetchall()
        except sqlite3.Error:
            self.close()
            raise
        self.connections = [
            Connection(key, name, kind, _NO_DEFINITION, "", count, ConnectionExtRosbag2(encoding, []), self)
            for key, name, kind, encoding, count in topics
        ]

    def close(self) -> None:
        self._database.close()

    def messages(
        self, connections: Collection[Connection], start: int | None = None, stop: int | None = None
    ) -> Generator[tuple[Connection, int, bytes], None, None]:
        assert start is stop is None, "a replay reads the whole bag"
        by_key = {each.id: each for each in connections}
        slots = ", ".join("?" * len(by_key))
        query = f"SELECT topic_id, timestamp, data FROM messages WHERE topic_id IN ({slots}) ORDER BY 2, id"
        for key, time, data in self._database.execute(query, list(by_key)):
            yield by_key[key], time, data


class _Folder(DirectoryReader):
    STORAGE_PLUGINS = {"mcap": _McapFile, "sqlite3": _SqliteFile}  # noqa: RUF012 (rosbags declares it)


Storage = DirectoryReader | McapReader | Sqlite3Reader


def open_storage(path: Path) -> Storage:
    """Of a recording's folder, or of one .mcap or .db3 file."""
    storage = (_Folder if path.is_dir() else _McapFile if path.suffix == ".mcap" else _SqliteFile)(path)
    storage.open()
    return storage


def stored_connections(storage: Storage) -> list[Connection]:
    """Those of the files. One of metadata.yaml finds no messages if its QoS or type hash differs."""
    files = storage.storages if isinstance(storage, DirectoryReader) else [storage]
    return [connection for file in files for connection in file.connections]
