"""The best further condition on each attribute, found from sums over its bins."""

from collections.abc import Callable
from typing import NamedTuple

import numpy as np
import scipy.sparse as sp

from .logistic import RIDGE
from .rules import MOST_NAMES, NAME_COST, Language, Test

#: Several categories together have a milder score than the most extreme of them.
GUESS_SHARE = 0.7
#: Ranks a category last, but before one that is taken already.
LAST = -1e30

#: Takes sums of residuals and of Hessian weights (..., classes, probes); gives (..., probes).
Gain = Callable[[np.ndarray, np.ndarray], np.ndarray]


class Group(NamedTuple):
    """Attributes of one kind and about one size, whose sums are scanned as one array."""

    attributes: list[int]
    numeric: bool
    has_blanks: bool  # then the last of each attribute's `width` places is theirs
    width: int
    start: int


class Found(NamedTuple):
    """The best condition for each attribute and probe."""

    gains: np.ndarray  # (attributes, probes)
    test: Callable[[int, int], Test]


class Scanner:
    """Sums by bin what each probe holds: some of the rows, with their residuals."""

    def __init__(self, language: Language) -> None:
        self._language = language
        kinds: dict[tuple, list[int]] = {}
        for i, usable in enumerate(language.usable):
            if len(usable) or language.has_blanks[i]:
                size_class = (max(len(usable), 8) - 1).bit_length() // 2
                blanks = language.has_blanks[i]
                kinds.setdefault((language.numeric[i], blanks, size_class), []).append(i)
        self._groups, start = [], 0
        for (numeric, blanks, _), attributes in kinds.items():
            width = max(len(language.usable[i]) for i in attributes) + blanks
            self._groups.append(Group(attributes, numeric, blanks, width, start))
            start += width * len(attributes)
        self._ones = self._one_hot(start)

    def _one_hot(self, n_places: int) -> sp.csc_array:
        """Return the (places + 1, rows) matrix of each cell's place; the last is for no place."""
        language = self._language
        n_attributes, n_rows = language.rows.entries.shape
        cells = np.full((n_attributes, n_rows), n_places, np.int32)
        for group in self._groups:
            for k, i in enumerate(group.attributes):
                first, usable = group.start + k * group.width, language.usable[i]
                places = np.full(language.sizes[i] + 1, n_places)
                places[usable] = first + np.arange(len(usable))
                if group.has_blanks:
                    places[-1] = first + group.width - 1
                cells[i] = places.take(language.rows.entries[i])
        starts = np.arange(n_rows + 1, dtype=np.int32) * n_attributes
        parts = np.ones(cells.size, np.float32), cells.T.ravel(), starts
        return sp.csc_array(parts, shape=(n_places + 1, n_rows))

    def scan(self, per_row: np.ndarray, overlaps: np.ndarray) -> Found:
        """Find the best conditions.

        Parameters
        ----------
        per_row : array of shape (rows, 2, classes, probes)
            The residuals and the Hessian weights, which are 0 outside a probe's rows.
        overlaps : array of shape (classes, probes)
            Times the square of a condition's Hessian weight, about the part of that weight which
            the card's lines account for already.
        """
        sums = self._ones @ per_row.reshape(len(per_row), -1)

        def gain(residual: np.ndarray, weight: np.ndarray) -> np.ndarray:
            free = np.maximum(weight - overlaps * weight * weight, 0)
            return (residual * residual / (free + RIDGE)).sum(axis=-2)

        gains = np.zeros((len(self._language.sizes), per_row.shape[-1]), np.float32)
        makers: dict[int, tuple[int, Callable]] = {}
        for group in self._groups:
            shape = len(group.attributes), group.width, *per_row.shape[1:]
            own = sums[group.start : group.start + shape[0] * shape[1]].reshape(shape)
            scan = self._scan_numbers if group.numeric else self._scan_categories
            gains[group.attributes], maker = scan(group, own, gain)
            makers |= {attribute: (k, maker) for k, attribute in enumerate(group.attributes)}

        def test(attribute: int, probe: int) -> Test:
            k, maker = makers[attribute]
            return Test(attribute, maker(k, probe))

        return Found(gains, test)

    def _scan_numbers(self, group: Group, sums: np.ndarray, gain: Gain) -> tuple:
        """Try all that is below or above each cut, without the blanks and with them."""
        below = np.cumsum(sums[:, : group.width - group.has_blanks], axis=1)
        sides = [below, below[:, -1:] - below]
        if group.has_blanks:
            sides += [side + sums[:, -1:] for side in sides]
        gains = np.stack([gain(side[:, :, 0], side[:, :, 1]) for side in sides], axis=1)
        gains[:, 2:, :-1] -= NAME_COST
        sizes = [self._language.sizes[attribute] for attribute in group.attributes]
        for k, attribute in enumerate(group.attributes):
            if direction := self._language.limits.directions.get(attribute):
                for s, side in enumerate(sides):
                    rises = side[k, : sizes[k] - 1, 0, 0] * (direction if s % 2 else -direction)
                    gains[k, s, : sizes[k] - 1] *= rises > 0
        gains = gains.reshape(len(gains), -1, gains.shape[-1])
        best = gains.argmax(axis=1)

        def entries(k: int, probe: int) -> tuple[int, ...]:
            side, last = divmod(int(best[k, probe]), below.shape[1])
            cut = min(last + 1, sizes[k])
            bins = range(cut, sizes[k]) if side % 2 else range(cut)
            return (*bins, sizes[k]) if side >= 2 else tuple(bins)

        return gains.max(axis=1), entries

    def _scan_categories(self, group: Group, sums: np.ndarray, gain: Gain) -> tuple:
        """Start from the category that stands out most, and from the most contrary one."""
        residuals, weights = sums[:, :, 0], sums[:, :, 1]
        scores = residuals / (weights + RIDGE)
        alone = (scores * residuals).sum(axis=2)
        strongest = _at(scores, alone.argmax(axis=1)[:, None])
        against = alone * ((scores * strongest).sum(axis=2) < 0)
        contrary = _at(scores, against.argmax(axis=1)[:, None])
        tries = []
        for guess in strongest, contrary:
            # Among many categories, the best few depend more on the guess, so it is bettered.
            for _ in range(1 if group.width <= 2 * MOST_NAMES else 2):
                order, gains, guess = _name_categories(sums, guess, alone > 0, gain)
                tries.append((order, gains))
        stacked = np.concatenate([gains for _, gains in tries], axis=1)
        best = stacked.argmax(axis=1)

        def entries(k: int, probe: int) -> tuple[int, ...]:
            which, last = divmod(int(best[k, probe]), min(group.width, MOST_NAMES))
            attribute = group.attributes[k]
            usable, blank = self._language.usable[attribute], self._language.sizes[attribute]
            places = sorted(tries[which][0][k, : last + 1, probe].tolist())
            named = [int(usable[place]) for place in places if place < len(usable)]
            with_blanks = group.has_blanks and places[-1] == group.width - 1
            return (*named, blank) if with_blanks else tuple(named)

        return stacked.max(axis=1), entries


