"""A method or a class that has several jobs."""

import ast
from collections.abc import Iterator

from cardbook.advising.design import Code, Design, Finding, codes_in, found

_TALKS = ("print", "input", "open")
_LONG_FUNCTION = 200  # nodes: about twenty-five lines
_MANY_METHODS, _MANY_FIELDS = 10, 7


def talks_as_it_works(design: Design) -> Iterator[Finding]:
    """Printing, asking or filing, in the middle of working something out."""
    for code in design.functions:
        works = code.stores or any(each.value for each in code.all(ast.Return))
        for name in _TALKS if works and code.name not in ("main", "__str__") else ():
            if isinstance(node := code.words.get(name), ast.Name) and not design.is_open:
                yield found("talks-as-it-works", code, node, name=name)


def long_function(design: Design) -> Iterator[Finding]:
    """A function that is far longer than any of the reference's, or sets far more."""
    most = max((len(c.nodes) for c in design.model.functions), default=0) if design.model else 100
    limit = max(_LONG_FUNCTION, 2 * most) if most >= 60 else max(120, 3.5 * most)
    for code in design.functions:
        model = None if "init" in code.name else design.counterpart(code)
        if len(code.nodes) >= limit or (model and len(code.stores) >= len(model.stores) + 4):
            yield found("long-function", code, code.node)


def class_of_many_jobs(design: Design) -> Iterator[Finding]:
    """A class that does a great deal, or a good deal that its brief has nothing to do with."""
    models = design.model.functions if design.model else []
    for statement, cls in design.classes():
        methods = [code for code in codes_in(statement) if code.name]
        fields = {name for code in methods for name in code.stores}
        is_large = len(methods) >= _MANY_METHODS and len(fields) >= _MANY_FIELDS
        extras = _unasked(design, cls, methods, models) if models and not design.is_open else []
        if is_large or len(extras) >= 3:
            yield Finding("many-jobs", statement, statement.node, {"here": cls.__name__})


def _unasked(design: Design, cls: type, methods: list[Code], models: list[Code]) -> list[Code]:
    """The public methods that neither the brief asks for nor the rest of the answer uses."""
    wanted = {code.name for code in models}.union(*map(dir, cls.__bases__), design.words)
    return [code for code in methods if not code.name.startswith("_") and code.name not in wanted]
