"""Signs of a slip in one statement, on which both a trap and the edit that mends it rest."""

import ast
from inspect import isfunction

from cardbook.explaining.drafts import LEAVING, Function, Site
from cardbook.explaining.edits.scopes import Scope


def copied_from(scope: Scope, site: Site) -> str:
    """The item or attribute whose number a statement changes in a variable that nothing reads."""
    name = site.changes
    setters = [each for each in scope.sites if name in each.sets and each is not site]
    if len(setters) != 1 or type(scope.seen.get(name)) not in (int, float):
        return ""
    others = (each for each in scope.sites if not setters[0].line <= each.line <= site.line)
    if any(name in each.words for each in others) or setters[0].loops != site.loops:
        return ""
    match setters[0].node:
        case ast.Assign([ast.Name()], ast.Subscript() | ast.Attribute() as origin):
            return scope.draft.text(origin)
        case ast.Assign([ast.Name()], ast.Call(ast.Attribute(holder, "get"), [key, *_])):
            return f"{scope.draft.text(holder)}[{scope.draft.text(key)}]"
    return ""


def flag_overwritten_by(site: Site) -> str:
    """The flag that an `if` sets either way, in a loop that neither reads it nor is left early."""
    match site.node:
        case ast.If(_, [ast.Assign([ast.Name(a)], yes)], [ast.Assign([ast.Name(b)], no)]) if a == b:
            body = [each for each in site.draft.sites if {*site.loops[:1]} & {*each.loops}]
            is_used = any(a in each.reads or isinstance(each.node, LEAVING) for each in body)
            if body and not is_used and {ast.unparse(yes), ast.unparse(no)} == {"True", "False"}:
                return a
    return ""


def hides_a_method(scope: Scope, site: Site) -> bool:
    """Whether a statement stores a value on its object, under the name of a plain method."""
    holder, _, name = site.changes.partition(".")
    is_set = holder == scope.me and site.text.startswith(f"{site.changes} = ")
    return is_set and isfunction(vars(type(scope.seen.get(holder))).get(name))


def lost_in_a_generator(scope: Scope, site: Site) -> str:
    """The value that a statement returns from a generator, where no loop would ever see it."""
    if not isinstance(site.node, ast.Return) or not (value := site.node.value):
        return ""
    homes = {_home_of(each) for each in scope.sites if "yield" in each.words}
    is_lost = _home_of(site) in homes and not isinstance(value, ast.Constant)
    return scope.draft.text(value) if is_lost else ""


def _home_of(site: Site) -> Site | None:
    """The innermost function that a statement is in."""
    return next((each for each in site.ancestors() if isinstance(each.node, Function)), None)
