"""Files as rows to score, a chunk at a time, read as the model's schema says."""

from collections import Counter
from collections.abc import Iterator, Mapping
from typing import NamedTuple

import numpy as np
import pandas as pd

from ..common.matrices import Matrix
from ..common.messages import counted, listing, warn
from ..features import Feature, Spelling, cells, is_unseen, matching
from ..features.profiles import Profile
from ..features.respelling import respelt
from ..model.card import Card
from ..model.new_rows import Watch, idle_features, with_words
from ..model.words import without_text
from .files import Files

CHUNK_CELLS = 200_000


class Chunk(NamedTuple):
    """Some rows as the file has them and as the scorecard reads them, and the share read so far."""

    cells: pd.DataFrame
    X: Matrix
    progress: float


def chunks_to_score(card: Card, files: Files, given: Spelling) -> Iterator[Chunk]:
    """Yield the rows. Each column has one spelling throughout, and a stray cell is an error."""
    whole, card = card, without_text(card)
    names, idle = list(files.headings), idle_features(card)
    found = matching.find(card.features, names, idle)
    n_rows = CHUNK_CELLS // max(len(names), len(card.features) // 20, len(card.classes)) + 10
    used = {column: card.feature(name) for name, column in found.items() if name not in idle}
    features, watch, unknown = _settled(used, files, given, n_rows), Watch(card), _Unknown()
    unread = [0.0 if feature.kind == "word" else np.nan for feature in card.features]
    for chunk in files.chunks(names, as_written=True, n_rows=n_rows):
        X = np.asfortranarray(np.broadcast_to(unread, (len(chunk), len(unread))).copy())
        for column, feature in features.items():
            X[:, card.positions[feature.name]] = values = cells.read(chunk[column], feature)
            if (unseen := is_unseen(values)).any():
                if feature.categories is None:
                    stray = cells.stray(chunk[column][unseen], feature)
                    raise ValueError(f"{stray} Correct it, or empty it.")
                unknown.add(chunk[column][unseen])
        unknown.n_rows += len(chunk)
        watch.add(X)
        yield Chunk(chunk, with_words(whole, X, names, chunk.__getitem__), files.progress)
    unknown.warn()
    watch.caution()


def _settled(
    features: Mapping[str, Feature], files: Files, given: Spelling, n_rows: int
) -> dict[str, Feature]:
    """Choose the columns' spellings, reading no more chunks than that takes."""
    profiles = {name: Profile() for name, f in features.items() if f.categories is None}
    looked_at, doubts = list(profiles), list[str]()
    for chunk in files.chunks(looked_at, as_written=True, n_rows=n_rows) if profiles else ():
        profiles |= {name: profiles[name].plus(Profile.of(chunk[name])) for name in looked_at}
        settled, looked_at, doubts = respelt(features, profiles, given)
        if not looked_at:
            break
    if doubts:
        raise ValueError(doubts[0])
    return settled if profiles else dict(features)


class _Unknown:
    """Counts the cells that the model does not know, to tell of them once."""

    def __init__(self) -> None:
        self.n_rows, self._counts = 0, Counter[str]()
        self._examples: dict[str, list[str]] = {}

    def add(self, found: pd.Series) -> None:
        self._counts[found.name] += len(found)
        self._examples.setdefault(found.name, matching.examples_of(found))

    def warn(self) -> None:
        for name, count in self._counts.items():
            warn(
                f"'{name}' has values that the model does not know, such as "
                f"{listing(self._examples[name])}. They give no evidence: {count:,} of "
                f"{counted(self.n_rows, 'row')}."
            )
