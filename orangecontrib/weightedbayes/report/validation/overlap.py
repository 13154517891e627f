"""Tells from the counts alone whether rows are a model's own training rows. It keeps none.

Two samples from one source differ by chance, and by a known amount. Rows that they share take
that difference away: it is 0 for the training rows themselves, and a fifth of what is due for a
file of which 70% were trained on. So rows that agree with the training counts far too well are
not new. A few training rows among many others do not show.
"""

import numpy as np
from scipy.special import gammainc

from ...common.matrices import Matrix
from ...features import is_unseen
from ...model.card import Card

#: The rows on which it is measured how far the attributes repeat each other.
KEPT_ROWS, MOST_FEATURES, MOST_CELLS = 1500, 200, 400
#: A cell's count is near enough to normal with this many rows expected on both sides.
FEWEST_EXPECTED = 5
#: How often new rows may be taken for training rows.
FALSE_ALARMS = 1e-5
#: Fewer rows can agree with all counts by chance.
FEWEST_ROWS = 10


class Overlap:
    """Keeps the entries of a few rows, drawn evenly from all that it is shown."""

    def __init__(self, card: Card) -> None:
        self._card, self._random = card, np.random.default_rng(0)
        singles = card.terms[: len(card.features)]
        counted = [i for i, term in enumerate(singles) if term.counts is not None]
        # Of many words, the common ones: those with the fewest rows in their largest entry.
        if len(counted) > MOST_FEATURES:
            counted.sort(key=lambda i: np.sum(singles[i].counts, axis=1).max())  # type: ignore
        self._features = np.array(sorted(counted[:MOST_FEATURES]), dtype=np.intp)
        self._slots = np.empty((0, len(self._features)), dtype=np.intp)
        self._y, self._keys = np.empty(0, dtype=np.intp), np.empty(0)

    def add(self, X: Matrix, y: np.ndarray) -> None:
        """Draw from matched rows. In `y`, the index after the last class's stands for none."""
        keys = self._random.random(len(y))
        highest = self._keys.max() if len(self._keys) == KEPT_ROWS else 1
        rows = np.flatnonzero(keys < highest)
        rows = rows[np.argsort(keys[rows])[:KEPT_ROWS]]
        values = X[rows][:, self._features]
        values = values if isinstance(values, np.ndarray) else values.toarray()
        slots = self._card.scoring.coding.slots(values, self._features)
        slots[is_unseen(values)] = -1
        keys = np.r_[self._keys, keys[rows]]
        kept = np.argsort(keys)[:KEPT_ROWS]
        self._slots = np.vstack([self._slots, slots])[kept]
        self._y, self._keys = np.r_[self._y, y[rows]][kept], keys[kept]

    def found(self, counts: list[np.ndarray], totals: np.ndarray, unread: set[str]) -> bool:
        """Judge the terms' new counts. `totals` are the rows by class, and then without one."""
        card, coding = self._card, self._card.scoring.coding
        used = [i for i in self._features.tolist() if card.features[i].name not in unread]
        if not used or card.class_counts is None or totals.sum() < FEWEST_ROWS:
            return False
        slots = np.concatenate([np.arange(coding.starts[i], coding.missing[i] + 1) for i in used])
        then, n_then = np.vstack([card.terms[i].counts for i in used]), card.class_counts
        now, y = np.vstack([counts[i] for i in used]), self._y
        if totals[:-1].any():
            # By class, since a stratified split makes the classes' shares agree by design.
            now, n_now = now[:, :-1], totals[:-1]
        else:
            then, n_then = then.sum(axis=1, keepdims=True), n_then.sum(keepdims=True)
            now, n_now, y = now[:, -1:], totals[-1:], np.zeros_like(y)
        if np.allclose(then, now, rtol=1e-9, atol=0):
            return True

        with np.errstate(divide="ignore", invalid="ignore"):
            shares = (then + now) / (n_then + n_now)
            expected = np.minimum(shares, 1 - shares) * np.minimum(n_then, n_now)
            squares = (then / n_then - now / n_now) ** 2 / shares / (1 / n_then + 1 / n_now)
        usable = np.flatnonzero(expected >= FEWEST_EXPECTED)
        if not len(usable):
            return False
        lines, classes = np.unravel_index(usable[:: len(usable) // MOST_CELLS + 1], then.shape)
        ratio = squares[lines, classes].sum() / (1 - shares[lines, classes]).sum()
        degrees = self._degrees_of_freedom(slots[lines], classes, y)
        return bool(gammainc(degrees / 2, degrees * ratio / 2) < FALSE_ALARMS)

    def _degrees_of_freedom(self, slots: np.ndarray, classes: np.ndarray, y: np.ndarray) -> float:
        """Return Satterthwaite's for the sum over these cells: related attributes count once."""
        columns = self._features.searchsorted(self._card.scoring.coding.owner[slots])
        trace = squares = 0.0
        for k in np.unique(classes):
            own = classes == k
            inside = self._slots[y == k][:, columns[own]] == slots[own]
            if len(inside) > 1:
                shares = inside.mean(axis=0)
                residuals = (inside - shares) / np.sqrt(np.maximum(shares, 1e-12) * len(inside))
                covariance = residuals.T @ residuals
                trace, squares = trace + covariance.trace(), squares + (covariance**2).sum()
        return trace**2 / squares if squares else 1.0
