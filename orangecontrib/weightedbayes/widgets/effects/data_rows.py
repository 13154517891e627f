"""The rows of Data as the leading model reads them, beside its training rows."""

import numpy as np
from Orange.data import Table

from ...common.blocks import Progress
from ...common.messages import collecting_cautions
from ...learners.model import ScorecardModel
from ...report.effects import Effect
from ...report.validation import Validator


class DataRows:
    """Counts a table in each term's entries.

    Attributes
    ----------
    X : matrix of shape (rows, features)
    cautions : list of str
        What did not fit in matching the rows.
    drift : dict
        By a term's features: its stability index, and the index that chance seldom passes.
    score_drift : (float, float)
    """

    def __init__(self, model: ScorecardModel, data: Table, progress: Progress) -> None:
        card, domain = model.scorecard, data.domain
        with collecting_cautions() as self.cautions:
            self.X = model.match(data)
        validator = Validator(card)
        validator.add(self.X, None, data.W if data.has_weights() else None, progress)
        names = [variable.name for variable in (*domain.variables, *domain.metas)]
        found = validator.result(columns=None if card.preprocessed else names)
        assert found.drift is not None and found.pair_drift is not None
        figures = (part[["psi", "chance"]].to_numpy() for part in (found.drift, found.pair_drift))
        pairs = np.vstack(list(figures)).tolist()
        self.drift = {
            term.features: tuple(own) for term, own in zip(card.terms, pairs, strict=True)
        }
        self._texts = card.about.text_weights or ()
        self.score_drift = found.score_psi, found.score_chance
        self._counts, self._total = found.counts, data.total_weight()
        self._training_total = 0.0 if card.class_counts is None else card.class_counts.sum()

    def over(self, effect: Effect) -> Effect:
        """Add these rows to an effect of the leading model, scaled to its number of rows."""
        first, *second = effect.features
        if second or effect.rows is None:
            return effect
        if effect.lists_words:
            start = f"{first.name}: " if first.name in self._texts else ""
            words = (self._counts[(start + word,)][1:-1].sum() for word in first.labels)
            rows, total = np.array([*words, 0]), self._training_total
        elif np.isnan(self.drift[(first.name,)][0]):
            return effect
        else:
            rows, total = self._counts[(first.name,)].sum(axis=-1), effect.rows.sum()
        return effect._replace(new_rows=rows * total / self._total)
