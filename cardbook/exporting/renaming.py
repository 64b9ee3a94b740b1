"""Giving other names to the helpers that would clash in one module."""

import ast
import re
from collections.abc import Iterator, Mapping, Sequence
from typing import Any

from cardbook.running.linking import Piece
from cardbook.source.statements import Statement


def renames_in(piece: Piece, pieces: Sequence[Piece], names: Mapping[Piece, str]) -> dict[str, str]:
    """The new name for each of a piece's own names that has one."""
    siblings = (p for p in pieces if p.origin == piece.origin)  # `a, b = ...` makes two
    found = {p.name: names[p] for p in siblings if set(p.statements) & set(piece.statements)}
    found |= {used: names[needed] for used, needed in piece.needs.items()}
    return {old: new for old, new in found.items() if old != new}


def unique_names(pieces: Sequence[Piece], taken: set[str]) -> dict[Piece, str]:
    """Two answers may each have a helper called SUITS. The second becomes SUITS_2.

    Two that read alike share a name, unless what they use has had to be told apart.
    """
    names = {piece: piece.name for piece in pieces}
    for _ in pieces:
        before, meanings = names.copy(), dict.fromkeys(taken, object())
        for piece in names:
            needs = {used: before[needed] for used, needed in piece.needs.items()}
            meaning = [statement.source for statement in piece.statements], needs
            name, number = piece.name, 1
            while meanings.setdefault(name, meaning) != meaning:
                number += 1
                name = f"{piece.name}_{number}"
            names[piece] = name
        if names == before:
            break
    return names


def _mentions(
    node: ast.AST, names: set[str], fixtures: set[str], in_a_class: bool = False
) -> Iterator[tuple[Any, str]]:
    """Each node with one of these names, but for members, and parameters that are no fixtures."""
    match node:
        case ast.Name(name, use) if name in names:
            if not in_a_class or isinstance(use, ast.Load):
                yield node, name
        case ast.arg(name) if name in names & fixtures:
            yield node, name
    inner, body = names, list[ast.AST]()
    if isinstance(node, ast.FunctionDef | ast.Lambda):
        parameters = {each.arg for each in ast.walk(node.args) if isinstance(each, ast.arg)}
        inner, in_a_class = names - (parameters - fixtures), False
        body += node.body if isinstance(node.body, list) else [node.body]
    if isinstance(node, ast.ClassDef):  # its own fixture comes first
        fixtures = fixtures - {getattr(each, "name", "") for each in node.body}
    in_a_class = isinstance(node, ast.ClassDef) or (in_a_class and not hasattr(node, "generators"))
    for child in ast.iter_child_nodes(node):
        yield from _mentions(child, inner if child in body else names, fixtures, in_a_class)


def renamed(statement: Statement, renames: Mapping[str, str], fixtures: set[str]) -> str:
    """A statement's text, with the new names."""
    lines = [line.encode("utf-8") for line in statement.source.split("\n")]
    found = _mentions(statement.node, set(renames), fixtures) if renames else ()
    for node, name in sorted(found, key=lambda n: (n[0].lineno, n[0].col_offset), reverse=True):
        line, start = lines[node.lineno - statement.line], node.col_offset
        end, new = start + len(name.encode("utf-8")), renames[name].encode("utf-8")
        lines[node.lineno - statement.line] = line[:start] + new + line[end:]
    text = b"\n".join(lines).decode("utf-8")
    for name in statement.declares & renames.keys():
        text = re.sub(rf"(?m)^(\s*global\b[\w, ]*)\b{name}\b", rf"\g<1>{renames[name]}", text)
    if (old := statement.defines) and old in renames:
        text = re.sub(rf"(?m)^(class|def)\s+{old}\b", rf"\1 {renames[old]}", text)
    return text
