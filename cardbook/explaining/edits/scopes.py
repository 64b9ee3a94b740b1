"""What an edit inside one function has to draw on: names, values seen, and the reference."""

import ast
import builtins
import dis
import keyword
import re
from collections import Counter
from collections.abc import Mapping
from functools import cached_property
from types import FunctionType
from typing import Any

from cardbook.explaining.drafts import (
    LEAVING,
    Draft,
    Edit,
    Site,
    Slot,
    is_docstring,
    resemblance,
    tokens,
)
from cardbook.explaining.models import parameters, variables

Option = tuple[str, float, int]
"""New text for an expression, its cost, and how tightly it holds together."""

ATOM = 16
_ROWS = (list, tuple)
SIZED = (list, tuple, str, dict, set)
_ENCLOSED = re.compile(r"\([^()]*\)")
_BINDING: dict[type, int] = {
    **{ast.Tuple: 0, ast.NamedExpr: 0, ast.Yield: 0, ast.YieldFrom: 0, ast.Lambda: 1},
    **{ast.IfExp: 2, ast.Or: 3, ast.And: 4, ast.Not: 5, ast.Compare: 6, ast.BitOr: 7},
    **{ast.BitXor: 8, ast.BitAnd: 9, ast.LShift: 10, ast.RShift: 10, ast.Add: 11, ast.Sub: 11},
    **dict.fromkeys([ast.Mult, ast.Div, ast.FloorDiv, ast.Mod, ast.MatMult], 12),
    **{ast.USub: 13, ast.UAdd: 13, ast.Invert: 13, ast.Pow: 14},
}
DRAW = re.compile(r"\.(shuffle|sample|choices?|rand\w+)\(")
_FREE_NAME = re.compile(r"""(?<![\w.'"!:])[A-Za-z_]\w*\b(?!=[^=]|['"])""")
_PLAIN_TEXT = re.compile(r"""(?<!f)"[^"\n]*"|(?<!f)'[^'\n]*'|(?<=f")[^"{]*|(?<=})[^"{]*(?=[{"])""")


def binding(node: ast.AST) -> int:
    """How tightly an expression holds together: `a * b` more than `a + b`, and `a` most."""
    return _BINDING.get(type(getattr(node, "op", node)), ATOM)


def needed(slot: Slot) -> int:
    """How tightly an expression must hold together to stand in a slot without parentheses."""
    _, parent, field = slot
    if isinstance(parent, ast.BinOp | ast.BoolOp | ast.UnaryOp | ast.Compare | ast.IfExp):
        return binding(parent) + (field == "right" or isinstance(parent, ast.Compare | ast.IfExp))
    if field == "func" or (field == "value" and isinstance(parent, ast.Attribute | ast.Subscript)):
        return ATOM
    if isinstance(parent, ast.Starred | ast.comprehension):
        return 7 if isinstance(parent, ast.Starred) else 3
    return 0 if isinstance(parent, ast.stmt) or field == "slice" else 1


def _is_predicate(function: FunctionType) -> bool:
    """Whether a method takes no arguments and compares something."""
    code = function.__code__
    if code.co_argcount != 1 or code.co_name.startswith("_"):
        return False
    return any(dis.opname[op] == "COMPARE_OP" for op in code.co_code[::2])


