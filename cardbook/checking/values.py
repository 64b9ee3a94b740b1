"""Comparing and showing values that come from code which cannot be trusted to behave."""

import cmath
import math
from abc import ABC, abstractmethod
from decimal import Decimal
from numbers import Complex, Real
from typing import Any

from cardbook.base.text import shorten

MOST_BITS = 14_000  # Python refuses to write out an int of more than 4,300 digits


class Pattern(ABC):
    """Stands for an expected value that cannot be compared with `==`."""

    @abstractmethod
    def fits(self, got: Any) -> bool:
        """Whether a value is as expected."""


def equals_everything(value: Any) -> bool:
    """Whether a value says that it equals an object that it has never met."""
    try:
        return (value == object()) is True
    except Exception:
        return False


def same(got: Any, expected: Any) -> bool:
    """Equality that an agreeable `__eq__` cannot fool, and in which True is not 1.

    >>> same([1, (2.0, "a")], [1, (2, "a")]), same(True, 1), same((1,), [1])
    (True, False, False)
    """
    kind = type(expected)
    if type(got) is kind and (kind is int or kind is str):
        return bool(got == expected)
    if expected is None or kind is bool or expected is NotImplemented:
        return got is expected
    if kind in (list, tuple):
        return isinstance(got, kind) and len(got) == len(expected) and all(map(same, got, expected))
    if kind is dict:
        if not isinstance(got, dict) or got.keys() != expected.keys():
            return False
        return all(same(got[key], value) for key, value in expected.items())
    if kind is str:
        return isinstance(got, str) and str.__eq__(got, expected)
    if kind in (int, float):
        if isinstance(got, bool) or not isinstance(got, Real | Decimal) or equals_everything(got):
            return False
        if kind is float and math.isnan(expected):
            return math.isnan(got)
        return got == expected or (kind is float and math.isclose(got, expected, abs_tol=1e-12))
    if kind is complex:
        is_number = isinstance(got, Complex) and not isinstance(got, bool)
        return is_number and cmath.isclose(got, expected, abs_tol=1e-12)
    if isinstance(expected, Pattern):
        return expected.fits(got)
    return not equals_everything(got) and bool(got == expected)


def show(value: object) -> str:
    """The `repr` of a value, even when its own is broken. Sets are sorted, to read the same."""
    try:
        if type(value) is set and value:
            return shorten("{" + ", ".join(sorted(map(repr, value))) + "}")
        if type(value) is int and value.bit_length() > MOST_BITS:
            return f"<an int of {value.bit_length()} bits, which is {value % 997} modulo 997>"
        return shorten(repr(value)) or f"<a {type(value).__name__} that prints as nothing>"
    except Exception:
        return f"<a {type(value).__name__}>"
