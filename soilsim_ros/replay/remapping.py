"""Resolve the node's name and those of its topics, by ROS's rules for namespaces and remapping."""

from collections.abc import Iterable


class NameResolver:
    def __init__(self, rules: Iterable[str]) -> None:
        """Each rule is FROM:=TO. As in ROS, the first for a name wins."""
        pairs = [_pair(rule) for rule in rules][::-1]
        namespace, node = dict(pairs).get("__ns", "/"), dict(pairs).get("__node", "soilsim")
        self._namespace = f"/{namespace.strip('/')}".removesuffix("/")
        self.node = f"{self._namespace}/{node}"
        self._remapped = {self._in_full(old): self._in_full(new) for old, new in pairs}

    def topic(self, name: str) -> str:
        full = self._in_full(name)
        return self._remapped.get(full, full)

    def _in_full(self, name: str) -> str:
        if name.startswith("~"):
            return self.node + name[1:]
        return name if name.startswith("/") else f"{self._namespace}/{name}"


def _pair(rule: str) -> tuple[str, str]:
    old, _, new = rule.partition(":=")
    if not (old and new):
        raise ValueError(f"a remapping is FROM:=TO, such as /tf:=/robot/tf, not {rule!r}")
    if ":" in old or (old.startswith("__") and old not in ("__ns", "__node")):
        raise ValueError(f"{rule!r} must start with a topic's name, __ns or __node")
    return old, new
