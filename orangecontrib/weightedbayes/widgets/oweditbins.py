"""The Edit Bins widget."""

from functools import lru_cache
from html import escape
from math import nan
from typing import Any

from AnyQt.QtCore import QSignalBlocker
from AnyQt.QtGui import QKeySequence
from Orange.base import Model
from Orange.data import Table
from Orange.widgets import gui
from Orange.widgets.settings import Setting
from Orange.widgets.utils.concurrent import TaskState
from Orange.widgets.widget import Input, Msg, Output, OWWidget

from ..common.messages import listing
from ..features import Numeric
from ..learners.calibration import unwrap
from ..model.card import Card
from .bins.attributes import Attributes
from .bins.editor import Panel
from .bins.edits import Bins, Edit, History
from .bins.measures import ATTRIBUTES, Binned, Reading
from .charts.style import class_colors
from .shared.controls import button, search_field, stacked
from .shared.lines import Lines, LineView
from .shared.messages import report_texts, say
from .shared.options import OptionBox
from .shared.widget import PlotWidget, check_sql_input, progress_of, wrong_models

#: So many attributes stay sorted, to switch between at once.
KEPT_OPEN = 4


def _survey(
    data: Table, card: Card | None, edits: dict[str, Edit], state: TaskState
) -> dict[str, Binned]:
    """Hand over the prepared data, so that editing can begin, and then bin every attribute."""
    state.set_partial_result(attributes := Attributes(data, card, edits))
    found, advance, edits = {}, progress_of(state), attributes.applying(edits)
    for i, name in enumerate(attributes.features):
        advance(i / len(attributes.features))
        found[name] = attributes.open(name).binned(edits.get(name))
    return found


