"""Boxes and arrows, laid out in rows and drawn as SVG."""

from collections.abc import Sequence
from dataclasses import dataclass
from enum import Enum
from html import escape
from itertools import pairwise
from statistics import fmean

from cardbook.charts import Chart

_LETTER, _LINE, _GAP, _MARGIN, _BETWEEN = 8.2, 17, 14, 14, 56
_MEMBERS, _LETTERS, _ROW = 6, 32, 880
_MARKERS = (
    '<marker id="IS" refX="11" refY="6" markerWidth="12" markerHeight="12" orient="auto">'
    '<path d="M1 1L11 6L1 11Z" fill="#fff" stroke="#444"/></marker>'
    '<marker id="HAS" refX="0" refY="5" markerWidth="15" markerHeight="10" orient="auto">'
    '<path d="M0 5L7 1L14 5L7 9Z" fill="#444"/></marker>'
    '<marker id="USES" refX="9" refY="5" markerWidth="10" markerHeight="10" orient="auto">'
    '<path d="M1 1L9 5L1 9" fill="none" stroke="#444"/></marker>'
)


class Kind(Enum):
    """What an arrow says, as the verb of its sentence."""

    IS = "extends"
    HAS = "has"
    USES = "uses"


_STROKES = {
    Kind.IS: 'marker-end="url(#IS)"',
    Kind.HAS: 'marker-start="url(#HAS)"',
    Kind.USES: 'marker-end="url(#USES)" stroke-dasharray="5 4"',
}


@dataclass(frozen=True, eq=False)
class Box:
    """A class, with the members to list under its name."""

    name: str
    members: tuple[str, ...] = ()

    @property
    def lines(self) -> list[str]:
        """Its text, cut short where there is too much."""
        many = len(self.members) > _MEMBERS + 1
        lines = [self.name, *([*self.members[:_MEMBERS], "..."] if many else self.members)]
        return [_shortened(line) for line in lines]


@dataclass(frozen=True)
class Arrow:
    """One fact, such as that Hand has Card."""

    tail: Box
    kind: Kind
    head: Box

    @property
    def downward(self) -> tuple[Box, Box]:
        """Its ends, the upper one first: a parent is above its child, an owner above its part."""
        return (self.head, self.tail) if self.kind is Kind.IS else (self.tail, self.head)


@dataclass(eq=False)
class _Place:
    """Room in a row, for a box or for an arrow on its way past."""

    row: int
    width: float = 0
    height: float = 0
    middle: float = 0
    top: float = 0


def is_listed(member: str) -> bool:
    """Whether a diagram shows a method of this name: not a private one, nor the constructor."""
    public = member.startswith("__") or not member.startswith("_")
    return public and member not in ("__init__", "__post_init__")


def draw(boxes: Sequence[Box], arrows: Sequence[Arrow], note: str = "") -> Chart:
    """The diagram, with a key if it has arrows other than is-a, and the note at its foot."""
    places = _places(boxes, arrows)
    routes = [_route(places[arrow.tail], places[arrow.head]) for arrow in arrows]
    width, height = _arrange(list(places.values()), routes)
    parts = [
        _line(_points(route, routes), arrow.kind)
        for arrow, route in zip(arrows, routes, strict=True)
    ]
    parts += [_box(places[box], box.lines) for box in boxes]
    if any(arrow.kind is not Kind.IS for arrow in arrows):
        parts += _key(width / 2, height + 8)
        height += 26
    if note:
        parts.append(_text(width / 2, height + 10, note))
        height += 24
    svg = (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width:.0f} {height:.0f}" '
        f'font-family="Menlo,Consolas,monospace" font-size="13.5" text-anchor="middle">{_MARKERS}'
        f'<rect width="100%" height="100%" rx="8" fill="#fff"/>{"".join(parts)}</svg>'
    )
    return Chart(svg, " ".join(["Class diagram.", *_facts(boxes, arrows), note]).strip(), width)


def _facts(boxes: Sequence[Box], arrows: Sequence[Arrow]) -> list[str]:
    facts = []
    for box in boxes:
        name = _shortened(box.name)
        for kind in Kind:
            if heads := [
                _shortened(a.head.name) for a in arrows if (a.tail, a.kind) == (box, kind)
            ]:
                facts.append(f"{name} {kind.value} {' and '.join(heads)}.")
        if not any(box in arrow.downward for arrow in arrows):
            facts.append(f"{name}.")
    return facts


