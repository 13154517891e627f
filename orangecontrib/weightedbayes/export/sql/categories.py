"""Matches categories as `features.cells.codes_of` does: exactly, tidied, or as numbers."""

import re
import unicodedata

from ...features import UNKNOWN, Feature
from ...features.cells import BLANKS, TRUTHS, by_plain_form, name_of
from ..parts import is_short_number
from .cells import folded, tidied
from .numbers import plain_number
from .steps import Steps
from .writer import Writer, case, coalesce

Branches = list[tuple[str, str]]


def read_category(steps: Steps, feature: Feature) -> str:
    """Return a column as its category's `token`: NULL if blank, and none of them if unseen."""
    write, name, categories = steps.write, feature.name, list(feature.members)
    column = write.column(name)
    tidy = tidied(write, column)
    if any(" " in category or "\xa0" in category for category in categories):
        tidy = write.swapped(tidy, "\xa0", " ")
    forms = [form for category in categories for form in _accent_forms(category)]
    word = steps.add("text", name, folded(write, tidy, forms))
    cell = write.dialect.text.format(x=column)
    cell = write.joined(cell, "'|'") if write.key == "tsql" else cell  # it overlooks end spaces
    subjects = cell, tidy, word, _number(write, column, word)

    ways = []
    for subject, branches in zip(subjects, _branches(write, feature), strict=True):
        if branches and subject != word and write.key in ("duckdb", "spark"):
            subject = steps.add("key", name, subject)  # these repeat it for each branch
        ways += [case(branches, subject=subject)] if branches else []
    filled = f"{word} NOT IN {write.texts(sorted(BLANKS))}"
    ways.append(case([(filled, token(write, _for_unseen(feature)))]))
    return steps.add("value", name, write.dialect.exact.format(x=coalesce(ways)))


def token(write: Writer, category: str) -> str:
    """Write what stands for a category once it is matched: its name."""
    overlooked = write.key == "tsql" and category.endswith((" ", "|"))
    return write.text(category + "|" * overlooked)


def _for_unseen(feature: Feature) -> str:
    if feature.other:
        return feature.labels[-1]
    name = UNKNOWN
    while name in feature.labels:
        name += "?"
    return name


def _branches(write: Writer, feature: Feature) -> tuple[Branches, ...]:
    """Return what to compare with the cell: as it is, tidied, in lower case, and as a number."""
    members = feature.members
    keys = {place: key for key, place in by_plain_form(list(members)).items()}
    exact, tidy, loose, numbers = ways = tuple[Branches, ...]([] for _ in range(4))
    for place, (category, entry) in enumerate(members.items()):
        key, found = keys.get(place), token(write, feature.labels[entry])
        if not isinstance(key, str) or not (category.isascii() and category.isprintable()):
            exact.append((write.text(category + "|" * (write.key == "tsql")), found))
        if is_short_number(key):
            numbers.append((write.number(key), found))
            loose += [(write.text(word), found) for word in TRUTHS if TRUTHS[word] == key]
        elif key is not None:
            loose += [(write.text(form), found) for form in _forms(name_of(category).casefold())]
        elif category == name_of(category):  # another category differs only in its spelling
            tidy += [(write.text(form), found) for form in _forms(category)]
    return ways


def _forms(name: str) -> list[str]:
    """Return the texts to which `name_of` gives this name."""
    if re.fullmatch(r"-?\d+", name):
        return [name + zeros for zeros in ("", ".0", ".00", ",0", ",00")]
    if re.fullmatch(r"\d{4}-\d\d-\d\d", name):
        return [name, f"{name} 00:00:00"]
    return _accent_forms(name)


def _accent_forms(text: str) -> list[str]:
    return sorted({unicodedata.normalize("NFC", text), unicodedata.normalize("NFD", text)})


def _number(write: Writer, column: str, word: str) -> str:
    pointed = write.replaced(word, {",": "."})
    whole = write.like(word, "*[0-9],0", "*[0-9],00")
    spelt = case([(whole, plain_number(write, pointed))], plain_number(write, word))
    return f"COALESCE({write.dialect.number.format(x=column)}, {spelt})"
