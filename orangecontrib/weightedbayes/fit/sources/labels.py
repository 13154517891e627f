"""The classes of several batches as one set, however each batch typed them."""

from collections import Counter, defaultdict
from collections.abc import Collection, Hashable, Iterable
from decimal import Decimal, InvalidOperation

import numpy as np

from ...features.categorical import caseless
from ...features.cells import name_of

TRUTH_DIGITS = {"false": "0", "true": "1"}


def united_labels(*parts: Collection[Hashable]) -> tuple[Hashable, ...]:
    """Return one label for each class. 0, 0.0, "0" and "0.0" are one class; "00" is another.

    If texts and numbers are mixed, all become texts. "yes" and "YES " are one class under its
    first letter case, unless a part has both, as only declared classes can.
    """
    apart = {word for part in parts for word, n in Counter(map(_word, part)).items() if n > 1}
    spellings = defaultdict(list)
    for label in (label for part in parts for label in part):
        spellings[_meaning(label) if _word(label) in apart else _word(label)].append(label)
    if any(isinstance(label, str) for own in spellings.values() for label in own):
        chosen: list[Hashable] = [min(map(str, own), key=_plainness) for own in spellings.values()]
    else:
        chosen = [min(own, key=_plainness) for own in spellings.values()]
    return tuple(sorted(chosen, key=str))


def places_of_labels(labels: Iterable[Hashable], classes: Iterable[Hashable]) -> np.ndarray:
    """Return each label's index among the classes, or -1."""
    exact = {label: i for i, label in enumerate(classes)}
    meant = {_word(label): i for label, i in exact.items()}
    places = [exact.get(label, meant.get(_word(label), -1)) for label in labels]
    return np.array(places, dtype=np.intp)


def _word(label: Hashable) -> Hashable:
    """Return a label's meaning, whatever its padding and letter case."""
    return _meaning(caseless(name_of(label)) if isinstance(label, str) else label)


def _meaning(label: Hashable) -> Hashable:
    """Return the number that a label spells, or else its text."""
    text = str(label)
    plain = TRUTH_DIGITS.get(text.lower(), text)
    digits = plain.removeprefix("-")
    if not digits[:1].isdecimal() or (digits[0] == "0" and digits[1:2].isdecimal()):
        return text  # a word, or a code with a leading zero
    whole, _, fraction = digits.partition(".")
    if isinstance(label, str) and not (whole.isdecimal() and not fraction.strip("0")):
        return text  # "1.1" and "1.10" may be two sections, and "1e3" a code
    try:
        return Decimal(plain)
    except InvalidOperation:
        return text


def _plainness(label: Hashable) -> tuple[int, str]:
    return len(str(label)), str(label).casefold()
