"""Why a student's tests did not run, failed on correct code, or let a bug through."""

import ast
import re
from collections import Counter
from collections.abc import Iterator
from types import FunctionType
from typing import Any

from cardbook.authoring import Cause, Probe
from cardbook.testing import Bug, Trial, planted, try_bugs
from cardgames import blackjack

from . import props as bugs

Causes = Iterator[Cause | str]
CLASSES = ["Card", "FaceCard", "AceCard", "Deck", "Shoe", "card_factory"]
LESSONS = {
    "any-error-will-do": [bugs.WRONG_ERROR],
    "case-missing": [*bugs.BAD_RANKS, *bugs.BAD_SUITS, bugs.FACE_TEN],
    "cards-not-compared": bugs.FACE_ORDER,
    "seeds-not-compared": [bugs.IGNORED_RNG],
    "only-the-default": [bugs.IGNORED_STOP],
    "ends-not-tested": bugs.CUTS,
}
"""What it says of tests with no slip in them that one of these bugs got through."""


def why(test_case: bool, probe: Probe) -> Cause | str | None:
    """An explainer, for tests that are to be a `unittest.TestCase` or not."""
    trial, bug = probe.memo.get("trial"), probe.attempt("missed")
    if not isinstance(trial, Trial):
        return None
    if isinstance(bug, Bug):
        return next(why_missed(probe, trial, bug))
    cause = next(why_failed(probe, trial), None)
    return "not-a-test-case" if cause and test_case and not is_test_case(probe.answer) else cause


def why_failed(probe: Probe, trial: Trial) -> Causes:
    """Causes of a failure on correct code. The kit's general causes come after these."""
    if not (failure := trial.failure):
        return
    answer, problem, error, tree = probe.answer, failure.problem, failure.error, tree_of(probe)
    fixtures = [fixture.name for fixture in fixtures_in(tree)]
    if not trial.repeatable:
        yield "not-repeatable"
    for method in methods_in(tree):
        if not method.decorator_list and "self" not in [each.arg for each in method.args.args]:
            yield Cause("missing-self", name=method.name)
    if found := re.search(r"mark\.(?!parametrize\b)(param\w*)", probe.source):
        yield Cause("misspelt-method", found=found[1], name="parametrize")
    if not failure.collected and "parametrize" in probe.source:
        yield "bad-parameters"
    if "called directly" in problem:
        yield "fixture-called"
    if name := failure.missing_fixture:
        yield "self-in-a-function" if name == "self" else Cause("no-such-fixture", name=name)
    if is_test_case(answer) and any(f"argument: {name!r}" in problem for name in fixtures):
        yield "fixture-in-test-case"
    unasked = isinstance(error, NameError) and error.name in fixtures
    if unasked or re.search("FixtureFunctionDefinition|pytest_fixture", problem):
        yield "fixture-not-requested"
    for fixture in fixtures_in(tree) if "NoneType" in problem else ():
        if not any(isinstance(node, ast.Return | ast.Yield) for node in ast.walk(fixture)):
            yield Cause("fixture-returns-nothing", name=fixture.name)
    if isinstance(error, AttributeError) and type(error.obj) is answer:
        yield from why_not_set_up(answer, tree, str(error.name))
    for call in calls_in(tree, "raises", "assertRaises") if isinstance(error, ValueError) else ():
        if call.args[1:] and isinstance(call.args[1], ast.Call):
            yield "raised-too-soon"
    if "DID NOT RAISE" in problem or problem.endswith(" not raised"):
        yield "nothing-raised"
    if isinstance(error, AssertionError):
        for method in (m for m in methods_in(tree) if failure.name.endswith(m.name)):
            yield from shared_things_in(method)
        with planted(Bug("", *bugs.EXACT_EQUALITY)):
            passes_if_suits_count = failure.name in try_bugs(answer, []).passed
        yield "suits-ignored" if passes_if_suits_count else "wrong-expectation"
    if re.match("ValueError: .*(suit|rank|deck|stopDeal)", problem):
        yield "bad-suit" if problem.startswith("ValueError: a suit") else "value-refused"
    if re.search("'(Deck|Shoe)' object is not an iterator", problem):
        yield "not-an-iterator"


