"""The measures in each group of rows that have the same value in some column."""

import numpy as np
import pandas as pd

from ...features import BLANK, OTHER, Datetime, Numeric
from ...model.card import Card
from .measures import Measures

#: A column of more numbers is cut at its quartiles, and the rarest of more names are pooled.
MOST_NUMBERS, MOST_GROUPS = 50, 200
#: A group is too small with fewer rows, or with fewer than the second in either of two classes.
FEWEST_ROWS, FEWEST_OF_CLASS = 30, 10


def measures_by_group(
    card: Card,
    by: pd.Series,
    probabilities: np.ndarray,
    y: np.ndarray,
    weights: np.ndarray,
    power: int,
) -> pd.DataFrame:
    """Return a row for each group. A measure's interval is in the columns `_low` and `_high`."""
    codes, names = _groups(by)
    table = {}
    for code, rows in sorted(pd.Series(codes).groupby(codes).indices.items()):
        (measures := Measures(card)).add(probabilities[rows], y[rows], weights[rows])
        found = measures.of_model(power) | measures.error_rates(power)
        own = {"rows": weights[rows].sum() if power == 1 else len(rows)}
        own |= {name: value for name, (value, _) in found.items()}
        for name, (_, (low, high)) in found.items():
            own |= {f"{name}_low": low, f"{name}_high": high}
        by_class = np.bincount(y[rows], weights[rows] if power == 1 else None, len(card.classes))
        lacks_a_class = (
            measures.target is not None and min(by_class[[*card.sides]]) < FEWEST_OF_CLASS
        )
        table[code] = own | {"too_small": bool(own["rows"] < FEWEST_ROWS or lacks_a_class)}
    return pd.DataFrame(table.values(), pd.Index([names[code] for code in table], name=by.name))


def _groups(by: pd.Series) -> tuple[np.ndarray, list]:
    """Return the number of each row's group, and the groups' names. Missing values come last."""
    codes, values = pd.factorize(by.astype(object).mask(by.isin(["", "?"])), sort=True)
    names, known = list(values), codes >= 0
    reader = Datetime("", form="date") if by.dtype.kind == "M" else Numeric("")
    numbers = reader.read(pd.Series(names)) if len(names) > MOST_NUMBERS else None
    if numbers is not None and not np.isnan(numbers).any():
        cuts = np.unique(np.quantile(numbers[codes[known]], [0.25, 0.5, 0.75], method="higher"))
        codes = cuts.searchsorted(numbers, "right")[codes]
        names = list(reader.replace(cuts=tuple(cuts.tolist())).labels)
    elif len(names) > MOST_GROUPS:
        commonest = np.argsort(-np.bincount(codes[known]), kind="stable")[:MOST_GROUPS]
        codes = np.where(np.isin(codes, commonest), codes, len(names))
        names.append(OTHER)
    return np.where(known, codes, len(names)), [*names, BLANK]
