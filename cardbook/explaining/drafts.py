"""An answer's text with its syntax tree, and small changes to that text.

Changes are made to the text, not the tree, so that a mend keeps the student's layout and comments.
"""

import ast
import difflib
import re
import warnings
from collections import Counter
from collections.abc import Collection, Iterator
from dataclasses import dataclass
from functools import cached_property, lru_cache
from itertools import accumulate
from typing import Any, NamedTuple

from cardbook.source.trees import called_name

Function = ast.FunctionDef | ast.AsyncFunctionDef
LEAVING = (ast.Return, ast.Raise, ast.Break, ast.Continue)
LOOPS = (ast.For, ast.While)
TESTS = ("test", "ifs", "guard")
"""The fields of the tree that hold a condition."""
BACKWARDS = re.compile(r"=(\+|-(?= )) ?")
"""`=+`, as it is written where `+=` is meant. `=-1` is more often a negative number."""
CONSTRUCTORS = ("__init__", "__post_init__")
IN_PLACE = ("append", "extend", "insert", "remove", "clear", "sort", "reverse", "update")
"""The methods that change a collection and give None."""
ALTERING = (*IN_PLACE, "add", "pop")
_ALTERS = rf"\.(?:{'|'.join(ALTERING)})\("
_TOKEN = re.compile(r"\w+|[-+*/<>=!&|^%]+|[^\s\w(),:.'\"]")
_CHANGING = re.compile(rf"del ([\w.]+)|([\w.]+?)(?:(?:\[.*\])?(?:,.*?)? *[-+*/|&]*=[^=]|{_ALTERS})")
_ALTERED = re.compile(rf"\w\.(\w+)(?:\[.*?\])*{_ALTERS}")
_MEMBER = re.compile(r"(?:[\w)\]]\.|[ \t]def )([A-Za-z_]\w*)")
_BLOCKS = ("body", "handlers", "cases", "orelse", "finalbody")
_NOT_CODE = {*_BLOCKS, "annotation", "returns", "decorator_list", "msg"}


@lru_cache(maxsize=4000)
def tokens(text: str) -> tuple[str, ...]:
    """The words and operators of some code.

    >>> tokens("self.rank <= max(a, 'b')")
    ('self', 'rank', '<=', 'max', 'a', 'b')
    """
    return tuple(_TOKEN.findall(text))


def resemblance(ours: Collection[str], theirs: Collection[str]) -> float:
    """The share of their words that two pieces of code have in common."""
    a, b = set(ours), set(theirs)
    return len(a & b) / (len(a | b) or 1)


class Edit(NamedTuple):
    """`text` in place of a span. The lower its `cost`, the likelier it is to be the mend.

    `kind` is the id of the cause that it would prove, and `part` the code that the cause names;
    without them, both are read from the change. `at` has the lines to quote, if not the span's.
    """

    start: int
    end: int
    text: str
    cost: float
    kind: str = ""
    part: str = ""
    at: tuple[int, ...] = ()


class Slot(NamedTuple):
    """An expression, and where it stands."""

    node: ast.expr
    parent: ast.AST
    field: str


