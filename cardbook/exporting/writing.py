"""Linked pieces as the text of a module."""

import ast
import builtins
import itertools
from collections.abc import Collection, Mapping, Sequence

from cardbook.exporting.renaming import renamed, renames_in, unique_names
from cardbook.running.linking import IMPORTED, Linker, Piece, interleaved
from cardbook.source.exports import filled_in, from_the_library
from cardbook.source.trees import annotations_in


def module_text(
    linker: Linker, pieces: Sequence[Piece], roots: Collection[Piece], local: Mapping[str, str]
) -> str:
    """The module. `local` maps a library to the exported module that is imported in its place."""
    imported = {alias or real for _, real, alias in linker.imports}
    defined = imported | set(dir(builtins))
    names = unique_names([*roots, *pieces], defined - ({p.name for p in roots} - imported))
    blocks: dict[str, str] = {}
    renames = {piece: renames_in(piece, pieces, names) for piece in pieces}
    fixtures = {piece.name for piece in pieces if any(s.is_fixture for s in piece.statements)}
    last_in = {statement: piece for piece in pieces for statement in piece.statements}
    for at, piece in enumerate(pieces):
        first = names[piece.needs[IMPORTED]] if IMPORTED in piece.needs else piece.name
        if piece.is_from_an_import and first != names[piece]:
            blocks.setdefault(line := f"{names[piece]} = {first}", line)
        for owner, statement in interleaved(piece, pieces[at + 1 :]):
            if isinstance(statement.node, ast.For | ast.While) and last_in[statement] is not owner:
                continue  # a loop that fills several variables comes once they have all been begun
            text = renamed(statement, renames[owner], fixtures)
            text = _without_forward_references(text, defined)
            is_exercise = names[owner] in linker.owners and statement.defines
            marked = filled_in(text) if is_exercise else from_the_library(text)
            blocks.setdefault(text, marked if piece.origin.module else text)
        defined.add(names[piece])
    return "\n\n\n".join(["\n".join(_import_lines(linker, local)), *blocks.values()]) + "\n"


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
