"""Opens a recording with rosbags, less its checks of type definitions and QoS, which a replay never uses.

rosbag2 stores the encoding "" or "unknown" for a type whose definition it cannot find. rosbags then refuses
the whole file.
"""

import sqlite3
from collections.abc import Collection, Generator
from pathlib import Path
from typing import Any

from rosbags.interfaces import Connection, ConnectionExtRosbag2, MessageDefinition, MessageDefinitionFormat
from rosbags.rosbag2.reader import DirectoryReader
from rosbags.rosbag2.storage_mcap import McapReader, Schema
from rosbags.rosbag2.storage_sqlite3 import Sqlite3Reader

_NO_DEFINITION = MessageDefinition(MessageDefinitionFormat.NONE, "")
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
