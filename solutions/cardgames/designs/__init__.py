"""Crazy Eights and Go Fish, each in two contrasting designs: the models of chapter 16.

Each of the four modules is a whole program, as a student's is, so that it can be read and measured
on its own. For that reason they share no code.
"""

from cardgames.designs.history import model_edits, model_source
from cardgames.designs.playing import against_robots, shuffled_deck, table_picture

__all__ = ["against_robots", "model_edits", "model_source", "shuffled_deck", "table_picture"]
