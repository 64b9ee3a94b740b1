"""A class diagram drawn from the classes themselves."""

from cardbook.charts import Chart
from cardbook.diagrams.drawing import Arrow, Box, Kind, draw, is_listed

_NOISE = {"__subclasshook__", "__annotate_func__", "__annotate__"}
_NOISE |= {"__setattr__", "__delattr__", "__replace__"}  # written by the dataclass decorator


def class_diagram(*classes: type, members: bool = True) -> Chart:
    """The classes and their ancestors, with an arrow from each to every one of its parents.

    With `members`, a box lists the methods and properties that its class itself defines.

    >>> class_diagram(KeyError, members=False)
    Class diagram. KeyError extends LookupError. LookupError extends Exception. Exception \
extends BaseException.
    """
    hidden = ("object", "ABC", "Generic", "Protocol")
    boxes = {
        cls: Box(cls.__name__, _members(cls) if members else ())
        for given in classes
        for cls in given.__mro__
        if cls.__name__ not in hidden
    }
    if not boxes:
        raise ValueError("a class diagram needs at least one class")
    arrows = [
        Arrow(box, Kind.IS, boxes[base])
        for cls, box in boxes.items()
        for base in cls.__bases__
        if base in boxes
    ]
    return draw(list(boxes.values()), arrows)


def _members(cls: type) -> tuple[str, ...]:
    if cls.__module__ == "builtins":
        return ()
    return tuple(
        name if isinstance(member, property) else f"{name}()"
        for name, member in vars(cls).items()
        if callable(member) or isinstance(member, property | classmethod)
        if name not in _NOISE and is_listed(name)
    )
