"""A feature that counts a word."""

from dataclasses import dataclass

from ...common.messages import require
from ..base import MISSING_LABEL
from ..tokens import RULES
from .number import Numeric, bin_labels, number_texts


@dataclass(frozen=True, kw_only=True)
class Word(Numeric):
    """The count of a word: a column of a bag of words, or counted in the text column `source`.

    Attributes
    ----------
    rule : str or None
        For a word of a text column: which of `tokens.RULES` splits the text. The feature's name is
        then "column: word".
    """

    kind = "word"
    is_required = False
    has_axis = False
    is_count = True

    rule: str | None = None

    @property
    def word(self) -> str | None:
        """The word itself, if it is counted in a text column."""
        word = self.name[len(self.source or "") + 2 :] if self.rule else None
        return MISSING_LABEL if word == "(blank)" else word  # as 0.3.0 named a missing text

    @property
    def labels(self) -> tuple[str, ...]:
        """The names of the bins. The first cut point lies just above 0, and is not shown."""
        if not self.cuts:
            return super().labels
        first, *others = bin_labels(number_texts(self.cuts[1:]))
        return ("absent", f"present, {first}" if others else "present", *others)

    def check(self) -> None:
        """Also check the rule."""
        super().check()
        require(self.rule in (None, *RULES), f"'{self.name}' has an unknown rule for words")