@dataclass(eq=False)
class Site:
    """A statement, and where it stands. `function` is the method or function that holds it.

    A `case` or an `except` counts as a statement too, whose `block` is all of the arms.
    """

    draft: "Draft"
    node: ast.stmt
    block: list[ast.stmt]
    outer: "Site | None"
    function: Function | None
    owner: ast.ClassDef | None

    @property
    def line(self) -> int:
        return self.node.lineno

    @cached_property
    def slots(self) -> list[Slot]:
        """The statement's own expressions, outermost first, less the wording of errors."""
        found = list(_slots_in(self.node, top=True))
        if isinstance(self.node, ast.Raise):
            return [slot for slot in found[:2] if isinstance(slot.node, ast.Name)]
        if any(isinstance(slot.node, ast.JoinedStr) for slot in found):
            return [slot for slot in found if self.draft.is_placed(slot)]
        return found

    @cached_property
    def head(self) -> tuple[int, int]:
        """The span of a simple statement, or of the first line of a compound one."""
        start, end = self.draft.span(self.node)
        if isinstance(self.node, ast.If | ast.While | ast.For):
            body = self.draft.span(self.node.body[0])[0]
            last = self.node.iter if isinstance(self.node, ast.For) else self.node.test
            end = self.draft.source.index(":", self.draft.span(last)[1], body)
        elif hasattr(self.node, "body") or isinstance(self.node, ast.Match):
            end = self.draft.source.index("\n", start)
        return start, end

    @cached_property
    def text(self) -> str:
        return self.draft.source[slice(*self.head)]

    @cached_property
    def words(self) -> tuple[str, ...]:
        """The same for two statements that differ only in layout or in an error's wording."""
        words = tokens(self.text)
        if isinstance(self.node, ast.Raise):
            return words[:2]
        return ("if", *words[1:]) if words[:1] == ("elif",) else words

    @cached_property
    def lines(self) -> range:
        """The numbers of the lines of its head."""
        return range(self.line, self.line + self.text.count("\n") + 1)

    @cached_property
    def indent(self) -> str | None:
        """The white space before it, or None if it shares a line with another statement."""
        start, end = self.draft.span(self.node)
        before = self.draft.source[self.draft.starts[self.line - 1] : start]
        after = self.draft.source[end : self.draft.starts[self.node.end_lineno or 0]]
        return None if before.strip() or after.lstrip().startswith(";") else before

    @cached_property
    def rows(self) -> tuple[int, int]:
        """The span of its whole lines, with any body and decorators."""
        first = min(n.lineno for n in [self.node, *getattr(self.node, "decorator_list", ())])
        return self.draft.starts[first - 1], self.draft.starts[self.node.end_lineno or 0]

    @cached_property
    def sets(self) -> list[str]:
        """The names that it gives a value."""
        if isinstance(self.node, Function | ast.ClassDef):
            return [self.node.name]
        names = [slot.node for slot in self.slots if isinstance(slot.node, ast.Name)]
        return [name.id for name in names if isinstance(name.ctx, ast.Store)] + self.captures

    @cached_property
    def captures(self) -> list[str]:
        """The names that an arm gives a value: by its pattern, or with `as`."""
        parts = ast.walk(self.node.pattern) if hasattr(self.node, "pattern") else [self.node]
        return [name for each in parts if self.is_arm and (name := getattr(each, "name", None))]

    @cached_property
    def reads(self) -> list[str]:
        """The variables and attributes whose values it uses, once for each use."""
        nodes = [s.node for s in self.slots if isinstance(getattr(s.node, "ctx", 0), ast.Load)]
        names = [name for node in nodes if (name := getattr(node, "id", getattr(node, "attr", "")))]
        return [name for name in names if name != self.changes or name in self.sets]

    @cached_property
    def changes(self) -> str:
        """The variable or the attribute, such as `self.cards`, whose value it sets or alters."""
        found = _CHANGING.match(self.text)
        return found[1] or found[2] if found and not hasattr(self.node, "body") else ""

    @cached_property
    def stores(self) -> set[str]:
        """The names of all the attributes that it sets or alters, of whatever object."""
        nodes = (node for node, _, _ in self.slots if isinstance(node, ast.Attribute))
        names = {node.attr for node in nodes if isinstance(node.ctx, ast.Store)}
        return names.union(self.changes.split(".")[1:2], _ALTERED.findall(self.text))

    @property
    def builds_on_itself(self) -> bool:
        """Whether it is an assignment like `total = total + n`."""
        value = self.text.partition("=")[2]
        if not self.changes or self.changes not in value:
            return False
        return bool(re.search(rf"(?<![\w.]){re.escape(self.changes)}\b(?!\.)", value))

    @cached_property
    def loops(self) -> list["Site"]:
        """The loops that it is in, innermost first."""
        return [each for each in self.ancestors() if isinstance(each.node, LOOPS)]

    @property
    def is_elif(self) -> bool:
        return isinstance(self.node, ast.If) and self.text.startswith("elif")

    @property
    def is_arm(self) -> bool:
        return not isinstance(self.node, ast.stmt)

    @property
    def is_cut_off(self) -> bool:
        """Whether it stands straight under a statement that leaves the block."""
        at = self.block.index(self.node)
        return at > 0 and isinstance(self.block[at - 1], LEAVING)

    def ancestors(self) -> Iterator["Site"]:
        """The compound statements around it, innermost first, as far as its function."""
        site = self.outer
        while site and site.function:
            yield site
            site = site.outer

    def indented(self, indent: str) -> str:
        """Its whole lines, moved to another margin."""
        text = self.draft.source[slice(*self.rows)]
        return re.sub(rf"(?m)^{self.indent or ''}(?=.*\S)", indent, text)


