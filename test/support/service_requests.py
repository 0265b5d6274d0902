"""Stands in for the requests of soilsim's services, with the fields that srv/ gives them."""

from pathlib import Path
from types import SimpleNamespace

_EMPTY = {"bool": False, "float64": 0.0, "string": ""}


def _unset(kind, default=None):
    return [] if kind.endswith("[]") else float(default) if default else _EMPTY[kind]


def request(service, **given):
    definition = (Path(__file__).parents[2] / "srv" / f"{service}.srv").read_text(encoding="utf-8")
    lines = (line.partition("#")[0].split() for line in definition.partition("---")[0].splitlines())
    fields = {name: _unset(kind, *default) for kind, name, *default in filter(None, lines)}
    assert given.keys() <= fields.keys()
    return SimpleNamespace(**fields | given)
