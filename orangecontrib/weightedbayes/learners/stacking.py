"""What a model needs to be the aggregate of Orange's Stacking.

Stacking fits its aggregate on the members' probabilities. To predict, it writes new probabilities
straight into a table of the model's `domain`, where they pass for the indices of bins and skip any
preprocessors. The model takes them out again. Nothing else about it differs.
"""

import numpy as np
from Orange.data import ContinuousVariable, Domain, Table


def is_training_table(data: Table) -> bool:
    """Tell whether a table is just like the one that Stacking fits its aggregate on."""
    names = (v.name == f"f{i}" for i, v in enumerate(data.domain.attributes, 1))
    return all(names) and _holds_probabilities(data)


def as_in_training(data: Table) -> Table:
    """Give Stacking's probabilities their own variables back. Other tables stay as they are."""
    if not (np.isnan(data.Y).all() and _holds_probabilities(data)):
        return data
    columns = [ContinuousVariable(f"f{i + 1}") for i in range(data.X.shape[1])]
    return Table.from_numpy(Domain(columns, data.domain.class_vars), data.X, data.Y)


def _holds_probabilities(data: Table) -> bool:
    """Tell whether every row holds, for each member, probabilities of the classes that sum to 1."""
    X, n_classes = data.X, len(data.domain.class_var.values)
    if not isinstance(X, np.ndarray) or not X.size or X.shape[1] % n_classes:
        return False
    return bool(np.allclose(X.reshape(-1, n_classes).sum(axis=1), 1, atol=1e-4))
