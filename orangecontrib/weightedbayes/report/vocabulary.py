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
    "An effect is what a value adds to a class's score, beyond what it adds to the others' on "
    "average. With two classes that is the change in log odds."
)
SCORE_AND_EFFECT = (
    "A score is what a value adds to one class's total. Its effect, which the plots show, is that "
    "score less the mean of the other classes' scores."
)
#: The schemes that are the paper's equations (7) and (6), with the names of their values.
MEASURES = {"kl": "gain ratio", "kl-unsplit": "information gain"}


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


def measure_name(card: Card) -> str | None:
    """Name the paper's value from which the weights were scaled, if they were."""
    scaled = is_counting(card) and card.about.scaling != "none"
    return MEASURES.get(card.about.scheme or "") if scaled else None


def unscaled(card: Card, weight: float) -> float | None:
    """Return the value that a fitted scaling turned into this weight, if the model tells it."""
    about = card.about
    if not (about.largest and about.factor and weight):
        return None
    return about.largest * (weight / about.factor) ** (1 / (about.power or 1))


def scaling_step(card: Card, times: str = "x") -> str:
    """Write how the weights follow from the scheme's values; "" if they are those values."""
    about = card.about
    if not is_counting(card) or about.scaling == "none":
        return ""
    name = measure_name(card) or "value"
    share = f"{name} / {'mean' if about.scaling == 'mean' else 'largest'} {name}"
    if about.factor is None:
        return f"Weight = {share}"
    power = "" if about.power is None else f"^{about.power:g}"
    return f"Weight = {about.factor:g} {times} ({share}){power}"
