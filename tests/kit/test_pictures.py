"""Cards, charts and diagrams."""

from xml.etree import ElementTree

import pytest

from cardbook.charts import bar_chart, heat_map, line_chart
from cardbook.diagrams import class_diagram
from cardgames import blackjack, canasta, poker, solitaire
from cardgames.pictures import draw


def test_every_games_cards_are_drawn_and_spoken():
    cards = [blackjack.Card(12, "♡"), poker.Card("Td"), solitaire.Card("A", "♠"), canasta.Joker()]
    html = draw([*cards, None])._repr_html_()
    assert "queen of hearts, 10 of diamonds, ace of spades, Joker, a card face down" in html


@pytest.mark.parametrize(
    "chart",
    [
        bar_chart({"<a>": 1, "b": -2}, title="<t>", mark=0.5),
        bar_chart({0: 0}, title="<t>"),
        line_chart({"<a>": {1: 0.1, 2: 0.1}, "b": {1: 3}}, title="<t>", errors={"b": {1: 1}}),
        heat_map([[0, 0], [0, 0]], title="<t>"),
    ],
    ids=range(4),
)
def test_a_chart_is_well_formed_and_has_alt_text(chart):
    assert "<t>" in [node.text for node in ElementTree.fromstring(chart.svg)]
    assert "&lt;t&gt;" in chart._repr_html_()


def test_a_chart_of_nothing_is_refused():
    with pytest.raises(ValueError, match="at least one"):
        bar_chart({}, title="")


def test_a_diagram_is_drawn_from_the_classes():
    diagram = class_diagram(blackjack.AceCard, blackjack.FaceCard)
    assert diagram.alt == "Class diagram. AceCard extends Card. FaceCard extends Card."
    assert "softValue" in [node.text for node in ElementTree.fromstring(diagram.svg)]
