"""Reads numbers as `features.numbers` does. What it cannot be sure of is NULL."""

import math

from ...features import Feature
from ...features.numbers import CURRENCY_SIGNS
from .cells import folded, tidied
from .spelling import spelling_of
from .steps import Steps
from .writer import Writer, case

#: No-break, figure, thin and narrow spaces, which group thousands.
SPACES = "\xa0\u2007\u2009\u202f"
#: With an exponent of two digits, this many letters cannot overflow, which would be an error.
LONGEST = 99
_EXPONENT = "e[+-]?[0-9][0-9]?"


def read_number(steps: Steps, feature: Feature) -> str:
    """Return a column as a double, whether it is typed or holds text."""
    write, name, spelling = steps.write, feature.name, spelling_of(feature)
    column = write.column(name)
    units = [spelling.unit] if spelling.unit else []
    word = folded(write, tidied(write, column), units)
    is_typed = write.dialect.is_number.format(x=column)
    text = steps.add("text", name, case([(f"NOT ({is_typed})", word)]))
    if feature.kind == "word":  # counts are plain, and a model has many of them
        read = plain_number(write, text)
    else:
        for unit in units:
            text = steps.add("unitless", name, _without_unit(write, text, unit.casefold()))
        bare = steps.add("bare", name, _bare(write, text))
        text = steps.add("signed", name, _signed(write, bare, text))
        read = _spelt_number(write, text, feature)
    return steps.add("value", name, f"COALESCE({write.dialect.number.format(x=column)}, {read})")


def plain_number(write: Writer, text: str) -> str:
    """Read text in lower case such as -1.5e3."""
    if write.dialect.matches:
        test = _fits(write, text, f"[+-]?([0-9]+[.]?[0-9]*|[.][0-9]+)({_EXPONENT})?")
    elif write.key == "sqlite":  # the comparison converts the text only if all of it is a number
        test = f"CAST({text} AS NUMERIC) = {text}"
    else:
        test = f"{write.like(text, '*[0-9]*')} AND NOT {write.like(text, '*[^-+.e0-9]*')}"
    return case([(test, write.dialect.to_double.format(x=text))])


def _fits(write: Writer, text: str, pattern: str) -> str:
    return f"{write.length(text)} <= {LONGEST} AND {write.matches(text, pattern)}"


def _without_unit(write: Writer, text: str, unit: str) -> str:
    """Drop the unit or its plural, if it is there only once."""
    text = write.swapped(text, "\xa0", " ") if " " in unit else text
    lost = f"{write.length(text)} - {write.length(write.replaced(text, {unit: ''}))}"
    return case([(f"{lost} <= {len(unit)}", write.replaced(text, {f"{unit}s": "", unit: ""}))])


def _bare(write: Writer, text: str) -> str:
    """Drop currency signs, and make a typesetter's spaces, minus and apostrophe plain."""
    swaps = {CURRENCY_SIGNS: "", SPACES: " ", "\u2212": "-", "\u2019": "'"}
    if write.dialect.matches:
        bare = text
        for letters, by in swaps.items():
            bare = write.swapped(bare, letters, by)
    else:
        bare = write.replaced(text, {old: by for letters, by in swaps.items() for old in letters})
    # Most cells have none of these, or just a dollar sign.
    simple = write.replaced(text, {"$": ""})
    return f"TRIM({case([(write.like(text, '*[^ -~]*'), bare)], simple)})"


def _signed(write: Writer, text: str, decorated: str) -> str:
    """Turn an accountant's (5) and 5- into -5, and a dash with a currency sign into 0."""
    length = write.length(text)
    inside = write.joined("'-'", write.piece(text, 2, f"{length} - 2"))
    before = write.joined("'-'", write.piece(text, 1, f"{length} - 1"))
    is_zero = f"{text} = '-' AND {write.length(f'TRIM({decorated})')} > 1"
    signs = [(write.like(text, "(?*)"), inside), (write.like(text, "?*-"), before)]
    return case([(is_zero, "'0'"), *signs], text)


def _spelt_number(write: Writer, text: str, feature: Feature) -> str:
    spelling = spelling_of(feature)
    mark, group = ",." if spelling.decimal == "comma" else ".,"
    digits = write.swapped(text, f"{group} '", "")
    digits = write.swapped(digits, mark, ".") if mark != "." else digits
    # Dividing by 100 would round a second time.
    digits = write.swapped(digits, "%", "" if spelling.whole_percent else "e-2")
    if write.dialect.matches:
        is_number = _fits(write, text, _grammar(mark, group))
        branches = [(is_number, write.dialect.to_double.format(x=digits))]
    else:
        branches = [(_is_in_order(write, text, mark, group), plain_number(write, digits))]
    if not spelling.whole_percent and math.inf not in (feature.cuts or ()):
        # Not every database has infinities, and these fall in the same bins.
        branches.insert(0, (f"{text} IN ('inf', 'infinity')", "1e308"))
        branches.insert(1, (f"{text} IN ('-inf', '-infinity')", "-1e308"))
    return case(branches)


def _grammar(mark: str, group: str) -> str:
    lakhs = "((,[0-9]{2})+,[0-9]{3})?" if group == "," else ""
    whole = f"[1-9][0-9]?[0-9]?{lakhs}([{group} '][0-9]{{3}})*|[0-9]+"
    number = f"({whole})([{mark}][0-9]*)?|[{mark}][0-9]+"
    return f"[+-]? ?({number})({_EXPONENT}| ?%?)"


def _is_in_order(write: Writer, text: str, mark: str, group: str) -> str:
    """Test without regular expressions that thousands and a percent sign are in their places."""
    gap, digit = f"[{group} ']", "[0-9]"
    wrong = [f"*[^0-9]{gap}*", f"*{digit * 4}{gap}*", f"*[{mark}e]*{gap}*"]  # before a gap
    wrong += [f"!0*{gap}*", f"![-+]0*{gap}*"]
    wrong += [f"*{gap}[^0-9]*", f"*{gap}?[^0-9]*", f"*{gap}{digit * 4}*"]  # after one
    if group == ",":  # in India, groups of two come first
        wrong += ["*[ ']??[^0-9]*", "*,??[^0-9,]*", f"*{gap}{digit * 3}*,??,*"]
    else:
        wrong += [f"*{gap}??[^0-9]*"]
    # The ends are marked, and the spaces that may stand beside them are dropped.
    marked = write.joined(write.joined("'!'", text), "'!'")
    marked = write.replaced(marked, {"!- ": "!-", "!+ ": "!+", " !": "!", " %!": "%!"})
    misplaced = (
        f"EXISTS (SELECT 1 FROM (SELECT {marked} AS m) AS t WHERE {write.like('m', *wrong)})"
    )
    return (
        f"NOT {write.like(text, '*%?*')} AND NOT ({write.like(text, f'*{gap}*')} AND {misplaced})"
    )
