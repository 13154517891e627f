"""The learners that `compare` offers, by their names on the command line."""

from collections.abc import Callable
from functools import partial

from Orange.base import Learner
from Orange.classification import LogisticRegressionLearner, NaiveBayesLearner, RandomForestLearner

from ..learners import (
    SCALINGS,
    SCHEMES,
    SCORINGS,
    RefinedNaiveBayesLearner,
    SelectiveNaiveBayesLearner,
    WeightedNaiveBayesLearner,
)

DEFAULT = ("uniform", "kl", "sbc", "refined")
ALL = (*SCHEMES, "sbc", "sbc:training", "refined", "orange-nb", "logistic", "forest")
CHOICES = (
    f"The learners are {', '.join(ALL)}; or all. A scheme may name its scaling, as in kl:mean."
)

_MAKERS: dict[str, Callable[[], Learner]] = {
    **{scheme: partial(WeightedNaiveBayesLearner, scheme) for scheme in SCHEMES},
    **{
        f"{scheme}:{scaling}": partial(WeightedNaiveBayesLearner, scheme, scaling)
        for scheme in SCHEMES
        for scaling in SCALINGS
    },
    "sbc": SelectiveNaiveBayesLearner,
    **{f"sbc:{scoring}": partial(SelectiveNaiveBayesLearner, scoring) for scoring in SCORINGS},
    "refined": RefinedNaiveBayesLearner,
    "orange-nb": NaiveBayesLearner,
    "logistic": LogisticRegressionLearner,
}


def names_in(word: str) -> list[str]:
    """Return the learners that a word stands for, or raise a ValueError."""
    if word == "all":
        return list(ALL)
    if word not in (*_MAKERS, *ALL):
        raise ValueError(f"there is no learner '{word}'. {CHOICES}")
    return [word]


def learner(name: str, seed: int) -> Learner:
    """Make a learner. Only the forest takes the seed: the others always fit the same model."""
    if name == "forest":
        return RandomForestLearner(n_estimators=100, random_state=seed)
    return _MAKERS[name]()
