"""A scorecard as an Orange model."""

from collections.abc import Callable
from functools import cached_property
from typing import TYPE_CHECKING, Any, TypeAlias

import numpy as np
import pandas as pd
from Orange.classification import Model
from Orange.classification.naive_bayes import NaiveBayesModel
from Orange.data import DiscreteVariable, Domain, Instance, StringVariable, Table, Variable
from Orange.util import dummy_callback
from scipy.special import logsumexp, softmax

from ..common.matrices import Matrix
from ..common.messages import caution, listing, scoring
from ..features.cells import codes_of
from ..features.frames import as_frame
from ..fit.dataset import Record
from ..model.card import with_about
from ..model.words import column_weights, without_text
from ..released.fits import Fit as Fit  # pickles of 0.1.0 name it here
from ..released.fits import may_be_aggregate, upgraded
from ..report.explanation import Explanation
from ..report.reasons import reasons
from ..scorecard import Scorecard
from . import stacking
from .alignment import has_words, matched, reads_as_is, same_columns, values_of_array
from .folding import only_binned
from .results import Breakdown, Figures, SearchTrace, frame_of
from .sources import Sources
from .sql import in_memory
from .training_rows import described
from .variables import binned, matrix_of, table_with, variable_of, without_names, word_variable

if TYPE_CHECKING:
    from ..report.validation import Validation

#: A table, one of its rows, or anything that `as_frame` takes.
Rows: TypeAlias = Table | Instance | pd.DataFrame


