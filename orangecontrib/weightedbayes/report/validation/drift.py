"""The population stability index: the sum of (now - then) × ln(now / then) over bands' shares."""

import math
from collections.abc import Collection, Iterator, Sequence
from itertools import compress

import numpy as np
import pandas as pd
import scipy.sparse as sp
from scipy.special import chdtri

from ...common.coding import ones_at
from ...common.matrices import Matrix
from ...features import Feature, is_unseen
from ...model.bands import MOST_ROWS, count_in_bands
from ...model.card import Card
from ...model.new_rows import idle_features
from ...model.scoring import coding_of

#: The customary limits of a slight and of a large shift. They presume about ten bands.
SLIGHT, LARGE = 0.1, 0.25
#: A term with more bins or categories than the first has them pooled into about the second.
MOST_BANDS, POOLED_BANDS = 20, 10
PAIR_BANDS = 4
#: Where categories are pooled, those with fewer training rows count with the unseen ones. New
#: rows from the same source always hold fewer of the former, and some of the latter.
FEWEST_ROWS = 10
#: What a band holds, in rows, that is empty on one side only. The index would be infinite.
EMPTY_BAND = 0.5
#: Rows from the same source pass `chance` this often.
BY_CHANCE = 0.01
WITHIN_CHANCE = "within chance"
#: With fewer filled cells, other rows could have just the training rows' counts.
FEWEST_CELLS = 10


