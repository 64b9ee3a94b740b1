"""Answers to the small exercises that prepare for a game's classes but are no part of the game."""