def _name_categories(
    sums: np.ndarray, guess: np.ndarray, occur: np.ndarray, gain: Gain
) -> tuple[np.ndarray, np.ndarray, np.ndarray]:
    """Rank categories by what a line of the guessed scores would do for them.

    Returns the first few, the gain of a line that names them up to each, and its best scores.
    """
    residuals, weights = sums[:, :, 0], sums[:, :, 1]
    guess = GUESS_SHARE * guess
    benefits = (guess * (residuals - guess / 2 * weights)).sum(axis=2)
    order = _largest(np.where(occur, benefits, np.float32(LAST)), MOST_NAMES)
    residuals, weights = (np.cumsum(_at(each, order), axis=1) for each in (residuals, weights))
    costs = NAME_COST * np.arange(order.shape[1], dtype=np.float32)[:, None]
    gains = gain(residuals, weights) - costs
    return order, gains, _at(residuals / (weights + RIDGE), gains.argmax(axis=1)[:, None])


def _at(values: np.ndarray, places: np.ndarray) -> np.ndarray:
    """Pick from (attributes, width, classes, probes) by places (attributes, some, probes)."""
    return np.take_along_axis(values, places[:, :, None], axis=1)


def _largest(values: np.ndarray, n: int) -> np.ndarray:
    """Return the places of the n largest along the second axis, the largest first."""
    if values.shape[1] <= 4 * n:
        return np.argsort(-values, axis=1, kind="stable")[:, :n]
    values = np.ascontiguousarray(values.transpose(0, 2, 1))
    places = []
    for _ in range(n):
        places.append(values.argmax(axis=2))
        np.put_along_axis(values, places[-1][..., None], -np.inf, axis=2)
    return np.stack(places, axis=1)
