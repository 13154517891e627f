"""`weightedbayes fit` on files that are larger than memory, here or on a Dask cluster."""

from collections.abc import Callable, Iterator, Sequence
from contextlib import nullcontext
from functools import partial, reduce
from typing import Any

import numpy as np
import pandas as pd

from ..common.blocks import Progress, map_while_reading, stage
from ..datasets.training import Training
from ..estimators.partitions import Combine, Part, Partitions, Reduce, Work
from ..fit.algorithms import Algorithm
from ..fit.sources import fit_source
from ..scorecard import Scorecard


def fit(
    training: Training,
    algorithm: Callable[[], Algorithm],
    scheduler: str | None,
    progress: Progress,
) -> Scorecard:
    """Fit in passes over the files, on the cluster of a `scheduler` if one is given.

    The `algorithm` is made once the columns' kinds are known.
    """
    with _client(scheduler) if scheduler else nullcontext():
        for done in training.survey():
            progress(0.25 * done)
        passes = _on_cluster(training) if scheduler else partial(_in_turn, training)
        source = Partitions(training.features, training.roles.target, passes)
        return Scorecard.of(fit_source(algorithm(), source, stage(progress, 0.25, 1)))


def _in_turn(
    training: Training, work: Work, combine: Combine, columns: Sequence[str], progress: Progress
) -> Any:
    """Read the files one after another, with two parts in memory."""

    def parts() -> Iterator[Part]:
        for number, member in enumerate(members := training.files.members):
            for rows in training.parts(member, columns):
                yield Part(*rows)
                progress((number + member.reader.progress) / len(members))

    return reduce(combine, map_while_reading(work, parts()))


def _on_cluster(training: Training) -> Reduce:
    import dask

    from ..estimators.distributed import reduce_in_tree

    shared, read = dask.delayed([training], traverse=False), dask.delayed(_piece)
    members = enumerate(training.files.members)
    parts = [read(shared, i, piece) for i, member in members for piece in member.reader.pieces()]
    return partial(reduce_in_tree, parts)


def _piece(shared: list[Training], number: int, piece: Any) -> Part:
    (training,) = shared
    names = [feature.name for feature in training.features]
    parts = list(training.parts(training.files.members[number], names, piece))
    if not parts:
        return Part(pd.DataFrame(columns=names), pd.Series([], dtype=object))
    X, y, weights = zip(*parts, strict=True)
    return Part(pd.concat(X), pd.concat(y), None if weights[0] is None else np.concatenate(weights))


def _client(address: str) -> Any:
    try:
        from distributed import Client
    except ImportError:
        raise ValueError('--scheduler needs: pip install "Orange3-WeightedBayes[dask]"') from None
    try:
        return Client(address, timeout=10)
    except OSError as error:
        raise ValueError(f"No Dask scheduler answers at {address}.") from error
