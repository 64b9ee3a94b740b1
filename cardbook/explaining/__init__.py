"""Why and where an answer is wrong."""

from cardbook.explaining.explainer import Explainer, prepare

__all__ = ["Explainer", "prepare"]
