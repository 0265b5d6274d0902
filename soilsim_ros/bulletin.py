"""Which markers to send next, so that messages are small and every viewer ends with the whole picture.

A viewer keeps each marker until it is replaced, but may come late or miss any message but the last.
"""

import math
from collections.abc import Mapping
from dataclasses import dataclass

from soilsim_ros import markers
from soilsim_ros.markers import Key

MESSAGE_BYTES = 1_000_000
WHOLE_BYTES = 3_000_000  # a picture up to this size goes in one message, once it stands still
LONGEST_PAUSE = 30.0  # seconds
_FIRST_PAUSE = 0.3
_PAUSE_GROWTH = 3


@dataclass
class _Notice:
    marker: bytes
    due: float
    pause: float = 0.0  # before it is due; 0 until it has been sent
    is_deletion: bool = False


class Bulletin:
    """Each marker is sent when it changes, and a few times more after growing pauses. So is a deletion."""

    def __init__(self) -> None:
        self._notices: dict[Key, _Notice] = {}
        self._last_was_whole = False

    def show(self, picture: Mapping[Key, bytes], now: float) -> None:
        """These markers, and no others."""
        for key, marker in picture.items():
            if key not in self._notices or self._notices[key].marker != marker:
                self._post(key, _Notice(marker, now))
        for key in self._notices.keys() - picture.keys():
            if not self._notices[key].is_deletion:
                self._post(key, _Notice(markers.deletion(key), now, is_deletion=True))

    def start_over(self, now: float) -> None:
        """For a new viewer."""
        for notice in self._notices.values():
            notice.due, notice.pause = now, 0.0
        self._last_was_whole = False

    def take_message(self, now: float) -> list[bytes]:
        """Empty if there is nothing to say."""
        notices = list(self._notices.values())
        due = sorted((each for each in notices if each.due <= now), key=lambda each: (each.pause, each.due))
        if self._last_was_whole or not due:
            return []
        has_news = due[0].pause == 0
        if not has_news and sum(len(notice.marker) for notice in notices) <= WHOLE_BYTES:
            chosen = notices
        else:
            chosen = _as_many_as_fit(due)
        for notice in chosen:
            notice.pause = _pause_after(notice.pause)
            notice.due = now + notice.pause
        self._last_was_whole = len(chosen) == len(notices)
        # A viewer may still hold the markers of a node that ran before this one.
        return [markers.clean_slate()] * self._last_was_whole + [notice.marker for notice in chosen]

    def _post(self, key: Key, notice: _Notice) -> None:
        if (old := self._notices.get(key)) and old.pause == 0:
            notice.due = old.due  # it keeps its place in the queue
        if self._last_was_whole:  # the pauses start now, or all would have run out in the silence
            for each in self._notices.values():
                each.due = notice.due + each.pause
        self._notices[key] = notice
        self._last_was_whole = False


def _pause_after(pause: float) -> float:
    return min(max(_PAUSE_GROWTH * pause, _FIRST_PAUSE), LONGEST_PAUSE) if pause < LONGEST_PAUSE else math.inf


def _as_many_as_fit(notices: list[_Notice]) -> list[_Notice]:
    chosen: list[_Notice] = []
    room = MESSAGE_BYTES
    for notice in notices:
        if len(notice.marker) <= room or not chosen:
            chosen.append(notice)
            room -= len(notice.marker)
    return chosen
