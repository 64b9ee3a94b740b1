"""Plain dataclasses to JSON and back, for crossing between processes and for the cache."""

import json
from functools import cache
from typing import Any, TypeVar

Record = TypeVar("Record")


def to_json(record: object) -> str:
    """A record as ASCII text."""
    return json.dumps(record, default=vars)


def from_json(text: str, kind: type[Record]) -> Record:
    """The inverse of `to_json`. Text of any other form raises ValueError."""
    try:
        record: Record = _converter().structure(json.loads(text), kind)
    except Exception as error:
        raise ValueError(f"not a {kind.__name__}") from error
    return record


@cache
def _converter() -> Any:
    import cattrs  # here, since the processes that check a student's work only ever write

    return cattrs.Converter(detailed_validation=False)
