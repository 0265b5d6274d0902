"""Take in TF messages, and queue the poses that they give each body. Bad ones are dropped and counted."""

from collections.abc import Iterable
from functools import lru_cache, partial

from soilsim_ros.config.parameters import Settings
from soilsim_ros.errors import RecurringWarning, Warn
from soilsim_ros.tf.chain import Chain
from soilsim_ros.tf.message import TfMessage
from soilsim_ros.tf.samples import Sample
from soilsim_ros.tf.timeline import Timeline
from soilsim_ros.tf.tree import MAX_LINKS, ChainFinder, TransformTree


class TfIntake:
    def __init__(self, settings: Settings, warn: Warn) -> None:
        self._settings, self._warn = settings, warn
        self.tree = TransformTree(settings.max_noise)
        self.timeline = self._new_timeline()
        self.dropped_poses = 0
        self._finder_for = lru_cache(MAX_LINKS)(partial(ChainFinder, self.tree, settings.frame_id))

    def receive(self, samples: Iterable[Sample], now: int, *, static: bool) -> None:
        """Take the transforms of one /tf or /tf_static message, which came at `now` by the node's clock."""
        message = samples if isinstance(samples, TfMessage) else TfMessage(samples)
        self.timeline.receive(message, now, static, self.drop)

    def drop(self, what: str, error: ValueError) -> None:
        self.dropped_poses += 1
        self._warn(RecurringWarning(f"dropped {what}", f"dropped {what}: {error}"))

    def chain_to(self, frame: str) -> Chain | None:
        """From the site's frame, as TF is now."""
        return self._finder_for(frame).latest()

    def restart(self, now: int) -> None:
        """Follow no body. One that is followed again starts at its pose at `now`."""
        self.timeline = self._new_timeline()
        self.timeline.close_past(now)

    def forget_history(self) -> None:
        self.tree.forget_motion()
        self.dropped_poses = 0

    def _new_timeline(self) -> Timeline:
        return Timeline(self.tree, self._settings.frame_id, self._settings.limits, self._warn)
