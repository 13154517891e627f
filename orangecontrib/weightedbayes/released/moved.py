"""Pickles name things by their module. These names now live elsewhere."""

import sys
from importlib import import_module
from types import ModuleType
from typing import Any

PACKAGE = __name__.rsplit(".", 2)[0]
#: From a module that is gone to today's module for each of its names.
MOVED = {
    "core.coding": {"Coding": "common.coding"},
    "core.counts": {"Counts": "fit.counts"},
    "core.summary": {"WeightSums": "released.counts"},
    "core.sources.draw": {"Draw": "released.counts"},
    "core.sources.grid": {"Grid": "fit.sources.histogram"},
    "core.sources.histogram": {"Histogram": "fit.sources.histogram"},
    "core.sources.running": {"Running": "released.counts"},
    "core.sources.tally": {"Tally": "released.counts"},
    "columns.features": {"Feature": "released.features", "Spelling": "released.features"},
    "views.explanation": {"Explanation": "report.explanation"},
    "core.scores": {"Scores": "released.fits"},
    "estimators.compact": {"CompactNB": "estimators"},
    "learners.compact": {"CompactNaiveBayesLearner": "learners"},
    "learners.pairwise": {"PairwiseNaiveBayesLearner": "learners"},
    "learners.refined": {"RefinedNaiveBayesLearner": "learners"},
    "learners.selective": {"SelectiveNaiveBayesLearner": "learners"},
    "learners.tree_augmented": {"TreeAugmentedNaiveBayesLearner": "learners"},
    "learners.released": {"Fit": "released.fits"},
    "scorecard.explanation": {"Explanation": "report.explanation"},
    "scorecard.features": {"Feature": "released.features"},
    "scorecard.serialization": {"from_state": "scorecard.card"},
    "scorecard.terms": {"About": "model.terms", "Term": "released.features"},
}


class _Forwarding(ModuleType):
    def __getattr__(self, name: str) -> Any:
        homes = MOVED[self.__name__.removeprefix(f"{PACKAGE}.")]
        if name not in homes:
            raise AttributeError(f"module {self.__name__!r} has no attribute {name!r}")
        return getattr(import_module(f"{PACKAGE}.{homes[name]}"), name)


def register() -> None:
    """Let pickle find the old modules. Nothing is imported until it asks for a name."""
    for old in MOVED:
        sys.modules.setdefault(f"{PACKAGE}.{old}", _Forwarding(f"{PACKAGE}.{old}"))
