"""Causes: the plain words for a mistake, under an id that samples and class reports can count."""

import re
import tomllib
from collections.abc import Mapping
from functools import cache
from pathlib import Path

from cardbook.base.errors import CardbookError


class Cause:
    """The id of a cause in hints.toml, with values for the `{fields}` in its text."""

    def __init__(self, id: str, /, **fields: object) -> None:
        self.id = id
        self.fields = fields

    def text(self, own: Mapping[str, str] | None = None) -> str:
        """The explanation, from a chapter's `own` causes or from the general ones."""
        template = (own or {}).get(self.id) or general_causes().get(self.id)
        if template is None:
            raise CardbookError(f"hints.toml has no cause {self.id!r}")
        filled = re.sub(r"\{(\w+)\}", lambda m: str(self.fields.get(m[1], m[0])), template)
        return " ".join(filled.split())


@cache
def general_causes() -> dict[str, str]:
    """The causes that the kit finds by itself, in any exercise."""
    return tomllib.loads(Path(__file__).with_name("causes.toml").read_text(encoding="utf-8"))
