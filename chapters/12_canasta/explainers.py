"""The causes that belong to cards made of mixins, whichever step they show up in."""

from cardbook.authoring import Cause, Probe


def mixed_wrongly(probe: Probe) -> Cause | str | None:
    """An abstract method is left, so that no card can be made; or `ranks` has lost its comma."""
    if not isinstance(probe.error, TypeError):
        return None
    for name in sorted(getattr(probe.answer, "__abstractmethods__", ())):
        methods = [vars(cls)[name] for cls in probe.answer.__mro__ if name in vars(cls)]
        hidden = not all(getattr(method, "__isabstractmethod__", False) for method in methods)
        return Cause("card-comes-first" if hidden else "still-abstract", name=name)
    return "ranks-is-a-number" if isinstance(getattr(probe.answer, "ranks", None), int) else None
