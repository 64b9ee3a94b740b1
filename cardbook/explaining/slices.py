"""The statements that have a part in a wrong value, of those that the failure's lines ran."""

import ast
import re
from collections.abc import Iterator

from cardbook.explaining.drafts import CONSTRUCTORS, Function, Site
from cardbook.explaining.edits.scopes import Scope
from cardbook.explaining.surveys import Survey

_UNCHANGING = (bool, int, float, str)
_NOTHING_YET = {"0", "0.0", "[]", "{}", "''", "None", "set()", "dict()", "list()"}


def sites_behind(survey: Survey, end: Site | None, attribute: str) -> list[Site]:
    """The statement that gave a value, or those that set an attribute, and all that feed them."""
    lines = set(survey.scene_lines)
    ran = [s for s in survey.draft.sites if not s.function or not lines.isdisjoint(s.lines)]
    found = [end] if end else list(_giving(attribute, ran)) if attribute else []
    for site in found:
        found += [each for each in dict.fromkeys(_feeding(site, ran)) if each not in found]
    return found


def left_idle(survey: Survey, behind: list[Site]) -> set[Function]:
    """The methods that were called to change the object, and left alone what a value rests on."""
    if not any(site.stores for site in behind):
        return set()
    lines, last = set(survey.scene_lines), set(survey.trace.last)
    ran = [s for s in survey.draft.sites if s.line in lines and not is_constructing(s)]
    changing = {s.function for s in survey.draft.sites if s.stores}
    called = {
        s.function for s in ran if s.function and (s.function in changing or s.line not in last)
    }
    return called.difference(site.function for site in behind)


def _feeding(site: Site, ran: list[Site]) -> Iterator[Site]:
    """The statements that give another its values, or decide whether it runs."""
    beside = [each for each in reversed(ran) if site.function and each.function is site.function]
    for node, parent, _ in site.slots:
        match node:
            case ast.Name("self") if not isinstance(parent, ast.Attribute):  # as in `len(self)`
                special = {s.function.name for s in ran if s.function and "__" in s.function.name}
                yield from (each for name in sorted(special) for each in _giving(name, ran))
            case ast.Name(name, ast.Load()) if name != "self":
                local = [each for each in beside if name in (*each.sets, each.changes)]
                yield from local or (each for each in _giving(name, ran) if not each.stores)
            case ast.Attribute(_, name, use):
                if isinstance(use, ast.Load) or isinstance(site.node, ast.AugAssign):
                    yield from _giving(name, ran)
    if isinstance(site.node, Function):  # a helper inside the function
        yield from (each for each in beside if site in each.ancestors())
    if is_constructing(site):
        yield from filter(_makes_an_object, ran)
    yield from site.ancestors()
    used = {site.changes, *site.reads} - {"", "self"}
    for test in (each for each in beside if isinstance(each.node, ast.If)):
        inside = [s for s in site.draft.bodies[site.function] if test in s.ancestors()]
        leaves = any(isinstance(s.node, ast.Return | ast.Break | ast.Continue) for s in inside)
        if (leaves and test.line < site.line) or any(s.changes in used for s in inside):
            yield test


def _giving(name: str, ran: list[Site]) -> Iterator[Site]:
    """The statements that give its value to an attribute, a constant or a call of this name."""
    for site in reversed(ran):
        is_named = site.function and site.function.name == name
        is_constant = not site.function and site.changes == name
        if (is_named and isinstance(site.node, ast.Return)) or is_constant or name in site.stores:
            yield site


def is_constructing(site: Site) -> bool:
    return site.function is not None and site.function.name in CONSTRUCTORS


def _makes_an_object(site: Site) -> bool:
    """Whether a method's statement calls the constructor of its own class."""
    names = [site.owner.name, "cls", r"type\(self\)", "__class__"] if site.owner else []
    return bool(site.function) and any(re.search(rf"\b{name}\(", site.text) for name in names)


def only_hands_on(site: Site) -> bool:
    """Whether a statement works nothing out, as a getter does, or a count's start at 0."""
    match site.node:
        case ast.Assign([ast.Subscript()]):
            return False
        case ast.Assign([ast.Attribute()]) if not is_constructing(site):
            return False
        case ast.Return(value) | ast.Assign(_, value) | ast.AnnAssign(_, _, value) if value:
            is_start = ast.unparse(value) in _NOTHING_YET and bool(site.changes)
            return is_start or isinstance(value, ast.Name | ast.Attribute)
    return False


def is_plain_access(scope: Scope, site: Site) -> bool:
    """Whether a constructor or a getter only hands on a value, and one that cannot be changed."""
    if not only_hands_on(site) or not (scope.sites == [site] or is_constructing(site)):
        return False
    return type(scope.value_of(vars(site.node)["value"])) in _UNCHANGING
