"""The editor of one attribute: its figures, its plot, its buttons and its table."""

from collections.abc import Collection

from AnyQt.QtCore import QItemSelectionModel, Qt, pyqtSignal
from AnyQt.QtWidgets import QLineEdit, QMenu, QSplitter, QVBoxLayout, QWidget
from Orange.widgets import gui

from ...common.messages import counted
from ...features import Numeric
from ..charts.chart import Chart
from ..charts.style import one_line
from ..shared.controls import button, side_by_side, stacked
from ..shared.lines import Lines, LineView, bold_font
from ..shared.options import Note
from .attributes import Categories, Numbers
from .dragging import BinsView
from .drawing import Drawing, Guide
from .edits import Edit, read, written
from .measures import BINS, Binned, Reading, figure, lines_of

FOR_NUMBERS = "Drag a cut point. Double-click to add or remove one. Ctrl+click selects many bins."
FOR_CATEGORIES = "Ctrl+click selects several categories to merge."


class Panel(QWidget):
    """Shows an attribute under an edit. It proposes edits, and is shown the result."""

    #: An Edit, or None to drop the attribute's.
    proposed = pyqtSignal(object)
    #: Codes that are to be special in all numbers.
    marked_everywhere = pyqtSignal(tuple)
    #: What is wrong with typed text.
    refused = pyqtSignal(str)

    def __init__(self) -> None:
        super().__init__()
        self.attribute: Categories | Numbers | None = None
        self.binned: Binned | None = None
        self._reading = Reading((), (), 0, False)
        self._edit: Edit | None = None
        self._dragged: Edit | None = None
        self._start: Binned | None = None
        self._guide: Guide | None = None
        self.view, self.lines = BinsView(), Lines(BINS)
        self.table = LineView(self.lines)
        self.table.setSelectionMode(LineView.ExtendedSelection)
        self.headline, self.state, self.hint = Note(), Note(), Note()
        self._add_controls()
        self._lay_out()
        self.table.selectionModel().selectionChanged.connect(self._selection_changed)
        self.view.picked.connect(self._pick)
        self.view.dragged.connect(self._drag)
        self.view.dropped.connect(self._drop)
        self.view.cut_added.connect(self._add_cut)
        self.view.cut_removed.connect(self._remove_cut)

    def _add_controls(self) -> None:
        self.split_button = button(
            "Split",
            "Add the most informative cut point to the selected bin, or split a group. If missing "
            "values were merged into it, they are taken out first.",
            lambda: self.proposed.emit(self._split()),
        )
        self.merge_button = button(
            "Merge",
            "Merge the selected neighbouring bins or categories. Missing values can be merged too.",
            lambda: self.proposed.emit(self._merged()),
        )
        self.fix_button = button(
            "Fix",
            "Make the learner use these bins as they are.",
            lambda: self.proposed.emit(self.attribute and self.attribute.fixed(self._edit)),
        )
        self.reset_button = button(
            "Reset", "Remove this attribute's edits.", lambda: self.proposed.emit(None)
        )
        self.cuts_field = QLineEdit(placeholderText="None: one bin", maxLength=2**20)
        self.special_field = QLineEdit(placeholderText="None")
        self.cuts_field.editingFinished.connect(lambda: self._take_typed(self.cuts_field))
        self.special_field.editingFinished.connect(lambda: self._take_typed(self.special_field))
        self.mark_button = button(
            "Mark", "A special code, such as -9 for 'no record', gets a bin of its own."
        )
        self.mark_button.setMenu(menu := QMenu(self))
        menu.aboutToShow.connect(self._list_codes)

    def _lay_out(self) -> None:
        self.headline.setFont(bold_font())
        self.buttons = side_by_side(
            self.split_button, self.merge_button, self.fix_button, self.reset_button
        )
        self.buttons.layout().addStretch()
        self.fields = side_by_side(
            "Cut points:", self.cuts_field, "Special codes:", self.special_field, self.mark_button
        )
        self.fields.layout().setStretch(1, 3)
        splitter = QSplitter(Qt.Vertical, childrenCollapsible=False)
        splitter.addWidget(self.view)
        splitter.addWidget(
            stacked(gui.vBox(None), self.hint, self.buttons, self.fields, self.table)
        )
        splitter.setSizes([340, 300])
        QVBoxLayout(self).setContentsMargins(0, 0, 0, 0)
        stacked(self, self.headline, self.state, splitter)

    def show_nothing(self, text: str) -> None:
        """Show a hint in place of an attribute."""
        self.attribute = self.binned = self._edit = self._dragged = self._guide = None
        self.view.show_chart(Chart(text))
        self.lines.show_lines([])
        for part in self.headline, self.state, self.hint, self.cuts_field, self.special_field:
            part.clear()
        self.fields.setEnabled(False)
        self._selection_changed()

    def show_attribute(
        self, attribute: Categories | Numbers, edit: Edit | None, reading: Reading, origin: str
    ) -> None:
        """Show an attribute. `origin` says whose bins it has without an edit."""
        if attribute is not self.attribute:
            self._start, self._guide = attribute.binned(None), None
            self.table.clearSelection()
        self.attribute, self._edit, self._reading, self._dragged = attribute, edit, reading, None
        is_number = isinstance(attribute, Numbers)
        if edit is None:
            self.state.say(f"Not edited, so each learner finds its own bins. {origin}")
        elif is_number and edit.cuts is None:
            self.state.say("The codes are fixed. Each learner finds its own cut points.")
        else:
            self.state.say("Edited: the learners use these bins.")
        self.hint.say(FOR_NUMBERS if is_number else FOR_CATEGORIES)
        self.fields.setEnabled(is_number)
        self.fields.setVisible(is_number)
        self._draw(edit)
        self._selection_changed()

    def _draw(self, edit: Edit | None) -> None:
        assert self.attribute is not None and self._start is not None
        attribute, reading = self.attribute, self._reading
        binned = self.binned = attribute.binned(edit)
        feature = binned.feature
        if isinstance(attribute, Numbers):
            if self._guide is None or self._guide.slices.feature.special != feature.special:
                self._guide = Guide(attribute.sliced(feature.special), attribute.is_whole)
            self.cuts_field.setText(written(feature.cuts or (), feature))
            self.cuts_field.setCursorPosition(0)
            self.special_field.setText(written(feature.special, feature))
        self.view.show_chart(Drawing(binned, self._guide, reading))
        self.lines.show_lines(lines_of(binned, reading.target, reading.learns_missing))
        weight, value = (
            figure(now) if edit is None else f"{figure(now)} (was {figure(before)})"
            for now, before in zip(reading.worth(binned), reading.worth(self._start), strict=True)
        )
        name = self.fontMetrics().elidedText(one_line(feature.name), Qt.ElideMiddle, 200)
        self.headline.say(f"{name}:  KL weight {weight},  information value {value}")

    @property
    def selection(self) -> Collection[int]:
        """The selected entries."""
        return [index.row() for index in self.table.selectionModel().selectedRows()]

    def _split(self) -> Edit | None:
        # A lone bin needs no selecting.
        alone = isinstance(self.attribute, Numbers) and not self._cuts
        chosen = self.selection or ([0] if alone else [])
        return self.attribute.split(self._edit, chosen) if self.attribute and chosen else None

    def _merged(self) -> Edit | None:
        return self.attribute.merged(self._edit, self.selection) if self.attribute else None

    def _selection_changed(self) -> None:
        attribute, edit = self.attribute, self._edit
        self.view.mark(self.selection)
        self.split_button.setEnabled(self._split() is not None)
        self.merge_button.setEnabled(self._merged() is not None)
        fixed = attribute.fixed(edit) if attribute else None
        self.fix_button.setEnabled(fixed is not None and fixed != edit and fixed.says_anything)
        self.reset_button.setEnabled(edit is not None)

    def _pick(self, entry: int, adds: bool) -> None:
        flags = QItemSelectionModel
        how = (flags.Toggle if adds else flags.ClearAndSelect) | flags.Rows
        self.table.selectionModel().select(index := self.lines.index(entry, 0), how)
        self.table.scrollTo(index)

    @property
    def _cuts(self) -> tuple[float, ...]:
        return (self.binned.feature.cuts if self.binned else None) or ()

    @property
    def _number(self) -> Numbers:
        assert isinstance(self.attribute, Numbers)
        return self.attribute

    def _drag(self, i: int, value: float, slack: float) -> None:
        cuts, cut = self._cuts, self._number.snapped(value, slack)
        moved = (*cuts[:i], cut, *cuts[i + 1 :])
        if moved != cuts and list(moved) == sorted(set(moved)):  # a cut stops at its neighbours
            self._dragged = self._number.with_cuts(self._edit, moved)
            self._draw(self._dragged)

    def _drop(self) -> None:
        if self._dragged is not None:
            self.proposed.emit(self._dragged)

    def _add_cut(self, value: float, slack: float) -> None:
        cuts = [*self._cuts, self._number.snapped(value, slack)]
        self.proposed.emit(self._number.with_cuts(self._edit, cuts))

    def _remove_cut(self, i: int) -> None:
        self.proposed.emit(self._number.merged(self._edit, [i, i + 1]))

    def _take_typed(self, field: QLineEdit) -> None:
        if not isinstance(self.attribute, Numbers) or self.binned is None:
            return
        feature, are_cuts = self.binned.feature, field is self.cuts_field
        if field.text() == written(self._cuts if are_cuts else feature.special, feature):
            self.refused.emit("")
            return
        try:
            values = read(field.text(), feature)
        except ValueError as error:
            self.refused.emit(str(error))
        else:
            change = self.attribute.with_cuts if are_cuts else self.attribute.with_special
            self.proposed.emit(change(self._edit, values))
            if field.hasFocus():  # it would keep Ctrl+Z for itself
                self.view.setFocus()

    def _list_codes(self) -> None:
        assert self.binned is not None
        menu, feature = self.mark_button.menu(), self.binned.feature
        menu.clear()
        rows = dict(self._number.likely_codes)
        for code in sorted({*rows, *feature.special}):
            count = f"   ({counted(rows[code], 'row')})" if code in rows else ""
            action = menu.addAction(written([code], feature) + count)
            action.setCheckable(True)
            action.setChecked(code in feature.special)
            edit = self._number.with_special(self._edit, {code} ^ set(feature.special))
            action.triggered.connect(lambda _, edit=edit: self.proposed.emit(edit))
        menu.addSeparator()
        everywhere = menu.addAction("Mark These in All Numbers")
        everywhere.setEnabled(bool(feature.special) and feature.kind == Numeric.kind)
        everywhere.triggered.connect(lambda: self.marked_everywhere.emit(feature.special))
