"""Class diagrams, drawn from the classes themselves."""

from html import escape

from cardbook.charts import Chart

__all__ = ["class_diagram"]

_LETTER, _LINE, _GAP, _MARGIN = 8.2, 17, 12, 14
_SHOWN = 6
_NOISE = {"__init__", "__post_init__", "__subclasshook__", "__annotate_func__", "__annotate__"}
_NOISE |= {"__setattr__", "__delattr__", "__replace__"}  # written by the dataclass decorator


def class_diagram(*classes: type, members: bool = True) -> Chart:
    """The classes and their ancestors, with an arrow from each to every one of its parents.

    With `members`, a box lists the methods and properties that its class itself defines.

    >>> class_diagram(KeyError, members=False)
    Class diagram. KeyError extends LookupError. LookupError extends Exception. Exception \
extends BaseException.
    """
    hidden = ("object", "ABC", "Generic", "Protocol")
    drawn = list(
        dict.fromkeys(c for cls in classes for c in cls.__mro__ if c.__name__ not in hidden)
    )
    if not drawn:
        raise ValueError("a class diagram needs at least one class")
    parents = {cls: [base for base in cls.__bases__ if base in drawn] for cls in drawn}
    lines = {cls: [cls.__name__, *(_members(cls) if members else ())] for cls in drawn}
    sizes = {c: (max(map(len, t)) * _LETTER + 14, len(t) * _LINE + 12) for c, t in lines.items()}

    def depth(cls: type) -> int:
        return max((depth(parent) + 1 for parent in parents[cls]), default=0)

    rows = [[c for c in drawn if depth(c) == n] for n in range(max(map(depth, drawn)) + 1)]
    spans = [sum(sizes[cls][0] + _GAP for cls in row) - _GAP for row in rows]
    width, top = max(*spans, 300) + 2 * _MARGIN, float(_MARGIN)
    middles: dict[type, float] = {}
    tops: dict[type, float] = {}
    for row, span in zip(rows, spans, strict=True):
        left = (width - span) / 2
        # Under the middle of its parents, so that few arrows cross.
        row.sort(key=lambda c: sum(middles[p] for p in parents[c]) / max(len(parents[c]), 1))
        for cls in row:
            middles[cls], tops[cls] = left + sizes[cls][0] / 2, top
            left += sizes[cls][0] + _GAP
        top += max(sizes[cls][1] for cls in row) + 48
    height = top - 48 + _MARGIN
    arrows = [
        f'<path d="M{middles[c]:.0f} {tops[c]:.0f}L{middles[p] * 0.9 + middles[c] * 0.1:.0f} '
        f'{tops[p] + sizes[p][1]:.0f}" stroke="#444" marker-end="url(#head)"/>'
        for c in drawn
        for p in parents[c]
    ]
    boxes = [_box(middles[cls], tops[cls], *sizes[cls], lines[cls]) for cls in drawn]
    svg = (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width:.0f} {height:.0f}" '
        'font-family="Menlo,Consolas,monospace" font-size="13.5" text-anchor="middle">'
        '<marker id="head" refX="11" refY="6" markerWidth="12" markerHeight="12" orient="auto">'
        '<path d="M1 1L11 6L1 11Z" fill="#fff" stroke="#444"/></marker>'
        f'<rect width="100%" height="100%" rx="8" fill="#fff"/>{"".join(arrows + boxes)}</svg>'
    )
    facts = [
        f"{cls.__name__} extends {' and '.join(parent.__name__ for parent in parents[cls])}."
        for cls in drawn
        if parents[cls]
    ]
    return Chart(svg, " ".join(["Class diagram.", *(facts or [f"{drawn[0].__name__}."])]), width)


def _members(cls: type) -> list[str]:
    if cls.__module__ == "builtins":
        return []
    names = [
        name if isinstance(member, property) else f"{name}()"
        for name, member in vars(cls).items()
        if callable(member) or isinstance(member, property | classmethod)
        if name not in _NOISE and (name.startswith("__") or not name.startswith("_"))
    ]
    return names if len(names) <= _SHOWN + 1 else [*names[:_SHOWN], "..."]


def _box(middle: float, top: float, width: float, height: float, lines: list[str]) -> str:
    texts = "".join(
        f'<text x="{middle:.0f}" y="{top + _LINE * (number + 1) + 2:.0f}" fill="#111" '
        f'font-weight="{"normal" if number else "bold"}">{escape(line)}</text>'
        for number, line in enumerate(lines)
    )
    return (
        f'<rect x="{middle - width / 2:.0f}" y="{top:.0f}" width="{width:.0f}" '
        f'height="{height:.0f}" rx="4" fill="#eef4fc" stroke="#1f63b5"/>{texts}'
    )
