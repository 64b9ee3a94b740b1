"""Edits that do again, in some method, what the constructor did for an attribute."""

import ast
import re
from collections.abc import Iterator

from cardbook.explaining.drafts import CONSTRUCTORS, Edit, Site
from cardbook.explaining.edits.omissions import added
from cardbook.explaining.edits.scopes import Scope
from cardbook.explaining.models import parameters


def renewals(scope: Scope) -> Iterator[Edit]:
    """Every such edit of one method."""
    stores = (s for s in scope.draft.sites if isinstance(s.node, ast.Assign) and "." in s.changes)
    firsts = [site for site in stores if site.function and site.function.name in CONSTRUCTORS]
    if firsts and scope.name not in CONSTRUCTORS:
        fixed = [site for site in firsts if not site.reads[1:]]
        changed = {site.changes for site in scope.sites}
        yield from _fresh_starts(scope, fixed)
        yield from _forgotten_resets(scope, fixed, changed)
        yield from _fresh_workings(scope, firsts, changed)


def _fresh_starts(scope: Scope, firsts: list[Site]) -> Iterator[Edit]:
    """An attribute's first value once more, in a method that would go on from its last."""
    top = next((site for site in scope.sites if site.indent is not None), None)
    if not top:
        return
    for site in firsts:
        moved = [each for each in scope.sites if each.changes == site.changes and each.loops]
        for near in moved[:1] or [top] * (scope.name == "__iter__"):
            edit = added(top.rows[0], f"{top.indent}{site.text}\n", 0.8, near)
            yield edit._replace(kind="never-reset", part=site.changes)


def _forgotten_resets(scope: Scope, firsts: list[Site], changed: set[str]) -> Iterator[Edit]:
    """One more of the constructor's first values, in a method that already repeats one of them."""
    texts = {site.text for site in firsts}
    for near in (site for site in scope.sites if site.text in texts and site.indent):
        for site in (each for each in firsts if each.changes not in changed):
            edit = added(near.rows[1], f"{near.indent}{site.text}\n", 1, near)
            yield edit._replace(kind="never-reset", part=site.changes)


def _fresh_workings(scope: Scope, firsts: list[Site], changed: set[str]) -> Iterator[Edit]:
    """What the constructor works out from a collection, once more where a method changes that."""
    for near in (site for site in scope.sites if site.indent):
        for store in (each for each in firsts if each.changes == near.changes):
            given = {*store.reads} & {*(parameters(store.function)[1:] if store.function else ())}
            source = re.compile(rf"(?<![\w.])({'|'.join([store.changes, *given])})\b")
            for site in (each for each in firsts if each.changes not in changed):
                if "(" in site.text and source.search(value := site.text.partition("=")[2]):
                    line = f"{near.indent}{site.changes} ={source.sub(store.changes, value)}\n"
                    edit = added(near.rows[1], line, 0.6, near)
                    yield edit._replace(kind="missing-update", part=site.changes)
