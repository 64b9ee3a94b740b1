"""A replay as text and as HTML, with its objects drawn as boxes and arrows."""

from collections.abc import Iterator, Sequence
from html import escape

from cardbook.base.text import printable
from cardbook.charts import Chart
from cardbook.rendering.markup import prose_html
from cardbook.results.replays import Box, Replay

_LETTER, _LINE, _GAP, _ACROSS, _MARGIN, _BEND = 7.9, 20, 16, 64, 12, 45
_Point = tuple[float, float]
_PLAIN, _SHARED = ("#1f63b5", "#eef4fc"), ("#c2410c", "#fff1e8")
_CODE = "font-family:var(--jp-code-font-family,monospace);font-size:0.92em;white-space:pre-wrap"


def _rows(replay: Replay) -> Iterator[tuple[str, int, str, str]]:
    """Each row's kind, depth, text and values."""
    for scene in replay.scenes:
        yield "example", 0, scene.statement, ""
        function = None
        for moment in scene.moments:
            if moment.function and (moment.function, moment.depth) != function:
                yield "place", moment.depth + 1, f"in {moment.function}:", ""
            function = moment.function, moment.depth
            values = " → ".join([moment.saw, moment.did]).strip() if moment.did else moment.saw
            if moment.line:
                yield "line", moment.depth + 2, moment.line, values
            else:
                yield "place", 2, moment.did, ""
        if scene.outcome:
            yield "outcome", 1, scene.outcome, ""


def replay_text(replay: Replay) -> str:
    """The replay for a terminal."""
    lines = [replay.title]
    for kind, depth, text, values in _rows(replay):
        start = "  " * (depth + 1) + (">>> " if kind == "example" else "") + text
        lines.append(f"{start:52}  # {values}" if values else start)
    return printable("\n".join([*lines, *_boxes_text(replay.boxes)]))


def _boxes_text(boxes: Sequence[Box]) -> Iterator[str]:
    if len(boxes) < 2:
        return
    yield "The objects at the end:"
    for number, box in enumerate(boxes):
        yield f"  {box.title} #{number}" if number else f"  {box.title}"
        for slot in box.slots:
            arrow = slot.target and f"--> {boxes[slot.target].title} #{slot.target}"
            yield f"    {slot.name} {arrow or f'= {slot.text}'}"
    yield from (box.sharing for box in boxes if box.sharing)


def replay_html(replay: Replay) -> str:
    """The replay for a notebook. Its styles are inline, and suit any theme."""
    looks = {
        "example": "font-weight:bold;background:#8882",
        "place": "opacity:0.75;font-style:italic",
    }
    looks["outcome"] = "font-weight:bold"
    rows = "".join(
        f'<div style="display:flex;flex-wrap:wrap;column-gap:1.5em;{_CODE};{looks.get(kind, "")}">'
        f'<div style="flex:1 1 24em;box-sizing:border-box;padding-left:{depth + 0.3}em">'
        f"{escape(printable(text))}</div>"
        f'<div style="flex:1 1 24em;opacity:0.8">{escape(printable(values))}</div></div>'
        for kind, depth, text, values in _rows(replay)
    )
    picture = ""
    if len(replay.boxes) > 1:
        notes = (f"<div>{prose_html(box.sharing)}</div>" for box in replay.boxes if box.sharing)
        heading = '<div style="font-weight:bold;margin:0.6em 0 0.2em">The objects at the end</div>'
        picture = heading + _picture(replay.boxes)._repr_html_() + "".join(notes)
    frame = (
        "border-left:4px solid #3e8ede;padding:0.4em 0.9em;line-height:1.5;overflow-wrap:anywhere"
    )
    title = f'<div style="font-weight:bold;margin-bottom:0.2em">{escape(replay.title)}</div>'
    return (
        f'<div class="cardbook-replay tex2jax_ignore" style="{frame}">{title}{rows}{picture}</div>'
    )


def _picture(boxes: Sequence[Box]) -> Chart:
    texts = [[box.title, *(f"{s.name}  {s.text}" for s in box.slots)] for box in boxes]
    columns = range(max(box.column for box in boxes) + 1)
    widths = [
        _LETTER
        * max(len(t) for b, ts in zip(boxes, texts, strict=True) if b.column == n for t in ts)
        + 22
        for n in columns
    ]
    corners, bottoms = [], [float(_MARGIN)] * len(widths)
    for box in boxes:
        corners.append(
            (_MARGIN + sum(widths[: box.column]) + _ACROSS * box.column, bottoms[box.column])
        )
        bottoms[box.column] += _LINE * (len(box.slots) + 1) + 6 + _GAP
    shapes, arrows, right = [], [], _MARGIN + sum(widths) + _ACROSS * (len(widths) - 1)
    for box, lines, (x, y) in zip(boxes, texts, corners, strict=True):
        (edge, fill), width = _SHARED if box.sharing else _PLAIN, widths[box.column]
        size = f'width="{width:.0f}" height="{_LINE * len(lines) + 6}"'
        look = f'fill="{fill}" stroke="{edge}" stroke-width="{3 if box.sharing else 1}"'
        shapes.append(f'<rect x="{x:.0f}" y="{y:.0f}" rx="4" {size} {look}/>')
        for row, text in enumerate(lines):
            shapes.append(
                f'<text x="{x + 8:.0f}" y="{y + _LINE * row + 17:.0f}" xml:space="preserve" '
                f'font-weight="{"normal" if row else "bold"}">{escape(printable(text))}</text>'
            )
        for row, slot in enumerate(box.slots, start=1):
            if slot.target is not None:
                target, (to_x, to_y) = boxes[slot.target], corners[slot.target]
                leaves = 1 if target.column >= box.column else -1
                enters = 1 if target.column > box.column else -1
                start = x + (width - 9 if leaves > 0 else 0), y + _LINE * row + 12
                end = to_x + (0 if enters > 0 else widths[target.column]) - enters, to_y + 13
                arrows.append(_arrow(start, end, leaves, enters, bool(target.sharing)))
                right = max(right, start[0] + _BEND * leaves)
    width, height = right + _MARGIN, max(bottoms)
    svg = (
        f'<svg xmlns="http://www.w3.org/2000/svg" viewBox="0 0 {width:.0f} {height:.0f}" '
        'font-family="Menlo,Consolas,monospace" font-size="13" fill="#111">'
        f'<rect width="100%" height="100%" rx="8" fill="#fff"/>{"".join(shapes + arrows)}</svg>'
    )
    return Chart(svg, " ".join(" ".join(_boxes_text(boxes)).split()), width)


def _arrow(start: _Point, end: _Point, leaves: int, enters: int, is_shared: bool) -> str:
    """It `leaves` and `enters` heading right (1) or left (-1), so as to cross neither box."""
    (x, y), (to_x, to_y) = start, end
    points = (x + _BEND * leaves, y, to_x - _BEND * enters, to_y, to_x - 8 * enters, to_y)
    curve = " ".join(f"{each:.0f}" for each in points)
    color = (_SHARED if is_shared else _PLAIN)[0]
    return (
        f'<path d="M{x:.0f} {y:.0f}C{curve}" '
        f'fill="none" stroke="{color}" stroke-width="{2.5 if is_shared else 1.5}"/>'
        f'<circle cx="{x:.0f}" cy="{y:.0f}" r="3.5" fill="{color}"/>'
        f'<path d="M{to_x:.0f} {to_y:.0f}l{-10 * enters} -5v10z" fill="{color}"/>'
    )