class ScorecardModel(Model):
    """The model of every learner. All that it knows is in its `scorecard`.

    Get one from a learner, or from `from_scorecard`.

    Parameters
    ----------
    scorecard : Scorecard
    prepared, original : Domain
        The columns after and before the preprocessors.

    Attributes
    ----------
    weight_meaning : str
        How the weights arise, in a sentence.
    scheme : str or None
        The weighted learner's scheme, such as "kl"; None for any other source of weights.
    scaling : {"max", "mean", "none"}
        How the weights were scaled.
    search_trace : SearchTrace or None
        The selective learner's steps, and why it stopped.
    warnings : tuple of str
        What looked wrong in the training data.

    Examples
    --------
    >>> from Orange.data import Table
    >>> from orangecontrib.weightedbayes import WeightedNaiveBayesLearner
    >>> model = WeightedNaiveBayesLearner()(data := Table("titanic"))
    >>> model(data[:2]).tolist()
    [0, 0]
    """

    #: What `__init__` and the cached properties make of the scorecard, and pickles leave out.
    _DERIVED = frozenset(
        {"domain", "used_vals", "weight_meaning", "scheme", "scaling", "search_trace", "warnings"}
        | {"class_prob", "attribute_weights", "part_weights", "_sources", "_figures"}
        | {"_card", "_postponed"}
    )

    def __init__(self, scorecard: Scorecard, prepared: Domain, original: Domain) -> None:
        # NaiveBayesModel's constructor would store what is derived here.
        Model.__init__(self, None, original)
        del self.domain  # it is made when it is first asked for
        #: The scorecard, which predicts the same without its postponed records.
        self._card, self._prepared = scorecard, prepared
        self._postponed: tuple[Record, ...] = ()
        self.used_vals = [np.flatnonzero(np.isfinite(scorecard.intercept))]
        self.original_data: Table | None = None
        self.learner: Any = None
        self._is_aggregate = False
        about = scorecard.about
        self.name = f"{about.learner} naive bayes".strip()
        self.weight_meaning, self.warnings = about.weight_meaning, about.warnings
        self.scheme, self.scaling = about.scheme, about.scaling
        self.search_trace = SearchTrace.of(about.search) if about.search else None

    @property
    def scorecard(self) -> Scorecard:
        """All that the model knows. What only reports need is computed at the first call."""
        for record in self._postponed:
            self._card = with_about(self._card, **record())
        self._postponed = ()
        return self._card

    @cached_property
    def domain(self) -> Domain:
        """The class, and the attributes: binned, unless they are words or have a density."""
        prepared, card = self._prepared, self._card
        columns, has_bins = list(prepared.attributes), not has_words(card)
        for i, feature in enumerate(card.features):
            if has_bins and columns[i].is_continuous and card.terms[i].curve is None:
                columns[i] = binned(columns[i], feature)
        return Domain(columns, prepared.class_var)

    @cached_property
    def class_prob(self) -> np.ndarray:
        """The smoothed prior, after any class weights; 0 for a class with no rows."""
        return softmax(self._card.intercept)

    @staticmethod
    def from_scorecard(scorecard: Scorecard) -> "ScorecardModel":
        """Make an Orange model of a scorecard, such as one that was read from JSON.

        Parameters
        ----------
        scorecard : Scorecard

        Examples
        --------
        >>> from Orange.data import Table
        >>> from orangecontrib.weightedbayes import WeightedNaiveBayesLearner
        >>> model = WeightedNaiveBayesLearner()(Table("titanic"))
        >>> loaded = ScorecardModel.from_scorecard(model.scorecard)
        >>> loaded.attribute_weights == model.attribute_weights
        True
        """
        target = DiscreteVariable(scorecard.target, scorecard.classes)
        table = list(map(variable_of, without_text(scorecard).features))
        words = scorecard.features[len(table) :]
        counts = list(map(word_variable, words))
        texts = list(map(StringVariable, dict.fromkeys(word.source for word in words)))
        original = Domain(table, target, texts)
        return model_of(scorecard, Domain(table + counts, target) if words else original, original)

    def __repr__(self) -> str:
        return f"<{type(self).__name__} of {len(self.attributes)} attributes>"

    def __getstate__(self) -> dict[str, Any]:
        # Orange leaves the training rows out, and without them the learner is of no use.
        state = {**super().__getstate__(), "learner": None, "scorecard": self.scorecard}
        state["original_domain"] = without_names(self._card, self.original_domain, self._prepared)
        return {key: value for key, value in state.items() if key not in self._DERIVED}

    def __setstate__(self, state: dict[str, Any]) -> None:
        if "scorecard" not in state:
            state = upgraded(state, described(state["_prepared"], state["original_domain"]))
        ScorecardModel.__init__(
            self, state["scorecard"], state["_prepared"], state["original_domain"]
        )
        self._is_aggregate = may_be_aggregate(self.scorecard)  # unless the state says
        self.__dict__.update(state)

    @property
    def attributes(self) -> tuple[Variable, ...]:
        """The original variables, in the order of `attribute_weights`."""
        return self._sources.attributes

    @property
    def table_attributes(self) -> tuple[Variable, ...]:
        """The attributes but for text columns, in whose place an explanation has their words."""
        texts = self._card.about.text_weights or ()
        return tuple(v for v in self.attributes if v.name not in texts)

    @cached_property
    def attribute_weights(self) -> dict[str, float]:
        """The weight of each original attribute by name, in column order, pairs shared out.

        An attribute that a preprocessor split has the largest weight of its parts, and one that
        it removed has 0.
        """
        return self._sources.largest(column_weights(self.scorecard))

    @cached_property
    def part_weights(self) -> dict[str, float]:
        """The weight of each original attribute's own table, and then of each pair, by name."""
        card = self.scorecard
        own = self._sources.largest(column_weights(card, shares_pairs=False))
        return own | {pair.name: pair.weight for pair in card.pairs}

    def __call__(self, data: Any, ret: int = Model.Value) -> Any:
        """Predict classes, posterior probabilities or both, as any Orange model does.

        Parameters
        ----------
        data : Table, one of its rows, or DataFrame
        ret : {Model.Value, Model.Probs, Model.ValueProbs}
            Whether to return the indices of the classes, their probabilities, or both.

        Examples
        --------
        >>> from Orange.data import Table
        >>> from orangecontrib.weightedbayes import WeightedNaiveBayesLearner
        >>> model = WeightedNaiveBayesLearner()(data := Table("titanic"))
        >>> model(data[:2], model.Probs).shape
        (2, 2)
        """
        data = _framed(data)
        if not isinstance(data, Rows) or ret not in range(3):
            return super().__call__(data, ret)
        # Orange's way would bin through a whole new table, and overlook the categories' order.
        if isinstance(data, pd.DataFrame):
            values, probs = self.predict_storage(data)
            return (values, probs, (values, probs))[ret]
        table = in_memory(data)
        with scoring(self, table):
            has_our_classes = same_columns(self._prepared.class_vars, table.domain.class_vars)
            backmappers, n_values = (None, []) if has_our_classes else self.get_backmappers(table)
            values, probs = self.predict_storage(table)
        if not has_our_classes:
            probs = self.backmap_probs(probs, n_values, backmappers)
            values = self.backmap_value(values, probs, n_values, backmappers)
        if isinstance(data, Instance):
            values, probs = values[0], probs[0]
        return (values, probs, (values, probs))[ret]

    def get_backmappers(self, data: Table) -> tuple[list | None, list]:
        """Map our classes to the table's as Orange does, but also where "1.0" stands for "1"."""
        backmappers, n_values = super().get_backmappers(data)
        if not backmappers:
            return backmappers, n_values
        ours, theirs = self._card.classes, data.domain.class_var.values
        codes = codes_of(ours, theirs)
        if len(np.unique(known := codes[~np.isnan(codes)])) < len(known):
            return backmappers, n_values
        if theirs and not len(known):
            caution(f"The data's classes, {listing(theirs)}, are not the model's: {listing(ours)}.")
        return [lambda indices: codes[np.asarray(indices, dtype=int)]], n_values

    def match(self, data: Rows) -> Matrix:
        """Return the rows as the scorecard reads them: a column per feature, not binned."""
        card, original, prepared = self._card, self.original_domain, self._prepared
        if isinstance(data := _framed(data), pd.DataFrame):
            as_is = reads_as_is(data, card, prepared)
            return card.match(data) if as_is else matched(data, card, original, prepared)
        table = in_memory(data)
        if self._is_aggregate and same_columns(self.domain.variables, table.domain.variables):
            table = stacking.as_in_training(table)
        columns = table.domain.attributes
        is_prepared = same_columns(prepared.attributes, columns)
        if is_prepared and without_text(card) is not card:  # the words are counted already
            return matrix_of(table)
        if not is_prepared and same_columns(self.domain.attributes, columns):
            return values_of_array(card, table.X)
        with scoring(self, table):
            return matched(table, card, original, prepared)

    def data_to_model_domain(
        self, data: Rows, progress_callback: Callable[..., object] = dummy_callback
    ) -> Table:
        """Return the data binned, in `domain`."""
        data = in_memory(data) if isinstance(data, Table | Instance) else data
        columns = table_with(Domain(self._prepared.attributes), self.match(data))
        table = columns.transform(self.domain)
        if isinstance(data, Table):
            labels = data.transform(Domain([], self.domain.class_var))
            kept = {"W": data.W, "attributes": data.attributes, "ids": data.ids}
            table = Table.from_numpy(self.domain, table.X, labels.Y, **kept)
            table.name = data.name
        return table

    def predict_storage(self, data: Rows) -> tuple[np.ndarray, np.ndarray]:
        """Return the classes and the probabilities of a table's rows."""
        return self._predict(self.match(data))

    def predict(self, X: Matrix) -> tuple[np.ndarray, np.ndarray]:
        """Return the classes and the probabilities for an array, which is in `domain`."""
        if isinstance(X := _framed(X), Rows):
            return self.predict_storage(X)
        return self._predict(values_of_array(self.scorecard, X))

    def explain(self, data: Rows) -> Explanation:
        """Split predictions into the prior and the contribution of each attribute, word or pair.

        Parameters
        ----------
        data : Table, one of its rows, or DataFrame

        Returns
        -------
        Explanation
            It has `prior`, `contributions`, `attributes`, `classes` and `to_frame()`.

        Examples
        --------
        >>> from Orange.data import Table
        >>> from orangecontrib.weightedbayes import WeightedNaiveBayesLearner
        >>> model = WeightedNaiveBayesLearner()(data := Table("titanic"))
        >>> model.explain(data[:2]).attributes
        ['status', 'age', 'sex']
        """
        return self.explain_matched(self.match(data))

    def explain_matched(self, X: Matrix) -> Explanation:
        """Do as `explain` does, for rows that `match` has returned."""
        n_columns = len(without_text(self._card).features)
        names = [variable.name for variable in self.table_attributes]
        return self._sources.merged(self.scorecard.explain_matched(X), n_columns, names)

    def with_cutoff(self, target: Any, probability: float) -> "ScorecardModel":
        """Return a copy that decides between two classes at another probability.

        Parameters
        ----------
        target : str
            The class that is predicted when its probability reaches `probability`.
        probability : float
            From 0 to 1.

        Examples
        --------
        >>> from Orange.data import Table
        >>> from orangecontrib.weightedbayes import WeightedNaiveBayesLearner
        >>> model = WeightedNaiveBayesLearner()(data := Table("titanic"))
        >>> model.with_cutoff("yes", 0.1)(data[:2]).tolist()
        [1, 1]
        """
        model = object.__new__(type(self))  # `copy` would drop the training rows, as a pickle does
        model.__dict__.update(self.__dict__)
        model._card, model._postponed = self.scorecard.with_cutoff(target, probability), ()
        return model

    def validate(self, data: Rows, y: Any = None, **options: Any) -> "Validation":
        """Measure the model on other rows, which go through its preprocessors.

        Parameters
        ----------
        data : Table or DataFrame
            A Table's rows that the model was fitted on are left out.
        y, **options
            As in `Scorecard.validate`, such as `sample_weight` and `by`.

        Examples
        --------
        >>> from Orange.data import Table
        >>> from orangecontrib.weightedbayes import WeightedNaiveBayesLearner
        >>> model = WeightedNaiveBayesLearner()(Table("iris")[::2])
        >>> bool(model.validate(Table("iris")).measures["accuracy"] > 0.9)
        True
        """
        from .validation import validate_frame, validate_table

        card, data, options = self.scorecard, _framed(data), {"y": y, **options}
        if isinstance(data, Table | Instance):
            return validate_table(self, card, in_memory(data), **options)
        if hasattr(data, "npartitions") and card.preprocessed:
            raise ValueError("Preprocessors need the rows in memory. Call compute() first.")
        if isinstance(data, pd.DataFrame) and not reads_as_is(data, card, self._prepared):
            return validate_frame(self, data, **options)
        return card.validate(data, **options)

    def reasons(
        self, data: Rows, target: Any, n: int = 4, *, by_attribute: bool = False
    ) -> pd.DataFrame:
        """Find the terms that contribute most to a class, as `Scorecard.reasons` does.

        Parameters
        ----------
        data : Table, one of its rows, or DataFrame
        target : str
            The class.
        n : int
            The number of reasons for each row.
        by_attribute : bool
            Whether to name only attributes, each with its share of its interactions.

        Examples
        --------
        >>> from Orange.data import Table
        >>> from orangecontrib.weightedbayes import WeightedNaiveBayesLearner
        >>> model = WeightedNaiveBayesLearner()(data := Table("titanic"))
        >>> model.reasons(data[:1], "yes")["value 1"].tolist()
        ['first']
        """
        card, X = self.scorecard, self.match(data)
        is_table = isinstance(data, Table | Instance)
        as_bins = only_binned(self.domain, data.domain) if is_table else ()
        index = card.class_index(target)
        found = reasons(card, X, index, n, by_attribute=by_attribute, binned=as_bins)
        return found.set_axis(data.index) if isinstance(data, pd.DataFrame) else found

    def breakdown(self, name: str | Variable) -> list[Breakdown]:
        """Return an attribute's figures: one record, unless a preprocessor split or removed it.

        Parameters
        ----------
        name : str or Variable
            The attribute.

        Examples
        --------
        >>> from Orange.data import Table
        >>> from orangecontrib.weightedbayes import WeightedNaiveBayesLearner
        >>> model = WeightedNaiveBayesLearner()(Table("titanic"))
        >>> model.breakdown("sex")[0].values
        ('female', 'male')
        """
        name = name if isinstance(name, str) else name.name
        if name not in self.attribute_weights:
            raise ValueError(f"The model has no attribute '{name}'.")
        columns = [i for i, source in enumerate(self._sources.names) if source == name]
        return [self._figures.breakdown(column) for column in columns]

    def weights_table(self) -> Table:
        """Return a row per attribute or pair: weight, average KL, split information, gain ratio.

        Examples
        --------
        >>> from Orange.data import Table
        >>> from orangecontrib.weightedbayes import WeightedNaiveBayesLearner
        >>> model = WeightedNaiveBayesLearner()(Table("titanic"))
        >>> len(model.weights_table())
        3
        """
        return self._figures.weights_table(self.part_weights, self._sources.names)

    def values_table(self) -> Table:
        """Return a row per value or bin: counts, P(a), P(c | a), KL, IG and the scores.

        Examples
        --------
        >>> from Orange.data import Table
        >>> from orangecontrib.weightedbayes import WeightedNaiveBayesLearner
        >>> model = WeightedNaiveBayesLearner()(Table("titanic"))
        >>> len(model.values_table())
        8
        """
        return self._figures.values_table()

    def weights_frame(self) -> pd.DataFrame:
        """Return `weights_table` as a DataFrame.

        Examples
        --------
        >>> from Orange.data import Table
        >>> from orangecontrib.weightedbayes import WeightedNaiveBayesLearner
        >>> model = WeightedNaiveBayesLearner()(Table("titanic"))
        >>> model.weights_frame()["Weight"].round(1).tolist()
        [0.6, 0.6, 0.9]
        """
        return frame_of(self.weights_table())

    def values_frame(self) -> pd.DataFrame:
        """Return `values_table` as a DataFrame.

        Examples
        --------
        >>> from Orange.data import Table
        >>> from orangecontrib.weightedbayes import WeightedNaiveBayesLearner
        >>> model = WeightedNaiveBayesLearner()(Table("titanic"))
        >>> int(model.values_frame()["Count"].max())
        2092
        """
        return frame_of(self.values_table())

    def summary(self) -> str:
        """Return the model as plain text that fits a terminal.

        Examples
        --------
        >>> from Orange.data import Table
        >>> from orangecontrib.weightedbayes import WeightedNaiveBayesLearner
        >>> model = WeightedNaiveBayesLearner()(Table("titanic"))
        >>> "sex: weight" in model.summary()
        True
        """
        return self.scorecard.summary()

    def _repr_html_(self) -> str:
        return self.scorecard._repr_html_()

    @cached_property
    def _sources(self) -> Sources:
        domain, texts = self.original_domain, self.scorecard.about.text_weights or ()
        originals = (*domain.attributes, *(v for v in domain.metas if v.name in texts))
        return Sources(self._prepared.attributes, originals)

    @cached_property
    def _figures(self) -> Figures:
        return Figures(self.scorecard)

    def _predict(self, X: Matrix) -> tuple[np.ndarray, np.ndarray]:
        probs = self._card.scoring.probabilities(X)
        return self._card.decide(probs), probs


