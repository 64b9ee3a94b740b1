"""Questions that are answered in prose. They are found by their text, since metadata gets lost."""

import re
from collections.abc import Sequence
from dataclasses import dataclass

from cardbook.source.cells import Cell

_LABEL = re.compile(r"[*_#\s]*Your answer \((\w+)\)[*_:]*", re.IGNORECASE)


@dataclass(frozen=True)
class Question:
    """Three cells of a lesson: what is asked, the cell to answer in, and the one after it."""

    id: str
    prompt: str
    blank: str
    after: str

    @property
    def title(self) -> str:
        """The prompt's first line."""
        return self.prompt.partition("\n")[0].lstrip("# ")


def questions_in(cells: Sequence[Cell]) -> dict[str, Question]:
    """A lesson's questions by id. A cell that starts `**Your answer (id):**` marks each."""
    texts = ["", *(cell.source for cell in cells), ""]
    return {
        label[1]: Question(label[1], prompt, text, after)
        for prompt, text, after in zip(texts, texts[1:], texts[2:], strict=False)
        if (label := _LABEL.match(text))
    }


def answer_cells(cells: Sequence[Cell], question: Question) -> list[Cell]:
    """All that stands between the prompt and the cell after; failing that, the labelled cell."""
    texts = [cell.source for cell in cells]
    labelled = [
        number
        for number, text in enumerate(texts)
        if (label := _LABEL.match(text)) and label[1] == question.id
    ]
    starts = [number + 1 for number, text in enumerate(texts) if text == question.prompt] + labelled
    between = range(0)
    if starts and question.after in texts[starts[0] :]:
        between = range(starts[0], texts.index(question.after, starts[0]))
    return [cells[number] for number in sorted({*between, *labelled})]


def written_answers(cells: Sequence[Cell], questions: dict[str, Question]) -> dict[str, str]:
    """What the student wrote for each question that they have answered."""
    answers = {}
    for id, question in questions.items():
        filler = _without_label(question.blank)
        parts = (_without_label(cell.source) for cell in answer_cells(cells, question))
        answers[id] = "\n\n".join(filter(None, (p.replace(filler, "").strip() for p in parts)))
    return {id: text for id, text in answers.items() if text}


def _without_label(text: str) -> str:
    return text[label.end() :].strip() if (label := _LABEL.match(text)) else text
