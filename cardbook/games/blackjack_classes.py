"""Which classes a game of blackjack runs on: the reference's, a student's, or some of each."""

import ast
import sys
from collections.abc import Iterator, Mapping
from functools import cache
from importlib import import_module
from pathlib import Path
from types import ModuleType
from typing import Any

from cardbook.base.errors import CardbookError
from cardbook.games.modules import blaming, load_rules
from cardgames import blackjack
from cardgames.blackjack.quick import QuickCard, QuickHand


@cache
def classes_for(path: Path | None) -> Any:
    """A module with every name of `cardgames.blackjack`, taken from the file where it has them."""
    if path is None:
        return blackjack
    names = _names_in(path)
    with blaming(path):
        return assemble(names)


@cache
def quick_classes() -> Any:
    """The reference's rules on cards and hands that are built for speed, and cannot be shown."""
    return assemble({"card_factory": QuickCard, "Hand": QuickHand})


def provenance(path: Path | None) -> str:
    """A sentence on which names the file supplies, unless that is all of them."""
    if path is None or len(names := _names_in(path)) == len(blackjack.__all__):
        return ""
    return f"using {', '.join(names)} from {path.name}, and the reference for the rest"


def assemble(given: Mapping[str, Any]) -> Any:
    """The reference library with `given` in it, and whatever depends on those defined again.

    Importing would not do: the reference `Dealer` would go on making the reference `Hand`.
    """
    module = ModuleType("assembled_blackjack")
    sys.modules[module.__name__] = module  # dataclasses look it up by name
    names = vars(module)
    changed = {name for name, value in given.items() if value is not getattr(blackjack, name)}
    for source, node in _statements(blackjack, set()):
        code = compile(ast.Module([node], []), str(source.__file__), "exec")
        if not isinstance(node, ast.ClassDef | ast.FunctionDef):
            exec(code, names)
        elif node.name in changed:
            names[node.name] = given[node.name]
        elif any(isinstance(each, ast.Name) and each.id in changed for each in ast.walk(node)):
            exec(code, names)
            changed.add(node.name)
        else:
            names[node.name] = getattr(source, node.name)
    names.update({name: given[name] for name in given if name.isupper()})  # the charts
    return module


def _names_in(path: Path) -> dict[str, Any]:
    if (folder := str(path.resolve().parent)) not in sys.path:
        sys.path.append(folder)  # a file that was written by hand may import its neighbours
    theirs = vars(load_rules(path, blackjack.__name__))
    names = {name: theirs[name] for name in blackjack.__all__ if name in theirs}
    if not names:
        raise CardbookError(f"{path} has none of the game's classes, such as Card, Shoe or Hand")
    return names


def _statements(module: ModuleType, done: set[str]) -> Iterator[tuple[ModuleType, ast.stmt]]:
    """The library as one program: each module's statements where it is first imported."""
    for node in ast.parse(Path(str(module.__file__)).read_bytes()).body:
        name = (node.module or "") if isinstance(node, ast.ImportFrom) else ""
        if not name.startswith(f"{blackjack.__name__}."):
            yield module, node
        elif name not in done:
            done.add(name)
            yield from _statements(import_module(name), done)
