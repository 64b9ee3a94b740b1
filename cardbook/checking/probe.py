"""The `probe` fixture: how a step tries things on the student's answer."""

import ast
import builtins
import textwrap
from collections.abc import Callable, Iterable, Iterator, Mapping
from contextlib import AbstractContextManager, contextmanager, nullcontext
from dataclasses import dataclass
from itertools import islice
from random import seed
from types import MethodType
from typing import Any, NoReturn

from cardbook.base.text import printable
from cardbook.checking.anatomy import parameters_of, strings_in
from cardbook.checking.comparisons import Comparison
from cardbook.checking.descriptions import ITEMS_TAKEN
from cardbook.checking.expressions import CALL, READ, as_operand, compile_line
from cardbook.checking.likeness import Items, narrowed
from cardbook.checking.oracle import learn, result_of, wanted_of
from cardbook.checking.transcripts import imports_for
from cardbook.checking.values import same, show
from cardbook.course.chapters import Chapter
from cardbook.course.exercises import Exercise
from cardbook.results.causes import Cause
from cardbook.results.exercises import Failure
from cardbook.running.printing import printed

Named = Cause | str | None
Suspects = Named | Mapping[Any, Named] | Callable[[Any], Named]
NOTHING: Any = object()
_SPECIAL = (NotImplementedError, RecursionError)
_NO_FAILURE = Failure()
_NO_CALL = ("", "", NOTHING, None)


@dataclass
class Mismatch(AssertionError):
    """A step's expectation was not met. It holds the live values, for the diagnosis."""

    call: str
    expected: str = ""
    got: Any = NOTHING
    gave: str = ""
    wanted: Any = NOTHING
    picture: str = ""
    suspects: Suspects = None

    def __str__(self) -> str:
        return f"{self.call} gave {self.gave or show(self.got)}, expected {self.expected}"


