"""Reads dates and times as their `DateFormat` does, with only the steps that its pattern needs.

It counts the days itself: databases differ in which dates they take, and most fail on a wrong one.
"""

import re

from ...features import DAY, Datetime
from ...features.dates import DIGITS, ISO, MONTHS
from .cells import AS_TEXT, AS_VALUE, Reading, folded, tidied, with_levels
from .steps import Steps
from .writer import case, coalesce

WEEKDAYS = "mon", "tue", "wed", "thu", "fri", "sat", "sun"
#: The days from 1 March of the year 0 to 1970, and 1 as a month's days count from there.
DAYS_BEFORE_1970 = 719_469
D, ONE_OR_TWO, ORDINAL = "[0-9]", "[0-9]{|[0-9]}", "{st|nd|rd|th}"
#: The orders of the fields that a format without a pattern accepts, besides its own `order`.
_ANY = "Ymd", "Ybd", "dbY", "bdY", "Ym", "Yb", "mY", "bY"
_SEPARATORS = "-./,년年월月일日"


def read_dates(steps: Steps, feature: Datetime) -> Reading:
    """Read a column as seconds since 1970, whether it is typed or holds text."""
    if not re.fullmatch(rf"(%[YmdbAo]|[{_SEPARATORS} ])*", feature.format.pattern or ""):
        raise ValueError(
            f"A query cannot read the dates of '{feature.name}', whose pattern is "
            f"'{feature.format.pattern}'. Write them as 2024-01-31, and fit again."
        )
    return _DateReader(steps, feature).read()


