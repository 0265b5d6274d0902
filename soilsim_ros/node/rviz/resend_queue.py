"""Choose the markers for each message: changes at once, and the whole picture over and over at a low rate.

RViz drops its markers at a Reset, a tick box or a new fixed frame, and the publisher is not told.
"""

from collections.abc import Iterable, Mapping

from soilsim_core.drawing.parts import Key
from soilsim_ros.node.latched_topic import REPEAT_SECONDS
from soilsim_ros.node.rviz import serialization

MESSAGE_BYTES = 1_000_000
WHOLE_BYTES = 3_000_000  # a picture up to this size is repeated in one message
REPEAT_BYTES_PER_SECOND = 2_000_000  # of a larger picture
ECHO_SECONDS = 0.5  # a slow viewer misses messages, so each change goes out again after this long


class ResendQueue:
    def __init__(self) -> None:
        self._markers: dict[Key, bytes] = {}  # with the deletions, in the order in which to repeat them
        self._shown: set[Key] = set()
        self._changed: dict[Key, None] = {}  # a queue with no repeats
        self._echoes: dict[Key, float] = {}  # when each is due
        self._next_repeat = 0.0

    def show(self, picture: Mapping[Key, bytes]) -> None:
        """These markers, and no others."""
        deletions = {key: serialization.deletion(key) for key in self._shown - picture.keys()}
        for key, marker in {**picture, **deletions}.items():
            if self._markers.get(key) != marker:
                self._markers[key], self._changed[key] = marker, None
        self._shown = set(picture)

    def start_over(self) -> None:
        """For a new viewer."""
        self._changed = dict.fromkeys(self._markers)

    def take_message(self, now: float) -> list[bytes]:
        """Empty if nothing is due."""
        if now < self._next_repeat or not self._markers:
            echoes = {key: None for key, due in self._echoes.items() if due <= now}
            return self._take(self._changed | echoes, now)
        if sum(map(len, self._markers.values())) <= WHOLE_BYTES:
            self._next_repeat = now + REPEAT_SECONDS
            self._markers = {key: marker for key, marker in self._markers.items() if key in self._shown}
            self._changed, self._echoes = {}, {}
            # A viewer may still hold the markers of a node that ran before this one.
            return [serialization.clean_slate(), *self._markers.values()]
        message = self._take(self._markers, now)
        self._next_repeat = now + sum(map(len, message)) / REPEAT_BYTES_PER_SECOND
        return message

    def _take(self, queue: Iterable[Key], now: float) -> list[bytes]:
        """The first that fit, and at least one. They go to the back of the repeats."""
        message: list[bytes] = []
        room = MESSAGE_BYTES
        for key in list(queue):
            room -= len(self._markers[key])
            if message and room < 0:
                break
            self._echoes.pop(key, None)
            if key in self._changed:
                del self._changed[key]
                self._echoes[key] = now + ECHO_SECONDS
            self._markers[key] = self._markers.pop(key)
            message.append(self._markers[key])
        return message
