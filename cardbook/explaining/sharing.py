"""What should be an object's own, and is shared. A rewrite proves it, with no reference.

The rewrites are not mends: nobody should be shown `self = deepcopy(self)`.
"""

import ast
import re
from collections.abc import Iterator
from itertools import chain, islice

from cardbook.explaining.cures import gets_past
from cardbook.explaining.drafts import ALTERING, Edit, Site
from cardbook.explaining.edits.scopes import Scope
from cardbook.explaining.mends import MOST_LINES
from cardbook.explaining.surveys import Survey
from cardbook.explaining.traps import Trap
from cardbook.results.causes import Cause

_MOST_REWRITES = 3
_PART = r"(?:\.\w+|\[[^]:]*\])"
# For a name: a statement that changes what it leads to, and one that gives that another name.
_ALTERS = (
    rf"(?<![\w.]){{0}}{_PART}*\.(?:{'|'.join(ALTERING)})\(|^del {{0}}\b|^{{0}}{_PART}+ *\S?=[^=]"
)
_NAMES = rf"(?:^\w+ =|^for .* in) {{0}}{_PART}*(?:\.(?:items|values)\(\))?$"
_COPY = "__import__('copy').deepcopy({})"
_MAKES = re.compile(r"[:,[]\s*[A-Z]\w*\(")
_GIVE_THEMSELVES = ("__iter__", "__enter__")


def needless_sharing(survey: Survey) -> Trap | None:
    """The lines that share something, if the failure goes away once it is not shared."""
    rewrites = _returned_as_new(survey), _kept_on_the_class(survey), _handed_out(survey)
    return _first_proven(survey, chain(*rewrites))


def shared_stock(survey: Survey) -> Trap | None:
    """A table of objects, if the failure goes away once whoever takes one gets a copy."""
    return _first_proven(survey, _handed_out(survey))


def changed_argument(survey: Survey) -> Trap | None:
    """The lines that change a caller's object, if the failure goes away once they get a copy."""
    return _first_proven(survey, _altering_an_argument(survey))


def _first_proven(survey: Survey, rewrites: Iterator[tuple[Trap, Edit]]) -> Trap | None:
    found = list(islice(rewrites, _MOST_REWRITES)) if survey.is_followed else []
    return next((trap for trap, rewrite in found if _is_proven(survey, rewrite)), None)


def changed_under_a_loop(survey: Survey) -> Trap | None:
    """A loop whose collection another function changes, if all is well with a copy of it."""
    ran = [site for site in survey.draft.sites if site.line in survey.trace.lines]
    for site in ran if survey.is_followed else ():
        if isinstance(site.node, ast.For) and isinstance(site.node.iter, ast.Attribute):
            over = survey.draft.text(site.node.iter)
            changing = tuple(f"{over}.{method}(" for method in ALTERING)
            others = (each for each in ran if any(map(each.text.__contains__, changing)))
            other = next((each for each in others if each.function is not site.function), None)
            rewrite = Edit(*survey.draft.span(site.node.iter), f"list({over})", 0)
            if other and _is_proven(survey, rewrite):
                return Trap(site.line, Cause("changed-while-looping", part=over))
    return None


def _is_proven(survey: Survey, rewrite: Edit) -> bool:
    workshop = survey.workshop
    if not workshop.build(survey.draft, rewrite):
        return False
    is_cured = gets_past(survey.outcome, workshop.run(survey.step))
    return is_cured and all(map(workshop.passes, survey.passing))


def _methods(survey: Survey) -> Iterator[tuple[Scope, list[Site]]]:
    """Each method, with those of its statements that the failing step ran."""
    for scope in map(survey.scope, survey.draft.functions):
        if scope.me:
            yield scope, [site for site in scope.sites if site.line in survey.trace.lines]


def _returned_as_new(survey: Survey) -> Iterator[tuple[Trap, Edit]]:
    """Each method that returned its own object, and the same method at work on a copy."""
    for scope, ran in _methods(survey):
        mine = scope.seen.get(scope.me or "")
        names = {name for name, value in scope.seen.items() if value is mine}
        returns = [s for s in ran if isinstance(s.node, ast.Return) and s.text[7:] in names]
        if returns and not isinstance(mine, type) and scope.name not in _GIVE_THEMSELVES:
            steps = [site for site in ran if site.stores or names.intersection(site.sets)]
            first, *others = (site.line for site in [*steps[: MOST_LINES - 1], returns[-1]])
            cause = Cause("returns-itself", name=scope.name)
            yield Trap(first, cause, tuple(others)), _on_a_copy(scope, str(scope.me))


def _altering_an_argument(survey: Survey) -> Iterator[tuple[Trap, Edit]]:
    """Each function that altered what a parameter leads to, and the same at work on a copy."""
    for scope in map(survey.scope, survey.draft.functions):
        ran = [site for site in scope.sites if site.line in survey.scene_lines]
        for name in scope.parameters[bool(scope.me) :]:
            names, naming, altering = {name}, list[int](), list[int]()
            for site in ran:
                if any(re.search(_ALTERS.format(each), site.text) for each in names):
                    altering.append(site.line)
                elif any(re.search(_NAMES.format(each), site.text) for each in names):
                    names.update(site.sets)
                    naming += [site.line] * isinstance(site.node, ast.Assign)
            if altering:
                first, *others = [*altering[: MOST_LINES - 1], *naming][:MOST_LINES]
                cause = Cause("changes-its-argument", name=scope.name, part=name)
                yield Trap(first, cause, tuple(others)), _on_a_copy(scope, name)


def _on_a_copy(scope: Scope, name: str) -> Edit:
    at, indent = scope.sites[0].rows[0], scope.sites[0].indent
    return Edit(at, at, f"{indent}{name} = {_COPY.format(name)}\n", 0)


def _handed_out(survey: Survey) -> Iterator[tuple[Trap, Edit]]:
    """Each table of objects at the margin that a function reads, and the same reading a copy."""
    draft = survey.draft
    ran = [site for site in draft.sites if site.function and site.line in survey.trace.lines]
    read = [slot.node for site in ran for slot in site.slots if isinstance(slot.node, ast.Name)]
    for table in (site for site in draft.sites if not site.outer and site.changes):
        if made := _MAKES.search(table.text):
            name, line = table.changes, draft.line_at(table.head[0] + made.end())
            for use in (each for each in read if each.id == name):
                trap = Trap(line, Cause("one-for-all", part=name), (use.lineno,))
                yield trap, Edit(*draft.span(use), _COPY.format(name), 0)


def _kept_on_the_class(survey: Survey) -> Iterator[tuple[Trap, Edit]]:
    """Each attribute that a method set on its class, and the answer with it on the object."""
    stores: dict[str, Site] = {}
    for site in (site for _, ran in _methods(survey) for site in ran):
        if site.owner and site.changes.startswith(f"{site.owner.name}."):
            stores.setdefault(".".join(site.changes.split(".")[:2]), site)
    for part, site in stores.items():
        source = survey.draft.source
        own = re.sub(rf"\b{re.escape(part)}\b", f"self.{part.partition('.')[2]}", source)
        yield Trap(site.line, Cause("stored-on-class", part=part)), Edit(0, len(source), own, 0)
