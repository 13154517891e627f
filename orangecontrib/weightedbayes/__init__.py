"""Readable classifiers of the naive Bayes family for Orange, and Weka's ARFF files.

Names are imported when they are first used, so that scoring needs neither Orange nor Qt.
"""

from importlib import import_module
from typing import TYPE_CHECKING, Any

from .common.importing import after_import
from .released import moved

if TYPE_CHECKING:
    from .common.messages import DataWarning
    from .experiments import compare
    from .learners import (
        CompactNaiveBayesLearner,
        PairwiseNaiveBayesLearner,
        RefinedNaiveBayesLearner,
        ScorecardModel,
        SelectiveNaiveBayesLearner,
        TextNaiveBayesLearner,
        TreeAugmentedNaiveBayesLearner,
        WeightedNaiveBayesLearner,
        WeightedNaiveBayesModel,
    )
    from .scorecard import Scorecard

__all__ = [
    "CompactNaiveBayesLearner",
    "DataWarning",
    "PairwiseNaiveBayesLearner",
    "RefinedNaiveBayesLearner",
    "Scorecard",
    "ScorecardModel",
    "SelectiveNaiveBayesLearner",
    "TextNaiveBayesLearner",
    "TreeAugmentedNaiveBayesLearner",
    "WeightedNaiveBayesLearner",
    "WeightedNaiveBayesModel",
    "compare",
]

_HOMES = {"DataWarning": "common.messages", "Scorecard": "scorecard", "compare": "experiments"}


def __getattr__(name: str) -> Any:
    if name in ("arff", "estimators", "learners"):
        return import_module(f"{__name__}.{name}")
    if name not in __all__:
        raise AttributeError(f"module {__name__!r} has no attribute {name!r}")
    return getattr(import_module(f"{__name__}.{_HOMES.get(name, 'learners')}"), name)


def __dir__() -> list[str]:
    return sorted({*globals(), *__all__})


moved.register()
after_import("Orange.data", f"{__name__}.arff")  # which registers the file format