def _places(boxes: Sequence[Box], arrows: Sequence[Arrow]) -> dict[Box, _Place]:
    """Put each box in the first row that has room, below all that should be above it."""
    places: dict[Box, _Place] = {}
    waiting = list(boxes)
    while waiting:
        # In a circle of arrows one has to point up, and it should be the weakest.
        pending = [arrow for arrow in arrows if arrow.downward[0] not in places]
        box = min(waiting, key=lambda b: _count_above(b, pending))
        waiting.remove(box)
        linked = [end for arrow in arrows if box in arrow.downward for end in arrow.downward]
        row = max((places[end].row + 1 for end in linked if end in places), default=0)
        width = max(map(len, box.lines)) * _LETTER + 14
        while width + sum(p.width + _GAP for p in places.values() if p.row == row) > _ROW:
            row += 1
        places[box] = _Place(row, width, len(box.lines) * _LINE + 12)
    return places


def _count_above(box: Box, arrows: Sequence[Arrow]) -> list[int]:
    kinds = [arrow.kind for arrow in arrows if arrow.downward[1] is box]
    return [kinds.count(kind) for kind in Kind]


def _route(start: _Place, end: _Place) -> list[_Place]:
    """The places that an arrow passes, with one of its own in each row between its ends."""
    step = 1 if end.row > start.row else -1
    return [start, *(_Place(row) for row in range(start.row + step, end.row, step)), end]


def _arrange(places: list[_Place], routes: list[list[_Place]]) -> tuple[float, float]:
    """Give every place its position, and return the size of the whole."""
    neighbours: dict[_Place, list[_Place]] = {place: [] for place in places}
    for one, other in (pair for route in routes for pair in pairwise(route)):
        neighbours.setdefault(one, []).append(other)
        neighbours.setdefault(other, []).append(one)
    count = max((place.row + 1 for place in places), default=0)
    rows = [[place for place in neighbours if place.row == row] for row in range(count)]
    spans = [sum(place.width + _GAP for place in row) - _GAP for row in rows]
    width = max([*spans, 340]) + 2 * _MARGIN
    # Each goes under the middle of its neighbours, then over it, so that few arrows cross.
    for side in (-1, 1, -1):
        for row, span in list(zip(rows, spans, strict=True))[::-side]:
            for place in row:
                near = [n.middle for n in neighbours[place] if n.row == place.row + side]
                place.middle = fmean(near) if near else place.middle or width
            left = (width - span) / 2
            for place in sorted(row, key=lambda place: place.middle):
                place.middle = left + place.width / 2
                left += place.width + _GAP
    top = float(_MARGIN)
    for row in rows:
        tallest = max(place.height for place in row)
        for place in row:
            place.top, place.height = top, tallest
        top += tallest + _BETWEEN
    return width, max(top - _BETWEEN, 0) + _MARGIN


def _points(route: list[_Place], routes: list[list[_Place]]) -> list[tuple[float, float]]:
    def port(place: _Place, toward: _Place) -> tuple[float, float]:
        """Where the arrow meets a place. Those that share an edge are spread along it."""
        sharing = sorted(
            (other.middle, number)
            for number, each in enumerate(routes)
            for end, other in (each[:2], each[:-3:-1])
            if end is place and other.row == toward.row
        )
        mine = (toward.middle, routes.index(route))
        share = (sharing.index(mine) + 1) / (len(sharing) + 1) if place.width else 0
        x = place.middle + place.width * (share - 0.5)
        return x, place.top + (place.height if toward.row > place.row else 0)

    return [point for a, b in pairwise(route) for point in (port(a, b), port(b, a))]


def _line(points: Sequence[tuple[float, float]], kind: Kind) -> str:
    path = "L".join(f"{x:.0f} {y:.0f}" for x, y in points)
    return f'<path d="M{path}" fill="none" stroke="#444" {_STROKES[kind]}/>'


def _key(middle: float, y: float) -> list[str]:
    words = {Kind.IS: "is a", Kind.HAS: "has a", Kind.USES: "uses"}
    return [
        _line([(x, y), (x + 40, y)], kind) + _text(x + 68, y + 4, words[kind])
        for x, kind in zip((middle - 160, middle - 45, middle + 70), Kind, strict=True)
    ]


def _box(place: _Place, lines: list[str]) -> str:
    texts = "".join(
        _text(place.middle, place.top + _LINE * number + 2, line, bold=number == 1)
        for number, line in enumerate(lines, 1)
    )
    return (
        f'<rect x="{place.middle - place.width / 2:.0f}" y="{place.top:.0f}" '
        f'width="{place.width:.0f}" height="{place.height:.0f}" rx="4" fill="#eef4fc" '
        f'stroke="#1f63b5"/>{texts}'
    )


def _text(x: float, y: float, text: str, *, bold: bool = False) -> str:
    weight = "bold" if bold else "normal"
    return f'<text x="{x:.0f}" y="{y:.0f}" fill="#111" font-weight="{weight}">{escape(text)}</text>'


def _shortened(text: str) -> str:
    return text if len(text) <= _LETTERS else f"{text[: _LETTERS - 3]}..."
