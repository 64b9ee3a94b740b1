"""Small charts as SVG, for lessons and reports.

matplotlib has no build that the browser edition can load without a CDN, and a lesson has to run
there too. These cover what the lessons draw, and each carries its own alt text.
"""

import base64
import math
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass
from html import escape
from typing import Any

__all__ = ["Chart", "bar_chart", "heat_map", "line_chart"]

_WIDTH, _HEIGHT = 520, 330
_LEFT, _RIGHT, _TOP, _BOTTOM = 76, 504, 44, 272
_COLORS = ("#1f63b5", "#c2410c", "#15803d", "#7e22ce")


@dataclass(frozen=True, repr=False)
class Chart:
    """A picture that a notebook shows when it is the last value of a cell."""

    svg: str
    alt: str
    width: float = _WIDTH

    def __repr__(self) -> str:
        return self.alt

    def _repr_html_(self) -> str:
        data = base64.b64encode(self.svg.encode("utf-8")).decode("ascii")
        return (
            f'<img class="cardbook-chart dark-light" alt="{escape(self.alt)}" '
            f'width="{self.width:.0f}" style="max-width:100%;height:auto" '
            f'src="data:image/svg+xml;base64,{data}">'
        )


def bar_chart(
    heights: Mapping[Any, float], *, title: str, x: str = "", y: str = "", mark: float | None = None
) -> Chart:
    """A bar for each key, in the order given. `mark` draws a dashed line at that height."""
    values = [float(height) for height in heights.values()]
    if not values:
        raise ValueError("a bar chart needs at least one bar")
    axis = _Axis([0, *values, mark or 0], _BOTTOM, _TOP)
    step = (_RIGHT - _LEFT) / len(values)
    every = math.ceil((max(len(str(key)) for key in heights) * 8 + 6) / step)
    parts = list(_grid(axis))
    for number, (key, value) in enumerate(zip(heights, values, strict=True)):
        top, bottom = sorted((axis.at(value), axis.at(0)))
        parts.append(_box(_LEFT + step * (number + 0.1), top, step * 0.8, bottom - top, _COLORS[0]))
        if not number % every:
            parts.append(_text(_LEFT + step * (number + 0.5), _BOTTOM + 19, key))
    if mark is not None:
        parts.append(_rule(axis.at(mark), _COLORS[1], dashed=True))
    pairs = list(zip(heights, values, strict=True))
    told = pairs if len(pairs) <= 14 else sorted(pairs, key=lambda pair: -pair[1])[:5]
    facts = ", ".join(f"{key}: {_number(value)}" for key, value in told)
    lead = "" if told is pairs else "The tallest bars are "
    return _chart(parts, title, x, y, f"Bar chart. {title}. {lead}{facts}.")


def line_chart(
    lines: Mapping[str, Mapping[Any, float]],
    *,
    title: str,
    x: str = "",
    y: str = "",
    errors: Mapping[str, Mapping[Any, float]] | None = None,
    mark: float | None = None,
) -> Chart:
    """A line for each name, through its ``{x: y}`` points. `errors` gives points a ± bar."""
    points = [
        (name, float(a), float(b), float((errors or {}).get(name, {}).get(a, 0)))
        for name, line in lines.items()
        for a, b in line.items()
    ]
    if not points:
        raise ValueError("a line chart needs at least one point")
    heights = [b + sign * error for _, _, b, error in points for sign in (-1, 1)]
    up = _Axis(heights + ([] if mark is None else [mark]), _BOTTOM, _TOP + 14 * (len(lines) > 1))
    along = _Axis([a for _, a, _, _ in points], _LEFT + 16, _RIGHT - 24)
    parts = [*_grid(up), *(_text(along.at(t), _BOTTOM + 19, _number(t)) for t in along.ticks)]
    if mark is not None:
        parts.append(_rule(up.at(mark), "#444", dashed=True))
    facts = []
    for number, name in enumerate(lines):
        color, own = _COLORS[number % len(_COLORS)], [p[1:] for p in points if p[0] == name]
        path = "M" + "L".join(f"{along.at(a):.1f} {up.at(b):.1f}" for a, b, _ in own)
        for a, b, error in own if len(own) <= 30 else ():
            path += f"M{along.at(a):.1f} {up.at(b - error):.1f}V{up.at(b + error):.1f}"
            parts.append(_box(along.at(a) - 3, up.at(b) - 3, 6, 6, color))
        parts.append(f'<path d="{path}" fill="none" stroke="{color}" stroke-width="2"/>')
        if len(lines) > 1:
            middle = _LEFT + (_RIGHT - _LEFT) * (number + 0.5) / len(lines)
            parts.append(_text(middle, _TOP + 2, f"— {name}", f'fill="{color}"'))
        ends = (f"{_number(b)} at {_number(a)}" for a, b, _ in (own[0], own[-1]) if own)
        facts.append(f"{name} goes from {' to '.join(ends)}")
    return _chart(parts, title, x, y, f"Line chart. {title}. {'; '.join(facts)}.")


