"""Made-up messages beside a number."""

import numpy as np
import pandas as pd
from Orange.data import ContinuousVariable, DiscreteVariable, Domain, StringVariable, Table

TEXT = {"note": "text"}


def messages(n, seed):
    random = np.random.default_rng(seed)
    y = random.integers(2, size=n)
    words = np.array(
        ["late", "broken", "refund", "parcel", "the", "was", "thanks", "quick", "fine"]
    )
    notes = [" ".join(words[random.integers(7, size=4) + 2 * label]) for label in y]
    notes = [f"{note.title()}, secret{seed}x{i}" for i, note in enumerate(notes)]
    return pd.DataFrame({"km": random.normal(y).round(2), "note": notes}), y


X, Y = messages(400, 0)
NEW, NEW_Y = messages(1000, 1)


def as_table(frame, y):
    domain = Domain(
        [ContinuousVariable("km")], DiscreteVariable("class", "01"), [StringVariable("note")]
    )
    return Table.from_numpy(domain, frame[["km"]].to_numpy(), y, frame[["note"]].to_numpy())
