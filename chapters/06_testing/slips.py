"""Why a student's tests did not run, failed on correct code, or let a bug through."""

import ast
import linecache
import re
from collections import Counter
from collections.abc import Iterator
from contextlib import suppress
from typing import Any

from cardbook.authoring import Cause
from cardbook.checking.anatomy import functions_of
from cardbook.checking.suites import Trial
from cardgames import blackjack

Causes = Iterator[Cause | str]
Definition = ast.FunctionDef | ast.ClassDef
CALLS = dict.fromkeys(["Card", "FaceCard", "AceCard"], "rank, suit")
CALLS |= {"Deck": "rng=...", "Shoe": "decks, stopDeal, rng=..."}


def why_failed(answer: Any, trial: Trial) -> Causes:
    """Causes of a failure on correct code. The kit's general causes come after these."""
    if not (failure := trial.failure):
        return
    problem, error, tree = failure.problem, failure.error, tree_of(answer)
    if not trial.repeatable:
        yield "not-repeatable"
    for method in methods_in(tree):
        if not method.decorator_list and not is_method(answer, method):
            yield Cause("missing-self", name=method.name)
    if not failure.collected and "parametrize" in ast.unparse(tree):
        yield "bad-parameters"
    if "called directly" in problem:
        yield "fixture-called"
    if failure.missing_fixture == "self":
        yield "self-in-a-function"
    if failure.missing_fixture:
        for found in re.findall(r"mark\.(param\w*)", ast.unparse(tree)):
            if found != "parametrize":
                yield Cause("misspelt-method", found=found, name="parametrize")
        yield Cause("no-such-fixture", name=failure.missing_fixture)
    if is_test_case(answer) and any(f"argument: {f.name!r}" in problem for f in fixtures_in(tree)):
        yield "fixture-in-test-case"
    if re.search("FixtureFunctionDefinition|pytest_fixture", problem) or (
        isinstance(error, NameError) and error.name in [f.name for f in fixtures_in(tree)]
    ):
        yield "fixture-not-requested"
    for fixture in fixtures_in(tree) if "NoneType" in problem else ():
        if not any(isinstance(node, ast.Return | ast.Yield) for node in ast.walk(fixture)):
            yield Cause("fixture-returns-nothing", name=fixture.name)
    if isinstance(error, AttributeError) and isinstance(answer, type) and type(error.obj) is answer:
        yield from why_not_set_up(answer, tree, str(error.name))
    for call in calls_in(tree, "raises", "assertRaises") if isinstance(error, ValueError) else ():
        if call.args[1:] and isinstance(call.args[1], ast.Call):
            yield "raised-too-soon"
    if "DID NOT RAISE" in problem or problem.endswith(" not raised"):
        yield "nothing-raised"
    if "object is not callable" in problem:
        for call in calls_in(tree, "hardValue", "softValue", "rank", "suit", "image", "cards"):
            yield Cause("property-called", name=ast.unparse(call.func))
    if isinstance(error, AssertionError):
        yield from aliases_in(tree, failure.name)
        yield from shared_generators_in(tree, failure.name)
        yield "wrong-expectation"
    yield from why_misused(problem, tree)


def why_misused(problem: str, tree: ast.AST) -> Causes:
    """Ways in which a test uses the classes that they do not allow."""
    if problem.startswith("ValueError: a suit"):
        yield "bad-suit"
    if re.match(r"ValueError: .*(rank|deck|stopDeal)", problem):
        yield "value-refused"
    if re.search("'(Deck|Shoe)' object is not an iterator", problem):
        yield "not-an-iterator"
    if re.search("'int' object has no attribute '(shuffle|rand)", problem):
        yield "seed-for-generator"
    made = re.match(r"TypeError: (\w+)\.__init__\(\) (takes|missing|got)", problem)
    if made and made[1] in CALLS and calls_in(tree, made[1]):
        yield Cause("wrong-arguments", call=f"{made[1]}({CALLS[made[1]]})")


def shared_generators_in(tree: ast.AST, test: str) -> Causes:
    """Variables that one test passes as the `rng` of two shoes."""
    for method in methods_in(tree):
        shoes = calls_in(method, "Shoe") if test.endswith(method.name) else []
        given = [word.value for call in shoes for word in call.keywords if word.arg == "rng"]
        names = Counter(ast.unparse(each) for each in given if not isinstance(each, ast.Call))
        yield from (Cause("shared-generator", name=name) for name in names if names[name] > 1)


def aliases_in(tree: ast.AST, test: str) -> Causes:
    """Lines that keep `deck.cards` itself, in a test that goes on to shuffle."""
    for method in methods_in(tree):
        if test.endswith(method.name) and calls_in(method, "shuffle"):
            for node in ast.walk(method):
                if isinstance(node, ast.Assign) and ast.unparse(node).endswith(".cards"):
                    yield Cause("no-copy", line=ast.unparse(node))


def why_not_set_up(answer: type, tree: ast.AST, attribute: str) -> Causes:
    wanted = "setUp" if is_test_case(answer) else "setup_method"
    if attribute.startswith("assert") and not is_test_case(answer):
        yield "not-a-test-case"
    for method in methods_in(tree):
        if method.name != wanted and method.name.lower().replace("_", "") == "setup":
            yield Cause("misspelt-set-up", found=method.name, name=wanted)
        stored = [n for n in ast.walk(method) if isinstance(getattr(n, "ctx", None), ast.Store)]
        if method.name == wanted and attribute in [getattr(n, "id", "") for n in stored]:
            yield Cause("not-kept-on-self", name=attribute)


