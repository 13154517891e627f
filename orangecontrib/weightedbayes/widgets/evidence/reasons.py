"""The Reasons output: the data, with each row's prediction and its strongest reasons as metas."""

import numpy as np
import scipy.sparse as sp
from Orange.data import ContinuousVariable, Domain, StringVariable, Table
from Orange.data.util import get_unique_names

from ...common.blocks import Progress, cut_into_blocks, stage
from ...common.matrices import cells_per_row
from ...report.reasons import reasons
from .scored import ScoredRows

#: The cells that are copied out of the table at a time.
BLOCK_CELLS = 1 << 21
PARTS = {"Reason": StringVariable, "Value": StringVariable, "Effect": ContinuousVariable}


def reasons_table(
    scored: ScoredRows, target: str, n: int, by_attribute: bool, progress: Progress
) -> Table:
    """Find `n` reasons for the class `target` or, if that is "", for each row's predicted class."""
    card, data = scored.model.scorecard, scored.data
    n = min(n, len(card.features if by_attribute else card.terms))
    n_rows, n_metas = len(data), len(data.domain.metas)
    targets = np.full(n_rows, card.classes.index(target)) if target else scored.predicted
    metas = np.empty((n_rows, n_metas + 2 + len(PARTS) * n), dtype=object)
    metas[:, :n_metas] = data.metas.toarray() if sp.issparse(data.metas) else data.metas
    done = 0
    for index in np.unique(targets):
        of_class = np.flatnonzero(targets == index)
        for block in cut_into_blocks(len(of_class), cells_per_row(scored.X), BLOCK_CELLS):
            rows = of_class[block]
            part = stage(progress, done / n_rows, (done + len(rows)) / n_rows)
            found = reasons(
                card, scored.X[rows], index, n, part, by_attribute, scored.values.binned
            )
            # The scorecard's own answers are those before any calibration and threshold.
            found["prediction"] = scored.predicted[rows].astype(float)
            found["probability"] = scored.probabilities[rows, index]
            metas[rows, n_metas:] = found.to_numpy(dtype=object)
            done += len(rows)

    kinds = {f"P({target})" if target else "Probability": ContinuousVariable}
    kinds |= {f"{part} {k + 1}": kind for k in range(n) for part, kind in PARTS.items()}
    first, *names = get_unique_names(data.domain, ["Prediction", *kinds], equal_numbers=False)
    added = [kind(name) for name, kind in zip(names, kinds.values(), strict=True)]
    predicted = scored.model.domain.class_var.copy(compute_value=None, name=first)
    domain = data.domain
    table = data[:]
    with table.unlocked_reference():  # the attributes are shared, however many they are
        table.domain = Domain(
            domain.attributes, domain.class_vars, [*domain.metas, predicted, *added]
        )
        table.metas = metas
    return table
