"""Reads cells as `features.cells` does: tidy text, missing values, categories and levels."""

import re
import unicodedata
from collections.abc import Iterable, Mapping, Sequence
from typing import NamedTuple

from ...features import OTHER, UNKNOWN, Feature
from ...features.cells import MISSING_FORMS, NO_VALUE, NOTHING, TRUTHS, by_plain_form, name_of
from ...features.numeric.levels import BOUNDS, LEAD
from ..parts import NO_VALUE_WORDS, is_short_number
from .steps import Steps
from .writer import Writer, case, coalesce

Branches = list[tuple[str, str]]
#: What `str.strip` drops.
PADDING = "".join(letter for letter in map(chr, range(0x3001)) if letter.isspace())
AS_TEXT = "Each cell as trimmed text, whatever the column's type."
AS_VALUE = "Each cell's value, or NULL if it is missing."
_MEANS_MISSING = "The texts that stand for a missing value among numbers or dates."
_ERRORS = "#div/0!", "#name?", "#null!", "#num!", "#ref!", "#value!"
_NO_DATES = "0000-00-00", "0000-00-00 00:00:00"
#: A number that cannot overflow, which would be an error, if it is also short.
_PLAIN = (
    "[-+]?(([0-9]+[.]?|[0-9]*[.][0-9]+)(e[-+]?[0-9][0-9]?)?|inf(inity)?"
    "|[1-9]([.][0-9]*)?e[-+]?([12][0-9][0-9]|30[0-7])|1([.][0-6][0-9]*)?e[+]?308)"
)


class Reading(NamedTuple):
    """How the query refers to a cell. Where its value is missing, `number` and `word` are NULL."""

    number: str = ""  # if the column has numbers or dates
    word: str = ""  # a category, or a level among numbers
    words: Sequence[str] = ()  # what `word` may be, unless training did not see it
    unreadable: str = ""  # the test for a cell that leaves its row without results

    def by_entry(self, feature: Feature) -> dict[int, str]:
        """Return the `words` by their entries, which come last, whatever bins a term has merged."""
        return dict(enumerate(self.words, feature.size - len(self.words)))


def tidied(write: Writer, column: str) -> str:
    """Read a column of any type as text without padding."""
    text = write.dialect.text.format(x=column)
    return write.trimmed(write.dialect.without_nul.format(x=text), PADDING)


def folded(write: Writer, x: str, wanted: Iterable[str] = ()) -> str:
    """Do as `str.casefold` does, at least for the letters of the wanted texts."""
    wanted = list(wanted)
    keys = " ".join(wanted).casefold()
    pairs = {}
    for letter in sorted(set(" ".join(wanted) + keys.upper() + "ßς")):
        # In these two, LOWER knows only the English alphabet.
        left = letter if write.key in ("sqlite", "postgres") else letter.lower()
        if not left.isascii() and left != left.casefold() and left.casefold() in keys:
            pairs[left] = left.casefold()
    return write.replaced(f"LOWER({x})", pairs)


def is_missing(steps: Steps, text: str) -> str:
    """Test whether a text in lower case, among numbers or dates, says that there is no value."""
    write = steps.write
    if write.key == "postgres":  # its encoding may lack the dashes, which only a pattern survives
        pattern = write.whole("|".join([NO_VALUE.pattern.removeprefix("(?i)"), *sorted(NOTHING)]))
        missing = steps.constant("missing_pattern", pattern, _MEANS_MISSING)
        return write.dialect.matches.format(x=text, pattern=missing)
    listed = write.text(f"|{'|'.join([*NO_VALUE_WORDS, *_ERRORS, *_NO_DATES])}|")
    missing = steps.constant("missing_words", write.dialect.exact.format(x=listed), _MEANS_MISSING)
    return f"{write.position(missing, write.joined(write.text('|'), text, write.text('|')))} > 0"


def plain_number(steps: Steps, text: str) -> tuple[str, str]:
    """Return the test for a text in lower case such as -1.5e3, and its value if it is one."""
    dialect = steps.write.dialect
    value = (dialect.plain_to_double or dialect.to_double).format(x=text)
    if dialect.is_plain:
        return dialect.is_plain.format(x=text), value
    note = "A plain number, such as -1234.5 or 1e-3."
    pattern = steps.constant("number_pattern", steps.write.whole(_PLAIN), note)
    return f"LENGTH({text}) < 99 AND {dialect.matches.format(x=text, pattern=pattern)}", value


def read_categories(steps: Steps, feature: Feature) -> Reading:
    """Read a column as the names of its categories."""
    write, names = steps.write, dict(enumerate(feature.labels))
    text, ways = _matches(steps, feature, names)
    unseen = feature.labels[-1] if feature.other else _unlike(feature.labels)
    is_filled = f"{text} NOT IN {write.texts(sorted(MISSING_FORMS))}"
    ways.append(case([(is_filled, _token(write, unseen))]))
    word = steps.add("", write.dialect.exact.format(x=coalesce(ways)), feature.name, AS_VALUE)
    return Reading("", word, [_token(write, name) for name in feature.labels])


