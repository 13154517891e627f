"""Turns the manual into the HTML pages that F1 opens. setup.py runs this at every build."""

import re
import runpy
import shutil
from html import escape
from pathlib import Path
from urllib.parse import urlsplit

from markdown_it import MarkdownIt
from markdown_it.token import Token

DOC = Path(__file__).resolve().parents[1] / "doc"
# By its path, since the package is not installed while it is built.
replacing = runpy.run_path(str(DOC.parent / "orangecontrib/weightedbayes/common/writing.py"))[
    "replacing"
]

# Orange parses the index as XML, so every tag is closed.
PAGE = """<!DOCTYPE html>
<html lang="en"><head><meta charset="utf-8" /><title>{title}</title><style>
:root {{ color-scheme: light dark }}
body {{ font: 16px/1.5 sans-serif; max-width: 54em; margin: auto; padding: 1em }}
img {{ max-width: 100% }}
pre {{ background: #8882; padding: .7em; overflow-x: auto }}
table {{ border-collapse: collapse }}
th, td {{ border: 1px solid #8886; padding: .25em .6em; text-align: left; vertical-align: top }}
</style></head><body>
<nav><a href="{home}index.html">Weighted Bayes</a></nav>
{body}</body></html>
"""


def build_help(target: Path, doc: Path = DOC) -> None:
    """Replace the folder `target` with the pages and images of `doc`, and an index."""
    shutil.rmtree(target, ignore_errors=True)
    shutil.copytree(doc, target, ignore=shutil.ignore_patterns("*.md"))
    links = {"widgets": "", "manual": ""}
    for source in _in_reading_order(doc):
        path = source.relative_to(doc).with_suffix(".html")
        title, body = _render(source, doc)
        page = PAGE.format(title=title, home="../" * (len(path.parts) - 1), body=body)
        with replacing(target / path) as temporary:
            temporary.write_text(page, encoding="utf-8")
        # Orange finds a widget's page by the link that is captioned with the widget's name.
        section = "widgets" if path.parent.name == "widgets" else "manual"
        links[section] += f'<li><a href="{path.as_posix()}">{title}</a></li>\n'
    body = "".join(
        f'<section id="{section}"><h2>{section.title()}</h2><ul>\n{items}</ul></section>\n'
        for section, items in links.items()
    )
    index = PAGE.format(title="Weighted Bayes", home="", body=body)
    with replacing(target / "index.html") as temporary:
        temporary.write_text(index, encoding="utf-8")


def _in_reading_order(doc: Path) -> list[Path]:
    """Return the pages in the order of the README's contents, which are its last links to them."""
    readme = (doc.parent / "README.md").read_text(encoding="utf-8")
    pages = sorted(doc.rglob("*.md"))
    return sorted(pages, key=lambda page: readme.rfind(f"(doc/{page.relative_to(doc).as_posix()})"))


def _render(source: Path, doc: Path) -> tuple[str, str]:
    """Return a page's first heading and its HTML."""
    markdown = MarkdownIt().enable("table")
    tokens = markdown.parse(source.read_text(encoding="utf-8"))
    headings = []
    for i, token in enumerate(tokens):
        if token.type == "heading_open":
            headings.append(tokens[i + 1].content)
            token.attrSet("id", re.sub(r"[^\w -]", "", headings[-1].lower()).replace(" ", "-"))
        for child in token.children or ():
            if child.type == "link_open":
                _relink(child, source, doc)
    return escape(headings[0]), markdown.renderer.render(tokens, markdown.options, {})


def _relink(link: Token, source: Path, doc: Path) -> None:
    url = urlsplit(str(link.attrs["href"]))
    if url.scheme:
        return
    if (source.parent / url.path).resolve().is_relative_to(doc.resolve()):
        link.attrs["href"] = url._replace(path=re.sub(r"\.md$", ".html", url.path)).geturl()
    else:
        del link.attrs["href"]  # the rest of the checkout is not installed
