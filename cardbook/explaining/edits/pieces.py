"""Edits that bring in code from elsewhere: the reference, or the answer's own other methods."""

import ast
import re
from collections.abc import Iterator

from cardbook.explaining.drafts import (
    LEAVING,
    TESTS,
    Edit,
    Function,
    Site,
    Slot,
    resemblance,
    tokens,
)
from cardbook.explaining.edits.omissions import added
from cardbook.explaining.edits.scopes import Scope, binding

_MOST_PIECES = 60


def statement_pieces(scope: Scope, site: Site) -> Iterator[Edit]:
    """A statement of the reference's in the place of this one."""
    is_compound = hasattr(site.node, "body")
    elsewhere = set(scope.names).difference(site.sets)
    for other in scope.theirs:
        if other.text == site.text or isinstance(other.node, Function | ast.ClassDef):
            continue
        if other.is_arm != site.is_arm:
            continue
        if len(other.sets) > 1 and isinstance(other.node, ast.Assign) and elsewhere & {*other.sets}:
            continue  # it would overwrite what another line has worked out
        alike = resemblance(site.words, other.words)
        same_kind = type(other.node) is type(site.node)
        cost = 3 - 3 * alike + (not same_kind) + 1.5 * (other in scope.matched)
        if hasattr(other.node, "body") == is_compound:
            text = re.sub("^(el)?if", site.text[: 2 + 2 * site.is_elif], other.text)
            text = text if same_kind else other.text
            for fitted, more in _fitted(scope, text):
                yield Edit(*site.head, fitted, cost + more)
        if isinstance(other.node, ast.If) and (at := _else_of(site)):
            for fitted, more in _fitted(scope, other.draft.text(other.node.test)):
                line = scope.draft.line_at(at)
                yield Edit(
                    at, at + 4, f"elif {fitted}", 2 + more, "else-takes-too-much", at=(line,)
                )
        has_body = is_compound or hasattr(other.node, "body")
        if has_body and not site.is_elif and _is_short(other) and _is_short(site):
            for fitted, more in _fitted(scope, other.indented(site.indent or "")):
                yield Edit(*site.rows, fitted, cost + more + 1.5)


def _else_of(site: Site) -> int:
    """The offset of an `if`'s own `else`, or 0 if it has none."""
    if not isinstance(site.node, ast.If) or not site.node.orelse:
        return 0
    span = site.draft.span(site.node.body[-1])[1], site.draft.span(site.node.orelse[0])[0]
    found = re.compile(r"\belse(?=\s*:)").search(site.draft.source, *span)
    return found.start() if found else 0


def expression_pieces(scope: Scope, site: Site) -> Iterator[Edit]:
    """An expression of the reference's in the place of one here, or joined to a condition."""
    pieces = {
        other.draft.text(slot.node): slot
        for other in scope.theirs
        for slot in other.slots
        if _is_value(slot) and not _is_one_word(slot)
    }
    pieces |= {half: slot for slot in list(pieces.values()) for half in _halves(slot.node)}
    usable = [
        (text, more, slot, tokens(text))
        for piece, slot in list(pieces.items())[:_MOST_PIECES]
        for text, more in _fitted(scope, piece)
    ]
    for slot in filter(_is_value, site.slots):
        old = scope.draft.text(slot.node)
        words = tokens(old)
        for text, more, other, theirs in usable:
            if isinstance(other.node, ast.Compare) and isinstance(slot.parent, ast.Compare):
                continue  # True or False would be compared as a number
            alike = resemblance(words, theirs)
            is_alike = type(slot.parent) is type(other.parent) or slot.field == "iter"
            same_place = is_alike and slot.field == other.field
            is_fixed = isinstance(slot.node, ast.Constant) and not scope.unused.isdisjoint(theirs)
            are_tests = _is_test(slot) and _is_test(other)
            if text != old and (alike > 0.2 or same_place or are_tests or is_fixed):
                cost = 4.2 - 2.5 * alike - same_place + more + (text in site.text)
                yield scope.replaced(slot, text, cost, binding(other.node))
            if _is_whole_test(slot) and _is_test(other) and text not in site.text:
                new = text if binding(other.node) > 4 else f"({text})"
                for word, holds in (("and", 4), ("or", 3)):
                    kept = scope.operand(slot.node, holds)
                    yield scope.replaced(slot, f"{kept} {word} {new}", 3 + more, holds)
                    yield scope.replaced(slot, f"{new} {word} {kept}", 4.8 + more, holds)


def _halves(node: ast.expr) -> list[str]:
    """The two comparisons in `a < b <= c`."""
    match node:
        case ast.Compare(a, [first, second], [b, c]):
            halves = ast.Compare(a, [first], [b]), ast.Compare(b, [second], [c])
            return list(map(ast.unparse, halves))
    return []


