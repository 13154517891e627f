"""The Attribute Effects widget."""

import numpy as np
from Orange.data import Table
from Orange.widgets import gui
from Orange.widgets.settings import Setting
from Orange.widgets.utils.annotated_data import ANNOTATED_DATA_SIGNAL_NAME, create_annotated_table
from Orange.widgets.widget import Msg, Output, OWWidget

from ..common.messages import listing
from ..model.terms import Term
from ..model.words import text_columns_of
from ..report.effects import Cell, Effect, has_words, rows_in, term_of
from .effects.overlay import DataRows, Overlay
from .effects.selection import SelectingView, Stored, restored, stored, with_rounded_cuts
from .effects.term_list import DRIFT, TermList, headings_of, term_view
from .effects.view import cell_name
from .shared.controls import search_field, stacked
from .shared.messages import report_texts, say, say_all
from .shared.options import Note, OptionBox
from .shared.widget import CONNECT_MODEL, ComparingWidget, progress_of


class OWAttributeEffects(ComparingWidget):
    """Draws what each attribute or pair does to a class, and sends on the selected rows."""

    name = "Attribute Effects"
    description = "See how each attribute or interaction changes the prediction."
    icon = "icons/AttributeEffects.svg"
    priority = 45
    keywords = "attribute effects, shape function, partial dependence, interaction, drift, psi"

    class Outputs:
        selected_data = Output("Selected Data", Table, default=True)
        annotated_data = Output(ANNOTATED_DATA_SIGNAL_NAME, Table)

    class Warning(OWWidget.Warning):
        other_target = Msg("Models with other classes are not drawn.\nLeft out: {}.")
        odd_data = Msg("{}")

    class Information(OWWidget.Information):
        calibrated = Msg("The effects are those before calibration and threshold.\n{}")

    graph_name = "view.picture"
    window_size = 1140, 700

    #: None stands for the default: the last of two classes, or all of more.
    target_class: str | None = Setting(None, schema_only=True)
    #: The chosen term's attributes; none for the overview.
    term_names: list[str] = Setting([], schema_only=True)
    selection: list[Stored] = Setting([], schema_only=True)
    show_intervals: bool = Setting(True)
    auto_commit: bool = Setting(True)
    #: Whether the selection names bins as release 0.2.0 did, and waits for a model to rename them.
    has_old_cuts: bool = Setting(False, schema_only=True)

    settings_version = 2

    @classmethod
    def migrate_settings(cls, settings: dict, version: int | None) -> None:
        if (version or 1) < 2 and settings.get("selection"):
            settings["has_old_cuts"] = True

    def __init__(self) -> None:
        super().__init__()
        self.overlay: Overlay | None = None
        self.term: Term | None = None
        self.terms, self.view = TermList(), SelectingView()
        self._in_overview: list[Term] = []
        self._rows: DataRows | None = None
        self._add_controls()
        self.view.picked.connect(self._pick)
        self.view.opened.connect(self._open)
        self._set_up()

    def _add_controls(self) -> None:
        tooltip = "The widget lists this model's terms, draws its rows, and selects by its bins."
        self.add_model_combo("Leading model", self.lead_changed, tooltip)
        box = OptionBox(self, "Effect on", self._rank)
        tooltip = "A positive effect speaks for this class."
        self.class_combo = box.add_names("target_class", "", tooltip)
        box.add_check("show_intervals", "Show 95% intervals", "Draw each value's interval.")

        box = gui.vBox(self.controlArea, "Attributes and interactions")
        self.search = search_field(self.list_terms)
        self.term_view = term_view(self.terms)
        self.term_view.chosen.connect(lambda row: self._choose(self.terms.terms[row]))
        self.meaning_label = Note()
        stacked(box, self.search, self.term_view, self.meaning_label)
        gui.auto_send(self.buttonsArea, self, "auto_commit")

        self.view.setMinimumSize(600, 420)  # the overview needs that much
        self.hint_label = Note()
        self.mainArea.layout().addWidget(self.view, 1)
        self.mainArea.layout().addWidget(self.hint_label)

    def handleNewSignals(self) -> None:
        self._set_up()
        self.commit.now()

    def lead_changed(self) -> None:
        """List the terms of another of the models."""
        self._set_up()
        self.commit.deferred()

    def _set_up(self) -> None:
        self.unwrap_models()
        rules = [f"{model.name}: {model.rule}" for model in self.ours if model.is_wrapped]
        say(self.Information.calibrated, "\n".join(rules))
        self._count_data()
        self._rank()

    def _count_data(self) -> None:
        """Match Data to the leading model, in the background."""
        self.cancel()
        self.Error.unfit_data.clear()
        self._take(None)
        if self.ours and self.data:
            model, data = self.ours[self.lead].model, self.data
            self.start(lambda state: DataRows(model, data, progress_of(state)))

    def _take(self, rows: DataRows | None) -> None:
        self._rows, cautions = rows, rows.cautions if rows else []
        say_all(self.Warning.odd_data, cautions, "The data differs from the model's training rows")
        self.terms.drift = {(): rows.score_drift, **rows.drift} if rows else {}

    def on_done(self, rows: DataRows) -> None:
        self._take(rows)
        self.list_terms()
        self.redraw()
        if self.cells:
            self.commit.now()

    def _rank(self) -> None:
        cards = [each.model.scorecard for each in self.ours]
        overlay = Overlay(cards, self.labels, self.lead, self.target_class) if cards else None
        self.overlay, choices = overlay, overlay.choices if overlay else []
        say(self.Warning.other_target, listing(overlay.left_out if overlay else []))
        titles = {name: "(All classes)" if name is None else name for name in choices}
        self.class_combo.offer(titles, choices.index(overlay.target) if overlay else 0)
        self.terms.headings = headings_of(overlay.card if overlay else None)
        meaning = self.terms.headings[1].meaning
        if overlay and text_columns_of(overlay.card) and not has_words(overlay.card):
            meaning += " A word is compared only with the other words of its text."
        self.meaning_label.say(meaning)
        self.term = term_of(overlay.card, self.term_names) if overlay else None
        if overlay and self.term and self.has_old_cuts:
            self.selection = with_rounded_cuts(overlay.card, self.selection)
            self.has_old_cuts = False
        self.list_terms()
        self.redraw()

    def list_terms(self) -> None:
        """Fill the list with the terms that the search finds."""
        self.terms.set_terms(self.overlay.ranking if self.overlay else [], self.search.text())
        self.term_view.setColumnHidden(DRIFT, self._rows is None)
        rows = (i for i, term in enumerate(self.terms.terms) if term is self.term)
        self.term_view.select_line(next(rows, -1))

    def _open(self, index: int) -> None:
        self._choose(self._in_overview[index])
        self.list_terms()

    def _choose(self, term: Term | None) -> None:
        if self.overlay and term is not self.term:
            self.term, self.term_names = term, list(term.features) if term else []
            had_selection, self.selection = bool(self.selection), []
            self.redraw()
            if had_selection:
                self.commit.deferred()

    def redraw(self) -> None:
        """Draw the chosen term, or the overview."""
        plots, small = [], False
        if self.overlay and self.term:
            plots = [self.overlay.effects(self.term)]
        elif self.overlay:
            self._in_overview, plots = self.overlay.overview()
            small = not has_words(self.overlay.card)
        known = any(effect.margins is not None for effects in plots for effect in effects)
        self.controls.show_intervals.setEnabled(known)
        if not self.show_intervals:
            plots = [[effect._replace(margins=None) for effect in effects] for effects in plots]
        if self._rows is not None:
            plots = [[self._rows.over(effects[0]), *effects[1:]] for effects in plots]
        self.view.mark(())
        if plots:
            self.view.show_effects(plots, small)
        else:
            self.view.show_text("No attribute has an effect." if self.overlay else CONNECT_MODEL)
        self.view.mark(self.cells)
        self.hint_label.say(self._hint(plots[0]) if plots else "")

    def _hint(self, effects: list[Effect]) -> str:
        """Say what a click does."""
        if self.term is None:
            outline = (
                " The orange outline shows Data, drawn over the training rows." if self.data else ""
            )
            return f"Click on a term to see it in full.{outline}"
        if len(self.term.features) == 2 and effects[0].target != effects[-1].target:
            return "Choose one class to see the rows and intervals, and to select cells."
        if not self.data:
            return "Connect Data to see its drift, and to send out the rows that you select."
        return "Click or drag to select rows. Ctrl or Shift adds to the selection."

    @property
    def cells(self) -> list[Cell]:
        """The selected cells that the chosen term still has."""
        if not self.overlay or not self.term:
            return []
        return restored(self.overlay.card, self.term, self.selection)

    def _pick(self, cells: list[Cell], adding: bool) -> None:
        if not self.overlay or not self.term:
            if cells:  # a bar among the strongest words
                self._open(cells[0][0])
            return
        old, new = set(self.cells), set(cells)
        if adding:
            new = old - new if new <= old else old | new
        self.selection = stored(self.overlay.card, self.term, sorted(new))
        self.view.mark(self.cells)
        self.commit.deferred()

    def _selected_rows(self) -> np.ndarray:
        if not self.cells or not self.term or not self.overlay or self._rows is None:
            return np.zeros(0, dtype=int)
        return rows_in(self.overlay.card, self.term, self.cells, self._rows.X)

    @gui.deferred
    def commit(self) -> None:
        rows = self._selected_rows()
        self.Outputs.selected_data.send(self.data[rows] if self.data and len(rows) else None)
        self.Outputs.annotated_data.send(create_annotated_table(self.data, rows))

    def _drift_text(self) -> str:
        """Give the chosen term's drift, or else the score's and that of the terms on show."""
        shown = [self.term] if self.term else self._in_overview
        names = ({} if self.term else {(): "the score"}) | {t.features: t.name for t in shown}
        known = {name: self.terms.drift.get(key, (np.nan,))[0] for key, name in names.items()}
        return ", ".join(f"{name} {psi:.3f}" for name, psi in known.items() if not np.isnan(psi))

    def send_report(self) -> None:
        if not self.overlay:
            return
        selected = [cell_name(self.view.panels[0].effects[0], cell) for cell in self.cells]
        items = {
            "Models": ", ".join(name for name, _, _ in self.overlay.series),
            "Decision": " ".join(f"{m.name}: {m.rule}" for m in self.ours if m.rule),
            "Effect on": self.overlay.target or "all classes",
            "Term": self.term.name if self.term else "the strongest",
            "Drift of Data (PSI)": self._drift_text(),
            "Selected": listing(selected, 10),
        }
        report_texts(self, "", items)
        self.report_plot()
