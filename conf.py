"""Sphinx settings. `sphinx-build -W . _build/site` builds the plain site."""

project = "cardbook"
author = "The cardbook authors"
copyright = "2026, the cardbook authors"

extensions = [
    "myst_nb",
    "sphinx.ext.autodoc",
    "sphinx_copybutton",
    "sphinx_design",
    "cardbook.site",
]
# The source folder is the whole checkout, so name what is part of the site.
include_patterns = ["index.md", "docs/**", "chapters/*/*.ipynb"]
exclude_patterns = ["**/.ipynb_checkpoints"]

default_role = "code"
myst_enable_extensions = ["deflist"]
myst_heading_anchors = 3
nb_execution_raise_on_error = True
nb_merge_streams = True
autodoc_default_options = {"members": True, "show-inheritance": True}
autodoc_member_order = "bysource"

html_theme = "sphinx_book_theme"
html_title = "cardbook"
html_static_path = ["docs/_static"]
html_css_files = ["cardbook.css"]
html_copy_source = False
html_theme_options = {
    "navbar_persistent": [],
    "use_download_button": False,
    "use_fullscreen_button": False,
    "pygments_light_style": "a11y-high-contrast-light",
    "pygments_dark_style": "a11y-high-contrast-dark",
}
html_context = {"default_mode": "auto"}