def missing_pieces(scope: Scope) -> Iterator[Edit]:
    """A statement that the reference has, or a sibling method begins with, added to this one."""
    spots = scope.places
    if not spots:
        return
    lacking = {site: 0.8 for site in scope.theirs if site not in scope.matched and not site.is_arm}
    known = {site.words for site in scope.sites}
    for body in scope.draft.bodies.values() if scope.site else ():
        for site in body[:1]:
            if site.function and site.words not in known:
                lacking[site] = 3
    for other, base in lacking.items():
        if not _is_short(other) or isinstance(other.node, Function | ast.ClassDef):
            continue
        # What has a near match here is more likely written wrongly than left out.
        rivals = [resemblance(other.words, s.words) for s in scope.sites if s not in scope.matched]
        cost = base + 2.5 * max(rivals, default=0) + 2 * (scope.twin is None and base < 3)
        before, after = _neighbours(scope, other)
        for offset, indent, near in spots:
            if isinstance(other.node, LEAVING) and offset != near.rows[1]:
                continue  # it would only cut off the student's own lines
            fits = (offset == near.rows[0] and near.words == after) or (
                near.words == before if offset == near.rows[1] else _above(scope, near) == before
            )
            depth = abs(len(list(near.ancestors())) - len(list(other.ancestors())))
            text = re.sub(r"^(\s*)elif", r"\1if", other.indented(indent))
            away = abs(_share_above(near, offset) - _share_above(other, other.rows[0]))
            for fitted, more in _fitted(scope, text):
                yield added(offset, fitted, cost + more + (not fits) + 0.7 * depth + away / 2, near)


def missing_cases(scope: Scope) -> Iterator[Edit]:
    """A new `if`, which does what the function does in some other case, or passes an item over."""
    tests = dict.fromkeys(scope.flags, 3.2)
    for other in scope.theirs:
        for slot in filter(_is_test, other.slots):
            for text, more in _fitted(scope, other.draft.text(slot.node)):
                tests[text] = 2.9 + more
    ends = [s.text for s in [*scope.sites, *scope.theirs] if isinstance(s.node, LEAVING)]
    ends = [text for text in dict.fromkeys(ends) if "\n" not in text and not scope.unknown(text)]
    own = "\n".join(site.text + ":" for site in scope.sites)
    spots = [spot for spot in scope.places if spot[0] == spot[2].rows[0]][:8]
    for test, cost in list(tests.items())[:14]:
        for rank, (offset, indent, near) in enumerate(spots):
            in_loop = isinstance(getattr(near.outer, "node", None), ast.For)
            if near.outer is scope.site or (in_loop and near.node is near.block[0]):
                for end in ["continue"] if in_loop else ends[:5]:
                    text = f"{indent}if {test}:\n{indent}{scope.step_in}{end}\n"
                    yield added(offset, text, cost + rank / 8 + (f" {test}:" in own), near)


def _share_above(site: Site, offset: int) -> float:
    """How far down its function an offset is, from 0 to 1."""
    sites = site.draft.bodies[site.function]
    return sum(each.rows[0] < offset for each in sites) / len(sites)


def whole_body(scope: Scope) -> Edit | None:
    """The reference's function in the place of this one, to tell whether the fault lies in it."""
    if not (scope.twin and scope.site and scope.sites and scope.theirs):
        return None
    indent, first = scope.sites[0].indent, scope.theirs[0]
    if indent is None or first.indent is None:
        return None
    text = "".join(site.indented(indent) for site in scope.theirs if site.block is first.block)
    return Edit(scope.sites[0].rows[0], scope.site.rows[1], text, 4.5, "wrong-approach")


def _fitted(scope: Scope, text: str) -> Iterator[tuple[str, float]]:
    """A piece as it is, or with its unknown names written out or swapped for known ones."""
    unknown = scope.unknown(text)
    if not unknown:
        yield text, 0
        return
    if set(unknown) <= scope.inlined.keys():
        pattern = rf"(?<![\w.])({'|'.join(unknown)})\b"
        if not scope.unknown(whole := re.sub(pattern, lambda found: scope.inlined[found[1]], text)):
            yield whole, 0.5
    if len(unknown) == 1 and unknown[0].islower():
        for name in scope.names[:8]:
            if name != scope.me and name not in tokens(text):
                yield re.sub(rf"(?<![\w.]){unknown[0]}\b", name, text), 1.2


def _neighbours(scope: Scope, other: Site) -> tuple[tuple[str, ...], tuple[str, ...]]:
    """The words of the statements before and after one, in its own block."""
    block = [site for site in other.draft.bodies[other.function] if site.block is other.block]
    words = [(), *(site.words for site in block), ()]
    at = block.index(other)
    return words[at], words[at + 2]


def _above(scope: Scope, site: Site) -> tuple[str, ...]:
    return _neighbours(scope, site)[0]


def _is_short(site: Site) -> bool:
    return site.indent is not None and (site.node.end_lineno or 0) - site.line < 3


def _is_value(slot: Slot) -> bool:
    stored = isinstance(getattr(slot.node, "ctx", None), ast.Store | ast.Del)
    return not stored and slot.field != "func" and not isinstance(slot.node, ast.Slice)


def _is_one_word(slot: Slot) -> bool:
    """Whether other edits will try it anyway. They do not try a table to loop over."""
    if isinstance(slot.node, ast.Name):
        return not (slot.field == "iter" and slot.node.id.isupper())
    return isinstance(slot.node, ast.Constant)


def _is_whole_test(slot: Slot) -> bool:
    returned = isinstance(slot.parent, ast.Return) and _is_test(slot)
    return slot.field in TESTS or returned


def _is_test(slot: Slot) -> bool:
    return (
        slot.field in TESTS
        or isinstance(slot.parent, ast.BoolOp)
        or isinstance(slot.node, ast.Compare | ast.BoolOp)
    )