def shared_things_in(test: ast.FunctionDef) -> Causes:
    """A test keeps `deck.cards` itself and then shuffles, or gives two shoes one generator."""
    for node in ast.walk(test) if calls_in(test, "shuffle") else ():
        if isinstance(node, ast.Assign) and ast.unparse(node).endswith(".cards"):
            yield Cause("no-copy", line=ast.unparse(node))
    given = [w.value for call in calls_in(test, "Shoe") for w in call.keywords if w.arg == "rng"]
    names = Counter(ast.unparse(each) for each in given if not isinstance(each, ast.Call))
    yield from (Cause("shared-generator", name=name) for name in names if names[name] > 1)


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


def why_none_ran(probe: Probe, trial: Trial) -> Causes:
    if trial.outcomes:
        yield "skipped"
    if isinstance(probe.answer, type) and "__init__" in vars(probe.answer):
        yield "has-init"
    yield from unrun_tests(tree_of(probe))
    yield "no-tests"


def why_missed(probe: Probe, trial: Trial, bug: Bug) -> Causes:
    """Ways in which a test passes whatever the code does, and then what it leaves untried."""
    tree = tree_of(probe)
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
                if calls_in(guard, "raises", "assertRaises") and calls_in(node, *CLASSES)[1:]:
                    yield "two-in-one-raises"
    yield from unrun_tests(tree)
    for name, count in Counter(method.name for method in methods_in(tree)).items():
        if count > 1:
            yield Cause("same-name-twice", name=name)
    if any(outcome.state == "skipped" for outcome in trial.outcomes):
        yield "skipped"
    members = [probe.answer, *vars(probe.answer).values()]
    tests = [member for member in members if isinstance(member, FunctionType)]
    for name, value in ((n, f.__globals__.get(n)) for f in tests for n in f.__code__.co_names):
        if isinstance(value, blackjack.Deck):
            yield Cause("made-too-early", name=name)
        if name in CLASSES and value not in (None, getattr(blackjack, name)):
            yield Cause("other-class", name=name)
    exact = Bug(bug.description, *bug.patches, *bugs.EXACT_EQUALITY)
    if bug in bugs.NEW_DECK + bugs.SHUFFLING and try_bugs(probe.answer, [exact]).caught:
        yield "suits-ignored"
    yield from (cause for cause, these in LESSONS.items() if bug in these)
    yield Cause("not-tested", bug=bug.description)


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


def tree_of(probe: Probe) -> ast.AST:
    """The answer's own definition, without its helpers."""
    named = [node for node in probe.tree.body if getattr(node, "name", "") == probe.answer.__name__]
    return named[-1] if named else probe.tree


def methods_in(tree: ast.AST) -> list[ast.FunctionDef]:
    body = tree.body if isinstance(tree, ast.ClassDef) else []
    return [node for node in body if isinstance(node, ast.FunctionDef)]


def fixtures_in(tree: ast.AST) -> list[ast.FunctionDef]:
    return [m for m in methods_in(tree) if "fixture" in "".join(map(ast.unparse, m.decorator_list))]


def calls_in(tree: ast.AST, *names: str) -> list[ast.Call]:
    calls = [node for node in ast.walk(tree) if isinstance(node, ast.Call)]
    return [call for call in calls if ast.unparse(call.func).rpartition(".")[2] in names]


def is_plain_value(node: ast.expr) -> bool:
    """Whether this is a value to compare, and not a claim that is true or false."""
    is_conversion = isinstance(node, ast.Call) and ast.unparse(node.func) in ("str", "len", "repr")
    return is_conversion or isinstance(node, ast.Attribute | ast.Constant)


def is_test_case(answer: Any) -> bool:
    from unittest import TestCase

    return isinstance(answer, type) and issubclass(answer, TestCase)