def why_none_ran(answer: Any, trial: Trial) -> Causes:
    if trial.outcomes:
        yield "skipped"
    if isinstance(answer, type) and "__init__" in vars(answer):
        yield "has-init"
    yield from unrun_tests(tree_of(answer))
    yield "no-tests"


def why_missed(answer: Any, trial: Trial) -> Causes:
    """Ways in which a test passes whatever the code does."""
    tree = tree_of(answer)
    for node in ast.walk(tree):
        match node:
            case ast.Expr(ast.Compare()):
                yield Cause("no-assert", line=ast.unparse(node))
            case ast.FunctionDef(name, body=[*_, ast.Return(ast.Compare() | ast.BoolOp()) as last]):
                if name.startswith("test"):
                    yield Cause("no-assert", line=ast.unparse(last))
            case ast.Assert(ast.Tuple([_, *_])):
                yield Cause("assert-on-tuple", line=ast.unparse(node))
            case ast.Assert(ast.BoolOp(ast.Or())):
                yield Cause("either-will-do", line=ast.unparse(node))
            case ast.Assert(_, ast.Compare() as message):
                yield Cause("claim-as-message", line=ast.unparse(message))
            case ast.Compare(ast.Call(ast.Attribute(attr="sort"))):
                yield Cause("sort-gives-none", line=ast.unparse(node))
            case ast.Call(ast.Attribute(attr="assertTrue"), [first, _]) if is_plain_value(first):
                yield Cause("assert-true-with-two", line=ast.unparse(node))
            case ast.Assert(first, ast.Constant(int())) if is_plain_value(first):
                yield Cause("assert-true-with-two", line=ast.unparse(node))
            case ast.With([ast.withitem(guard)], [ast.Expr(ast.Call()), ast.Expr(), *_]):
                if calls_in(guard, "raises", "assertRaises") and tries_twice(node):
                    yield "two-in-one-raises"
    yield from unrun_tests(tree)
    for name, count in Counter(method.name for method in methods_in(tree)).items():
        if count > 1:
            yield Cause("same-name-twice", name=name)
    if any(outcome.state == "skipped" for outcome in trial.outcomes):
        yield "skipped"
    for function in functions_of(answer):
        for name in function.__code__.co_names:
            value = function.__globals__.get(name)
            if isinstance(value, blackjack.Deck):
                yield Cause("made-too-early", name=name)
            if name in blackjack.__all__ and value not in (None, getattr(blackjack, name)):
                yield Cause("other-class", name=name)


def unrun_tests(tree: ast.AST) -> Causes:
    """Tests that neither pytest nor another method calls."""
    used = {node.attr for node in ast.walk(tree) if isinstance(node, ast.Attribute)}
    for method in methods_in(tree):
        asserts = re.search(r"\bassert|\braises\(", ast.unparse(method))
        is_called = method.name.lower().startswith(("setup", "teardown")) or method.name in used
        is_run = is_called or method.name.startswith("test") or method in fixtures_in(tree)
        if asserts and not is_run:
            yield Cause("no-test-prefix", name=method.name)
        for inner in method.body:
            if isinstance(inner, ast.FunctionDef) and inner.name.startswith("test"):
                yield Cause("nested-method", name=inner.name, outer=method.name)


def tree_of(answer: Any) -> ast.AST:
    """The answer's definition, or an empty tree if its source is not at hand."""
    for function in functions_of(answer):
        code = function.__code__
        with suppress(SyntaxError):
            for node in ast.walk(ast.parse("".join(linecache.getlines(code.co_filename)))):
                if isinstance(node, Definition) and node.name == answer.__name__:
                    first = min(part.lineno for part in [node, *node.decorator_list])
                    if first <= code.co_firstlineno <= (node.end_lineno or 0):
                        return node
    return ast.Pass()


def methods_in(tree: ast.AST) -> list[ast.FunctionDef]:
    body = tree.body if isinstance(tree, ast.ClassDef) else []
    return [node for node in body if isinstance(node, ast.FunctionDef)]


def fixtures_in(tree: ast.AST) -> list[ast.FunctionDef]:
    return [m for m in methods_in(tree) if "fixture" in "".join(map(ast.unparse, m.decorator_list))]


def calls_in(tree: ast.AST, *names: str) -> list[ast.Call]:
    calls = [node for node in ast.walk(tree) if isinstance(node, ast.Call)]
    return [call for call in calls if ast.unparse(call.func).rpartition(".")[2] in names]


def tries_twice(block: ast.With) -> bool:
    return len(calls_in(block, *blackjack.__all__)) > 1


def is_plain_value(node: ast.expr) -> bool:
    """Whether this is a value to compare, and not a claim that is true or false."""
    is_conversion = isinstance(node, ast.Call) and ast.unparse(node.func) in ("str", "len", "repr")
    return is_conversion or isinstance(node, ast.Attribute | ast.Constant)


def is_method(answer: Any, method: ast.FunctionDef) -> bool:
    """Whether its first parameter can be meant for the object, and not for a fixture."""
    first = [argument.arg for argument in method.args.args[:1]]
    return bool(first) and first[0] not in vars(answer)


def is_test_case(answer: Any) -> bool:
    from unittest import TestCase

    return isinstance(answer, type) and issubclass(answer, TestCase)