def calls_the_parent(sites: Collection[Site]) -> bool:
    """Whether any of these statements uses `super`."""
    return any("super" in site.words for site in sites)


class Draft:
    """One version of an answer. It raises SyntaxError if the text is not Python."""

    def __init__(self, source: str) -> None:
        self.source = source if source.endswith("\n") else source + "\n"
        with warnings.catch_warnings(action="ignore"):
            self.tree = ast.parse(self.source)
        self._spans: dict[ast.AST, tuple[int, int]] = {}
        self.rows = self.source.split("\n")
        self.starts = [0, *accumulate(len(row) + 1 for row in self.rows)]
        self.sites = list(self._sites(self.tree.body, None, None, None))
        self.functions: dict[str, Site] = {}
        """The top-level functions and the methods, by names such as "Hand.add"."""
        self.bodies: dict[ast.AST | None, list[Site]] = {}
        """The statements in each of those, at any depth. Under None are all the others."""
        for site in self.sites:
            self.bodies.setdefault(site.function, []).append(site)
            if isinstance(site.node, Function) and not site.function:
                name = f"{site.owner.name}.{site.node.name}" if site.owner else site.node.name
                self.functions[name + "'" * (name in self.functions)] = site  # a setter
                self.bodies[site.node] = []

    def span(self, node: Any) -> tuple[int, int]:
        """Where a node's text starts and ends."""
        if node not in self._spans:
            start = self._offset(node.lineno, node.col_offset)
            self._spans[node] = start, self._offset(node.end_lineno, node.end_col_offset)
        return self._spans[node]

    def text(self, node: ast.AST) -> str:
        return self.source[slice(*self.span(node))]

    def line_at(self, offset: int) -> int:
        return self.source.count("\n", 0, offset) + 1

    def lines_under(self, edit: Edit) -> range:
        """The numbers of the lines that an edit's span touches."""
        return range(self.line_at(edit.start), self.line_at(max(edit.start, edit.end - 1)) + 1)

    def after(self, edit: Edit) -> str:
        """The text with an edit made."""
        return self.source[: edit.start] + edit.text + self.source[edit.end :]

    def place(self, line: int) -> str:
        """The name of the function, or else the class, that holds a line."""
        return self.holder(line).rstrip("'")

    def holder(self, line: int) -> str:
        """The same as a key of `functions`, which tells a property's setter from its getter."""
        for name, site in self.functions.items():
            if site.rows[0] <= self.starts[line - 1] < site.rows[1]:
                return name
        classes = [site for site in self.sites if isinstance(site.node, ast.ClassDef)]
        around = [s.node for s in classes if s.rows[0] <= self.starts[line - 1] < s.rows[1]]
        return getattr(around[0], "name", "") if around else ""

    def site_at(self, line: int) -> Site | None:
        """The innermost statement whose head has this line."""
        return self._by_line.get(line)

    @cached_property
    def _by_line(self) -> dict[int, Site]:
        return {line: site for site in self.sites for line in site.lines}

    @cached_property
    def setters(self) -> dict[str, list[Site]]:
        """The statements that give each name a value."""
        found: dict[str, list[Site]] = {}
        for site in self.sites:
            for name in site.sets:
                found.setdefault(name, []).append(site)
        return found

    @cached_property
    def members(self) -> list[str]:
        """Every name that follows a dot or a method's `def`."""
        return list(dict.fromkeys(_MEMBER.findall(self.source)))

    def is_placed(self, slot: Slot) -> bool:
        """Whether a node's position is true. Before Python 3.12, those in f-strings may not be."""
        if isinstance(slot.parent, ast.JoinedStr) or slot.field == "format_spec":
            return False
        try:
            found = ast.parse(f"({self.text(slot.node)})", mode="eval").body
        except (SyntaxError, ValueError, IndexError):
            return False
        return ast.unparse(found) == ast.unparse(slot.node)

    def _offset(self, line: int, column: int) -> int:
        row = self.rows[line - 1]
        if not row.isascii():  # the tree counts bytes
            column = len(row.encode()[:column].decode(errors="ignore"))
        return self.starts[line - 1] + column

    def _sites(
        self,
        block: list[ast.stmt],
        outer: Site | None,
        function: Function | None,
        owner: ast.ClassDef | None,
    ) -> Iterator[Site]:
        for node in block:
            if is_docstring(node):
                continue
            yield (site := Site(self, node, block, outer, function, owner))
            if hasattr(node, "body") or isinstance(node, ast.Match):
                holder = function or (node if isinstance(node, Function) else None)
                cls = node if isinstance(node, ast.ClassDef) and not function else owner
                for case in getattr(node, "cases", ()):
                    self._locate(case)
                for field in _BLOCKS:
                    yield from self._sites(getattr(node, field, []), site, holder, cls)

    def _locate(self, case: Any) -> None:
        """Give a `case` the position that Python's tree leaves out."""
        start = self.source.rindex("case", 0, self.span(case.pattern)[0])
        case.lineno, last = self.line_at(start), case.body[-1]
        case.col_offset = start - self.starts[case.lineno - 1]
        case.end_lineno, case.end_col_offset = last.end_lineno, last.end_col_offset


