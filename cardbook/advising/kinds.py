"""Code that asks what kind of thing it has, where the thing could be asked for the answer."""

import ast
from collections import Counter
from collections.abc import Iterator
from operator import itemgetter

from cardbook.advising.design import Code, Design, Finding, found, is_pythons, nodes_in


def asks_for_class(design: Design) -> Iterator[Finding]:
    """`isinstance(card, AceCard)`, in any spelling, unless it only guards against a stranger."""
    for code in design.functions:
        tests = list(_class_tests(code))
        named = [[c for c in map(design.class_named, names) if c] for _, names in tests]
        asking = []
        for (node, _), classes in zip(tests, named, strict=True):
            own = design.class_named(code.owner.name) if code.owner else None
            kinds = [cls for cls in classes if not (own and issubclass(own, cls))]
            is_variant = any(not is_pythons(base) for cls in kinds for base in cls.__bases__)
            is_choice = len({cls for each in named for cls in each}) > 1
            is_exact = not isinstance(node, ast.Call) and any(cls.__subclasses__() for cls in kinds)
            if kinds and (is_variant or is_choice or is_exact) and not _only_refuses(code, node):
                asking.append(
                    (not is_variant, found("asks-class", code, node, kind=kinds[0].__name__))
                )
        # To ask for a mixin may be fair, so a test for one of a family is the one to show.
        yield from (finding for _, finding in sorted(asking, key=itemgetter(0)))
        for node in code.all(ast.Attribute) if "name" in code.words else ():
            kinds = [cls for word in code.words if (cls := design.class_named(word))]
            spelt = [cls for cls in kinds if isinstance(code.words[cls.__name__], ast.Constant)]
            if spelt and (subject := _class_of(node)) and not code.is_me(subject):
                yield found("asks-class", code, node, kind=spelt[0].__name__)
        for lookup in code.all(ast.Subscript, ast.Call):
            key = getattr(lookup, "slice", None)
            if isinstance(lookup, ast.Call) and getattr(lookup.func, "attr", "") == "get":
                key = lookup.args[0] if lookup.args else None
            if key and (subject := _class_of(key)) and not code.is_me(subject):
                yield found("asks-class", code, lookup, kind="each class")


def switches_on_kind(design: Design) -> Iterator[Finding]:
    """Several methods of a class that each branch on the same label, such as `self.kind`."""
    seen = Counter[tuple[object, str]]()
    for code in design.functions:
        labels: dict[str, list[ast.AST]] = {}
        for node in code.all(ast.Compare, ast.Match):
            match node:
                case ast.Compare(ast.Attribute(me, attr), [ast.Eq()], [ast.Constant(str())]):
                    labels.setdefault(attr, []).extend([node] * code.is_me(me))
                case ast.Match(ast.Attribute(me, attr), cases):
                    labels.setdefault(attr, []).extend([node] * code.is_me(me) * len(cases))
        for attr, tests in labels.items():
            seen[code.owner, attr] += len(tests) > 1
            if seen[code.owner, attr] > 1 and tests:
                yield found("switches-on-kind", code, tests[0], name=attr)


def _class_tests(code: Code) -> Iterator[tuple[ast.AST, list[object]]]:
    for node in code.all(ast.Call, ast.Compare, ast.MatchClass):
        named: list[ast.expr] = []
        match node:
            case ast.Call(ast.Name("isinstance" | "issubclass"), [_, kinds]) | ast.MatchClass(
                kinds
            ):
                named = [kinds]
            case ast.Compare(left, _, others) if any(map(_class_of, [left, *others])):
                named = [left, *others]
        if named:
            yield (
                node,
                [getattr(n, key, "") for n in nodes_in(named) for key in ("id", "attr", "value")],
            )


def _class_of(node: ast.AST) -> ast.expr | None:
    """The `x` of `type(x)` or `x.__class__`, with or without `.__name__`."""
    match node:
        case ast.Attribute(inner, "__name__"):
            return _class_of(inner)
        case ast.Call(ast.Name("type"), [subject]) | ast.Attribute(subject, "__class__"):
            return subject
    return None


def _only_refuses(code: Code, test: ast.AST) -> bool:
    asserts: list[ast.If | ast.Assert] = [*code.all(ast.Assert)]
    guards = [
        guard
        for guard in code.all(ast.If)
        if isinstance(guard.body[0], ast.Raise) or "NotImplemented" in ast.unparse(guard.body[0])
    ]
    return any(test in nodes_in([guard.test]) for guard in [*asserts, *guards])
