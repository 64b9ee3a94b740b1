"""Linked pieces as the text of a module."""

import ast
import re
from collections.abc import Collection, Mapping, Sequence

from cardbook.exporting.linking import Linker, Piece
from cardbook.source.exports import filled_in
from cardbook.source.statements import Statement


def module_text(
    linker: Linker, pieces: Sequence[Piece], roots: Collection[Piece], local: Mapping[str, str]
) -> str:
    """The module. `local` maps a library to the exported module that is imported in its place."""
    names = _unique_names([*roots, *pieces], {alias or real for _, real, alias in linker.imports})
    blocks: dict[str, str] = {}
    for piece in pieces:
        siblings = (p for p in pieces if p.origin == piece.origin)  # `a, b = ...` makes two
        renames = {p.name: names[p] for p in siblings if set(p.statements) & set(piece.statements)}
        renames |= {used: names[needed] for used, needed in piece.needs.items()}
        for statement in piece.statements:
            text = _renamed(statement, {old: new for old, new in renames.items() if old != new})
            is_exercise = names[piece] in linker.owners and statement.defines
            marked = filled_in(text) if is_exercise else f"# From the reference library.\n{text}"
            blocks.setdefault(text, marked if piece.origin.module else text)
    imports = "\n".join(_import_lines(linker, local))
    return (
        "\n\n\n".join([f"from __future__ import annotations\n\n{imports}", *blocks.values()]) + "\n"
    )


def _unique_names(pieces: Sequence[Piece], taken: set[str]) -> dict[Piece, str]:
    """Two notebooks may each have a helper called SUITS. The second becomes SUITS_2."""
    names: dict[Piece, str] = {}
    texts: dict[str, list[str]] = {name: [] for name in taken}
    for piece in dict.fromkeys(pieces):
        text, name, number = [statement.source for statement in piece.statements], piece.name, 1
        while texts.setdefault(name, text) != text:
            number += 1
            name = f"{piece.name}_{number}"
        names[piece] = name
    return names


def _renamed(statement: Statement, renames: Mapping[str, str]) -> str:
    lines = [line.encode("utf-8") for line in statement.source.split("\n")]
    found = [n for n in ast.walk(statement.node) if isinstance(n, ast.Name) and n.id in renames]
    for node in sorted(found, key=lambda n: (n.lineno, n.col_offset), reverse=True):
        if isinstance(node.ctx, ast.Load) or not statement.defines:
            line, new = lines[node.lineno - statement.line], renames[node.id].encode("utf-8")
            changed = line[: node.col_offset] + new + line[node.end_col_offset :]
            lines[node.lineno - statement.line] = changed
    text = b"\n".join(lines).decode("utf-8")
    if (old := statement.defines) and old in renames:
        text = re.sub(rf"(?m)^(class|def)\s+{old}\b", rf"\1 {renames[old]}", text)
    return text


def _import_lines(linker: Linker, local: Mapping[str, str]) -> list[str]:
    plain, by_module = set[str](), dict[str, set[str]]()
    for module, real, alias in linker.imports:
        spelt = f"{real} as {alias}" if alias else real
        if module is None:
            plain.add(f"import {spelt}")
        elif real == "*":
            plain.add(f"from {local.get(module, module)} import *")
        else:
            by_module.setdefault(local.get(module, module), set()).add(spelt)
    named = (f"from {module} import {', '.join(sorted(n))}" for module, n in by_module.items())
    return [*sorted(plain), *sorted(named)]