class Scope:
    """One function of a draft, or with no `name`, all that is outside its functions.

    `seen` has the values that its variables last held, and `namespace` its globals.
    """

    def __init__(
        self,
        draft: Draft,
        name: str | None,
        model: Draft | None,
        seen: Mapping[str, Any],
        namespace: Mapping[str, Any],
    ) -> None:
        self.draft, self.model, self.seen, self.namespace = draft, model, seen, namespace
        self._names_at: dict[int, list[str]] = {}
        self.name = (name or "").rpartition(".")[2].rstrip("'")
        self.site = draft.functions[name] if name else None
        self.sites = draft.bodies.get(self.site.node if self.site else None, [])
        self.twin = model.functions.get(name) if model and name else None
        """The reference's function of the same name."""
        self.theirs: list[Site] = []
        """The statements of that function, or of them all if this is the student's own helper."""
        if model and (self.twin or not name):
            self.theirs = model.bodies.get(self.twin.node if self.twin else None, [])
        elif model:
            self.theirs = [site for site in model.sites if site.function]

    @cached_property
    def parameters(self) -> list[str]:
        return parameters(self.site.node) if self.site else []

    @cached_property
    def me(self) -> str | None:
        """What a method calls its object."""
        return self.parameters[0] if self.site and self.site.owner and self.parameters else None

    @cached_property
    def names(self) -> list[str]:
        """The parameters and variables."""
        return [*self.parameters, *(variables(self.draft, self.site.node) if self.site else ())]

    @cached_property
    def attributes(self) -> list[str]:
        """Every name that follows a dot or a method's `def`, here or in the reference."""
        found = [*self.draft.members, *(self.model.members if self.model else ())]
        return [name for name in dict.fromkeys(found) if not name.startswith("__")]

    @cached_property
    def constants(self) -> list[Any]:
        """The numbers and short strings of this function, and of the reference's."""
        nodes = [slot.node for site in [*self.theirs, *self.sites] for slot in site.slots]
        values = [node.value for node in nodes if isinstance(node, ast.Constant)]
        short = [v for v in values if type(v) in (int, float, str) and len(repr(v)) < 30]
        return list(dict.fromkeys(short))[:16]

    @cached_property
    def steps(self) -> list[tuple[str, int]]:
        """What the reference does to a value here and the answer does not, with `{}` for it."""
        found = {}
        for site in self.theirs:
            for node, _, _ in site.slots:
                match node:
                    case ast.Call(ast.Attribute(_, name), []) if not node.keywords:
                        found[f"{{}}.{name}()"] = ATOM
                    case ast.Call(function, [_]) if "{" not in (name := site.draft.text(function)):
                        found[f"{name}({{}})"] = ATOM
                    case ast.BinOp(left, _, ast.Constant(int()) | ast.Name() | ast.Attribute()):
                        tail = site.draft.source[
                            site.draft.span(left)[1] : site.draft.span(node)[1]
                        ]
                        found["{}" + tail.lstrip(")")] = binding(node)
        own = "\n".join(site.text for site in self.sites)
        new = [each for each in found if max(each.split("{}"), key=len) not in own]
        return [(each, found[each]) for each in new if not self.unknown(each.format("0 "))][:8]

    @cached_property
    def places(self) -> list[tuple[int, str, Site]]:
        """Where a statement could go: each offset, its margin, and the statement that it is by."""
        found = []
        for site in self.sites:
            if site.indent is not None and not site.is_elif and not site.is_arm:
                found.append((site.rows[0], site.indent, site))
                is_last = all(map(is_docstring, site.block[site.block.index(site.node) + 1 :]))
                if is_last and not isinstance(site.node, LEAVING):
                    found.append((site.rows[1], site.indent, site))
        return found

    @cached_property
    def step_in(self) -> str:
        """One level of indentation, as the student writes it."""
        first = self.sites[0].indent if self.sites else None
        return (first or "").removeprefix(self.site and self.site.indent or "") or "    "

    def names_at(self, line: int) -> list[str]:
        """The parameters and variables that can have a value by the time that a line runs."""
        if line not in self._names_at:
            last = max((s.node.end_lineno or 0 for s in self._loops_at(line)), default=line - 1)
            known = {name for site in self.sites if site.line <= last for name in site.sets}
            here = self.draft.site_at(line)
            known.update(self.parameters, here.sets if here and " for " in here.text else ())
            self._names_at[line] = [name for name in self.names if name in known]
        return self._names_at[line]

    def is_spent(self, name: str, line: int) -> bool:
        """Whether a name is only that of the items of a loop, which is over by this line."""
        setters = [site for site in self.sites if name in site.sets]
        ended = (isinstance(s.node, ast.For) and (s.node.end_lineno or 0) < line for s in setters)
        return bool(setters) and all(ended)

    def _loops_at(self, line: int) -> list[Site]:
        site = self.draft.site_at(line)
        return [*site.loops, *[site] * isinstance(site.node, ast.While)] if site else []

    @cached_property
    def keys(self) -> list[str]:
        """What things are compared by, here or in the reference: `[1]`, or `.rank`."""
        slots = [slot for site in [*self.theirs, *self.sites] for slot in site.slots]
        compared = [s.node for s in slots if isinstance(s.parent, ast.Compare | ast.Lambda)]
        ends = (re.search(r"(\[-?\d\]|\.\w+)$", ast.unparse(node)) for node in compared)
        return list(dict.fromkeys(end[0] for end in ends if end))[:4]

    def key_of(self, node: ast.AST) -> str:
        """The `[1]` or the `.rank` with which an expression ends, if it does."""
        found = re.search(r"(?<!self)(\[-?\d\]|\.\w+)$", self.draft.text(node))
        return found[0] if found else ""

    def is_foreign(self, site: Site) -> bool:
        """Whether a statement reads an attribute of which the reference makes no use at all."""
        read = [
            s.node for s in site.slots if s.field != "func" and isinstance(s.node, ast.Attribute)
        ]
        theirs = self.model.source if self.model else None
        return bool(theirs) and any(f".{node.attr}" not in str(theirs) for node in read)

    @cached_property
    def flags(self) -> list[str]:
        """What can be asked here and is true or false: variables, attributes and predicates."""
        found = [name for name in self.names if isinstance(self.seen.get(name), bool)]
        owners = {name: self.seen[name] for name in self.names if name in self.seen}
        for name, value in list(owners.items()):
            held = getattr(value, "__dict__", {}) if not callable(value) else {}
            owners |= {f"{name}.{key}": part for key, part in held.items()}
        for name, value in owners.items():
            found += [name] * ("." in name and isinstance(value, bool))
            for key, member in vars(type(value)).items():
                is_predicate = isinstance(member, FunctionType) and _is_predicate(member)
                found += [f"{name}.{key}()"] * is_predicate
        return [flag for flag in found if not self.site or f".{self.name}()" not in flag][:10]

    @cached_property
    def unused(self) -> set[str]:
        """The parameters and variables that are never read. A mend is likely to read one."""
        named = ((site, getattr(slot.node, "id", "")) for site in self.sites for slot in site.slots)
        used = {name for site, name in named if name in site.reads}
        used.update(site.changes for site in self.sites if site.changes in self.parameters)
        return set(self.names) - used - {self.me, "_"}

    @cached_property
    def inlined(self) -> dict[str, str]:
        """For each of the reference's variables that is set just once, the code of its value."""
        found, once = {}, Counter(w for site in self.theirs for w in site.sets)
        for site in self.theirs:
            if isinstance(node := site.node, ast.Assign):
                targets, values = (getattr(n, "elts", [n]) for n in (node.targets[0], node.value))
                for target, value in zip(targets, values, strict=False):
                    if len(targets) == len(values) and once[getattr(target, "id", "")] == 1:
                        text = site.draft.text(value)
                        found[target.id] = text if binding(value) == ATOM else f"({text})"
        return found

    @cached_property
    def matched(self) -> set[Site]:
        """The statements, on either side, that the other side has too."""
        ours, theirs = ({site.words for site in side} for side in (self.sites, self.theirs))
        both = ours & theirs
        return {site for site in [*self.sites, *self.theirs] if site.words in both}

    def is_nested_deeper(self, site: Site) -> bool:
        """Whether the reference has a statement too, but inside fewer loops."""
        depths = {len(other.loops) for other in self.theirs if other.words == site.words}
        return bool(depths) and len(site.loops) > max(depths)

    @cached_property
    def astray(self) -> set[Site]:
        """The draws by chance above a loop that has none, and whose passes may so be all alike."""
        loops = [s for s in self.sites if isinstance(s.node, ast.For) and {*s.sets} <= self.unused]
        draws = [site for site in self.sites if DRAW.search(site.text)]
        if not loops or any(site.loops for site in draws):
            return set()
        return {site for site in draws if site.line < loops[0].line}

    @cached_property
    def is_copy(self) -> bool:
        """Whether it has the reference's statements, in the same order and at the same depths."""
        ours, theirs = (
            [(site.words, len(list(site.ancestors()))) for site in side]
            for side in (self.sites, self.theirs)
        )
        return bool(self.twin) and ours == theirs

    @cached_property
    def likeness(self) -> float:
        """How far it goes about the job as the reference does, from 0 to 1."""
        ours, theirs = ([w for s in side for w in s.words] for side in (self.sites, self.theirs))
        return min(1, 2 * resemblance(ours, theirs))

    @cached_property
    def surplus(self) -> Counter[str]:
        """For each word of either, how many more times it is used here than in the reference."""
        surplus = Counter(word for site in self.sites for word in site.words)
        surplus.subtract(word for site in self.theirs for word in site.words)
        return surplus

    def promise(self, edit: Edit) -> float:
        """How much likelier an edit is for using what is unused, or for nearing the reference."""
        old, change = self.draft.source[edit.start : edit.end], dict[str, int]()
        if "\n" in old and sorted(old.split()) == sorted(edit.text.split()):
            return 0  # a move, whose many words are slow to count
        for word in tokens(edit.text):
            change[word] = change.get(word, 0) + 1
        for word in tokens(old):
            change[word] = change.get(word, 0) - 1
        reads, nearer, surplus, unused = False, 0, self.surplus, self.unused
        for word, by in change.items():
            if by:
                had = surplus.get(word, 0)
                nearer += abs(had) - abs(had + by)
                reads = reads or (by > 0 and word in unused)
        return reads + 0.3 * max(-2, min(nearer, 2)) * self.likeness

    def value_of(self, node: ast.AST) -> Any:
        """What a variable, or an attribute or item of one, was last seen to hold, or None."""
        if isinstance(node, ast.Attribute):
            return getattr(self.value_of(node.value), "__dict__", {}).get(node.attr)
        if isinstance(node, ast.Subscript) and type(items := self.value_of(node.value)) in _ROWS:
            at = getattr(node.slice, "value", 0)
            if isinstance(node.slice, ast.Slice):
                return items
            return items[at] if type(at) is int and at < len(items) else None
        if isinstance(node, ast.Name):
            return self.seen.get(node.id, self.namespace.get(node.id))
        return None

    def unknown(self, text: str) -> list[str]:
        """The names in a piece of code that mean nothing here, and that it does not set itself."""
        code = _PLAIN_TEXT.sub("", text)
        sets = re.findall(
            r"(?:for|lambda) ([\w, ()]+?)(?: in |:)|(?m:^\s*([\w, ]+?)(?:: .+?)? = )", code
        )
        own = {name for pair in sets for name in tokens(" ".join(pair))}
        return [
            name
            for name in dict.fromkeys(_FREE_NAME.findall(code))
            if not (name in self.names or name in self.namespace or name in own)
            and not (keyword.iskeyword(name) or hasattr(builtins, name))
        ]

    def operand(self, node: ast.AST, least: int) -> str:
        """An expression's text, in parentheses if it holds together less tightly than `least`."""
        text = self.draft.text(node)
        enclosed = isinstance(node, ast.Tuple) and text.startswith("(")
        return text if binding(node) >= least or enclosed else f"({text})"

    def replaced(self, slot: Slot, text: str, cost: float, holds: int = ATOM) -> Edit:
        """The edit that puts other code in a slot. `holds` is the `binding` of that code."""
        start, end = self.draft.span(slot.node)
        around = self.draft.source[start - 1 : start] + self.draft.source[end : end + 1]
        if holds < needed(slot) and around != "()" and not _ENCLOSED.fullmatch(text):
            text = f"({text})"
        elif around == "()" and text == f"({self.draft.source[start:end]},)":
            text = text[1:-1]
        elif isinstance(slot.node, ast.GeneratorExp) and self.draft.span(slot.parent)[1] == end:
            text = f"({text})"  # its span takes in the parentheses of the call
        return Edit(start, end, text, cost)


def together(scope: Scope, edits: list[Edit], cost: float) -> Edit:
    """Edits that do not overlap, as one."""
    first, *rest = sorted(edits)
    text, end = first.text, first.end
    for edit in rest:
        text, end = text + scope.draft.source[end : edit.start] + edit.text, edit.end
    return Edit(first.start, end, text, cost)


def members_of(value: object) -> list[str]:
    """The attributes of an object, or of a class, that is not one of Python's own."""
    cls = value if isinstance(value, type) else type(value)
    classes = [c for c in cls.__mro__ if c.__module__ not in ("builtins", "random", "decimal")]
    names = [*getattr(value, "__dict__", ()), *(n for c in classes for n in vars(c))]
    return [n for n in dict.fromkeys(names) if not n.startswith("__")][:24] if classes else []
