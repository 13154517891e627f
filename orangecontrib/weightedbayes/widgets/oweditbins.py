"""The Edit Bins widget."""

from concurrent.futures import CancelledError
from contextlib import suppress
from functools import lru_cache
from html import escape
from math import nan
from typing import Any

from AnyQt.QtCore import QSignalBlocker, QSize, Qt
from AnyQt.QtGui import QKeySequence
from AnyQt.QtWidgets import QGraphicsScene, QLineEdit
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
from .bins.editor import Panel, Reading, button
from .bins.edits import Bins, Edit, History
from .bins.measures import ATTRIBUTES, BINS, Binned
from .charts.lines import Lines, LineView, text_of
from .charts.style import class_colors
from .charts.widget import (
    PlotWidget,
    add_combo,
    check_sql_input,
    make_room,
    progress_of,
    wrong_models,
)
from .learning.texts import as_text

#: So many attributes stay sorted, to switch between at once.
KEPT_OPEN = 4
MOST_REPORTED = 200


def _survey(
    data: Table, card: Card | None, edits: dict[str, Edit], state: TaskState
) -> dict[str, Binned]:
    """Hand over the prepared data, so that editing can begin, and then bin every attribute."""
    state.set_partial_result(attributes := Attributes(data, card, edits))
    found, advance, edits = {}, progress_of(state), attributes.applying(edits)
    with suppress(CancelledError):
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
        unfit_data = Msg("{}")
        bad_text = Msg("{}")

    class Warning(OWWidget.Warning):
        unused_model = Msg("{}")
        unused_edits = Msg("{}")

    class Information(OWWidget.Information):
        identifiers = Msg("{}")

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
        self.panel.refused.connect(self._refuse)
        self.handleNewSignals()

    def _add_controls(self) -> None:
        box = gui.vBox(self.controlArea, "Attributes")
        self.search = QLineEdit(placeholderText="Filter...", clearButtonEnabled=True)
        self.list_view = LineView(self.lines, sortable=True)
        self.list_view.setMinimumWidth(310)
        self.search.textChanged.connect(self._filter)
        self.list_view.selectionModel().selectionChanged.connect(self._row_chosen)
        box.layout().addWidget(self.search)
        box.layout().addWidget(self.list_view)
        box = gui.vBox(self.controlArea, "Rate and evidence for")
        self.class_combo = add_combo(
            box, self.set_class, "This class is compared with all other classes together."
        )
        gui.checkBox(
            box,
            self,
            "learns_blanks",
            "KL weight counts missing values",
            callback=self._judge_anew,
            tooltip="Tick this to see the weights of a learner that learns from missing values. It "
            "does not change the learner.",
        )
        gui.auto_apply(self.buttonsArea, self, "auto_commit")

        self.undo_button = button("Undo", "Undo the last edit.", self.undo)
        self.redo_button = button("Redo", "Repeat the edit that was undone.", self.redo)
        self.reset_all_button = button(
            "Reset All", "Remove the edits of all attributes.", self.reset_all
        )
        self.undo_button.setShortcut(QKeySequence.Undo)
        self.redo_button.setShortcut(QKeySequence.Redo)
        for part in self.undo_button, self.redo_button, self.reset_all_button:
            self.panel.buttons.layout().addWidget(part)
        self.mainArea.layout().addWidget(self.panel)
        make_room(self)

    def sizeHint(self) -> QSize:
        return QSize(1120, 720)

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
        self.Warning.unused_model(problem, shown=bool(problem))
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
        self.Error.unfit_data(as_text(str(error) or repr(error), "The data cannot be used."))
        self.commit.now()

    def _take(self, attributes: Attributes | None, hint: str) -> None:
        self.attributes, self._binned, self._worth = attributes, {}, {}
        self.panel.show_nothing(hint)
        self.lines.show_lines([])
        self.class_combo.clear()
        left_out = attributes.identifiers if attributes else []
        text = f"Identifiers, in which nearly every row differs, are left out: {listing(left_out)}."
        self.Information.identifiers(as_text(text, "Identifiers."), shown=bool(left_out))
        self._open = lru_cache(KEPT_OPEN)(attributes.open) if attributes else None
        if attributes:
            classes = [
                c for c, n in zip(attributes.classes, attributes.class_rows, strict=True) if n
            ]
            self.class_combo.addItems(classes)
            chosen = classes.index(self.target_class) if self.target_class in classes else -1
            self.class_combo.setCurrentIndex(chosen % len(classes))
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
        target = classes.index(self.class_combo.currentText())
        return Reading(classes, colors, target, self.learns_blanks)

    def _show(self) -> None:
        name, edits = self._name, self._applying()
        self.Error.bad_text.clear()
        if self.attributes and self._open and name:
            origin = "The bins shown are the model's." if self.attributes.in_model(name) else ""
            if origin and self.attributes.has_density(name):
                origin = "The model has a density, which your own bins would replace."
            if origin and self.attributes.pools_categories(name):
                origin = 'The model pools the rare categories as "(other)".'
            if not origin and self.attributes.features[name].categories is None:
                origin = "The bins shown were found by entropy (MDL)."
            self.panel.show_attribute(self._open(name), edits.get(name), self._reading, origin)
            assert self.panel.binned is not None
            self._binned[name] = self.panel.binned
            self._worth.pop(name, None)
            self._list()
        unused = [name for name in self.edits if name not in edits] if self.attributes else []
        text = f"The edits of {listing(unused)} do not apply to this data. They stay saved."
        self.Warning.unused_edits(as_text(text, "Some edits do not apply."), shown=bool(unused))
        self.undo_button.setEnabled(bool(self.history.done))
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

    def _filter(self, text: str) -> None:
        with QSignalBlocker(self.list_view.selectionModel()):  # Qt would choose a neighbour
            self.list_view.model().setFilterFixedString(text.strip())
        self._select_row()

    def _select_row(self) -> None:
        view, names = self.list_view, [line[0] for line in self.lines.lines]
        if self._name in names:
            index = view.model().mapFromSource(self.lines.index(names.index(self._name), 0))
            if index.isValid():
                view.setCurrentIndex(index)
            else:
                view.clearSelection()

    def _row_chosen(self) -> None:
        for index in self.list_view.selectionModel().selectedRows():
            if (name := index.data(Qt.UserRole)) != self._name:
                self.choose(name)

    def choose(self, name: str) -> None:
        """Show another attribute."""
        self.attribute = name
        self._show()

    def set_class(self, index: int) -> None:
        """Give rates and evidence for another class."""
        self.class_combo.setCurrentIndex(index)
        self.target_class = self.class_combo.itemText(index)
        self._judge_anew()

    def _judge_anew(self) -> None:
        self._worth = {}
        self._show()

    def _refuse(self, problem: str) -> None:
        self.Error.bad_text(as_text(problem, "The text cannot be read."), shown=bool(problem))

    def set_edit(self, edit: Edit | None) -> None:
        """Keep an edit of the attribute on show, or with None drop its edits."""
        name, edits = self._name, dict(self.history.edits)
        attribute = self.panel.attribute
        if edit is None or (attribute and edit == attribute.start and not edit.says_anything):
            edits.pop(name, None)
        else:
            edits[name] = edit
        self.history.change(name, edits)
        self._edited(name)

    def mark_everywhere(self, codes: tuple[float, ...]) -> None:
        """Make codes special in every number, as one step."""
        edits, applying = dict(self.history.edits), self._applying()
        for name, feature in self.attributes.features.items() if self.attributes else ():
            if feature.kind == Numeric.kind:
                edit = applying.get(name, Edit(feature.kind))
                edits[name] = edit._replace(special=tuple(sorted({*edit.special, *codes})))
        self.history.change(self._name, edits)
        self._edited(self._name)

    def reset_all(self) -> None:
        """Drop all edits, also those of other data."""
        self.history.change(self._name, {})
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

    @property
    def picture(self) -> QGraphicsScene:
        """The plot, as Orange saves and reports it."""
        return self.panel.view.picture()

    def send_report(self) -> None:
        """Report the edits, and the attribute on show."""
        edits = self._applying() if self.attributes else self.history.edits
        items = {escape(name): escape(str(edit)) for name, edit in edits.items()}
        self.report_items("Edits", items or {"Edited attributes": "None"})
        if self.panel.binned is None:
            return
        missing = "counted" if self.learns_blanks else "ignored"
        judged = {"Class": escape(self.class_combo.currentText()), "Missing values in KL": missing}
        self.report_items(escape(self.panel.headline.text()), judged)
        self.report_plot()
        lines = self.panel.lines.lines
        cells = [
            [escape(text) for text in map(text_of, BINS, line)] for line in lines[:MOST_REPORTED]
        ]
        self.report_table("", [[heading.title for heading in BINS], *cells], header_rows=1)
        if len(lines) > len(cells):
            self.report_caption(f"And {len(lines) - len(cells):,} more.")