class Drift:
    """Counts matched rows a block at a time, and compares them with the training rows."""

    def __init__(self, card: Card) -> None:
        self._card, self._totals = card, np.zeros(len(card.classes) + 1)
        #: The rows in each line of the scoring table. Unseen values are among the missing ones.
        self._lines = np.zeros((len(card.scoring.table), len(self._totals)))
        self._unseen = np.zeros((len(card.features), len(self._totals)))
        self._deciles = card.about.deciles or {}
        # A word's count is open-ended.
        self._numbers = [i for i, f in enumerate(card.features) if f.span and f.is_required]
        self._finer_coding = coding_of([self._recut(card.features[i]) for i in self._numbers])
        self._finer = np.zeros(self._finer_coding.n_slots)
        bands = card.about.score_bands
        self._in_bands = np.zeros(len(bands.counts) if bands else 0)

    def _recut(self, number: Feature) -> Feature:
        """Cut a number at its deciles and at both ends of its span."""
        assert number.span is not None
        inner = self._deciles[number.name].cuts if number.name in self._deciles else ()
        low, high = number.span
        return number.replace(cuts=(low, *inner, math.nextafter(high, math.inf)))

    def add(self, X: Matrix, y: np.ndarray, weights: np.ndarray, probabilities: np.ndarray) -> None:
        """Take more rows. In `y`, the index after the last class's stands for none."""
        scoring, by_class = self._card.scoring, np.zeros((len(y), len(self._totals)))
        by_class[np.arange(len(y)), y] = weights
        self._totals += by_class.sum(axis=0)
        self._lines[: scoring.coding.n_slots] += scoring.coding.one_hot(X).collect(by_class)
        self._unseen += _unseen_cells(X).T @ by_class
        if len(scoring.pairs):
            self._lines += ones_at(scoring.pair_lines(X), len(self._lines)).T @ by_class
        if self._numbers:
            self._finer += self._finer_coding.one_hot(X[:, self._numbers]).collect(weights)
        if bands := self._card.about.score_bands:
            known = np.flatnonzero(np.isfinite(self._card.intercept))
            self._in_bands += count_in_bands(probabilities, weights, known, bands.cuts)

    def counts(self) -> dict[tuple[str, ...], np.ndarray]:
        """Return the rows in each term's entries, by class and then without one."""
        terms, lines = self._card.terms, self._lines.copy()
        lines[self._card.scoring.coding.missing] -= self._unseen
        lines[lines < 1e-12 * self._totals.sum()] = 0  # what subtracting has left
        parts = np.split(lines, np.cumsum([term.scores[..., 0].size for term in terms], dtype=int))
        return {
            term.features: own.reshape(*term.scores.shape[:-1], -1)
            for term, own in zip(terms, parts, strict=False)
        }

    def _in_deciles(self) -> Iterator[tuple[int, np.ndarray]]:
        """Yield each number's index, and its rows below its span, in its deciles and above it."""
        for place, i in enumerate(self._numbers):
            rows = self._finer[self._finer_coding.bin_slots(place)]
            yield i, np.where(rows > 1e-12 * self._totals.sum(), rows, 0)

    def of_score(self, n_rows: float) -> tuple[float, float]:
        """Return the index of the score, and the index that chance seldom passes."""
        if (bands := self._card.about.score_bands) is None:
            return math.nan, math.nan
        psi, chance = stability([np.array(bands.counts)], [self._in_bands], n_rows)
        return float(psi[0]), float(chance[0])

    def of_terms(self, unread: Collection[str], n_rows: float) -> tuple[pd.DataFrame, pd.DataFrame]:
        """Return the tables of the features and of the pairs. The `unread` columns were absent."""
        card, total, n = self._card, self._totals.sum(), len(self._card.features)
        now = [own.sum(axis=-1) for own in self.counts().values()]
        then = [
            np.zeros(own.shape) if term.counts is None else term.counts.sum(axis=-1)
            for term, own in zip(card.terms, now, strict=True)
        ]
        # A category that is pooled as "(other)" may be rare or new: the model cannot tell.
        can_be_unseen = [f.is_required and not f.other for f in card.features]
        shares = {
            "blank": [own[-1] / total for own in now[:n]],
            "blank in training": [own[-1] / (own.sum() or math.nan) for own in then[:n]],
            "unseen": np.where(can_be_unseen, self._unseen.sum(axis=1) / total, np.nan),
            "outside": (outside := np.full(n, np.nan)),
        }
        by_deciles = set()
        for i, (below, *inner, above) in self._in_deciles():
            feature = card.features[i]
            outside[i] = (below + above) / total
            if feature.name in self._deciles:
                inner[0] += below
                inner[-1] += above
                # The deciles may be those of a sample, while the model has counted every row.
                tenths, n_bins = np.array(self._deciles[feature.name].counts), feature.n_bins
                then[i] = np.r_[tenths / tenths.sum() * then[i][:n_bins].sum(), then[i][n_bins:]]
                now[i] = np.r_[inner, now[i][n_bins:]]
                by_deciles.add(i)
        for i, term in enumerate(card.terms):
            unseen = total - now[i].sum()
            then[i] = np.append(then[i], 0)
            now[i] = np.append(now[i], unseen * (unseen > 1e-9 * total))
            if i not in by_deciles and (i >= n or len(then[i]) > MOST_BANDS + 2):
                bands = _pooled(card, term.features, term.counts)
                then[i], now[i] = np.bincount(bands, then[i]), np.bincount(bands, now[i])
        psi, chance = stability(then, now, n_rows)
        names = pd.Index(card.positions, dtype=object, name="feature")
        drift = pd.DataFrame({"psi": psi[:n], "chance": chance[:n]} | shares, names)
        drift[names.isin(unread)] = np.nan
        drift["used"] = ~names.isin(idle_features(card))
        pairs = pd.Index([pair.name for pair in card.pairs], dtype=object, name="pair")
        return drift, pd.DataFrame({"psi": psi[n:], "chance": chance[n:]}, pairs)

    def is_training(self, unread: Collection[str]) -> bool:
        """Tell whether every count is that of training. A part of those rows cannot be told."""
        has_classes, n_filled = self._totals[:-1].any(), 0
        # Training counted its own mistyped numbers under "(other)". Here they are unseen.
        unseen = compress(self._card.features, self._unseen.sum(axis=1))
        skipped = {*unread, *(feature.name for feature in unseen if feature.is_pooled)}
        for term, now in zip(self._card.terms, self.counts().values(), strict=True):
            if (then := term.counts) is None or not skipped.isdisjoint(term.features):
                continue
            then, now = (then, now[..., :-1]) if has_classes else (then.sum(-1), now[..., -1])
            if not np.allclose(then, now, rtol=1e-9, atol=0):
                return False
            n_filled += int(np.count_nonzero(then))
        # A number with few bins proves little, but its deciles do, unless they are a sample's.
        for i, rows in self._in_deciles():
            tenths = self._deciles.get(self._card.features[i].name)
            if tenths and n_filled and np.allclose(tenths.counts, rows[1:-1]):
                n_filled += len(tenths.counts)
        return n_filled >= FEWEST_CELLS


