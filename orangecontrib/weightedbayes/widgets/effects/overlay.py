"""What one plot lays over each other: several models' effects, and the rows of Data."""

from collections.abc import Sequence

import numpy as np
from Orange.data import Table

from ...common.blocks import Progress
from ...common.messages import collecting_cautions
from ...learners.converting import column_names
from ...learners.model import ScorecardModel
from ...model.terms import Term
from ...model.words import TextColumn
from ...report.effects import (
    Effect,
    effect_of,
    has_words,
    known_classes,
    ranked,
    ranked_columns,
    shown_classes,
    strongest_words,
    term_of,
    text_effects,
    word_effects,
)
from ...report.plotting.figure import IN_OVERVIEW, WORDS_IN_OVERVIEW
from ...report.validation import Validator
from ...scorecard import Scorecard


def class_names(card: Scorecard) -> list[str]:
    """Return the classes that can be predicted."""
    return [card.classes[i] for i in known_classes(card)]


class Overlay:
    """Models under one that leads, with the class on which their effects are drawn.

    Attributes
    ----------
    card : Scorecard
        The leading model's. Its terms are listed, and its bins and rows are drawn.
    left_out : list of str
        The models that predict something else.
    choices : list of str or None
        The classes to choose from. None stands for all, which only a lone model can show.
    target : str or None
        The one chosen.
    ranking : list of (Term, float)
    """

    def __init__(
        self, cards: Sequence[Scorecard], names: Sequence[str], lead: int, wanted: str | None
    ) -> None:
        self.card, self.left_out, classes = cards[lead], [], class_names(cards[lead])
        #: Each model's name, place among the links, and scorecard; the leading one first.
        self.series = [(names[lead], lead, self.card)]
        for i, card in enumerate(cards):
            if card.target != self.card.target or set(class_names(card)) != set(classes):
                self.left_out.append(names[i])
            elif i != lead:
                self.series.append((names[i], i, card))
        self.choices: list[str | None] = [*classes]
        if len(classes) > 2 and len(self.series) == 1:
            self.choices.insert(0, None)
        default = None if None in self.choices else classes[-1]
        self.target = wanted if wanted in self.choices else default
        self._targets = shown_classes(self.card, self.target)
        self.ranking = ranked(self.card, self._targets)

    def effects(self, term: Term) -> list[Effect]:
        """Return a term's effect on every class, or in every model that has the term."""
        if self.target is None:
            return [effect_of(self.card, term, i) for i in self._targets]
        found, kinds = [], [type(self.card.feature(name)) for name in term.features]
        for name, place, card in self.series:
            own = term_of(card, term.features)
            if own is None or [type(card.feature(n)) for n in term.features] != kinds:
                continue
            effect = effect_of(card, own, card.classes.index(self.target))
            effect = effect if own.features == term.features else effect.transposed()
            found.append(effect._replace(label=name, series=place))
        return found

    def overview(self) -> tuple[list[Term], list[list[Effect]]]:
        """Return the strongest terms, and the effects of each plot. Words share one plot."""
        if not has_words(self.card):
            return self._strongest_columns()
        terms = [term for term, size in self.ranking[:WORDS_IN_OVERVIEW] if size]
        if not terms:
            return [], []
        words = [term.name for term in terms]
        if self.target is None:
            return terms, [[word_effects(self.card, words, i) for i in self._targets]]
        effects = [
            word_effects(card, words, card.classes.index(self.target))._replace(label=n, series=i)
            for n, i, card in self.series
            if has_words(card)
        ]
        return terms, [effects]

    def _strongest_columns(self) -> tuple[list[Term], list[list[Effect]]]:
        """A text column has one plot, of the leading model's words, which opens the strongest."""
        card, terms, plots = self.card, [], []
        for part, size in ranked_columns(card, self._targets)[:IN_OVERVIEW]:
            if not size:
                continue
            if not isinstance(part, TextColumn):
                terms.append(part)
                plots.append(self.effects(part))
            elif len(places := strongest_words(card, part, self._targets, 1).places):
                terms.append(card.terms[places[0]])
                effects = text_effects(card, part, self._targets, WORDS_IN_OVERVIEW)
                if self.target is not None:
                    name, place, _ = self.series[0]
                    effects = [effects[0]._replace(label=name, series=place)]
                plots.append(effects)
        return terms, plots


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
        names = column_names(domain)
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
