"""Edits of code that knows two cases where there are more: a flag, an `else`, a first time."""

import ast
import re
from collections.abc import Iterator

from cardbook.explaining.drafts import Edit, Site
from cardbook.explaining.edits.scopes import Scope, together

_OPPOSITES = {ast.Lt: ">", ast.Gt: "<"}
_ELSE = re.compile(r"else(?= *:)")
_LAST_WORD = re.compile(r"\w+(?=\W*$)")


def further_cases(scope: Scope, site: Site) -> Iterator[Edit]:
    """Every edit of this sort at one statement."""
    text = scope.draft.text
    match site.node:
        case ast.Assign([target], ast.Constant(True)):
            yield from _counted(scope, site, target)
        case ast.If(ast.Compare(left, [ast.Eq()], [ast.Constant(int(n))]) as test) if n > 1:
            if any(each.text == f"{text(left)} += 1" for each in scope.sites):
                line = f"{scope.operand(left, 12)} % {n} == 0"
                yield Edit(*scope.draft.span(test), line, 2, "only-once", text(test))
        case ast.If(ast.Compare(left, [op], [right]) as test, body, [first, *_]):
            gap = scope.draft.span(body[-1])[1], scope.draft.span(first)[0]
            word = _ELSE.search(scope.draft.source, *gap)
            if word and (sign := _OPPOSITES.get(type(op))):
                line = f"elif {text(left)} {sign} {text(right)}"
                lines = site.line, scope.draft.line_at(word.start())
                yield Edit(*word.span(), line, 2, "else-takes-equal", text(test), lines)


def _counted(scope: Scope, site: Site, flag: ast.expr) -> Iterator[Edit]:
    """A count in the place of a flag that is raised here, and lowered under a test of it."""
    name = scope.draft.text(flag)
    for other in scope.sites:
        if other.text == f"{name} = False" and other.outer and name in other.outer.text:
            edits = [Edit(*site.head, f"{name} += 1", 0), Edit(*other.head, f"{name} -= 1", 0)]
            firsts = (
                vars(each.node)["value"]
                for each in scope.draft.sites
                if each is not other and each.text.endswith(" = False")
                if _LAST_WORD.findall(each.text.removesuffix(" = False"))
                == _LAST_WORD.findall(name)
            )
            edits += [Edit(*scope.draft.span(value), "0", 0) for value in firsts][:1]
            lines = site.line, other.line
            yield together(scope, edits, 1.6)._replace(kind="flag-for-count", part=name, at=lines)
