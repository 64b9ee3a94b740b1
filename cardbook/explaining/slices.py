"""The statements that have a part in a wrong value, of those that the failure's lines ran."""

import ast
import re
from collections.abc import Iterator

from cardbook.explaining.drafts import CONSTRUCTORS, Function, Site
from cardbook.explaining.mends import MOST_LINES
from cardbook.explaining.origins import Origin
from cardbook.explaining.surveys import Survey

_SORTS = re.compile(r"\b(sort|sorted|reverse|reversed)\(")
_NOTHING_YET = {"0", "0.0", "[]", "{}", "''", "None", "set()", "dict()", "list()"}


def lines_behind(survey: Survey, origin: Origin) -> list[int]:
    """The lines that work a value out, if they are so few that the fault must be among them."""
    site = origin.site
    if site and (origin.falls_off or (origin.is_of_another_kind and not _only_hands_on(site))):
        return [site.line]
    lines = set(survey.scene_lines)
    ran = [s for s in survey.draft.sites if not s.function or not lines.isdisjoint(s.lines)]
    found = [site] if site else list(_giving(origin.attribute, ran))
    for site in found:
        found += [each for each in dict.fromkeys(_feeding(site, ran)) if each not in found]
    working = [site for site in found if not _only_hands_on(site)]
    if any(map(_makes_an_object, working)):  # then what the constructor is given matters most
        working = [site for site in working if not _is_constructing(site)]
    if origin.is_of_another_kind:
        working = [*found[:1], *working]
    elif origin.is_out_of_order and (sorting := [s for s in working if _SORTS.search(s.text)]):
        working = sorting
    else:
        working = working if len(working) <= MOST_LINES else _untried(survey, origin, working)
        working = working or found
        if len(working) > MOST_LINES or _may_lack_an_update(survey, found, ran):
            return []
    beside = [site for site in found if site.function in {each.function for each in working}]
    return list(dict.fromkeys(site.line for site in [*working, *beside]))[:MOST_LINES]


def _untried(survey: Survey, origin: Origin, sites: list[Site]) -> list[Site]:
    """Those of the function that gave the value, if all of the others have served earlier calls."""
    tries = survey.trace.tries
    proven = {line for at, lines in tries.items() if at < survey.scene_start for line in lines}
    untried = [site for site in sites if site.function and proven.isdisjoint(site.lines)]
    is_new = origin.site and proven.isdisjoint(origin.site.lines)
    homes = {site.function for site in [*untried, origin.site] if site}
    return untried if is_new and untried and len(homes) == 1 else sites


def _may_lack_an_update(survey: Survey, found: list[Site], ran: list[Site]) -> bool:
    """Whether a method that should change its object left alone all that the value rests on."""
    if not any(site.stores for site in found):
        return False
    changing = {s.function for s in survey.draft.sites if s.stores and not _is_constructing(s)}
    prepared = (s for s in ran if s.line not in survey.trace.last and not _is_constructing(s))
    changing.update(site.function for site in prepared)
    idle = changing.intersection(s.function for s in ran).difference(s.function for s in found)
    return bool(idle - {None})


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
    if _is_constructing(site):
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


def _is_constructing(site: Site) -> bool:
    return site.function is not None and site.function.name in CONSTRUCTORS


def _makes_an_object(site: Site) -> bool:
    """Whether a method's statement calls the constructor of its own class."""
    names = [site.owner.name, "cls", r"type\(self\)", "__class__"] if site.owner else []
    return bool(site.function) and any(re.search(rf"\b{name}\(", site.text) for name in names)


def _only_hands_on(site: Site) -> bool:
    """Whether a statement works nothing out, as a getter does, or a count's start at 0."""
    match site.node:
        case ast.Assign([ast.Subscript()]):
            return False
        case ast.Assign([ast.Attribute()]) if not _is_constructing(site):
            return False
        case ast.Return(value) | ast.Assign(_, value) | ast.AnnAssign(_, _, value) if value:
            is_start = ast.unparse(value) in _NOTHING_YET and bool(site.changes)
            return is_start or isinstance(value, ast.Name | ast.Attribute)
    return False
