"""What the learners share: from an Orange table to a scorecard, and from that to a model."""

import inspect
from collections.abc import Callable, Iterable
from copy import deepcopy
from dataclasses import replace
from typing import Any, ClassVar, NoReturn

import numpy as np
from Orange.classification import Learner
from Orange.data import DiscreteVariable, Domain, Table, Variable
from Orange.preprocess.score import LearnerScorer
from Orange.util import dummy_callback

from .. import estimators
from ..common.blocks import Progress, stage
from ..common.messages import warn
from ..estimators.parameters import describe_parameters
from ..features import Feature
from ..fit.algorithms import Algorithm
from ..fit.algorithms.arguments import declare, parameters_of
from ..fit.algorithms.table import TableAlgorithm
from ..fit.dataset import Record
from ..fit.sources import needs_only_counts
from ..model.card import Card, with_warnings
from ..scorecard import Scorecard
from . import stacking, training_rows
from .folding import folded
from .model import ScorecardModel, model_of
from .schema import text_variables, typed, unused_metas, wanted_types
from .sql import DatabaseSample, counted_in_database, in_memory, in_postgres
from .variables import converted, counted_text, holds, word_variable

#: What Parameter Fitter may vary, in whole numbers: each argument's label and its range.
VARIED = {
    "max_attributes": ("Maximum number of attributes", 1, 100),
    "max_lines": ("Maximum number of lines", 1, 100),
    "max_conditions": ("Conditions in a line", 1, 2),
    "max_pairs": ("Maximum number of pairs", 0, 100),
    "regularization": ("Regularization", 1, 100),
    "backoff": ("Backoff", 0, 100),
    "n_bins": ("Number of bins", 2, 100),
    "alpha": ("Laplace smoothing", 1, 100),
}