class Probe:
    """Runs lines of Python against the student's objects, and remembers them for the report.

    Lines are given as text, so that a failure shows exactly what the student can paste into a
    cell. They see the exercises, the reference's other names, and the chapter's `GIVEN`.

    Wherever a method takes `cause`, that is a cause's id, a `Cause`, a dict from wrong values
    and exception classes to those, or a function from the wrong value to one of those or None.
    """

    def __init__(
        self,
        exercise: Exercise,
        names: dict[str, Any],
        memo: dict[Any, Any],
        source: str,
        chapter: Chapter,
        anew: Callable[[], dict[str, Any]] = dict,
    ) -> None:
        self._chapter, self._anew = chapter, anew
        self.source = source
        """The answer as the student wrote it, with their own helpers."""
        self.memo = memo
        """Shared by the steps of one check, for what is costly to find out twice."""
        self._exercise = exercise
        self._names: dict[str, Any] = {READ: self._read, CALL: self._method} | names
        self.answer: Any = names[exercise.name]
        """The class or function that is being checked."""
        self.failure = _NO_FAILURE
        """For an explainer: the `setup`, the `call`, what it `gave` or `raised`, and the `line`."""
        self.error: BaseException | None = None
        """For an explainer: the exception that ended the step."""
        self.comparisons: list[Comparison] = []
        self.setup: list[str] = []
        self.history: list[str] = []  # `setup`, and the calls that were tested among those lines
        self._pending: tuple[Any, ...] = _NO_CALL
        self.slip: Mismatch | None = None
        self.notes: list[str] = []
        self.used: list[tuple[str, ...]] = []
        """The names in each line that has been tried."""

    @property
    def pending(self) -> Mismatch:
        """What is expected of the call that is running, or that raised. Made only on demand."""
        call, expected, wanted, cause = self._pending
        return Mismatch(call, expected, wanted=wanted, suspects=cause)

    @pending.setter
    def pending(self, mismatch: Mismatch) -> None:
        self._pending = (mismatch.call, mismatch.expected, mismatch.wanted, mismatch.suspects)

    @property
    def tree(self) -> ast.Module:
        """The syntax tree of `source`."""
        return ast.parse(self.source)

    @property
    def evidence(self) -> str:
        """`failure` as text. Older chapters search this, so its wording never changes."""
        failure = self.failure
        facts = {"gave": failure.gave, "raised": failure.raised, "expected": failure.expected}
        lines = [*failure.setup.splitlines(), *failure.call.splitlines()]
        lines += [f"{label:9} {value}" for label, value in facts.items() if value]
        lines += failure.picture.splitlines()
        if failure.line:
            lines += [f"{'at':9} {failure.place}:", f"    {failure.line}"]
        return printable("\n".join(lines))

    def transcript(self, call: str) -> list[str]:
        """The lines to paste before `call`: `setup`, after any import that the lesson lacks."""
        return [*imports_for([*self.setup, call], self._chapter, self._exercise.name), *self.setup]

    def __getitem__(self, name: str) -> Any:
        """An exercise's object, or a variable that an earlier line has set."""
        self.used.append((name := self.name(name),))
        return self._names[name]

    def name(self, text: str) -> str:
        """`text` as this exercise spells it: "Card" is "DataCard" when the twin is checked."""
        return self._exercise.rename(text)

    def let(self, **values: object) -> None:
        """Give names to values that are awkward to write as text."""
        self._names.update(values)

    def start(self, code: str, cause: Suspects = None) -> None:
        """Run the first lines of a new experiment. A report leaves out what came before."""
        self.setup.clear()
        self.history.clear()
        self.run(code, cause)

    def run(self, code: str, cause: Suspects = None) -> None:
        """Run lines that prepare for what follows."""
        code = textwrap.dedent(code).strip() if "\n" in code else code
        self._try(code, "", cause)
        self.setup += [self.name(code)] if code else []

    def value(self, call: str, cause: Suspects = None) -> Any:
        """The value of an expression. The step fails if it raises."""
        return self._try(call, "", cause)

    def equal(self, call: str, expected: object, cause: Suspects = None) -> None:
        """Expect an expression to give this value."""
        got = self._try(call, "", cause, expected)
        if not same(got, expected):
            raise Mismatch(self.name(call), show(expected), got, wanted=expected, suspects=cause)

    def agrees(
        self,
        call: str,
        inputs: Iterable[Any] = ((),),
        cause: Suspects = None,
        *,
        effects: bool = False,
    ) -> None:
        """Expect a call to do what it does with the reference, for each input, smallest first.

        `call` is a function's name, or lines with a `{}` where the input goes. An input that is a
        tuple holds several arguments. With `effects`, or where the reference returns None, a list,
        dict or set in the input must also be left as the reference leaves it.
        """
        comparison = Comparison.of(self.setup, self.name(call), inputs)
        self.comparisons.append(comparison)
        cases = (tuple(map(self.name, comparison.lines(given))) for given in comparison.inputs)
        learn(self._chapter, cases, self._exercise.name)
        for given in comparison.inputs:
            result = self._agree(lines := comparison.lines(given), cause)
            if "gave" in result and self._exercise.name in self._chapter.stateful:
                self._agree(lines * 2, cause)  # what the first call left may spoil only the next
            if effects or result.get("gave", NOTHING) is None:
                for lines in comparison.aftermath(given) if "gave" in result else ():
                    self._agree(lines, cause)
        self.setup[:] = comparison.setup

    def _agree(self, lines: list[str], cause: Suspects) -> dict[str, Any]:
        named = tuple(map(self.name, lines))
        result = result_of(self._chapter, named, self._exercise.name)
        if fresh := self._anew():
            self._names = dict(self._names) | fresh
            self.answer = fresh[self._exercise.name]
        *setup, call = lines[: result.get("at")]
        self.setup.clear()
        self.history.clear()
        if result.get("by chance"):
            seed(0)
        for at, line in enumerate(setup, start=1):
            with self._printing(line, result.get("printed earlier", {}).get(str(at), "")):
                self.run(line, cause)
        with self._printing(call, result.get("printed", "")):
            if name := result.get("raised"):
                self.used.append((name,))  # so that a handout has the class too
                error = self._names.get(name) or getattr(builtins, name, None)
                self._raises(call, error or Exception, cause, take=True)
            else:
                self._gives(call, named, cause)
        return result

    def _printing(self, call: str, wanted: str) -> AbstractContextManager[None]:
        return self._expecting_output(call, wanted) if wanted else nullcontext()

    @contextmanager
    def _expecting_output(self, call: str, wanted: str) -> Iterator[None]:
        count = len(self.setup)
        with printed() as output:
            yield
        if output.getvalue().rstrip() != wanted.rstrip():
            del self.setup[count:]
            gave, expected = (show(text) for text in (output.getvalue(), wanted))
            self.fail(call, gave=f"the output {gave}", expected=f"the output {expected}")

    def _gives(self, call: str, lines: tuple[str, ...], cause: Suspects) -> None:
        wanted = wanted_of(self._chapter, lines)
        shown = "" if type(wanted) is Items else result_of(self._chapter, lines).get("shown", "")
        got = self._try(call, shown, cause, wanted)
        if type(wanted) is Items and isinstance(got, Iterator):
            got = self._taken(got, call := f"list({call})", show(wanted), cause)
        if not same(got, wanted):
            path, got, wanted = narrowed(got, wanted)
            if path:
                call, shown = f"{as_operand(call)}{path}", ""
            expected = shown or show(wanted)
            raise Mismatch(self.name(call), expected, got, wanted=wanted, suspects=cause)

    def _taken(self, items: Iterator[Any], call: str, expected: str, cause: Suspects) -> list[Any]:
        """A generator's lines run only now, so this is where it may raise."""
        with self.standing_for(call, expected, cause):
            return list(islice(items, ITEMS_TAKEN))

    def holds(
        self, call: str, test: Callable[[Any], object], expected: str, cause: Suspects = None
    ) -> Any:
        """Expect an expression's value to pass `test`, which `expected` describes; return it."""
        got = self._try(call, expected, cause)
        if not test(got):
            raise Mismatch(self.name(call), self.name(expected), got, suspects=cause)
        return got

    def raises(self, call: str, error: type[Exception], cause: Suspects = None) -> None:
        """Expect an expression or a statement to raise this error."""
        self._raises(call, error, cause, take=False)

    def _raises(self, call: str, error: type[Exception], cause: Suspects, take: bool) -> None:
        if not (isinstance(error, type) and issubclass(error, BaseException)):
            name = getattr(error, "__name__", show(error))
            cause = Cause("not-an-exception", name=name)
            self.fail(f"issubclass({name}, Exception)", gave="False", expected="True", cause=cause)
        expected = f"{error.__name__} to be raised"
        try:
            got = self._try(call, expected, cause, error)
            if take and isinstance(got, Iterator):
                got = self._taken(got, call := f"list({call})", expected, cause)
        except error as raised:
            if isinstance(raised, _SPECIAL) and not issubclass(error, _SPECIAL):
                raise  # these are RuntimeErrors, but not the one that a brief means by that
            self.history.append(f"try: {self.name(call)}\nexcept {error.__name__}: pass")
            return
        gave = "no error" if got is None else ""
        raise Mismatch(self.name(call), expected, got, gave, error, suspects=cause)

    def fail(
        self, call: str, *, gave: str, expected: str, cause: Named = None, picture: str = ""
    ) -> NoReturn:
        """Fail in your own words. `picture` is a few lines of text, such as a bar chart."""
        call, expected = self.name(call), self.name(expected)
        raise Mismatch(call, expected, gave=gave, picture=picture, suspects=cause)

    @contextmanager
    def standing_for(self, call: str, expected: str = "", cause: Suspects = None) -> Iterator[None]:
        """Report an error in the block, which uses the answer directly, as an error of `call`."""
        self._pending = (self.name(call), expected, NOTHING, cause)
        yield
        self._pending = _NO_CALL

    def attempt(self, call: str) -> Any:
        """The value of an expression, or the exception that it raises. For finding a cause."""
        pending, count = self._pending, len(self.history)
        try:
            return self._try(call, "", None)
        except Exception as error:
            return error
        finally:
            self._pending = pending
            del self.history[count:]

    def note(self, text: str) -> None:
        """Pass on advice that costs no points."""
        self.notes.append(self.name(text))

    def strings(self) -> list[str]:
        """The strings that are written in the answer. For finding a cause."""
        return list(strings_in(self.source))

    def _try(self, call: str, expected: str, cause: Suspects, wanted: object = NOTHING) -> Any:
        call = self.name(call)
        code = compile_line(call)
        self.used.append(code.co_names)
        self._pending = (call, expected, wanted, cause)
        got = eval(code, self._names)
        self.history.append(call)
        self._pending = _NO_CALL
        return got

    def _read(self, owner: object, name: str) -> object:
        value = getattr(owner, name)
        if type(value) is MethodType and self._is_theirs(owner) and not parameters_of(value):
            self._slipped(Cause("method-for-property", name=name), "a method", "a value")
            return value()
        return value

    def _method(self, owner: object, name: str) -> object:
        value = getattr(owner, name)
        if not callable(value) and self._is_theirs(owner):
            if callable(getattr(type(owner), name, None)):
                cause = Cause("attribute-hides-method", name=name)
                raise Mismatch(
                    self.pending.call, "a method", gave="nothing to call", suspects=cause
                )
            self._slipped(Cause("property-for-method", name=name), "nothing to call", "a method")
            return lambda *_, **__: value
        return value

    def _is_theirs(self, owner: object) -> bool:
        return type(owner).__module__ == getattr(self.answer, "__module__", None)

    def _slipped(self, cause: Cause, gave: str, expected: str) -> None:
        self.slip = self.slip or Mismatch(self.pending.call, expected, gave=gave, suspects=cause)
