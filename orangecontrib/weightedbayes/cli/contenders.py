"""The learners that the commands offer, by their names on the command line."""

from collections.abc import Callable
from functools import partial

from Orange.base import Learner
from Orange.classification import LogisticRegressionLearner, NaiveBayesLearner, RandomForestLearner

from ..learners import (
    SCALINGS,
    SCHEMES,
    SCORINGS,
    PairwiseNaiveBayesLearner,
    RefinedNaiveBayesLearner,
    SelectiveNaiveBayesLearner,
    TextNaiveBayesLearner,
    WeightedNaiveBayesLearner,
)

DEFAULT = ("uniform", "kl", "sbc", "refined")
OURS = (*SCHEMES, "sbc", "sbc:training", "refined", "pairwise", "text")
NAMES = (*OURS, "orange-nb", "logistic", "forest")
#: The text learner takes only counts of words, so it runs only when it is named.
ALL = tuple(name for name in NAMES if name != "text")
CHOICES = (
    f"The learners are {', '.join(NAMES)}; or all, which is all but text. "
    "A scheme may name its scaling, as in kl:mean."
)

_OURS: dict[str, Callable[..., Learner]] = {
    **{scheme: partial(WeightedNaiveBayesLearner, scheme) for scheme in SCHEMES},
    **{
        f"{scheme}:{scaling}": partial(WeightedNaiveBayesLearner, scheme, scaling)
        for scheme in SCHEMES
        for scaling in SCALINGS
    },
    "sbc": SelectiveNaiveBayesLearner,
    **{f"sbc:{scoring}": partial(SelectiveNaiveBayesLearner, scoring) for scoring in SCORINGS},
    "refined": RefinedNaiveBayesLearner,
    "pairwise": PairwiseNaiveBayesLearner,
    "text": TextNaiveBayesLearner,
    **{f"text:{name}": partial(TextNaiveBayesLearner, name) for name in ("kl", "uniform")},
}
_PEERS = {"orange-nb": NaiveBayesLearner, "logistic": LogisticRegressionLearner}


def names_in(word: str) -> list[str]:
    """Return the learners that a word stands for, or raise a ValueError."""
    if word == "all":
        return list(ALL)
    if word not in (*_OURS, *ALL):
        raise ValueError(f"there is no learner '{word}'. {CHOICES}")
    return [word]


def learner(name: str, seed: int) -> Learner:
    """Make a learner. Only the forest takes the seed: the others always fit the same model."""
    if name == "forest":
        return RandomForestLearner(n_estimators=100, random_state=seed)
    return (_OURS | _PEERS)[name]()


def ours(name: str) -> Callable[..., Learner]:
    """Return what makes one of our learners from the arguments that its name leaves open."""
    if name not in _OURS:
        raise ValueError(f"there is no learner '{name}' of ours. They are {', '.join(OURS)}")
    return _OURS[name]
