"""The description of each parameter, written once for the learners and the estimators."""

import inspect
import re

#: In numpydoc's form. "text.weighting" is what `weighting` means to the text learner alone.
_TEXT = """
weighting : str, mapping or Orange scorer
    How the weights are found: "kl" (Kullback-Leibler), "kl-unsplit" (information gain),
    "uniform" (plain naive Bayes), "tree", "svm", "correlation" or "likelihood". Or a weight for
    every attribute's name. A learner also takes a scorer, whose negative scores count as 0.
text.weighting : {"auto", "kl", "uniform"}
    The words' weights: those that predict best, the paper's, or equal weights.
scaling : {"auto", "fitted", "max", "mean", "none"}
    "max" makes the largest weight 1, and "mean" makes the average 1. "fitted" starts from "max",
    and applies the power and the factor that give the best probabilities; a mapping gets only the
    factor. "auto" is "fitted" for the two KL schemes and for scorers, and "none" otherwise.
tree-augmented.scaling : {"fitted", "none"}
    Whether all scores are multiplied by the one factor that gives the best probabilities.
scoring : {"leave-one-out", "training"}
    How accuracy is measured. "training" is Langley and Sage's method, which can overfit.
max_attributes : int or None
    The maximum number of attributes to select.
backoff : float
    The m of an m-estimate: this many imagined rows move P(a | parent, c) towards P(a | c). Edges
    that are no stronger than chance are left out. With 0 there is one spanning tree, and `alpha`
    applies to its tables too.
alpha : float
    Laplace smoothing: this is added to every count. With 0, a count of 0 rules its class out,
    which is the zero-frequency problem.
discretization : {"mdl", "equal-frequency", "equal-width"}
    How the cut points of numeric and time attributes are found.
n_bins : int
    The number of bins of equal frequency or equal width.
numeric : {"discretize", "gaussian", "kernel"}
    Whether a numeric attribute is discretized, or has a normal or a kernel density in each class.
    One with two values, or with its own `bins`, is always discretized.
regularization : float
    Multiplies the penalty that the fit chooses. Above 1 the tables are flatter, which reduces
    overfitting. Below 1 they follow the training rows more closely.
max_pairs : int or None
    The maximum number of pairwise interactions. With None, every one that helps is kept.
pairs : list of (str, str) or None
    Fit exactly these pairwise interactions, and search for no others. With [] there are none.
max_lines : int
    The maximum number of lines, besides the base. There are fewer if more would not help.
max_conditions : {1, 2}
    The maximum number of conditions in a line. With 2, a few lines may join two attributes.
keep : Scorecard or None
    A compact card whose lines stay, while their points are fitted again. An attribute gets new
    lines if `bins`, `special` or `types` say something new about it.
preprocessors : list of Orange preprocessors or None
    They run before the fit, and on new rows.
class_weight : "balanced", mapping or None
    The cost of misclassifying each class; 1 for a class that is not named. "balanced" predicts as
    if all classes were equally common. Only the intercept changes.
row_weights : {"auto", "counts", "relative"}
    Whether a row's weight is a number of identical rows, or only the ratios of the weights matter.
    "auto" takes whole numbers as counts, and other numbers as relative.
missing : {"ignore", "learn"}
    Whether a missing value is left out of the calculation, or gets a score of its own.
monotone : mapping or None
    From a numeric attribute's name to +1 or -1. As the attribute rises, the probability of
    `monotone_class` may then only rise, or only fall. It needs two classes.
monotone_class : str or None
    The class whose probability `monotone` constrains. With None it is the last class.
types : mapping or None
    From a column's name to "number", "category", "time" or "ignore". The refined and the pairwise
    model also take "text". A column with a type is used even if it looks like an identifier.
text.types : mapping or None
    The columns that are set to "text" are the texts. With None, all columns of words are texts,
    text metas included, unless the table is a bag of words. "ignore" leaves a column out.
bins : mapping or None
    From a numeric or time attribute's name to its cut points, as in {"age": [30, 50]}. Or from a
    categorical attribute's name to groups of categories, as in {"job": [["cook", "baker"]]}.
    None among the cut points, or in a group, puts the missing values in that bin or group.
special : mapping, list or None
    From a numeric attribute's name to codes that each get a score of their own, as in
    {"overdue": [-9]}. A list, such as [-9], gives codes for all numeric attributes.
"""
_DESCRIPTIONS = {
    name: (kind, text) for name, kind, text in re.findall(r"(\S+) : (.+)\n((?:    .+\n)+)", _TEXT)
}


def describe_parameters(owner: type, algorithm: str) -> None:
    """Put a section on its constructor's parameters before the examples of a class's docstring."""
    summary, heading, examples = inspect.cleandoc(owner.__doc__ or "").partition("Examples\n---")
    section = "Parameters\n----------\n"
    for name, parameter in inspect.signature(owner).parameters.items():
        if found := _DESCRIPTIONS.get(f"{algorithm}.{name}", _DESCRIPTIONS.get(name)):
            kind, text = found
            section += f"{name} : {kind}, default={parameter.default!r}\n{text}"
    owner.__doc__ = f"{summary.rstrip()}\n\n{section}\n{heading}{examples}"