def stability(
    then: Sequence[np.ndarray], now: Sequence[np.ndarray], n_rows: float
) -> tuple[np.ndarray, np.ndarray]:
    """Compare sets of bands, given as weights. `n_rows` is the number of the new rows.

    Returns each set's index, and the index that sampling alone seldom passes.
    """
    owners = np.repeat(np.arange(len(then)), list(map(len, then)))
    before, after = np.concatenate([[], *then]), np.concatenate([[], *now])
    n_before, n_after = (np.bincount(owners, side, len(then)) for side in (before, after))
    used = (before > 0) | (after > 0)
    owners, before, after = owners[used], before[used], after[used]
    with np.errstate(divide="ignore", invalid="ignore"):
        before, after = before / n_before[owners], after / n_after[owners]
        # Half a row must not be more than the other side's share, or rarity would count as change.
        low = np.where(before > 0, before, np.minimum(EMPTY_BAND / n_before[owners], after))
        high = np.where(after > 0, after, np.minimum(EMPTY_BAND / n_rows, before))
        psi = np.bincount(owners, (high - low) * np.log(high / low), len(then)).astype(float)
        # Without drift, the index over (1 / n + 1 / m) is about chi-squared.
        degrees, places = np.unique(np.bincount(owners, None, len(then)) - 1, return_inverse=True)
        quantiles = np.where(degrees > 0, chdtri(degrees, BY_CHANCE), 0)[places]
        chance = quantiles * (1 / np.minimum(n_before, MOST_ROWS) + 1 / n_rows)
    unknown = (n_before == 0) | (n_after == 0)
    psi[unknown] = chance[unknown] = np.nan
    return psi, chance


def verdict(psi: float, chance: float) -> str:
    """Name a shift, unless it is too small to matter or could well be chance."""
    if not psi >= SLIGHT:
        return ""
    return WITHIN_CHANCE if psi <= chance else "large" if psi >= LARGE else "slight"


def _pooled(card: Card, names: Sequence[str], counts: np.ndarray | None) -> np.ndarray:
    """Return the band of each of a term's cells, and last that of the unseen values."""
    features = list(map(card.feature, names))
    if counts is None:
        return np.zeros(math.prod(feature.size + 1 for feature in features) + 1, dtype=int)
    most, wanted = (MOST_BANDS, POOLED_BANDS) if len(names) == 1 else (PAIR_BANDS, PAIR_BANDS)
    bands: np.ndarray = np.zeros((), dtype=int)
    rare: np.ndarray = np.zeros((), dtype=bool)
    for axis, feature in enumerate(features):
        others = tuple(other for other in range(len(names)) if other != axis)
        own = _bands(feature, counts.sum(axis=others), most, wanted)
        bands = bands[..., None] * (own.max() + 1) + own
        rare = rare[..., None] | (own < 0)
    last = max(bands.max(), 0) + 1
    return np.append(np.where(rare, last, bands), last)


def _bands(feature: Feature, counts: np.ndarray, most: int, wanted: int) -> np.ndarray:
    """Give each entry a band, or -1 if it is rare. Missing values and codes keep their own."""
    n_plain, rows = feature.size - len(feature.codes), counts.sum(axis=1)
    if n_plain <= most or not rows[:n_plain].any():
        return np.arange(len(rows))
    order = np.arange(n_plain)
    if feature.categories is not None:
        # Categories with about the same share of the commonest class are neighbours.
        order = order[rows[order] >= FEWEST_ROWS]
        shares = counts[order, counts.sum(axis=0).argmax()] / rows[order]
        order = order[np.argsort(shares, kind="stable")]
    bands = np.full(len(rows), -1)
    if len(order):
        middles = (np.cumsum(rows[order]) - rows[order] / 2) / rows[order].sum()
        bands[order] = np.minimum(middles * wanted, wanted - 1).astype(int)
    bands[n_plain:] = wanted + np.arange(len(rows) - n_plain)
    return bands


def _unseen_cells(X: Matrix) -> Matrix:
    if isinstance(X, np.ndarray):
        return is_unseen(X)
    return sp.csr_array((is_unseen(X.data), X.indices, X.indptr), X.shape)