def is_docstring(node: ast.stmt) -> bool:
    """Whether a statement is nothing but a string."""
    return isinstance(node, ast.Expr) and isinstance(getattr(node.value, "value", None), str)


def is_an_iterator(node: ast.AST) -> bool:
    """Whether an expression gives its items once only, as a generator or a `map` does."""
    called = called_name(node)
    return isinstance(node, ast.GeneratorExp) or called in ("map", "filter", "zip", "reversed")


def changes(before: str, after: str) -> list[tuple[range, range]]:
    """Each run of lines that differs between two texts, as indices into either."""
    matcher = difflib.SequenceMatcher(None, before.split("\n"), after.split("\n"), autojunk=False)
    return [
        (range(a, b), range(c, d)) for tag, a, b, c, d in matcher.get_opcodes() if tag != "equal"
    ]


def lines_changed(before: str, after: str) -> int:
    """The size of a change.

    >>> lines_changed("a\\nb\\nc", "a\\nB\\nc\\nd")
    2
    """
    return sum(max(len(old), len(new)) for old, new in changes(before, after))


def lines_gone(draft: Draft, edit: Edit) -> int:
    """How many of a draft's lines an edit rewrites or takes out."""
    return sum(len(old) for old, _ in changes(draft.source, draft.after(edit)))


def words_changed(draft: Draft, edit: Edit) -> int:
    """The size of an edit: as a rule, the words that it takes out or puts in, whichever is more."""
    if edit.kind == "needless-test":  # as small as any change that keeps the test from mattering
        return 1
    if edit.kind == "outside-loop" and draft.rows[edit.at[0] - 1].lstrip().startswith("if "):
        return 3  # a test that is made on every pass also makes up for a flag that is overwritten
    old, new = Counter(tokens(draft.source[edit.start : edit.end])), Counter(tokens(edit.text))
    return max((old - new).total(), (new - old).total())


def _slots_in(parent: ast.AST, top: bool = False) -> Iterator[Slot]:
    for field in parent._fields:
        if field == "annotation" or (top and field in _NOT_CODE):
            continue
        value = getattr(parent, field, None)
        for node in value if isinstance(value, list) else (value,):
            if isinstance(node, ast.expr):
                yield Slot(node, parent, field)
            if isinstance(node, ast.AST) and node._fields:
                yield from _slots_in(node)
