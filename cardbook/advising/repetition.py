"""Knowledge that is written down more than once."""

import ast
import builtins
from collections import Counter
from collections.abc import Iterable, Iterator, Sequence
from functools import cache
from itertools import pairwise

from cardbook.advising.design import Code, Design, Finding, codes_in, found, is_pythons, nodes_in

_LOOPS = (ast.For, ast.While, ast.GeneratorExp, ast.ListComp, ast.SetComp, ast.DictComp)
_TABLES = (ast.List, ast.Tuple, ast.Set, ast.Dict)
_BUILT_IN = frozenset(vars(builtins))


def works_out_again(design: Design) -> Iterator[Finding]:
    """Code that has the words of something earlier, which the reference simply asks."""
    if (model := design.model) is None or design.is_open:
        return
    asked = {n.attr for c in model.codes for n in c.all(ast.Attribute) if not c.is_me(n.value)}
    unused = model.words - design.words - ({code.name for code in design.codes} - asked)
    own = {name.strip("_") for code in design.functions for name in code.stores}
    candidates, slight = [], []
    names = {word for word in unused if isinstance(word, str)}
    if any(_picks_a_class(design, code, code.words) for code in design.functions):
        nodes = (statement.node for statement in model.before(""))
        names |= {node.name.strip("_") for node in nodes if isinstance(node, ast.FunctionDef)}
    for name in sorted(names):
        if not (codes := _named(model, name)):
            continue
        words, is_function = _words_of(model, name), codes[0].owner is None
        is_class = not is_function and codes[0].name.strip("_") != name
        for code in design.functions if name in unused or is_function else ():
            if name in code.words or words.isdisjoint(code.words):
                continue
            shared = {w: node for w, node in code.words.items() if w in words and w not in own}
            if not shared:
                continue
            if name not in unused:
                is_telling = _picks_a_class(design, code, shared)
            else:
                named = not is_class or any(
                    not isinstance(n, ast.Constant) for n in shared.values()
                )
                is_telling = named and len(shared) >= max(3 if is_class else 2, len(words) / 4)
            first = min(shared.values(), key=lambda node: node.lineno)
            finding = found("works-out-again", code, first, name=name)
            if is_telling:
                candidates.append((len(shared), finding))
            elif name in unused and name in asked:
                slight.append(finding)
    if len({finding.fields["name"] for finding in slight}) > 1 and design.size > model.size:
        candidates.append((0, slight[0]))
    yield from (finding for _, finding in sorted(candidates, key=lambda each: -each[0]))


def _picks_a_class(design: Design, code: Code, words: Iterable[object]) -> bool:
    """Whether the code chooses among related classes in these words, as a factory does."""
    classes = () if "isinstance" in code.words else filter(None, map(design.class_named, words))
    family = [each for cls in classes for each in cls.__mro__ if not is_pythons(each)]
    return len(set(family)) < len(family)


def copies_a_sibling(design: Design) -> Iterator[Finding]:
    """A method that spells out what another returns, where the reference calls it."""
    for code in design.functions:
        model = design.counterpart(code)
        wanted = model.words.keys() - code.words.keys() if model else set()
        for sibling in (c for c in design.functions if c.name in wanted and c is not code):
            for result in (each.value for each in sibling.all(ast.Return) if each.value):
                if len(outline := _outline(result)) >= 5:
                    for node in code.all(type(result)):
                        if _outline(node) == outline:
                            yield found("works-out-again", code, node, name=sibling.name)


def passes_over_an_exercise(design: Design) -> Iterator[Finding]:
    """An answer that is the longer for using none of the earlier ones that the reference does."""
    if (model := design.model) is None or design.is_open or not design.functions:
        return
    longest = max(design.functions, key=lambda code: len(code.nodes))
    if design.size <= 1.2 * model.size or len(longest.nodes) <= 50:
        return
    used = sorted(design.exercises & model.words)
    skipped = [name for name in used if any(not code.owner for code in _named(model, name)[:1])]
    if skipped and design.words.isdisjoint(
        design.exercises - {design.name} - model.words | {*skipped}
    ):
        yield found("works-out-again", longest, longest.node, name=skipped[0])


