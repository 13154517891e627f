"""Lists of cuts or codes, as they are shown and typed."""

import re
from collections.abc import Sequence

import numpy as np

from ...features import Datetime, Feature, number_texts
from ...fit.recipes.arguments import MAX_BINS

EXAMPLES = {
    "date": "2024-06-30, 2024-12-31",
    "date and time": "2024-06-30, 2024-12-31 18:00",
    "time of day": "08:00, 17:30",
    None: "0.5, 20, 15000",
}
#: "12,500" may be one number or two, and so may "10 000".
THOUSANDS = re.compile(r"(?<![\d.])[1-9]\d{0,2}(,\d{3}| 0\d\d)(?!\d)")


def written(values: Sequence[float], feature: Feature) -> str:
    """Write values so that `read` gives them back."""
    return ", ".join(map(feature.text, values) if feature.kind == "time" else number_texts(values))


def read(text: str, feature: Feature) -> tuple[float, ...]:
    """Return typed values in order, or raise a ValueError that says what is wrong."""
    example, is_time = f"Write, for example: {EXAMPLES[feature.form]}", feature.kind == "time"
    if not is_time and THOUSANDS.search(text):
        raise ValueError(f"Leave thousands unmarked, and put a space after a comma. {example}")
    parts = [part.strip() for part in re.split(r"[,;]" if is_time else r"[,;\s]", text)]
    values = set()
    for part in filter(None, parts):
        if not np.isfinite(value := _time(part, feature) if is_time else _number(part)):
            raise ValueError(f"'{part}' is no {feature.form or 'number'}. {example}")
        values.add(value + 0.0)
    if len(values) > MAX_BINS:
        raise ValueError(f"Give at most {MAX_BINS:,} values.")
    return tuple(sorted(values))


def _number(text: str) -> float:
    try:
        return float(text.replace("−", "-"))
    except ValueError:
        return np.nan


def _time(text: str, feature: Feature) -> float:
    if feature.form == "time of day":
        text = "1970-01-01 " + re.sub(r"^(\d:)", r"0\1", text)
    if not re.match(r"\d{4}-\d\d?-\d", text):  # 03/04/2024 could be either of two days
        return np.nan
    return float(Datetime("").parse(np.array([text], dtype=object))[0])
