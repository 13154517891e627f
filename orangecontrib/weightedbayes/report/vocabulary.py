"""The four kinds of number that a user meets, and the sentences that tell them apart.

A weight belongs to a term, a score to a value and one class, an effect to a value, and a mean
effect sums up a term's effects.
"""

from ..model.card import Card
from ..model.words import text_columns_of

#: The learners whose tables are naive Bayes's own, times the weight.
COUNTING = ("weighted", "selective")
#: The learners whose weight is an importance: a mean effect, as a share of the largest.
RELATIVE = ("tree-augmented", "refined", "pairwise", "compact")

MEAN_EFFECT = "Mean effect"
EFFECT = (
    "An effect is what a value adds to a class's score, minus the average of what it adds to the "
    "other classes. With two classes, that is the change in log odds."
)
SCORE_AND_EFFECT = (
    "A score is what a value adds to one class's total. Its effect, which the plots show, is that "
    "score minus the mean of the other classes' scores."
)


def is_counting(card: Card) -> bool:
    """Tell whether the tables are weights times the logarithms of smoothed counts."""
    return card.about.learner in COUNTING


def is_tree_augmented(card: Card) -> bool:
    """Tell whether the pairs are the edges of a tree, each with the features (parent, child)."""
    return card.about.learner == "tree-augmented"


def pair_name(card: Card) -> str:
    """Name a term over two features."""
    return "edge" if is_tree_augmented(card) else "pairwise interaction"


def starts_at_prior(card: Card) -> bool:
    """Tell whether a sum starts at the classes' shares in training, and not at a fitted base."""
    return card.points is None and (card.about.learner == "text" or not text_columns_of(card))


def weight_name(card: Card) -> str:
    """Name a term's `weight`. Only that of naive Bayes is an exponent."""
    return "importance" if card.about.learner in RELATIVE else "weight"


def weight_and_mean_effect(card: Card) -> str:
    """Say how a term's weight differs from its mean effect, in this model."""
    mean_effect = "The mean effect is how far a term moves a training row's log odds, on average."
    if card.points is not None:
        mean_effect = "The mean effect is how far a term moves log odds from the average row's."
    if is_counting(card):
        return f"{mean_effect} The weight is what its ln P(a | c) is multiplied by."
    if card.about.learner in RELATIVE and not is_tree_augmented(card):
        return f"{mean_effect} The importance is the same, scaled so that the largest is 1."
    meaning = card.about.weight_meaning or "as the learner gave it."
    return f"{mean_effect} {weight_name(card).capitalize()}: {meaning}"


def weight_text(weight: float) -> str:
    """Write a weight with at least two digits that count, so that only 0 looks like 0."""
    size = abs(weight)
    if size == 0 or 0.01 <= size < 1e5:
        return f"{weight:.3f}"
    return f"{weight:.4f}" if 0.001 <= size < 0.01 else f"{weight:.1e}"