@cache
def _named(model: Design, name: str) -> list[Code]:
    """What the reference can build on under a name: functions, methods, or a class's body."""
    # To write out a few suits is no worse than to ask an enum for them.
    statements = (s for s in model.before(name) if "Enum)" not in s.source.partition(":")[0])
    codes = [code for s in statements if name and name in s.source for code in codes_in(s)]
    return [c for c in codes if name in (c.name.strip("_"), c.owner and c.owner.name)]


@cache
def _words_of(model: Design, name: str) -> set[object]:
    """The words of that code and of what it calls, unless the reference has them too."""
    words = {word for code in _named(model, name) for word in code.words}
    called = [c for word in words for c in _named(model, str(word)) if c.name == word]
    words = words.union(*(code.words for code in called)) - model.words
    return {word for word in words if str(word) not in _BUILT_IN}


def written_out(design: Design) -> Iterator[Finding]:
    """A table, or a run of branches, far longer than any that the reference needs."""
    models = design.model.codes if design.model else []
    for code in () if design.is_open else design.codes:
        for size, node in _enumerations(code):
            theirs = (most for model in models for most, _ in _enumerations(model))
            if size >= 18 and size >= 2 * max(theirs, default=0):
                yield found("written-out", code, node)


def repeats_itself(design: Design) -> Iterator[Finding]:
    """One loop, but for its variables' names, in several methods."""
    places: dict[tuple[object, ...], set[Code]] = {}
    for code in design.functions:
        for loop in code.all(*_LOOPS):
            outline = _outline(loop)
            others = places.setdefault(outline, set())
            if len(outline) >= 7 and len(outline) * len(others - {code}) >= 14 + 10 * (
                len(others) < 2
            ):
                yield found(
                    "repeats-itself", code, loop, name=min(c.title for c in others - {code})
                )
            others.add(code)


def _outline(root: ast.AST) -> tuple[object, ...]:
    """The same for two pieces of code that differ only in their variables' names."""
    nodes = nodes_in([root])
    return tuple(
        n.value if isinstance(n, ast.Constant) else getattr(n, "attr", type(n)) for n in nodes
    )


def _enumerations(code: Code) -> Iterator[tuple[int, ast.AST]]:
    """Each thing that lists cases one by one, with a measure of how many."""
    for table in code.all(*_TABLES):
        keys: list[ast.expr | None] = getattr(table, "keys", [])
        entries: list[ast.expr] = getattr(table, "elts", None) or getattr(table, "values", [])
        if len(entries) > 3:
            rows = [key for key in keys if isinstance(key, ast.Tuple)]
            leaves = [
                n for n in nodes_in([*entries, *rows]) if isinstance(n, ast.Constant | ast.Call)
            ]
            pairs = (
                (ast.unparse(k), ast.unparse(v)) for k, v in zip(keys, entries, strict=False) if k
            )
            echoes = sum(key.strip("' ") == value.strip("' ") for key, value in pairs)
            steps = min(_in_step(column) for column in (keys, entries) if column)
            yield (
                max(len(leaves), sum(map(_symbols, leaves)), 3 * echoes, 2 * steps - (not keys)),
                table,
            )
    if texts := [text for text in code.all(ast.Constant) if _symbols(text)]:
        yield sum(map(_symbols, texts)) // 2, texts[0]
    tests: list[ast.AST] = [branch.test for branch in code.all(ast.If)]
    tests += [case.pattern for case in code.all(ast.match_case)]
    calls: list[ast.AST] = [s for s in code.all(ast.Expr) if isinstance(s.value, ast.Call)]
    for nodes, field in ((tests, "id"), (calls, "attr")):
        if len(nodes) > 5:
            shapes = [tuple(getattr(n, field, type(n)) for n in nodes_in([each])) for each in nodes]
            shape, count = Counter(shapes).most_common(1)[0]
            yield 3 * count, nodes[shapes.index(shape)]


def _in_step(nodes: Sequence[ast.expr | None]) -> int:
    """How many of these are numbers that follow one another by the same difference, or double."""
    numbers = [n.value for n in nodes if isinstance(n, ast.Constant) and type(n.value) is int]
    steps = Counter(0 if b == 2 * a > 2 else b - a for a, b in pairwise(numbers) if a != b)
    return max(steps.values(), default=-1) + 1


def _symbols(node: ast.AST) -> int:
    """How many things such as cards' pictures a piece of text has."""
    text = node.value if isinstance(node, ast.Constant) else None
    return sum(c > "\u2fff" for c in text) if isinstance(text, str) and not text.isascii() else 0
