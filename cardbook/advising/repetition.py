"""Knowledge that is written down more than once."""

import ast
import builtins
from collections import Counter
from collections.abc import Iterator

from cardbook.advising.design import Code, Design, Finding, codes_in, found, nodes_in

_LOOPS = (ast.For, ast.While, ast.GeneratorExp, ast.ListComp, ast.SetComp, ast.DictComp)
_TABLES = (ast.List, ast.Tuple, ast.Set, ast.Dict)


def works_out_again(design: Design) -> Iterator[Finding]:
    """Code that has the words of something earlier, which the reference simply asks."""
    if design.model is None or design.is_open:
        return
    unused = design.model.words - design.words - {code.name for code in design.codes}
    # To write out a few suits is no worse than to ask an enum for them.
    statements = [s for s in design.model.before if "Enum)" not in s.source.partition(":")[0]]
    own = {name.strip("_") for code in design.functions for name in code.stores}
    earlier: dict[object, list[Code]] = {}
    for code in (code for s in statements for code in codes_in(s)) if unused else ():
        for name in filter(None, [code.name.strip("_"), code.owner and code.owner.name]):
            earlier.setdefault(name, []).append(code)
    candidates = []
    for name in sorted(unused & earlier.keys(), key=str):
        words = {word for code in earlier[name] for word in code.words}
        words |= {
            w for each in words for c in earlier.get(each, ()) if c.name == each for w in c.words
        }
        telling = {w for w in words - design.model.words - own if not hasattr(builtins, str(w))}
        for code in design.functions:
            shared = [node for word, node in code.words.items() if word in telling]
            is_class = any(c.owner and c.owner.name == name for c in earlier[name])
            named = not is_class or not all(isinstance(node, ast.Constant) for node in shared)
            if named and len(shared) >= max(3 if is_class else 2, len(telling) / 4):
                first = min(shared, key=lambda node: node.lineno)
                candidates.append((len(shared), found("works-out-again", code, first, name=name)))
    yield from (finding for _, finding in sorted(candidates, key=lambda each: -each[0]))


def written_out(design: Design) -> Iterator[Finding]:
    """A table, or a run of branches, far longer than any that the reference needs."""
    models = design.model.codes if design.model else []
    most = max((size for code in models for size, _ in _enumerations(code)), default=0)
    for code in () if design.is_open else design.codes:
        for size, node in _enumerations(code):
            if size >= max(18, 2 * most):
                yield found("written-out", code, node)


def repeats_itself(design: Design) -> Iterator[Finding]:
    """One loop, but for its variables' names, in several methods."""
    places: dict[tuple[object, ...], set[Code]] = {}
    for code in design.functions:
        for loop in code.all(*_LOOPS):
            outline = tuple(_outline(node) for node in nodes_in([loop]))
            others = places.setdefault(outline, set())
            if len(outline) >= 7 and len(outline) * len(others - {code}) >= 14 + 10 * (
                len(others) < 2
            ):
                yield found(
                    "repeats-itself", code, loop, name=min(c.title for c in others - {code})
                )
            others.add(code)


def _outline(node: ast.AST) -> object:
    return node.value if isinstance(node, ast.Constant) else getattr(node, "attr", type(node))


def _enumerations(code: Code) -> Iterator[tuple[int, ast.AST]]:
    """Each thing that lists cases one by one, with a measure of how many."""
    for table in code.all(*_TABLES):
        entries = table.values if isinstance(table, ast.Dict) else table.elts
        if len(entries) > 3:
            leaves = [n for n in nodes_in(entries) if isinstance(n, ast.Constant | ast.Call)]
            pairs = zip(getattr(table, "keys", ()), entries, strict=False)
            echoes = sum(
                ast.unparse(k).strip("'") == ast.unparse(v).strip("' ") for k, v in pairs if k
            )
            symbols = sum(len(n.value) for n in leaves if _is_symbols(n))
            yield max(len(leaves), symbols, 3 * echoes), table
    for text in code.all(ast.Constant):
        if _is_symbols(text):
            yield len(str(text.value).replace(" ", "")) // 2, text
    branches = code.all(ast.If, ast.match_case)
    if len(branches) > 4:
        tests = [getattr(branch, "test", None) or branch.pattern for branch in branches]  # type: ignore[union-attr]
        shapes = [tuple(getattr(n, "id", type(n)) for n in nodes_in([test])) for test in tests]
        shape, count = Counter(shapes).most_common(1)[0]
        yield 3 * count, tests[shapes.index(shape)]
    calls = [statement for statement in code.all(ast.Expr) if isinstance(statement.value, ast.Call)]
    if len(calls) > 5:
        shapes = [tuple(getattr(n, "attr", type(n)) for n in nodes_in([call])) for call in calls]
        shape, count = Counter(shapes).most_common(1)[0]
        yield 3 * count, calls[shapes.index(shape)]


def _is_symbols(node: ast.AST) -> bool:
    """Whether this is text made of things such as cards' pictures, and not of words."""
    text = node.value if isinstance(node, ast.Constant) else None
    return isinstance(text, str) and not text.isascii() and sum(c > "\x7f" for c in text) >= 10
