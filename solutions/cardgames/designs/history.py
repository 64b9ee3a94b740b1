"""The model designs as source text, as they stood after each house rule."""

import ast
import difflib
import tomllib
from collections.abc import Collection, Iterator
from importlib.resources import files

GAMES = {"Crazy Eights": "eights", "Go Fish": "fish"}
DESIGNS = ("parts", "snapshots")
STAGES = ("plain", "twos", "underdog", "undo")


def model_source(game: str, design: str, stage: str = "undo") -> str:
    """A model's whole program, with the house rules up to and including `stage`.

    >>> "class Two" in model_source("Go Fish", "parts", "plain")
    False
    """
    for given, known in ((game, GAMES), (design, DESIGNS), (stage, STAGES)):
        if given not in known:
            raise ValueError(f"{given!r} is not one of {list(known)}")
    module = f"{GAMES[game]}_{design}"
    source, history = _read(f"{module}.py"), tomllib.loads(_read("history.toml"))[module]
    for rule in reversed(STAGES[STAGES.index(stage) + 1 :]):
        source = _without(history[rule].get("new", []), source)
        for before, after in history[rule]["edits"]:
            source = source.replace(after, before)
    return source


def model_edits(game: str, design: str, rule: str) -> str:
    """What a house rule did to a model: `-` marks a line that went, and `+` one that came."""
    if rule not in STAGES[1:]:
        raise ValueError(f"{rule!r} is not one of {list(STAGES[1:])}")
    stages = STAGES[STAGES.index(rule) - 1], rule
    before, after = (model_source(game, design, stage).splitlines() for stage in stages)
    _, _, *lines = difflib.unified_diff(before, after, n=2)
    return "\n".join("..." if line.startswith("@@") else line for line in lines)


def _read(name: str) -> str:
    return files("cardgames.designs").joinpath(name).read_text(encoding="utf-8")


def _without(names: Collection[str], source: str) -> str:
    """The source less these definitions, and the blank lines before each class or function."""
    lines = source.splitlines(keepends=True)
    for name, node in reversed(list(_definitions(ast.parse(source).body))):
        if name in names:
            start = node.lineno - 1
            while not isinstance(node, ast.Assign) and lines[start - 1].isspace():
                start -= 1
            del lines[start : node.end_lineno]
    return "".join(lines)


def _definitions(body: list[ast.stmt], owner: str = "") -> Iterator[tuple[str, ast.stmt]]:
    for node in body:
        match node:
            case ast.ClassDef(name):
                yield name, node
                yield from _definitions(node.body, f"{name}.")
            case ast.FunctionDef(name) | ast.Assign([ast.Name(name)]):
                yield owner + name, node