class OWEditBins(PlotWidget):
    """Edits cut points, groups and special codes, and sends them to a learner as its settings."""

    name = "Edit Bins"
    description = "Move cut points, merge categories and mark special codes, for a learner."
    icon = "icons/EditBins.svg"
    priority = 38
    keywords = "edit bins, binning, coarse classing, weight of evidence, woe, information value"

    class Inputs:
        data = Input("Data", Table)
        model = Input("Model", Model)

    class Outputs:
        bins = Output("Bins", Bins, dynamic=False)

    class Error(PlotWidget.Error):
        bad_text = Msg("{}")

    class Warning(OWWidget.Warning):
        unused_model = Msg("{}")
        unused_edits = Msg("The edits of {} do not apply to this data. They stay saved.")

    class Information(OWWidget.Information):
        identifiers = Msg("Identifiers, in which nearly every row differs, are left out: {}.")

    graph_name = "panel.view.picture"
    window_size = 1120, 720

    #: The fields of each `Edit`, by name. They stay whatever the data.
    edits: dict[str, dict[str, Any]] = Setting({}, schema_only=True)
    attribute: str = Setting("", schema_only=True)
    #: None stands for the last class.
    target_class: str | None = Setting(None, schema_only=True)
    learns_blanks: bool = Setting(False)
    auto_commit: bool = Setting(True)

    def __init__(self) -> None:
        super().__init__()
        self.data: Table | None = None
        self.model: Model | None = None
        self.attributes: Attributes | None = None
        self.history, self.lines, self.panel = History(self.edits), Lines(ATTRIBUTES), Panel()
        self._binned: dict[str, Binned] = {}
        self._worth: dict[str, tuple[float, float]] = {}
        self._add_controls()
        self.panel.proposed.connect(self.set_edit)
        self.panel.marked_everywhere.connect(self.mark_everywhere)
        self.panel.refused.connect(lambda problem: say(self.Error.bad_text, problem))
        self.handleNewSignals()

    def _add_controls(self) -> None:
        self.search = search_field(self._filter)
        self.list_view = LineView(self.lines, sortable=True)
        self.list_view.setMinimumWidth(310)
        self.list_view.chosen.connect(lambda row: self.choose(self.lines.value(row, 0)))
        stacked(gui.vBox(self.controlArea, "Attributes"), self.search, self.list_view)
        box = OptionBox(self, "Rate and evidence for", self._judge_anew)
        tooltip = "This class is compared with all other classes together."
        self.class_combo = box.add_names("target_class", "", tooltip)
        tooltip = "Show the weights that a learner gives if it learns from missing values."
        box.add_check("learns_blanks", "KL weight counts missing values", tooltip)
        gui.auto_apply(self.buttonsArea, self, "auto_commit")

        self.undo_button = button("Undo", "Undo the last edit.", self.undo)
        self.redo_button = button("Redo", "Repeat the edit that was undone.", self.redo)
        self.reset_all_button = button(
            "Reset All", "Remove the edits of all attributes.", lambda: self._change({})
        )
        self.undo_button.setShortcut(QKeySequence.Undo)
        self.redo_button.setShortcut(QKeySequence.Redo)
        stacked(self.panel.buttons, self.undo_button, self.redo_button, self.reset_all_button)
        self.mainArea.layout().addWidget(self.panel)

    @Inputs.data
    @check_sql_input
    def set_data(self, data: Table | None) -> None:
        self.data = data

    @Inputs.model
    def set_model(self, model: Model | None) -> None:
        self.model = model

    def handleNewSignals(self) -> None:
        self.cancel()
        self.Error.unfit_data.clear()
        self._take(None, "Connect Data." if self.data is None else "Reading the data...")
        card = self._card()
        if self.data is None:
            self.commit.now()
        else:
            self.start(_survey, self.data, card, self.history.edits)

    def _card(self) -> Card | None:
        found, problem = unwrap(self.model), ""
        if self.model is not None and found is None:
            problem = f"The model is ignored. {wrong_models([self.model])}"
        elif found and found.model.scorecard.preprocessed:
            problem = "The model is ignored: its bins are those of preprocessed columns."
        say(self.Warning.unused_model, problem)
        return found.model.scorecard if found and not problem else None

    def on_partial_result(self, attributes: Attributes) -> None:
        """Show the prepared data."""
        self._take(attributes, "The data has no attributes to bin.")
        self.commit.now()
        self.setInvalidated(False)  # no learner need wait for the list's figures

    def on_done(self, binned: dict[str, Binned]) -> None:
        """List all attributes' figures."""
        self._binned = binned | self._binned  # an edit may have come meanwhile
        self._list()

    def on_exception(self, error: Exception) -> None:
        """Say why the data cannot be used."""
        self._take(None, "")
        super().on_exception(error)
        self.commit.now()

    def _take(self, attributes: Attributes | None, hint: str) -> None:
        self.attributes, self._binned, self._worth = attributes, {}, {}
        self.panel.show_nothing(hint)
        self.lines.show_lines([])
        say(self.Information.identifiers, listing(attributes.identifiers if attributes else []))
        self._open = lru_cache(KEPT_OPEN)(attributes.open) if attributes else None
        classes = attributes.seen_classes if attributes else []
        self.class_combo.offer_names(classes, otherwise=len(classes) - 1)
        self._show()

    def _applying(self) -> dict[str, Edit]:
        return self.attributes.applying(self.history.edits) if self.attributes else {}

    @property
    def _name(self) -> str:
        """The attribute on show: the chosen one, or the first while the data lacks that."""
        names = self.attributes.features if self.attributes else {}
        return self.attribute if self.attribute in names else next(iter(names), "")

    @property
    def _reading(self) -> Reading:
        assert self.attributes is not None and self.data is not None
        classes, colors = self.attributes.classes, class_colors(self.data.domain.class_var)
        target = classes.index(self.class_combo.currentData())
        return Reading(classes, colors, target, self.learns_blanks)

    def _show(self) -> None:
        name, edits = self._name, self._applying()
        self.Error.bad_text.clear()
        if self.attributes and self._open and name:
            origin = self.attributes.origin(name)
            self.panel.show_attribute(self._open(name), edits.get(name), self._reading, origin)
            assert self.panel.binned is not None
            self._binned[name] = self.panel.binned
            self._worth.pop(name, None)
            self._list()
        unused = [name for name in self.edits if name not in edits] if self.attributes else []
        say(self.Warning.unused_edits, listing(unused))
        self.undo_button.setEnabled(len(self.history.steps) > 1)
        self.redo_button.setEnabled(bool(self.history.undone))
        self.reset_all_button.setEnabled(bool(self.edits))

    def _list(self) -> None:
        if not self.attributes:
            return
        reading, names = self._reading, self.attributes.features
        self._worth |= {
            n: reading.worth(b) for n, b in self._binned.items() if n not in self._worth
        }
        self.lines.bold = set(self._applying())
        self.lines.show_lines([(name, *self._worth.get(name, (nan, nan))) for name in names])
        self._select_row()

    def _filter(self) -> None:
        with QSignalBlocker(self.list_view):  # Qt would choose a neighbour
            self.list_view.model().setFilterFixedString(self.search.text().strip())
        self._select_row()

    def _select_row(self) -> None:
        names = [name for name, *_ in self.lines.lines]
        self.list_view.select_line(names.index(self._name) if names else -1)

    def choose(self, name: str) -> None:
        """Show another attribute."""
        self.attribute = name
        self._show()

    def _judge_anew(self) -> None:
        self._worth = {}
        self._show()

    def set_edit(self, edit: Edit | None) -> None:
        """Keep an edit of the attribute on show, or with None drop its edits."""
        name, edits = self._name, dict(self.history.edits)
        attribute = self.panel.attribute
        if edit is None or (attribute and edit == attribute.start and not edit.says_anything):
            edits.pop(name, None)
        else:
            edits[name] = edit
        self._change(edits)

    def mark_everywhere(self, codes: tuple[float, ...]) -> None:
        """Make codes special in every number, as one step."""
        edits, applying = dict(self.history.edits), self._applying()
        for name, feature in self.attributes.features.items() if self.attributes else ():
            if feature.kind == Numeric.kind:
                edit = applying.get(name, Edit(feature.kind))
                edits[name] = edit._replace(special=tuple(sorted({*edit.special, *codes})))
        self._change(edits)

    def _change(self, edits: dict[str, Edit]) -> None:
        self.history.change(self._name, edits)
        self._edited(self._name)

    def undo(self) -> None:
        """Take the last edit back, and show its attribute."""
        self._edited(self.history.undo())

    def redo(self) -> None:
        """Make the last undone edit again."""
        self._edited(self.history.redo())

    def _edited(self, name: str) -> None:
        before, self.edits = self.edits, self.history.saved
        changed = {n for n in (*before, *self.edits) if before.get(n) != self.edits.get(n)}
        if self.attributes and self._open:
            edits = self._applying()
            for other in (changed - {name}) & self.attributes.features.keys():
                self._binned[other] = self._open(other).binned(edits.get(other))
                self._worth.pop(other, None)
        self.panel.table.clearSelection()
        self.choose(name or self.attribute)
        if changed:
            self.commit.deferred()

    @gui.deferred
    def commit(self) -> None:
        """Send the edits that suit the data. Without data all go, so no learner loses them."""
        bins = Bins(self.history.edits)
        if self.attributes:
            bins = bins.suited(list(self.attributes.features.values()))
        self.Outputs.bins.send(bins if bins.edits else None)

    def send_report(self) -> None:
        """Report the edits, and the attribute on show."""
        edits = self._applying() if self.attributes else self.history.edits
        report_texts(self, "Edits", edits or {"Edited attributes": "None"})
        if self.panel.binned is None:
            return
        missing = "counted" if self.learns_blanks else "ignored"
        judged = {"Class": self.class_combo.currentText(), "Missing values in KL": missing}
        report_texts(self, escape(self.panel.headline.text()), judged)
        self.report_plot()
        self.report_raw(self.panel.lines.html())
