"""Reads numbers as their `NumberFormat` does, with only the steps that the format needs."""

from ...features import NumberFormat, Numeric
from .cells import AS_TEXT, AS_VALUE, Reading, folded, is_missing, plain_number, tidied, with_levels
from .steps import Steps
from .writer import Writer, case, coalesce

#: A typesetter's spaces, minus and apostrophe, by their plain forms.
_TYPESET = {" ": "\xa0\u2007\u2009\u202f", "-": "\u2212", "'": "\u2019"}
#: Stands for a unit in text that is in lower case.
_UNIT = "U"


def read_numbers(steps: Steps, feature: Numeric) -> Reading:
    """Read a column as doubles, whether it is typed or holds text."""
    write, name = steps.write, feature.name
    may_hold_truths = feature.span == (0, 1)
    if feature.format != NumberFormat() or feature.levels or may_hold_truths:
        return _read_formatted(steps, feature)
    # A typed number shows itself in the plain format, so the column's type does not matter.
    text = steps.add("text", write.dialect.digits.format(x=write.column(name)), name, AS_TEXT)
    is_number, number = plain_number(steps, text)
    unreadable = f"NOT ({is_number} OR {is_missing(steps, text)})"
    number = steps.add("", case([(is_number, number)]), name, AS_VALUE)
    return Reading(number, unreadable=unreadable)


def _read_formatted(steps: Steps, feature: Numeric) -> Reading:
    write, name, form = steps.write, feature.name, feature.format
    column, units = write.column(name), [unit for unit in form.units if unit != "%"]
    typed = steps.add("typed", write.dialect.number.format(x=column), name)
    text = folded(write, tidied(write, column), units)
    text = steps.add("text", text, name, AS_TEXT)
    if form.whole_percent:  # version 1 took an infinity for a missing value
        is_finite = f"NOT {write.like(text, '{|+|-}inf{|inity}')}"
        text = steps.add("if finite", case([(is_finite, text)]), name)

    bare = text
    for plain, typeset in _TYPESET.items():
        bare = write.swapped(bare, typeset, plain)
    bare = marked = steps.add("plain signs", bare, name)
    if units:
        marked = steps.add("unit marked", _units_marked(write, bare, units), name)
        bare = steps.add("without unit", _without_units(write, marked), name)
    if form.accounting:
        bare = steps.add("signed", _signed(write, bare, marked), name)
    swaps = {"- ": "-", "+ ": "+", " %": "%", "infinity": "inf", "+inf": "inf"}
    bare = steps.add("bare", f"TRIM({write.replaced(bare, swaps)})", name)
    digits = steps.add("digits", _in_plain_format(write, bare, form), name)

    spelt = case([plain_number(steps, digits), plain_number(steps, text)])
    number = steps.add("", coalesce([typed, spelt]), name, AS_VALUE)
    # The model may read these: a percentage with a point, and a number that is very long or large.
    doubtful = (
        f"NOT {write.like(text, '*[^-+ .e%0-9]*')} AND "
        f"({write.like(text, '*.*%', '[-+] *.*', '*[0-9.]e*[0-9]*')} OR {write.length(text)} > 90)"
    )
    if units:  # or one with its unit twice
        doubtful += f" OR {write.like(marked, f'*{_UNIT}*{_UNIT}*')}"
    return with_levels(steps, feature, number, text, doubtful)


def _units_marked(write: Writer, text: str, units: list[str]) -> str:
    """Put `_UNIT` in the place of each unit or its plural, and of a space beside it."""
    words = [unit.casefold() for unit in sorted(units, key=len, reverse=True)]
    marks = {f"{_UNIT}s": _UNIT, f" {_UNIT}": _UNIT, f"{_UNIT} ": _UNIT}
    text = write.replaced(text, {word: _UNIT for word in words if word[1:]})
    text = write.swapped(text, "".join(word for word in words if not word[1:]), _UNIT)
    return write.replaced(text, marks)


def _without_units(write: Writer, marked: str) -> str:
    misplaced = write.like(marked, f"*[0-9 ]{_UNIT}[0-9]*", f"*{_UNIT}*{_UNIT}*")
    return case([(f"NOT {misplaced}", f"TRIM({write.replaced(marked, {_UNIT: ''})})")])


def _signed(write: Writer, text: str, marked: str) -> str:
    """Turn an accountant's (5) and 5- into -5, and a dash beside the unit into 0."""
    length = write.length(text)
    ways = [
        (f"{text} = '-' AND {marked} <> '-'", "'0'"),
        (write.like(text, "(?*)"), write.joined("'-'", write.piece(text, 2, f"{length} - 2"))),
        (write.like(text, "?*-"), write.joined("'-'", write.piece(text, 1, f"{length} - 1"))),
    ]
    return case(ways, text)


def _in_plain_format(write: Writer, text: str, form: NumberFormat) -> str:
    """Rewrite a number with a decimal point and no separators; NULL if they are out of place."""
    swaps = dict.fromkeys(form.thousands, "")
    if form.decimal != ".":
        swaps[form.decimal] = "."
    # Dividing by 100 would round a second time.
    swaps["%"] = "" if form.whole_percent else "e-2"
    wrong = ["*%?*"]
    if "." not in form.decimal + form.thousands:
        wrong.append("*.*")
    tests = [f"NOT {write.like(text, *wrong)}"]
    if form.thousands:
        tests.append(_is_grouped(write, text, form))
    return case([(" AND ".join(tests), write.replaced(text, swaps))])


def _is_grouped(write: Writer, text: str, form: NumberFormat) -> str:
    """Test that any separators stand between groups of three digits, or in India first of two."""
    gap, digit, has_commas = f"[{form.thousands}]", "[0-9]", "," in form.thousands
    if write.dialect.matches:
        groups = f"((,{digit}{{2}})+,{digit}{{3}}|{gap}{digit}{{3}})" if has_commas else ""
        whole = f"[-+]?[1-9]{digit}{{0,2}}{groups}({gap}{digit}{{3}})*[{form.decimal}e%]"
        ended = write.joined(text, "'e'")
        return write.matches(ended, f"({whole})?[^{form.thousands}]*")
    before = [f"{gap}*", f"*[^0-9]{gap}*", f"*{digit * 4}{gap}*", f"*[{form.decimal}e]*{gap}*"]
    before += [f"0*{gap}*", f"[-+]0*{gap}*"]
    after = [f"*{gap}", f"*{gap}?", f"*{gap}??", f"*{gap}[^0-9]*", f"*{gap}?[^0-9]*"]
    after += [f"*{gap}{digit * 4}*", f"*{gap}??[^0-9,]*", f"*{gap}{digit * 3}*,??,*"]
    if others := form.thousands.replace(",", ""):
        after.append(f"*[{others}]??[^0-9]*")
    return f"NOT {write.like(text, *before, *after)}"