class WeightedNaiveBayesModel(ScorecardModel, NaiveBayesModel):
    """A model with one table per binned attribute and no more, which Nomogram can draw.

    Parameters
    ----------
    scorecard, prepared, original
        As in `ScorecardModel`.

    Examples
    --------
    >>> from Orange.data import Table
    >>> from orangecontrib.weightedbayes import WeightedNaiveBayesLearner
    >>> model = WeightedNaiveBayesLearner()(Table("titanic"))
    >>> isinstance(model, WeightedNaiveBayesModel)
    True
    """

    @property
    def log_cont_prob(self) -> list[np.ndarray]:
        """The tables (classes, values) as Nomogram reads them: `prior * exp(table)` is P(c | a)."""
        card = self.scorecard
        log_prior = card.intercept - logsumexp(card.intercept)
        table = card.scoring.table
        shifted = table - logsumexp(table + log_prior, axis=1, keepdims=True)
        shifted[:, np.isinf(log_prior)] = 0
        return [shifted[card.scoring.coding.value_slots(i)].T for i in range(len(card.features))]


def _framed(rows: Any) -> Any:
    frame = None if isinstance(rows, Table | Instance) else as_frame(rows)
    return rows if frame is None else frame


def model_of(scorecard: Scorecard, prepared: Domain, original: Domain) -> ScorecardModel:
    """Return a model that Nomogram takes only if it would show all of it."""
    plain = not scorecard.pairs and not has_words(scorecard)
    plain = plain and not any(t.curve or np.count_nonzero(t.scores[-1]) for t in scorecard.terms)
    if scorecard.about.settings.get("alpha") == 0:  # it cannot draw a veto
        plain = plain and np.isfinite(scorecard.scoring.table).all()
    return (WeightedNaiveBayesModel if plain else ScorecardModel)(scorecard, prepared, original)
