"""A term's effects without the cuts that make no difference to it."""

from collections.abc import Sequence

import numpy as np

from ..effects import Effect


def merged(effects: Sequence[Effect]) -> list[Effect]:
    """Join neighbouring bins that are equal in all of a term's effects, with the widest interval.

    An attribute's cuts serve all its terms, so one term may have no use for some of them.
    """
    for axis, feature in enumerate(effects[0].features):
        if feature.kind in ("number", "time") and feature.cuts:
            bins = np.stack([np.moveaxis(e.values, axis, 0)[:-1] for e in effects], axis=-1)
            steps = np.abs(np.diff(bins, axis=0)).reshape(len(feature.cuts), -1).max(axis=1)
            effects = [
                _with_cuts(effect, axis, np.flatnonzero(steps > 1e-12)) for effect in effects
            ]
    return list(effects)


def _with_cuts(effect: Effect, axis: int, kept: np.ndarray) -> Effect:
    features, old = list(effect.features), effect.features[axis]
    features[axis] = old._replace(cuts=tuple(np.take(old.cuts or (), kept).tolist()))
    starts, margins, rows = np.r_[0, kept + 1, old.size], effect.margins, effect.rows
    return effect._replace(
        features=tuple(features),
        values=effect.values.take(starts, axis),
        margins=None if margins is None else np.maximum.reduceat(margins, starts, axis),
        rows=None if rows is None else np.add.reduceat(rows, starts, axis),
    )


def for_drawing(effects: Sequence[Effect]) -> list[Effect]:
    """Merge a pair's cells. A curve draws equal bins as one step, and shows the rows under it."""
    return merged(effects) if len(effects[0].features) == 2 else list(effects)
