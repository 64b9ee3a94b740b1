"""Compiling versions of an answer, with no more work than each one's change calls for."""

import dataclasses
from collections.abc import Iterator
from contextlib import contextmanager
from functools import lru_cache
from types import CodeType
from typing import Any

from cardbook.explaining.drafts import Draft, Edit, Site
from cardbook.explaining.meters import FILE, stoppable, ticking


class Compiler:
    """`characters` counts all the text that has been compiled."""

    def __init__(self) -> None:
        self.characters = self.flags = 0
        self._codes: dict[tuple[Draft, Edit | None, bool, int], CodeType] = {}

    def code(self, draft: Draft, edit: Edit | None, ticks: bool) -> CodeType:
        """The code of a draft after an edit. If it `ticks`, its line numbers are not the text's."""
        if (key := (draft, edit, ticks, self.flags)) not in self._codes:
            spliced = self._spliced(draft, edit) if edit and ticks else None
            source = draft.after(edit) if edit else draft.source
            self._codes[key] = spliced or self._compiled(source, ticks)
        return self._codes[key]

    def _compiled(self, source: str, ticks: bool) -> CodeType:
        self.characters += len(source)
        source = stoppable(ticking(source) if ticks else source)
        code: CodeType = compile(source, FILE, "exec", self.flags, dont_inherit=True)
        return code

    def _spliced(self, draft: Draft, edit: Edit) -> CodeType | None:
        """The draft's own code, with only the function that the edit is in compiled anew."""
        name = next((n for n, site in draft.functions.items() if _holds(site, edit)), None)
        if name is None or f"{name}'" in draft.functions or name.endswith("'"):
            return None
        site = draft.functions[name]
        start, end = draft.starts[site.line - 1], site.rows[1]
        text = draft.source[start : edit.start] + edit.text + draft.source[edit.end : end]
        alone = self._compiled(f"class {site.owner.name}:\n{text}" if site.owner else text, True)
        new = _find(alone, name)
        return new and _with_function(self.code(draft, None, True), new)


@contextmanager
def quick_dataclasses() -> Iterator[None]:
    """In the block, `@dataclass` compiles each method that it writes just once."""
    compiled = lru_cache(lambda text: compile(text, "<string>", "exec", dont_inherit=True))

    def run(text: str, *names: Any) -> None:
        exec(compiled(text), *names)

    vars(dataclasses)["exec"] = run
    try:
        yield
    finally:
        vars(dataclasses).pop("exec", None)


def _holds(site: Site, edit: Edit) -> bool:
    body = site.draft.bodies[site.node]
    is_plain = body and body[0].line > site.line and bool(site.indent) == bool(site.owner)
    if not is_plain or edit.kind == "missing-member":
        return False
    return body[0].rows[0] <= edit.start and edit.end <= site.rows[1]


def _find(code: CodeType, name: str) -> CodeType | None:
    for inner in code.co_consts:
        if isinstance(inner, CodeType) and f"{name}.".startswith(f"{inner.co_qualname}."):
            return inner if inner.co_qualname == name else _find(inner, name)
    return None


def _with_function(outer: CodeType, new: CodeType) -> CodeType | None:
    """`outer` with `new` for the function of its name, unless one uses `super()` and one not."""
    for at, old in enumerate(outer.co_consts):
        if isinstance(old, CodeType) and f"{new.co_qualname}.".startswith(f"{old.co_qualname}."):
            found = _with_function(old, new) if old.co_qualname != new.co_qualname else new
            if found is None or found.co_freevars != old.co_freevars:
                return None
            return outer.replace(
                co_consts=(*outer.co_consts[:at], found, *outer.co_consts[at + 1 :])
            )
    return None
