"""The sheet of normal and kernel densities, and the formulas that read a number off them."""

from collections.abc import Callable

import numpy as np

from ...model.card import Card
from ...model.gaussian import GaussianTerm
from ...model.kernel import KernelTerm
from ...model.terms import Term
from ...report.effects import known_classes
from .sheet import Sheet

#: From a class and the address of a number, the formula of that number's effect on the class.
Effect = Callable[[int, str], str]
LABEL, CLASSES = 1, 2


class Densities:
    """Writes a block of rows for each density, with a column for each class that had rows."""

    def __init__(self, sheet: Sheet, card: Card) -> None:
        self.sheet, self.card, self.possible, self.row = sheet, card, known_classes(card), 1
        sheet.put_row(0, 0, ["Attribute", "Figure"], "head")
        sheet.put_row(0, CLASSES, [card.classes[k] for k in self.possible], "head right")
        sheet.raw.set_column(0, LABEL, 26)
        sheet.raw.set_column(CLASSES, CLASSES + len(self.possible), 14)
        sheet.raw.freeze_panes(1, 0)

    def write(self, term: Term) -> Effect | None:
        """Write a term's density, if it has one."""
        if isinstance(term, GaussianTerm):
            return self._normal(term)
        return self._kernel(term) if isinstance(term, KernelTerm) else None

    def _put(self, term: Term, label: str | float, figures: np.ndarray) -> int:
        self.sheet.put_row(self.row, 0, [term.name, label], "left")
        self.sheet.put_row(self.row, CLASSES, figures[self.possible])
        self.row += 1
        return self.row - 1

    def _normal(self, term: GaussianTerm) -> Effect:
        figures = term.parameters | {"P(a number | c)": term.shares}
        rows, n = [self._put(term, *figure) for figure in figures.items()], len(self.possible)
        low, high = (repr(end).upper() for end in term.reach)

        def effect(k: int, number: str) -> str:
            def logs(column: int, n_columns: int) -> str:
                mean, sd, share = (self.sheet.span(row, column, 1, n_columns) for row in rows)
                # LibreOffice gives an error where a power underflows.
                distance = f"ABS(MEDIAN({low},{number},{high})-{mean})/{sd}+1E-100"
                return f"LN({share})-LN({sd})-({distance})^2/2"

            leads = f"{logs(CLASSES + self.possible.index(k), 1)}-({logs(CLASSES, n)})"
            return f"{repr(term.weight).upper()}*SUMPRODUCT({leads})/{max(n - 1, 1)}"

        return effect

    def _kernel(self, term: KernelTerm) -> Effect:
        self.sheet.put_row(self.row, 0, [term.name, "effects at these numbers:"], "bold")
        first = self.row = self.row + 1
        scores, size = term.curve(term.grid), len(term.grid)
        effects = [self.card.effects(scores, k) for k in range(len(self.card.classes))]
        for point, own in zip(term.grid.tolist(), np.transpose(effects), strict=True):
            self._put(term, point, own)

        def effect(k: int, number: str) -> str:
            # Each of the grid's steps adds the share of its rise that lies below the number.
            column = CLASSES + self.possible.index(k)
            low, high, before, after = (
                self.sheet.span(first + up, own, size - 1)
                for own in (LABEL, column)
                for up in (0, 1)
            )
            share = f"({number}>={high})+({number}>{low})*({number}<{high})*"
            share += f"(MEDIAN(MIN({low}),{number},MAX({high}))-{low})/({high}-{low})"
            return f"{self.sheet.span(first, column)}+SUMPRODUCT({share},{after}-{before})"

        return effect
