"""What the three learners share: from an Orange table to the core's sample, and back."""

import inspect
import warnings
from collections.abc import Callable
from typing import Any

import numpy as np
from Orange.classification import Learner
from Orange.data import DiscreteVariable, Domain, Table, Variable
from Orange.preprocess.score import LearnerScorer
from Orange.util import dummy_callback

from ..common.blocks import Progress, stage
from ..common.messages import DataWarning
from ..core.binning import fit_coding
from ..core.counts import count
from ..core.likelihoods import Likelihoods
from ..core.sample import NUMERIC, Sample
from . import arguments, checks
from .model import Fit, WeightedNaiveBayesModel


class BayesLearner(Learner, LearnerScorer):
    """A learner of `WeightedNaiveBayesModel`, and a scorer of attributes for Rank."""

    __returns__ = WeightedNaiveBayesModel
    supports_weights = True
    supports_sparse_data = True
    feature_type = Variable
    class_type = DiscreteVariable

    def __init__(self, preprocessors: Any) -> None:
        super().__init__(arguments.preprocessors(preprocessors))
        self._check_arguments()

    def _check_arguments(self) -> None:
        """Raise a ValueError for a wrong argument. Each fit asks too: scripts may set them."""

    def __call__(
        self, data: Table, progress_callback: Callable[..., object] | None = None
    ) -> WeightedNaiveBayesModel:
        """Fit a model. `progress_callback` takes the fraction done, and cancels by raising."""
        # Orange's version gives the fit no progress callback.
        model = self.fit_quietly(data, progress_callback or dummy_callback)
        for text in model.warnings:
            warnings.warn(text, DataWarning, stacklevel=2)
        return model

    def fit_storage(self, data: Table) -> WeightedNaiveBayesModel:
        """Fit a model on rows that are preprocessed already, as Orange's learners do."""
        return self._model_of(data, data, dummy_callback)

    def fit_quietly(self, data: Table, progress: Progress) -> WeightedNaiveBayesModel:
        """Fit a model, and leave any warnings in `model.warnings` without raising them."""
        progress(0)
        prepared = data = checks.in_memory(data)
        if list(self.active_preprocessors):
            # Rows that do not count must not move an imputed mean or a preprocessor's cuts.
            rows = checks.teaching_rows(data)
            with checks.naming_row_weights(rows):
                prepared = self.preprocess(rows)
        return self._model_of(data, prepared, progress)

    def _model_of(
        self, data: Table, prepared: Table, progress: Progress
    ) -> WeightedNaiveBayesModel:
        self._check_arguments()
        labels, weights = checks.labels_and_weights(prepared)
        attributes = prepared.domain.attributes
        n_values = np.array([len(v.values) if v.is_discrete else NUMERIC for v in attributes], int)
        sample = Sample(prepared.X, labels, n_values, weights)
        fit = self._fit(sample, prepared, data.domain, progress)

        model = WeightedNaiveBayesModel(fit, sample.classes, prepared.domain, data.domain)
        model.name, model.original_data, model.learner = self.name, data, self
        model.warnings = checks.cautions(sample, fit.counts, prepared.domain)
        progress(1)
        return model

    def _fit(self, sample: Sample, data: Table, original: Domain, progress: Progress) -> Fit:
        """Fit `sample`, the rows of `data`, which preprocessors made from the `original` domain."""
        raise NotImplementedError

    def incompatibility_reason(self, domain: Domain) -> str | None:
        """Say why the domain's target cannot be learnt, if it cannot."""
        return checks.target_problem(domain)

    @property
    def params(self) -> dict[str, Any]:
        """The constructor's arguments, from which Parameter Fitter makes new learners."""
        return {name: getattr(self, name) for name in inspect.signature(type(self)).parameters}

    def score(self, data: Table) -> tuple[np.ndarray, tuple[Variable, ...]]:
        """Return the attributes' weights and the attributes, as Rank asks of a scorer."""
        model = self(data)
        # Rank has no row for a column made of several, such as a principal component.
        attributes = tuple(v for v in model.attributes if v in data.domain)
        return np.array([model.attribute_weights[v.name] for v in attributes]), attributes


class CountingLearner(BayesLearner):
    """A learner whose tables are smoothed counts, each multiplied by one weight."""

    def __init__(self, alpha: float, discretization: str, n_bins: int, preprocessors: Any) -> None:
        self.alpha, self.discretization, self.n_bins = alpha, discretization, n_bins
        super().__init__(preprocessors)

    def _check_arguments(self) -> None:
        arguments.positive("alpha", self.alpha)
        arguments.one_of("discretization", self.discretization, arguments.DISCRETIZATIONS)
        self.n_bins = arguments.whole("n_bins", self.n_bins, 2, arguments.MAX_BINS)

    @property
    def fitted_parameters(self) -> list[Learner.FittedParameter]:
        """What Parameter Fitter may vary."""
        smoothing, bins = varied("alpha", "Smoothing"), varied("n_bins", "Number of bins", least=2)
        return [smoothing] if self.discretization == "mdl" else [bins, smoothing]

    def _likelihoods(self, sample: Sample, progress: Progress) -> Likelihoods:
        coding = fit_coding(sample, self.discretization, self.n_bins, stage(progress, 0, 0.7))
        return Likelihoods(count(sample, coding, stage(progress, 0.7, 1)), float(self.alpha))


def varied(name: str, label: str, least: int = 1, most: int = 100) -> Learner.FittedParameter:
    """Offer an argument to Parameter Fitter, which takes whole numbers only."""
    # Without an upper end it would take the current value for one, and fail on 1.0 or None.
    return Learner.FittedParameter(name, label, int, least, most)
