"""The accuracies in Figure 2 of Lee (2011), and the names that its data sets go by."""

import re

import numpy as np

COLUMNS = ("paper NB", "paper SBC", "paper WNB")
#: Ours that correspond to the columns. The paper does not say how it scales its weights.
LEARNERS = ("uniform", "sbc", "kl:mean")

_ACCURACIES = {
    "balance-scale": (81.4, 91.3, 71.2),
    "credit-g": (75.6, 74.1, 70.0),
    "diabetes": (75.3, 75.5, 68.8),
    "glass": (66.0, 57.9, 68.7),
    "heart-statlog": (83.1, 79.2, 84.0),
    "ionosphere": (90.1, 91.1, 91.1),
    "iris": (94.0, 97.3, 94.0),
    "lymph": (85.3, 79.0, 75.5),
    "sonar": (76.6, 70.7, 80.8),
    "splice": (95.3, 94.7, 93.6),
    "vehicle": (61.5, 60.6, 62.6),
    "zoo": (93.6, 93.1, 95.1),
}
_OTHER_NAMES = {
    "balance-scale": ("balance", "bal-scale"),
    "credit-g": ("german", "german-credit", "credit-german"),
    "diabetes": ("pima", "pima-diabetes", "pima-indians-diabetes"),
    "heart-statlog": ("heart-stat", "statlog-heart"),
    "lymph": ("lymphography",),
    "sonar": ("sonar-all-data",),
    "splice": ("splice-junction", "molecular-biology-splice"),
}
_USUAL_NAME = {other: name for name, others in _OTHER_NAMES.items() for other in others}


def published(name: str) -> tuple[float, float, float] | None:
    """Return the paper's accuracies for a file's name without its extension, if it has them."""
    # OpenML puts a number in front: dataset_61_iris.
    name = re.sub(r"^dataset-\d+-", "", re.sub(r"[\W_]+", "-", name.lower()))
    return _ACCURACIES.get(_USUAL_NAME.get(name, name))


def figures(names: list[str]) -> np.ndarray:
    """Return a row of the paper's accuracies for each name; no columns if it has none of them."""
    rows = list(map(published, names))
    if not any(rows):
        return np.empty((len(rows), 0))
    return np.array([row or [np.nan] * len(COLUMNS) for row in rows])


def counterpart(learner: str) -> int | None:
    """Return the index of the paper's column that one of our learners corresponds to."""
    methods = [name.partition(":")[0] for name in LEARNERS]
    method = learner.partition(":")[0]
    return methods.index(method) if method in methods else None
