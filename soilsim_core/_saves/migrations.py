"""Bring the state in an earlier release's file up to today's format."""

from typing import Any

import numpy as np
from numpy.typing import ArrayLike, NDArray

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


def _name_fields(state: Any) -> None:
    """Format 2 had other keys, and kept tiles beyond the site. No body lay dormant.

    All bodies shared one random state, and one rounding of the swell.
    """
    engine, site = state["engine"], state["engine"]["site"]
    is_on_site = ((site["tiles"] >= 0) & (site["tiles"] * _TILE < state["terrain"]["shape"])).all(axis=1)
    planes = site.pop("ground")[is_on_site].reshape(-1, 4, _TILE, _TILE).swapaxes(0, 1)
    site.update(zip(("floor", "surface", "most_bank", "rebound"), planes, strict=True))
    site.update(tiles=site["tiles"][is_on_site], random_state=site.pop("chance"))
    site.update(pour_remainder=engine.pop("unpoured"), swell_remainder=0.0)
    site.update(swollen=None)  # it follows from the loosened bank
    for index, body in enumerate(engine["bodies"]):
        body.update({new: body.pop(old) for old, new in _BODY_KEYS.items()})
        body.update(is_dormant=False, dormant_frame=body["sharing_frame"])  # any frame will do
        body.update(strained_frame=None, swell_remainder=0.0, random_state=site["random_state"] ^ index)
        for footprint in filter(None, (body["footprint"], body["cached_load"])):
            footprint["layers"] = footprint.pop("pockets")[:, :-1]  # the last was the ceiling


def _add_strata(state: Any) -> None:
    """Format 3 had one soil, which did not compact, and its contacts remembered less."""
    state["strata"], state["soil"]["compaction"] = [], 0.0
    top_soil = {"room": 0, "excess": 0, "as_bank": 0.0, "at_densest": 0.0}
    state["engine"]["site"].update(pressed=None, spoil=None, excess=0, lost=top_soil)
    for body in state["engine"]["bodies"]:
        body.update(spoil=top_soil, is_lagging=body["strained_frame"] is not None, last_frame=None)
        for footprint in filter(None, (body["footprint"], body["cached_load"])):
            footprint.update(up=None)  # it follows from the frame
        if (contacts := body["contacts"]) is not None:
            cuts, presses = _with_yield(contacts["strips"]["cut"]), _with_yield(contacts["presses"])
            strips = _with_fields(contacts["strips"], cut=cuts, **_NEW_IN_STRIPS)
            contacts.update(strips=strips, presses=presses, placed=body["footprint"]["frame"])


def _with_yield(contacts: NDArray[Any]) -> NDArray[Any]:
    """Their soil has been pressed as far as it is now."""
    return _with_fields(contacts, yielded=contacts["squeeze"].clip(0))


def _with_fields(records: NDArray[Any], **values: ArrayLike) -> NDArray[Any]:
    fields = {name: records[name] for name in records.dtype.names or ()} | values
    result = np.empty(records.shape, [(name, np.asarray(value).dtype) for name, value in fields.items()])
    for name, value in fields.items():
        result[name] = value
    return result


_TILE = 32
_NEW_IN_STRIPS = {
    "low": 0.0,
    "high": 0.0,
    "faced": -1.0,
    "entered": 0.0,
    "jam": 0.0,
    "lean": 0.0,
    "held": 0.0,
}
_BODY_KEYS = {
    "leeway": "free_travel",
    "pact": "sharing_id",
    "pact_frame": "sharing_frame",
    "stowed": "cached_load",
    "touch": "contacts",
}
_MIGRATIONS = [_add_forces, _name_fields, _add_strata]
