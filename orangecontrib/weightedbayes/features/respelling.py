"""New rows are read in the spelling of training, unless their own cells show another."""

from collections.abc import Mapping
from typing import NamedTuple

import numpy as np

from .evidence import Evidence, spelt, way_of
from .features import Feature, Spelling
from .profiles import Profile


class Respelt(NamedTuple):
    """The features by column, and for those whose cells leave their spelling open, the reason.

    `open` has the columns that more rows could still settle, and `doubts` those that nothing did.
    """

    features: dict[str, Feature]
    open: list[str]
    doubts: list[str]


def respelt(
    features: Mapping[str, Feature], profiles: Mapping[str, Profile], given: Spelling | None = None
) -> Respelt:
    """Choose the spelling of each column of numbers or dates that has a profile.

    Its own cells decide first, then what is `given`, then other columns that depart from their
    training, and then the model.
    """
    found = {n: Evidence.of(p, features[n].kind, features[n].spelling) for n, p in profiles.items()}
    departures = {e.evident for name, e in found.items() if e.evident != _usual(features[name])}
    result = Respelt(dict(features), [], [])
    for name, evidence in found.items():
        feature, way = features[name], evidence.evident
        if evidence.in_doubt:
            result.open.append(name)
        way = way or way_of(given or Spelling(), feature.kind)
        if way is None and len(shown := departures & set(evidence.fitting)) == 1:
            (way,) = shown
        if way is None and evidence.in_doubt and not way_of(feature.spelling, feature.kind):
            if feature.kind == "time":
                result.doubts.append(evidence.doubt(name))
            elif "," in evidence.in_doubt[0]:
                way = _within_span(feature, evidence)
        result.features[name] = feature._replace(spelling=spelt(feature.spelling, way))
    return result


def _usual(feature: Feature) -> str | None:
    return feature.spelling.dates if feature.kind == "time" else feature.spelling.decimal or "point"


def _within_span(feature: Feature, evidence: Evidence) -> str:
    """Take 1,234 for a fraction only if that, and not the thousand, is like the training rows."""
    low, high = feature.span or (-np.inf, np.inf)
    doubtful = {way: values[evidence.differing] for way, values in evidence.values.items()}
    fits = {way: ((values >= low) & (values <= high)).sum() for way, values in doubtful.items()}
    return "comma" if fits["comma"] > fits["point"] else "point"
