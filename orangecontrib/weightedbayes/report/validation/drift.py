"""The population stability index: the sum of (now - then) × ln(now / then) over bands' shares."""

from collections.abc import Sequence

import numpy as np
from scipy.special import chdtri

from ...features import Feature
from ...model.card import Card
from ...model.terms import Term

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
        chance = quantiles * (1 / n_before + 1 / n_rows)
    unknown = (n_before == 0) | (n_after == 0)
    psi[unknown] = chance[unknown] = np.nan
    return psi, chance


def verdict(psi: float, chance: float) -> str:
    """Name a shift, unless it is too small to matter or could well be chance."""
    if not psi >= SLIGHT:
        return ""
    return WITHIN_CHANCE if psi <= chance else "large" if psi >= LARGE else "slight"


def banded(card: Card, term: Term, now: np.ndarray, total: float) -> tuple[np.ndarray, np.ndarray]:
    """Return a term's training rows and new rows by band. The last band is for unseen values."""
    then = np.zeros(now.shape) if term.counts is None else term.counts.sum(axis=-1)
    unseen = total - now.sum()
    unseen = unseen if unseen > 1e-9 * total else 0.0
    if then.ndim == 1 and len(then) <= MOST_BANDS + 1:
        return np.append(then, 0), np.append(now, unseen)
    most, wanted = (MOST_BANDS, POOLED_BANDS) if then.ndim == 1 else (PAIR_BANDS, PAIR_BANDS)
    bands: np.ndarray = np.zeros((), dtype=int)
    rare: np.ndarray = np.zeros((), dtype=bool)
    for axis, name in enumerate(term.features):
        rows = np.moveaxis(then, axis, 0).reshape(then.shape[axis], -1).sum(axis=1)
        own = _bands(card, card.feature(name), rows, most, wanted)
        bands = bands[..., None] * (own.max() + 1) + own
        rare = rare[..., None] | (own < 0)
    last = bands.max() + 1
    bands = np.where(rare, last, bands).ravel()
    before, after = (np.bincount(bands, side.ravel(), last + 1) for side in (then, now))
    after[last] += unseen
    return before, after


def _bands(card: Card, feature: Feature, rows: np.ndarray, most: int, wanted: int) -> np.ndarray:
    """Give each entry a band, or -1 if it is rare. Blanks and special codes keep their own."""
    n_plain = feature.size if feature.categories is not None else feature.n_bins
    if n_plain <= most or not rows[:n_plain].any():
        return np.arange(len(rows))
    order = np.arange(n_plain)
    if feature.categories is not None:
        # Categories that the model treats alike are neighbours.
        scores = card.terms[card.positions[feature.name]].scores[:n_plain]
        effects = card.effects(scores, int(card.prior.argmax()))
        order = np.argsort(effects, kind="stable")
        order = order[rows[order] >= FEWEST_ROWS]
    bands = np.full(len(rows), -1)
    if len(order):
        middles = (np.cumsum(rows[order]) - rows[order] / 2) / rows[order].sum()
        bands[order] = np.minimum(middles * wanted, wanted - 1).astype(int)
    bands[n_plain:] = wanted + np.arange(len(rows) - n_plain)
    return bands
