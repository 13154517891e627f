"""The refined fit, with tables for pairs of attributes."""

from Orange.base import Learner

from ..estimators import PairwiseNB
from ..fit.recipes import Pairwise
from .base import BayesLearner, varied


class PairwiseNaiveBayesLearner(BayesLearner):
    """An additive logistic model with pairwise interactions (GA2M), in the form of naive Bayes.

    Parameters
    ----------
    max_pairs : int, optional
        The maximum number of pairs. By default the data decide.
    regularization, preprocessors, class_weight, row_weights, missing, monotone
        As in `RefinedNaiveBayesLearner`, but missing values are learnt by default.
    pairs : list of (str, str), optional
        Exactly these pairs, whatever the evidence; [] takes none.

    Examples
    --------
    >>> model = PairwiseNaiveBayesLearner(max_pairs=1)(Table("titanic"))
    >>> [term.name for term in model.scorecard.pairs]
    ['status × sex']
    """

    name = "pairwise naive bayes"
    _recipe_type, _estimator = Pairwise, PairwiseNB

    @property
    def fitted_parameters(self) -> list[Learner.FittedParameter]:
        """What Parameter Fitter may vary."""
        most = varied(
            "max_pairs", "Maximum number of pairs", least=0, most=max(100, self.max_pairs or 0)
        )
        return [most, varied("regularization", "Regularization")]