def heat_map(
    rows: Sequence[Sequence[float]], *, title: str, x: str = "", y: str = "", top: float = 0
) -> Chart:
    """A square for each number: white for 0, darkest for the largest, or for `top` if given."""
    values = [value for row in rows for value in row]
    if not values:
        raise ValueError("a heat map needs at least one number")
    top = top or max(values) or 1
    width, height = (_RIGHT - _LEFT) / max(map(len, rows)), (_BOTTOM - _TOP) / len(rows)
    parts = ['<g shape-rendering="crispEdges">']
    for down, row in enumerate(rows):
        for across, value in enumerate(row):
            shade = f"hsl(213,70%,{100 - 80 * min(max(value / top, 0), 1):.0f}%)"
            parts.append(_box(_LEFT + across * width, _TOP + down * height, width, height, shade))
    parts.append("</g>")
    for down in range(0, len(rows), math.ceil(len(rows) / 8)):
        parts.append(_text(_LEFT - 14, _TOP + (down + 0.5) * height + 5, down))
    for across in range(0, len(rows[0]), math.ceil(len(rows[0]) / 13)):
        parts.append(_text(_LEFT + (across + 0.5) * width, _BOTTOM + 19, across))
    extent = f"Values run from {_number(min(values))} to {_number(max(values))}; darker is more."
    return _chart(parts, title, x, y, f"Heat map. {title}. {extent}")


class _Axis:
    """Round ticks that span the values, and where a value falls between two pixel positions."""

    def __init__(self, values: Sequence[float], start: float, end: float) -> None:
        low, high = min(values), max(values)
        rough = ((high - low) or abs(high) or 1) / 6
        power = 10 ** math.floor(math.log10(rough))
        step = next(size * power for size in (1, 2, 5, 10) if size * power >= rough)
        if all(value == int(value) for value in values):
            step = max(step, 1)
        first = math.floor(low / step)
        self.ticks = [n * step for n in range(first, max(math.ceil(high / step), first + 1) + 1)]
        self._start, self._end = start, end

    def at(self, value: float) -> float:
        share: float = (value - self.ticks[0]) / (self.ticks[-1] - self.ticks[0])
        return self._start + share * (self._end - self._start)


def _number(value: float) -> str:
    if abs(value) >= 1e6:
        return f"{value / 1e6:.3g}M"
    return f"{value:,.0f}" if abs(value) >= 1000 else f"{value:.3g}"


def _grid(axis: _Axis) -> Iterator[str]:
    for tick in axis.ticks:
        yield _rule(axis.at(tick), "#d5d5d5")
        yield _text(_LEFT - 6, axis.at(tick) + 5, _number(tick), 'text-anchor="end"')


def _rule(y: float, color: str, dashed: bool = False) -> str:
    dashes = ' stroke-width="2" stroke-dasharray="6 4"' if dashed else ""
    return f'<path d="M{_LEFT} {y:.1f}H{_RIGHT}" stroke="{color}"{dashes}/>'


def _box(x: float, y: float, width: float, height: float, color: str) -> str:
    size = f'width="{width:.1f}" height="{height:.1f}"'
    return f'<rect x="{x:.1f}" y="{y:.1f}" {size} fill="{color}"/>'


def _text(x: float, y: float, text: object, extra: str = "") -> str:
    return f'<text x="{x:.1f}" y="{y:.1f}" {extra}>{escape(str(text))}</text>'


def _chart(parts: list[str], title: str, x: str, y: str, alt: str) -> Chart:
    size = min(16, 850 / max(len(title), 1))
    svg = [
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {_WIDTH} {_HEIGHT}" fill="#222" ',
        'font-family="Arial,Helvetica,sans-serif" font-size="14" text-anchor="middle">',
        f'<rect width="{_WIDTH}" height="{_HEIGHT}" rx="8" fill="#fff"/>',
        *parts,
        _text(_WIDTH / 2, 24, title, f'font-weight="bold" font-size="{size:.1f}"'),
        _text((_LEFT + _RIGHT) / 2, _HEIGHT - 14, x),
        _text(-(_TOP + _BOTTOM) / 2, 17, y, 'transform="rotate(-90)"'),
        "</svg>",
    ]
    return Chart("".join(svg), alt)