def with_levels(steps: Steps, feature: Feature, number: str, text: str, doubtful: str) -> Reading:
    """Read the cells that gave no `number`: as the feature's levels, or else as mistakes.

    A `doubtful` text might be a number to the model, so it must not pass for a new level.
    """
    write, is_word = steps.write, f"{number} IS NULL AND NOT ({is_missing(steps, text)})"
    if not feature.levels:
        return Reading(number, unreadable=is_word)
    names = {entry: level for level, entry in feature.members.items()}
    unseen = _token(write, _unlike(feature.levels))
    if feature.is_pooled:
        has_digit = write.like(write.piece(text, 1, LEAD), "*[0-9]*")
        is_mistyped = f"{has_digit} AND {write.piece(text, 1, 1)} NOT IN {write.texts(BOUNDS)}"
        unseen = case([(is_mistyped, unseen)], _token(write, OTHER))
    known = case([(f"{number} IS NULL", coalesce(_matches(steps, feature, names)[1]))])
    known = steps.add("known level", known, feature.name)
    level = coalesce([known, case([(is_word, unseen)])])
    word = steps.add("level", write.dialect.exact.format(x=level), feature.name)
    # These are digits of full width, and missing values that no list can hold.
    others = write.like(text, "*[\uff10-\uff19]*", "#?*[!?]", "0000-00-00*")
    unreadable = f"{word} IS NOT NULL AND {known} IS NULL AND ({doubtful} OR {others})"
    return Reading(number, word, [_token(write, name) for name in feature.levels], unreadable)


def _matches(steps: Steps, feature: Feature, names: Mapping[int, str]) -> tuple[str, list[str]]:
    """Return a cell in lower case, and the ways to its entry's name, the most exact first."""
    write, name, members = steps.write, feature.name, list(feature.members)
    column = write.column(name)
    tidy = tidied(write, column)
    if any(" " in member or "\xa0" in member for member in members):
        tidy = write.swapped(tidy, "\xa0", " ")
    forms = [form for member in members for form in _accent_forms(member)]
    role = "as a word" if feature.levels else "text"
    text = steps.add(role, folded(write, tidy, forms), name, AS_TEXT)
    cell = write.dialect.text.format(x=column)
    cell = write.joined(cell, "'|'") if write.key == "tsql" else cell  # it overlooks end spaces

    exact, tidy_forms, loose, numbers = _branches(write, feature, names)
    ways = []
    if exact:
        ways.append(case(exact, subject=steps.add("as written", cell, name)))
    if tidy_forms:
        ways.append(case(tidy_forms, subject=steps.add("trimmed", tidy, name)))
    if loose:
        ways.append(case(loose, subject=text))
    if numbers:
        whole = write.like(text, "*[0-9],0", "*[0-9],00")
        digits = steps.add("digits", case([(whole, write.replaced(text, {",": "."}))], text), name)
        typed = write.dialect.number.format(x=column)
        number = coalesce([typed, case([plain_number(steps, digits)])])
        ways.append(case(numbers, subject=steps.add("number", number, name)))
    return text, ways


def _branches(write: Writer, feature: Feature, names: Mapping[int, str]) -> tuple[Branches, ...]:
    """Return what to compare with the cell: as it is, tidied, in lower case, and as a number."""
    members = feature.members
    keys = {place: key for key, place in by_plain_form(list(members)).items()}
    exact, tidy, loose, numbers = ways = tuple[Branches, ...]([] for _ in range(4))
    for place, (member, entry) in enumerate(members.items()):
        key, found = keys.get(place), _token(write, names[entry])
        if not isinstance(key, str) or not (member.isascii() and member.isprintable()):
            exact.append((write.text(f"{member}|" if write.key == "tsql" else member), found))
        if is_short_number(key):
            numbers.append((write.cut(key), found))
            loose += [(write.text(word), found) for word in TRUTHS if TRUTHS[word] == key]
        elif key is not None:
            loose += [(write.text(form), found) for form in _forms(name_of(member).casefold())]
        elif member == name_of(member):  # another one differs only in its letter case or zeros
            tidy += [(write.text(form), found) for form in _forms(member)]
    return ways


def _token(write: Writer, name: str) -> str:
    """Write what stands for a category once it is matched: its name."""
    is_overlooked = write.key == "tsql" and name.endswith((" ", "|"))
    return write.text(f"{name}|" if is_overlooked else name)


def _unlike(names: tuple[str, ...]) -> str:
    """Name a value that training did not see."""
    name = UNKNOWN
    while name in names:
        name += "?"
    return name


def _forms(name: str) -> list[str]:
    """Return the texts to which `name_of` gives this name."""
    if re.fullmatch(r"-?\d+", name):
        return [name + zeros for zeros in ("", ".0", ".00", ",0", ",00")]
    if re.fullmatch(r"\d{4}-\d\d-\d\d", name):
        return [name, f"{name} 00:00:00"]
    return _accent_forms(name)


def _accent_forms(text: str) -> list[str]:
    return sorted({unicodedata.normalize("NFC", text), unicodedata.normalize("NFD", text)})
