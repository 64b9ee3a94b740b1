"""Linked pieces as the text of a module."""

import ast
import builtins
import itertools
import re
from collections.abc import Collection, Mapping, Sequence

from cardbook.running.linking import Linker, Piece, interleaved
from cardbook.source.exports import filled_in
from cardbook.source.statements import Statement
from cardbook.source.trees import annotations_in


def module_text(
    linker: Linker, pieces: Sequence[Piece], roots: Collection[Piece], local: Mapping[str, str]
) -> str:
    """The module. `local` maps a library to the exported module that is imported in its place."""
    imported = {alias or real for _, real, alias in linker.imports}
    names = _unique_names([*roots, *pieces], imported)
    defined = imported | set(dir(builtins))
    blocks: dict[str, str] = {}
    renames = {piece: _renames(piece, pieces, names) for piece in pieces}
    last_in = {statement: piece for piece in pieces for statement in piece.statements}
    for at, piece in enumerate(pieces):
        for owner, statement in interleaved(piece, pieces[at + 1 :]):
            if isinstance(statement.node, ast.For | ast.While) and last_in[statement] is not owner:
                continue  # a loop that fills several variables comes once they have all been begun
            text = _renamed(statement, renames[owner])
            text = _without_forward_references(text, defined)
            is_exercise = names[owner] in linker.owners and statement.defines
            marked = filled_in(text) if is_exercise else f"# From the reference library.\n{text}"
            blocks.setdefault(text, marked if piece.origin.module else text)
        defined.add(names[piece])
    return "\n\n\n".join(["\n".join(_import_lines(linker, local)), *blocks.values()]) + "\n"


def _renames(piece: Piece, pieces: Sequence[Piece], names: Mapping[Piece, str]) -> dict[str, str]:
    siblings = (p for p in pieces if p.origin == piece.origin)  # `a, b = ...` makes two
    found = {p.name: names[p] for p in siblings if set(p.statements) & set(piece.statements)}
    found |= {used: names[needed] for used, needed in piece.needs.items()}
    return {old: new for old, new in found.items() if old != new}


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


def _without_forward_references(text: str, defined: set[str]) -> str:
    """Quote the annotations that cannot be worked out yet. A dataclass may look at the others."""
    data = text.encode("utf-8")
    starts = [0, 0, *itertools.accumulate(map(len, data.splitlines(keepends=True)))]
    found = [annotation for _, _, annotation in annotations_in(ast.parse(text))]
    for node in sorted(found, key=lambda n: (n.lineno, n.col_offset), reverse=True):
        names = {each.id for each in ast.walk(node) if isinstance(each, ast.Name)}
        if names - defined or (isinstance(node, ast.BinOp) and "'" in ast.unparse(node)):
            start = starts[node.lineno] + node.col_offset
            end = starts[node.end_lineno or 0] + (node.end_col_offset or 0)
            data = data[:start] + repr(ast.unparse(node)).encode("utf-8") + data[end:]
    return data.decode("utf-8")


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
