"""Plain dataclasses to JSON and back, for crossing between processes and for the cache."""

import json
from typing import TypeVar

Record = TypeVar("Record")


def to_json(record: object) -> str:
    """A record as ASCII text."""
    return json.dumps(record, default=vars)


def from_json(text: str, kind: type[Record]) -> Record:
    """The inverse of `to_json`. Text of any other form raises ValueError."""
    import cattrs  # here, since the processes that check a student's work only ever write

    try:
        return cattrs.structure(json.loads(text), kind)
    except (cattrs.BaseValidationError, TypeError, RecursionError) as error:
        raise ValueError(f"not a {kind.__name__}") from error
