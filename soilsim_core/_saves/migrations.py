"""Bring the state in an earlier release's file up to today's format."""

from typing import Any

import numpy as np

from .._sites.relief import ABYSS
from ..soil import EARTH_GRAVITY


def migrated(state: Any, version: int) -> Any:
    if version < 1:
        raise ValueError(f"there is no format {version}")
    for migrate in _MIGRATIONS[version - 1 :]:
        migrate(state)
    return state


def _add_forces(state: Any) -> None:
    """Format 1 knew no forces, so its bodies touch nothing yet. Its ground is bank up to the survey."""
    state["gravity"] = EARTH_GRAVITY
    site = state["engine"]["site"]
    surface = site["ground"][:, 1:]
    site["ground"] = np.concatenate([site["ground"], surface, np.full_like(surface, ABYSS)], axis=1)
    for body in state["engine"]["bodies"]:
        body.update(overburden=0, work=0.0, touch=None)


def _add_state_per_body(state: Any) -> None:
    """In format 2, no body lay dormant, and all shared one random state and one rounding of the swell."""
    state["engine"]["site"].update(swollen=None, unswollen=0.0)  # the first follows from the loosened bank
    for index, body in enumerate(state["engine"]["bodies"]):
        body.update(is_dormant=False, dormant_frame=body["pact_frame"])  # any frame will do
        body.update(unswollen=0.0, chance=state["engine"]["site"]["chance"] ^ index)


_MIGRATIONS = [_add_forces, _add_state_per_body]
