"""Why and where an answer is wrong."""

from cardbook.explaining.causes import Explainer

__all__ = ["Explainer"]
