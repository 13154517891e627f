"""The learners that the commands offer, by their names on the command line."""

from argparse import ArgumentTypeError
from typing import Any

from ..fit import algorithms
from ..fit.algorithms.arguments import SCORINGS
from ..fit.weighting import SCALINGS, SCHEMES

DEFAULT = ("uniform", "kl", "sbc", "refined")
OURS = (*SCHEMES, "sbc", "sbc:training", "tan", "refined", "pairwise", "compact", "text")
NAMES = (*OURS, "orange-nb", "orange-tree", "logistic", "forest")
#: The text learner takes only texts and counts of words, so it runs only when it is named.
ALL = tuple(name for name in NAMES if name != "text")
CHOICES = (
    f"The learners are {', '.join(NAMES)}; or all, which is all but text. "
    "A scheme may name its scaling, as in kl:mean. tree and svm are schemes that weight naive "
    "Bayes; the decision tree is orange-tree."
)

#: Each name's algorithm, and the arguments that the name fixes.
ALGORITHMS: dict[str, tuple[type[algorithms.Algorithm], dict[str, str]]] = {
    **{scheme: (algorithms.Weighted, {"weighting": scheme}) for scheme in SCHEMES},
    **{
        f"{scheme}:{scaling}": (algorithms.Weighted, {"weighting": scheme, "scaling": scaling})
        for scheme in SCHEMES
        for scaling in SCALINGS
    },
    "sbc": (algorithms.Selective, {}),
    **{f"sbc:{scoring}": (algorithms.Selective, {"scoring": scoring}) for scoring in SCORINGS},
    "tan": (algorithms.TreeAugmented, {}),
    "refined": (algorithms.Refined, {}),
    "pairwise": (algorithms.Pairwise, {}),
    "compact": (algorithms.Compact, {}),
    "text": (algorithms.Text, {}),
    **{f"text:{name}": (algorithms.Text, {"weighting": name}) for name in ("kl", "uniform")},
}


def names_in(word: str) -> list[str]:
    """Return the learners that a word of --learners stands for."""
    if word not in ("all", *ALGORITHMS, *ALL):
        raise ArgumentTypeError(f"there is no learner '{word}'. {CHOICES}".rstrip("."))
    return list(ALL) if word == "all" else [word]


def our_name(word: str) -> str:
    """Accept the name of one of our learners, for --learner."""
    if word.lower() not in ALGORITHMS:
        raise ArgumentTypeError(f"there is no learner '{word}' of ours. They are {', '.join(OURS)}")
    return word.lower()


def learner(name: str, seed: int = 0, shared: dict[str, str] | None = None, **settings: Any) -> Any:
    """Make an Orange learner. Only the forest takes the seed, and only ours take `settings`.

    `shared` are types for many learners, of which those that take no text leave it out.
    """
    from Orange import classification

    from .. import learners

    if name == "forest":
        return classification.RandomForestLearner(n_estimators=100, random_state=seed)
    if name == "logistic":
        return classification.LogisticRegressionLearner()
    if name == "orange-tree":  # as the Tree widget sets it
        return classification.TreeLearner(binarize=True, min_samples_leaf=2, min_samples_split=5)
    if name == "orange-nb":
        return classification.NaiveBayesLearner()
    algorithm, fixed = ALGORITHMS[name]
    if shared and not algorithm.takes_text:
        shared = {column: kind for column, kind in shared.items() if kind != "text"}
    settings = {"types": shared or None} | settings
    return getattr(learners, f"{algorithm.__name__}NaiveBayesLearner")(**fixed | settings)


def heading(name: str) -> str:
    """Head a learner's column, so that a weighting scheme is not taken for a tree or an SVM."""
    scheme, colon, scaling = name.partition(":")
    return f"{scheme}-weighted NB{colon}{scaling}" if scheme in ("tree", "svm") else name


def is_text(name: str) -> bool:
    """Tell whether a name is the text learner's, which finds the text columns by itself."""
    return name.partition(":")[0] == "text"
