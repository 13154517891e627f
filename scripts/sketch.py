"""Writes a workflow that opens without Orange's security prompt.

The canvas would save each widget's pickled contexts. Here only the given settings are saved,
and the list of files is the one pickle, of a type that Orange trusts.
"""

from pathlib import Path
from typing import Any

from orangecanvas.scheme import Scheme, SchemeLink, SchemeNode, SchemeTextAnnotation
from orangecanvas.scheme.readwrite import PickleFallback
from orangecanvas.utils import name_lookup
from orangewidget.utils.filedialogs import RecentPath

from orangecontrib.weightedbayes.common.writing import replacing

from .running import registry


class Sketch:
    """A workflow whose widgets are only described, never created."""

    def __init__(self, title: str, description: str) -> None:
        self._scheme = Scheme(title=title, description=description)

    def add(self, name: str, x: int, y: int, title: str = "", **settings: Any) -> SchemeNode:
        """Place a widget. A setting that is not given takes the value that the user last had."""
        (kind,) = (
            w for w in registry().widgets() if w.name == name and "Obsolete" not in w.category
        )
        settings["__version__"] = name_lookup(kind.qualified_name).settings_version
        node = SchemeNode(kind, title or name, (x, y), settings)
        self._scheme.add_node(node)
        return node

    def add_file(self, x: int, y: int, *paths: str) -> SchemeNode:
        """Place a File widget that opens the first path: Orange's data set, or ours in data/."""
        recent = [
            RecentPath("", "basedir" if path.startswith("data/") else "sample-datasets", path)
            for path in paths
        ]
        return self.add("File", x, y, recent_paths=recent, source=0)

    def link(self, source: SchemeNode, output: str, sink: SchemeNode, input_: str = "") -> None:
        """Link an output to an input, by default to the one of the same name."""
        channels = source.output_channel(output), sink.input_channel(input_ or output)
        self._scheme.add_link(SchemeLink(source, channels[0], sink, channels[1]))

    def note(self, x: int, y: int, width: int, text: str) -> None:
        """Write on the canvas, in Markdown."""
        note = SchemeTextAnnotation((x, y, width, 40), text, "text/markdown", {"size": 14})
        self._scheme.add_annotation(note)

    def save(self, path: Path) -> None:
        """Write the .ows file."""
        with replacing(path) as temporary, temporary.open("wb") as file:
            self._scheme.save_to(file, pretty=True, pickle_fallback=PickleFallback.RESTRICTED)