class _DateReader:
    def __init__(self, steps: Steps, feature: Datetime) -> None:
        self.steps, self.write, self.feature = steps, steps.write, feature
        self.pattern = "" if feature.form == "time of day" else feature.format.pattern
        #: Whether a typed number such as 20240131 is a date.
        self.takes_digits = feature.format.pattern in (DIGITS, None)

    def read(self) -> Reading:
        write, name = self.write, self.feature.name
        column = write.column(name)
        number = self._add("number", write.dialect.number.format(x=column))
        text = write.swapped(folded(write, tidied(write, column)), "\xa0\u202f", " ")
        text = self.steps.add("text", text, name, AS_TEXT)
        cases = [(f"{number} IS NULL", text)]
        if self.takes_digits:
            digits = f"{number} BETWEEN 1e7 AND 99999999 AND {number} = FLOOR({number})"
            whole = write.dialect.text.format(x=f"CAST({number} AS DECIMAL(8))")
            cases.append((digits, write.piece(whole, 1, 8)))
        date, clock = self._split(self._add("written", case(cases)))
        ways = [self._add("typed", write.dialect.seconds.format(x=column))]
        ways.append(f"{DAY} * {self._days(date)} + {self._seconds_of_day(clock)}")
        if self.feature.format.pattern != DIGITS:  # any other number is in seconds
            ways.append(number)
        seconds = self.steps.add("", coalesce(ways), name, AS_VALUE)
        return with_levels(self.steps, self.feature, seconds, text, write.like(text, f"*{D}:{D}*"))

    def _add(self, role: str, sql: str) -> str:
        return self.steps.add(role, sql, self.feature.name)

    def _may_have(self, regex: str) -> bool:
        return self.pattern is None or bool(re.search(regex, self.pattern))

    def _number(self, text: str) -> str:
        return self.write.dialect.to_double.format(x=text)

    def _split(self, text: str) -> tuple[str, str]:
        """Return the date and the time of day, which starts at the hour before the first colon."""
        write, piece = self.write, self.write.piece
        colon = write.position(text, "':'")
        two_digits = f"{colon} > 2 AND {write.like(piece(text, f'{colon} - 2', 1), D)}"
        ends_year = write.like(piece(text, 1, colon), f"*[0-9a-su-z]{D * 2}:")  # 25mar2024:09:05
        starts = [(f"{colon} < 2", "0"), (ends_year, f"{colon} + 1"), (two_digits, f"{colon} - 2")]
        start = self._add("hour at", case(starts, f"{colon} - 1"))
        before = piece(text, 1, f"{start} - 1")
        dates = [
            (f"{start} = 0", text),
            (f"{start} = 1", "NULL" if self.pattern else "'1970-1-1'"),
            (write.like(before, "*, "), piece(text, 1, f"{start} - 3")),
            (write.like(before, "*[ t,:]"), piece(text, 1, f"{start} - 2")),
        ]
        clock = case([(f"{start} = 0", "'0:00'")], piece(text, start))
        date = write.replaced(case(dates), {"  ": " "})
        return self._add("date", date), self._add("clock", clock)

    def _days(self, date: str) -> str:
        year, month, day = self._year_month_day(date)
        leap = (
            f"{year} = 4 * FLOOR({year} / 4) AND "
            f"({year} <> 100 * FLOOR({year} / 100) OR {year} = 400 * FLOOR({year} / 400))"
        )
        lengths = [(f"{month} IN (4, 6, 9, 11)", "30"), (f"{month} <> 2", "31"), (leap, "29")]
        exists = f"{year} > 0 AND {month} BETWEEN 1 AND 12 AND {day} BETWEEN 1 AND "
        # In years that start in March, a leap day comes last and the months follow a pattern.
        years = self._add("year from March", f"{year} + FLOOR(({month} - 3) / 12.0)")
        months = f"({month} - 3 + 12 * ({year} - {years}))"
        days = (
            f"365 * {years} + FLOOR({years} / 4) - FLOOR({years} / 100) + FLOOR({years} / 400)\n"
            f"+ FLOOR((153 * {months} + 2) / 5) + {day} - {DAYS_BEFORE_1970}"
        )
        return self._add("days", case([(exists + case(lengths, "28"), days)]))

    def _year_month_day(self, date: str) -> tuple[str, str, str]:
        write, undated = self.write, self._without_weekday(date)
        parts = self._three_parts(undated)
        if self.pattern is None:
            layouts = self._any_layouts(undated, parts)
        else:
            layouts = self._layouts(date, parts)
        layout = self._add("order", case((test, f"'{fields}'") for test, fields in layouts))

        def field(role: str, letter: str) -> str:
            # A date without a day is the first of its month.
            choices = [*parts, "'1'"]
            places = {f"'{own}'": choices[own.replace("b", "m").find(letter)] for _, own in layouts}
            return self._add(f"{role} text", case(places.items(), subject=layout))

        year, month, day = field("year", "Y"), field("month", "m"), field("day", "d")
        last_year = self.feature.format.last_year or write.dialect.this_year
        digits = self._number(year)
        if self._may_have("%d.*%Y"):
            in_century = f"{digits} + 100 * FLOOR(({last_year} - {digits}) / 100)"
            digits = case([(f"{write.length(year)} = 2", in_century)], digits)
        months = [(write.like(month, ONE_OR_TWO), self._number(month))]
        if any("b" in fields for _, fields in layouts):
            for number, name in enumerate(MONTHS.split(), 1):
                names = dict.fromkeys([name[:3], name[:4], name])
                months.append((f"{month} IN {write.texts(names)}", str(number)))
        return (
            self._add("year", digits),
            self._add("month", case(months)),
            self._add("day", self._number(day)),
        )

    def _without_weekday(self, date: str) -> str:
        if not self._may_have("%A"):
            return date
        write, space = self.write, self.write.position(date, "' '")
        first = write.piece(date, 1, space)
        is_weekday = f"{write.piece(date, 1, 3)} IN {write.texts(WEEKDAYS)}"
        is_weekday += f" AND NOT {write.like(first, '*[^a-z]??*', '*[^a-z,] ')}"
        rest = write.piece(date, f"{space} + 1")
        return self._add("without weekday", case([(is_weekday, rest)], date))

    def _three_parts(self, date: str) -> list[str]:
        """Split a date at its separators, and drop the "th" of a day."""
        write, words = self.write, date
        if self._may_have("%[dY]%b|%b%[dY]"):  # as in 25mar2024
            name = self._add("letters", write.trimmed(date, "0123456789 -./,"))
            spaced = write.joined("' '", name, "' '")
            is_name = f"{name} <> '' AND NOT {write.like(name, '*[^a-z]*', ORDINAL)}"
            words = self._add(
                "apart", case([(is_name, f"TRIM(REPLACE({date}, {name}, {spaced}))")], date)
            )
        separators = "".join(s for s in _SEPARATORS if s in ISO or self._may_have(re.escape(s)))
        words = write.replaced(write.swapped(words, separators, " "), {"   ": " ", "  ": " "})
        if self.takes_digits:
            year, month, day = (write.piece(date, *place) for place in [(1, 4), (5, 2), (7, 2)])
            spaced = write.joined(year, "' '", month, "' '", day)
            words = case([(write.like(date, D * 8), spaced)], words)
        words = self._add("words", words)
        if self._may_have("%b"):  # other patterns count their parts themselves
            has_more = write.like(words, "* * * ?*")
            words = self._add("three words", case([(f"NOT {has_more}", words)]))
        parts = [write.part(words, " ", n) for n in (1, 2, 3)]
        if self._may_have("%o"):
            for i in 0, 1:
                part = self._add(f"word {i + 1}", parts[i])
                is_ordinal = write.like(part, ONE_OR_TWO + ORDINAL)
                parts[i] = case([(is_ordinal, write.trimmed(part, "dhnrst"))], part)
        return [self._add(f"part {n}", part) for n, part in enumerate(parts, 1)]

    def _layouts(self, date: str, parts: list[str]) -> list[tuple[str, str]]:
        """Return the order of fields, such as "dmY", of the pattern and of ISO, after its test."""
        layouts = []
        for pattern in dict.fromkeys([self.pattern or ISO, ISO]):
            fields = "".join(re.findall("%([Ymbd])", pattern))
            glob = re.sub(" +", " ", pattern)
            for field, form in _forms(fields).items():
                glob = glob.replace(f"%{field}", form)
            test = self.write.like(date, D * 8 if pattern == DIGITS else glob)
            if "b" in fields:  # a name's pattern would take any text
                test += f" AND {self._are_fields(parts, fields)}"
            layouts.append((test, fields))
        return layouts

    def _any_layouts(self, date: str, parts: list[str]) -> list[tuple[str, str]]:
        """Do as `_layouts` does, for a format that takes any pattern."""
        write, order = self.write, self.feature.format.order
        # 1.2.10 is a version, and a comma stands only before the third part.
        wrong = write.like(date, "[-./,]*", "*[-/, ]{|.}", "*..", f"{D}.{ONE_OR_TWO}.{D * 2}")
        wrong += f" OR {write.like(date, f'{{{D}|{D * 2}|[a-z]*}}[^0-9]*[^0-9]{D * 2}.')}"
        wrong += f" OR {write.position(date, write.text(','))}"
        wrong += f" BETWEEN 1 AND {write.length(parts[0])} + 2"
        is_sound = self._add("is sound", case([(wrong, "0")], "1"))
        layouts = [
            (f"{is_sound} = 1 AND {self._are_fields(parts, fields)}", fields)
            for fields in (*_ANY, "mdY" if order == "month-first" else "dmY")
        ]
        if order is None:  # then only a date that needs no order is read
            first, second, _ = (write.piece(write.joined("'0'", p), write.length(p)) for p in parts)
            layouts[-1] = f"{layouts[-1][0]} AND {first} = {second}", "dmY"
        return layouts

    def _are_fields(self, parts: list[str], fields: str) -> str:
        forms = [_forms(fields)[field] for field in fields] + [""]
        return " AND ".join(map(self.write.like, parts, forms))

    def _seconds_of_day(self, clock: str) -> str:
        write, piece = self.write, self.write.piece
        sign_at = write.position(write.joined(write.replaced(clock, {"-": "+"}), "'+'"), "'+'")
        local = self._add("local time", piece(clock, 1, f"{sign_at} - 1"))
        ahead = self._ahead_of_utc(self._add("zone", piece(clock, sign_at)))
        digits = self._add("digits", write.replaced(write.trimmed(local, "acgmptuz. "), {",": "."}))
        after = self._add("suffix", piece(local, f"{write.length(digits)} + 1"))

        sixty = f":[0-5]{D}"
        form = f"{ONE_OR_TWO}{sixty}{{|{sixty}|{sixty}.{D}*}}"
        is_clock = f"{write.like(digits, form)} AND NOT {write.like(digits, '*.*[^0-9]*')}"
        hour, minute, second = (write.part(digits, ":", n) for n in (1, 2, 3))
        hour = self._add("hour", case([(is_clock, self._number(hour))]))
        of_half_day = case([(f"{hour} = 12", "0")], hour)
        hours = [
            (f"{after} IN {_suffixes('', 'z', 'utc', 'gmt')} AND {hour} < 24", hour),
            (f"{hour} > 12", "NULL"),
            (f"{after} IN {_suffixes('am', 'a.m.')}", of_half_day),
            (f"{after} IN {_suffixes('pm', 'p.m.')}", f"12 + {of_half_day}"),
        ]
        minutes = f"60 * {self._add('hours', case(hours))} + {self._number(minute)} - {ahead}"
        seconds = self._number(piece(write.joined("'0'", second), 1, 30))
        return self._add("seconds", case([(f"{hour} >= 0", f"60 * ({minutes}) + {seconds}")]))

    def _ahead_of_utc(self, zone: str) -> str:
        """Return the minutes of a zone such as +01, -0330 or +05:30."""
        write = self.write
        digits = write.joined(write.replaced(zone, {":": ""}), "'00'")
        sign = case([(f"{write.piece(zone, 1, 1)} = '-'", "-1")], "1")
        hours, minutes = (self._number(write.piece(digits, start, 2)) for start in (2, 4))
        is_zone = write.like(zone, f"[-+]{D * 2}{{|{D * 2}|:{D * 2}}}")
        ways = [(f"{zone} = ''", "0"), (is_zone, f"{sign} * (60 * {hours} + {minutes})")]
        return self._add("minutes ahead", case(ways))


def _suffixes(*words: str) -> str:
    """List what may follow a time of day, with a space before it or none."""
    return "({})".format(", ".join(f"'{space}{word}'" for word in words for space in ("", " ")))


def _forms(fields: str) -> dict[str, str]:
    """Return what each field of a pattern looks like. A year that comes third may be short."""
    year = f"{D * 2}{{|{D * 2}}}" if fields[2:] == "Y" else D * 4
    name = "[a-z]*[a-z]"
    return {"Y": year, "m": ONE_OR_TWO, "d": ONE_OR_TWO, "b": name, "A": name, "o": ORDINAL}