class BayesLearner(Learner, LearnerScorer):
    """A learner of a `ScorecardModel`, and a scorer of attributes for Rank."""

    __returns__ = ScorecardModel
    supports_weights = True
    supports_sparse_data = True
    feature_type = Variable
    class_type = DiscreteVariable

    _algorithm_type: ClassVar[type[Algorithm]]
    _estimator: ClassVar[type[estimators.ScorecardClassifier]]
    types: Any

    def __init_subclass__(cls) -> None:
        super().__init_subclass__()
        if "_estimator" in vars(cls):
            cls._algorithm_type = cls._estimator._algorithm_type
            declare(cls, parameters_of(cls._algorithm_type, preprocessors=True))
            describe_parameters(cls, cls._algorithm_type.name)

    def _set_arguments(self, arguments: dict[str, Any]) -> None:
        Learner.__init__(self, _checked_preprocessors(arguments.pop("preprocessors")))
        self.__dict__.update(arguments)
        self._algorithm()  # each fit checks again, since scripts may set the arguments

    def _algorithm(
        self, prepared: Table | None = None, original: Domain | None = None
    ) -> Algorithm:
        """Return the algorithm for a table that preprocessors made from the `original` domain."""
        return self._algorithm_type.of(self)

    def __call__(
        self, data: Table, progress_callback: Callable[..., object] | None = None
    ) -> ScorecardModel:
        """Fit a `ScorecardModel`.

        Parameters
        ----------
        data : Table
            The training rows, with one categorical target.
        progress_callback : callable, optional
            It is called with the fraction that is done, and can cancel by raising an exception.

        Examples
        --------
        >>> from Orange.data import Table
        >>> from orangecontrib.weightedbayes import WeightedNaiveBayesLearner
        >>> model = WeightedNaiveBayesLearner()(Table("titanic"))
        >>> model.scorecard.classes
        ('no', 'yes')
        """
        if not hasattr(data, "domain"):
            self.fit(data, progress_callback)
        # Orange's version gives the fit no progress callback.
        model = self.fit_quietly(data, progress_callback or dummy_callback)
        for text in model.warnings:
            warn(text)
        return model

    def fit(self, X: Any, Y: Any = None, W: Any = None, sample_weight: Any = None) -> NoReturn:
        """Point to the estimator, which is what takes arrays and DataFrames."""
        raise ValueError(
            f"Expected an Orange Table, as in learner(table), not {type(X).__name__} and labels. "
            f"For arrays and DataFrames use {self._estimator.__name__}().fit(X, y), "
            f"from {estimators.__name__}."
        )

    def predict(self, X: Any) -> NoReturn:
        """Point to the model. AdaBoost takes only what has these methods."""
        raise ValueError("A learner does not predict. Fit first: model = learner(table).")

    predict_proba = predict

    def __sklearn_clone__(self) -> estimators.ScorecardClassifier:
        """Give scikit-learn's ensembles, such as Orange's AdaBoost, the estimator to work with."""
        arguments = self.params
        if arguments.pop("preprocessors"):
            raise ValueError(
                "A learner with preprocessors cannot be part of a scikit-learn ensemble. "
                "Give the preprocessors to the ensemble."
            )
        return self._estimator(**arguments)

    def fit_storage(self, data: Table) -> ScorecardModel:
        """Fit a model on rows that are preprocessed already, as Orange's learners do."""
        return self.fit_quietly(data, dummy_callback, preprocesses=False)

    def fit_quietly(
        self, data: Table, progress: Progress, preprocesses: bool = True
    ) -> ScorecardModel:
        """Fit a model, and leave any warnings in `model.warnings` without raising them."""
        progress(0)
        data = data if in_postgres(data) else in_memory(data)
        if problem := training_rows.target_problem(data.domain):
            raise ValueError(problem)
        if in_postgres(data):
            return self._fit_in_database(data, progress)
        preprocesses = preprocesses and bool(list(self.active_preprocessors))
        return self._fit_in_memory(data, progress, preprocesses)

    def _fit_in_memory(self, data: Table, progress: Progress, preprocesses: bool) -> ScorecardModel:
        for_tables = issubclass(self._algorithm_type, TableAlgorithm)
        texts = [v.name for v in text_variables(data, self.types, finds_text=not for_tables)]
        original, notes = typed(data, self.types, texts)
        if for_tables:
            notes += unused_metas(data, self.types, self._algorithm_type.takes_text)
        prepared, identifiers = original, tuple[str, ...]()
        if preprocesses:
            # Rows that do not count must not move an imputed mean or a preprocessor's cut points.
            rows = training_rows.teaching_rows(original)
            if for_tables:  # an identifier would not be known again once it is continuized
                rows, identifiers = training_rows.without_identifiers(rows, self._algorithm())
            with training_rows.naming_row_weights(rows):
                prepared = self.preprocess(rows)
        dataset = training_rows.with_texts(
            training_rows.dataset_of(prepared, original), prepared, texts
        )
        counts = data.domain.attributes if texts else ()
        words = frozenset(v.name for v in counts if counted_text(v) in texts)
        postponed: list[Record] = []
        dataset = dataset._replace(
            left_out=identifiers,
            identifiers=identifiers,
            chosen_words=words or None,
            postponed=None if texts else postponed,  # words replace the bands of the table alone
        )
        card = self._algorithm(prepared, original.domain).fit(dataset, progress)
        model = self._model_of(with_warnings(card, notes), prepared.domain, original.domain, data)
        model._is_aggregate, model._postponed = stacking.is_training_table(data), tuple(postponed)
        return model

    def _fit_in_database(self, data: Table, progress: Progress) -> ScorecardModel:
        algorithm, domain = self._algorithm(), data.domain
        converts = set(wanted_types(domain, self.types).values()) - {"ignore"}
        if needs_only_counts(algorithm) and not converts and not list(self.active_preprocessors):
            card = counted_in_database(algorithm, data, progress)
            card = replace(card, preprocessed=training_rows.described(domain, domain).preprocessed)
            return self._model_of(card, domain, domain, data)
        sample = DatabaseSample(data, stage(progress, 0, 0.3))
        fitted = self.fit_quietly(sample.table, stage(progress, 0.3, 1))
        card = sample.noted(fitted.scorecard)
        return self._model_of(card, fitted._prepared, fitted.original_domain, sample.table)

    def _model_of(
        self, card: Card, prepared: Domain, original: Domain, data: Table
    ) -> ScorecardModel:
        """Make the model, with a column for each feature: the fit may drop or recode some."""
        columns = prepared.attributes
        names = [variable.name for variable in columns]
        if names != list(card.positions) or not all(map(holds, columns, card.features)):
            columns = [_column_for(feature, prepared) for feature in card.features]
            prepared = Domain(columns, prepared.class_vars)
        model = model_of(*folded(Scorecard.of(card), prepared), original)
        model.name, model.original_data, model.learner = self.name, data, self._copy()
        return model

    def _copy(self) -> "BayesLearner":
        """Return a learner that later changes to this one do not reach."""
        learner = object.__new__(type(self))
        for name, value in vars(self).items():
            # Preprocessors may hold whole tables.
            is_shared = name == "preprocessors" or isinstance(value, str | float | int | None)
            setattr(learner, name, value if is_shared else deepcopy(value))
        return learner

    def incompatibility_reason(self, domain: Domain) -> str | None:
        """Say why the domain's target cannot be learnt, if it cannot."""
        return training_rows.target_problem(domain)

    @property
    def params(self) -> dict[str, Any]:
        """The constructor's arguments, from which Parameter Fitter makes new learners."""
        return {name: getattr(self, name) for name in inspect.signature(type(self)).parameters}

    @property
    def fitted_parameters(self) -> list[Learner.FittedParameter]:
        """What Parameter Fitter may vary."""
        offered, params = [], self.params
        for name in filter(params.__contains__, VARIED):
            label, least, most = VARIED[name]
            if name.startswith("max_"):
                most = max(most, params[name] or 0)
            if name != "n_bins" or params["discretization"] != "mdl":
                offered.append(Learner.FittedParameter(name, label, int, least, most))
        return offered

    def score(self, data: Table) -> tuple[np.ndarray, tuple[Variable, ...]]:
        """Return the attributes' weights and the attributes, as Rank asks of a scorer."""
        model = self(data)
        # Rank has no row for a column made of several, such as a principal component.
        attributes = tuple(v for v in model.attributes if v in data.domain and not v.is_string)
        return np.array([model.attribute_weights[v.name] for v in attributes]), attributes


def _column_for(feature: Feature, prepared: Domain) -> Variable:
    if feature.word is not None:
        return word_variable(feature)
    variable = prepared[feature.name]
    return variable if holds(variable, feature) else converted(variable, feature)


def _checked_preprocessors(value: Any) -> tuple:
    given = () if value is None else tuple(value) if isinstance(value, Iterable) else (value,)
    for item in given:
        if isinstance(item, type) or not callable(item):
            raise ValueError(f"preprocessors must be objects such as Impute(), not {item!r}.")
    return given
