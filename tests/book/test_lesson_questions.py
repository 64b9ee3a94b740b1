"""The decision that each of the first thirteen chapters asks for."""

import pytest

from support import BOOK


@pytest.mark.parametrize("number", range(1, 14))
def test_a_chapter_shows_two_designs_and_folds_its_discussion(number):
    [question] = BOOK.chapter(number).lesson.questions.values()
    assert question.title.startswith("Choose and defend: ")
    assert question.prompt.count("```python") == 2
    assert question.blank == f"**Your answer ({question.id}):**\n\n*Write a few sentences here.*"
    assert question.after.startswith("<details><summary>")
    assert question.after.endswith("\n\n</details>")
    assert "**For A.**" in question.after and "**For B.**" in question.after
