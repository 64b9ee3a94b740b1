"""Links both ways between the glossary and the sections that teach its terms."""

import re
from collections.abc import Iterator

from docutils import nodes
from sphinx.application import Sphinx
from sphinx.util.nodes import make_refnode

_GLOSSARY = "docs/glossary"


def link(app: Sphinx, tree: nodes.document, page: str) -> None:
    """Add the links that start on one page."""
    if app.builder.format != "html":
        return
    if page == _GLOSSARY:
        _to_sections(app, tree)
    elif page.startswith("chapters/"):
        _to_terms(app, tree, page)


def _pattern(term: str) -> re.Pattern[str]:
    """A term, also as a plural or a verb."""
    stem = re.escape(re.sub(r"(?<=...)[ey]$", "", term)).replace(r"\ ", r"\s+")
    return re.compile(rf"(?<!\w){stem}(?:e|y|s|es|ies|ed|ing)?(?!\w)", re.IGNORECASE)


def _to_terms(app: Sphinx, tree: nodes.document, page: str) -> None:
    """A lesson sets a new term in bold type."""
    known = app.env.domains.standard_domain.objects.items()
    terms = {_pattern(name): place for (kind, name), place in known if kind == "term"}
    for bold in list(tree.findall(nodes.strong)):
        places = [place for term, place in terms.items() if term.fullmatch(bold.astext())]
        if places and not isinstance(bold.parent, nodes.reference):
            reference = make_refnode(app.builder, page, *places[0], bold.children, "Glossary")
            reference["classes"].append("term")
            bold[:] = [reference]


def _to_sections(app: Sphinx, tree: nodes.document) -> None:
    names = [name for name in app.env.found_docs if name.startswith("chapters/")]
    pages = {app.builder.get_relative_uri(_GLOSSARY, name): name for name in names}
    chapters = {uri: app.env.get_doctree(name) for uri, name in pages.items()}
    for entry in tree.findall(nodes.definition_list_item):
        term = _pattern(entry[0].astext())
        for reference in entry.findall(nodes.reference):
            if chapter := chapters.get(reference.get("refuri")):
                reference["refuri"] += next(_anchors(term, chapter), "")


def _anchors(term: re.Pattern[str], chapter: nodes.document) -> Iterator[str]:
    """The sections that have the term: in bold type, then in a heading, then anywhere."""
    searches = [(nodes.strong, term.fullmatch), (nodes.title, term.search)]
    searches += [(nodes.strong, term.search), (nodes.TextElement, term.search)]
    found = [node for kind, has in searches for node in chapter.findall(kind) if has(node.astext())]
    sections = [_section_of(node) for node in found]
    for section in sections:
        if section.parent is not chapter:  # the opening only names what is to come
            yield f"#{section['ids'][0]}"


def _section_of(node: nodes.Element) -> nodes.Element:
    while node.parent and not isinstance(node, nodes.section):
        node = node.parent
    return node
