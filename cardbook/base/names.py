"""A namespace that has some of its variables in common with another."""

from collections.abc import Collection, Mapping
from typing import Any


class Linked(dict[str, Any]):
    """Globals for `eval`, of which the `shared` ones are read from `home`, and are set there.

    >>> home = {"count": 1, "other": 2}
    >>> exec("count += 1; other = 5", {"n": 0} | Linked(home, home, ["count"]))
    >>> home
    {'count': 2, 'other': 2}
    """

    def __init__(
        self, names: Mapping[str, Any], home: dict[str, Any], shared: Collection[str]
    ) -> None:
        super().__init__(names)
        self._home, self._shared = home, home.keys() & shared

    def __getitem__(self, name: str) -> Any:
        return self._home[name] if name in self._shared else super().__getitem__(name)

    def __setitem__(self, name: str, value: Any) -> None:
        dict.__setitem__(self._home if name in self._shared else self, name, value)

    def __ror__(self, others: dict[str, Any]) -> "Linked":  # type: ignore[override]
        return Linked({**others, **self}, self._home, self._shared)
