"""A digest of an answer that survives the usual disguises of a copy."""

import ast
import hashlib
from functools import lru_cache

from cardbook.source.statements import Statement

SHORTEST = 100
"""An answer that adds fewer syntax nodes than this to its stub is one that two people could well
write alike. That is about a dozen lines."""

_IGNORED = {"annotation", "returns", "exc", "msg", "ctx", "kind", "type_comment"}


def fingerprint(answer: Statement, stub: Statement) -> str | None:
    """The digest, or None for a short answer.

    It ignores comments, docstrings, annotations, error messages, layout, the order of methods, and
    the names of variables and private attributes.
    """
    try:
        tokens = _tokens_of(answer)
    except RecursionError:
        return None
    if len(tokens) - len(_tokens_of(stub)) < SHORTEST:
        return None
    return hashlib.sha256(ascii(tokens).encode("ascii")).hexdigest()[:16]


@lru_cache(maxsize=256)
def _tokens_of(statement: Statement) -> list[str]:
    node = statement.node
    parts = []
    for part in node.body if isinstance(node, ast.ClassDef) else [node]:
        tokens: list[str] = []
        _walk(part, {}, tokens)
        parts.append(tokens)
    return [token for tokens in sorted(parts) for token in tokens]


def _walk(node: ast.AST, names: dict[str, int], tokens: list[str]) -> None:
    match node:
        case ast.Name(name) | ast.arg(name):
            tokens.append(str(names.setdefault(name, len(names))))
            return
        case ast.Constant(value):
            tokens.append(repr(value))
            return
        case ast.Expr(ast.Constant()):
            return
        case ast.Attribute(_, name) | ast.FunctionDef(name):
            tokens.append("_" if name.startswith("_") and not name.endswith("__") else name)
        case _:
            tokens.append(type(node).__name__)
    for field in node._fields:
        if field not in _IGNORED:
            value = getattr(node, field, None)
            for child in value if isinstance(value, list) else [value]:
                if isinstance(child, ast.AST):
                    _walk(child, names, tokens)
