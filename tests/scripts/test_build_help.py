"""F1 finds a page for each widget, and the pages need no network."""

import re
from urllib.parse import unquote, urlsplit

import pytest
from AnyQt.QtCore import QUrl
from orangecanvas.help import HelpManager
from orangecanvas.help.provider import HtmlIndexProvider

from scripts.build_help import build_help
from scripts.running import our_widgets, registry


@pytest.fixture(scope="module")
def built(tmp_path_factory):
    folder = tmp_path_factory.mktemp("a {folder}") / "help"
    build_help(folder)
    return folder


def test_each_widget_has_a_complete_page(built):
    assert len(our_widgets()) == 15
    provider = HtmlIndexProvider(QUrl.fromLocalFile(str(built / "index.html")))
    for widget in our_widgets():
        with open(provider.search(widget).toLocalFile(), encoding="utf-8") as file:
            page = file.read()
        assert f">{widget.name}</h1>" in page and "<img" in page
        signals = [signal.name for signal in (*widget.inputs, *widget.outputs)]
        for word in ("Inputs", "Outputs", "Example", *signals):
            assert word in page, (widget.name, word)


def test_the_index_has_the_order_in_which_a_student_reads(built):
    index = (built / "index.html").read_text(encoding="utf-8")
    pages = ["weighted-naive-bayes", "export-model", "first-lab", "scripting", "changelog"]
    assert sorted(pages, key=lambda page: index.index(f"{page}.html")) == pages


def test_the_installed_package_has_the_help():
    manager = HelpManager()
    manager.set_registry(registry())
    for widget in our_widgets():
        url = manager.search({"id": widget.qualified_name})
        with open(url.toLocalFile(), encoding="utf-8") as file:
            assert f">{widget.name}</h1>" in file.read()


def test_images_are_local_and_links_lead_somewhere(built):
    for page in built.rglob("*.html"):
        for kind, link in re.findall(r' (href|src)="(.*?)"', page.read_text(encoding="utf-8")):
            url = urlsplit(link)
            if kind == "href" and url.scheme:
                continue
            target = page.parent / unquote(url.path or page.name)
            assert target.is_file(), (page.name, link)
            if url.fragment:
                assert f'id="{url.fragment}"' in target.read_text(encoding="utf-8"), link


def test_a_link_out_of_the_manual_becomes_text_and_old_pages_go(tmp_path):
    (tmp_path / "doc").mkdir()
    (tmp_path / "doc" / "a.md").write_text("# A & B\n[out](../README.md) [in](a.md#a--b)", "utf-8")
    (tmp_path / "README.md").touch()
    (tmp_path / "help").mkdir()
    (tmp_path / "help" / "old.html").touch()
    build_help(tmp_path / "help", tmp_path / "doc")
    assert sorted(path.name for path in (tmp_path / "help").iterdir()) == ["a.html", "index.html"]
    page = (tmp_path / "help" / "a.html").read_text("utf-8")
    assert '<a>out</a> <a href="a.html#a--b">in</a>' in page
    assert '<h1 id="a--b">A &amp; B</h1>' in page
