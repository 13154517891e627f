"""Reads dates and times as `features.dates` does. What it cannot be sure of is NULL.

It counts the days itself: databases differ in which dates they take, and most fail on a wrong one.
"""

from ...features import DAY, Feature
from .cells import folded, tidied
from .spelling import spelling_of
from .steps import Steps
from .writer import case

MONTHS = ["january", "february", "march", "april", "may", "june", "july", "august", "september"]
MONTHS += ["october", "november", "december"]
#: The days from 1 March of the year 0 to 1970, and 1 as a month's days count from there.
DAYS_BEFORE_1970 = 719_469
D = "[0-9]"
_MORNING, _AFTERNOON = (
    [f"{space}{half}{m}" for space in ("", " ") for m in ("m", ".m.")] for half in "ap"
)
_IN_UTC = ["", " ", "z", " z", "utc", " utc", "gmt", " gmt"]


def read_time(steps: Steps, feature: Feature) -> str:
    """Return a column as seconds since 1970, whether it is typed or holds text."""
    return _TimeReader(steps, feature).seconds()


class _TimeReader:
    def __init__(self, steps: Steps, feature: Feature) -> None:
        self.steps, self.write, self.feature = steps, steps.write, feature

    def seconds(self) -> str:
        write = self.write
        column = write.column(self.feature.name)
        ways = (way.format(x=column) for way in (write.dialect.number, write.dialect.seconds))
        typed = self._add("typed", f"COALESCE({', '.join(ways)})")
        word = write.swapped(folded(write, tidied(write, column)), "\xa0\u202f", " ")
        date, clock = self._split(self._add("text", case([(f"{typed} IS NULL", word)])))
        spelt = f"{DAY} * {self._days(date)} + {self._seconds_of_day(clock)}"
        return self._add("value", f"COALESCE({typed}, {spelt})")

    def _add(self, role: str, sql: str) -> str:
        return self.steps.add(role, self.feature.name, sql)

    def _number(self, text: str) -> str:
        return self.write.dialect.to_double.format(x=text)

    def _split(self, text: str) -> tuple[str, str]:
        """Return the date and the time of day, which starts at the hour before the first colon."""
        write, piece = self.write, self.write.piece
        colon = write.position(text, ":")
        two_digits = f"{colon} > 2 AND {write.like(piece(text, f'{colon} - 2', 1), D)}"
        starts = [(f"{colon} < 2", "0"), (two_digits, f"{colon} - 2")]
        start = self._add("hour_at", case(starts, f"{colon} - 1"))
        year, month, day = piece(text, 1, 4), piece(text, 5, 2), piece(text, 7, 2)
        spaced = write.joined(
            write.joined(year, "' '"), write.joined(month, write.joined("' '", day))
        )
        dates = [
            (write.like(text, f"{D}.{D}.{D * 2}", f"{D}.{D * 2}.{D * 2}"), "NULL"),  # a version
            (write.like(text, D * 8), spaced),
            (write.like(text, f"{D * 4}-{D * 2}"), write.joined(text, "'-1'")),
            (f"{start} = 0", text),
            (f"{start} = 1", "'1970-1-1'"),
            (f"{piece(text, f'{start} - 2', 2)} = ', '", piece(text, 1, f"{start} - 3")),
            (f"{piece(text, f'{start} - 1', 1)} IN (' ', 't')", piece(text, 1, f"{start} - 2")),
        ]
        clock = case([(f"{start} = 0", "'0:00'")], piece(text, start))
        return self._add("date", case(dates)), self._add("clock", clock)

    def _days(self, date: str) -> str:
        year, month, day = self._year_month_day(date)
        leap = (
            f"{year} = 4 * FLOOR({year} / 4) AND "
            f"({year} <> 100 * FLOOR({year} / 100) OR {year} = 400 * FLOOR({year} / 400))"
        )
        lengths = [(f"{month} IN (4, 6, 9, 11)", "30"), (f"{month} <> 2", "31"), (leap, "29")]
        exists = f"{year} > 0 AND {month} BETWEEN 1 AND 12 AND {day} BETWEEN 1 AND "
        # In years that start in March, a leap day comes last and the months follow a pattern.
        years = self._add("years", f"{year} + FLOOR(({month} - 3) / 12.0)")
        months = f"({month} - 3 + 12 * ({year} - {years}))"
        days = (
            f"365 * {years} + FLOOR({years} / 4) - FLOOR({years} / 100) + FLOOR({years} / 400)"
            f" + FLOOR((153 * {months} + 2) / 5) + {day} - {DAYS_BEFORE_1970}"
        )
        return self._add("days", case([(exists + case(lengths, "28"), days)]))

    def _year_month_day(self, date: str) -> tuple[str, str, str]:
        write, order = self.write, spelling_of(self.feature).dates
        first, second, third = self._three_parts(date)
        year_first = write.like(first, D * 4)
        month_first = write.like(first, "[a-z]*")
        both_numbers = f"{write.like(first, D, D * 2)} AND {write.like(second, D, D * 2)}"
        if order == "month-first":
            month_first = f"({month_first} OR {both_numbers})"
        month = self._add("month", case([(month_first, first)], second))
        days = [(year_first, third), (month_first, second)]
        if order is None:  # then only a date that needs no order is read
            same = f"{self._number(first)} = {self._number(second)}"
            days.append((both_numbers, case([(same, first)])))
        day = self._add("day", case(days, first))
        year = self._add("year", case([(year_first, first)], third))

        last_year = spelling_of(self.feature).last_year or write.dialect.this_year
        short = self._number(year)
        years = [
            (write.like(year, D * 4), self._number(year)),
            (write.like(year, D * 2), f"{short} + 100 * FLOOR(({last_year} - {short}) / 100)"),
        ]
        months = [(write.like(month, D, D * 2), self._number(month))]
        for number, name in enumerate(MONTHS, 1):
            names = dict.fromkeys([name[:3], name[:4], name])
            months.append((f"{month} IN {write.texts(names)}", str(number)))
        return (
            self._add("year", case(years)),
            self._add("month", case(months)),
            self._add("day", case([(write.like(day, D, D * 2), self._number(day))])),
        )

    def _three_parts(self, date: str) -> list[str]:
        write = self.write
        # A comma may stand only before the year, and a point or "day" only after the last part.
        with_comma = f"{write.like(date, f'*, {D * 4}')} AND NOT {write.like(date, '*,*,*')}"
        plain = case([(with_comma, write.replaced(date, {",": ""}))], date)
        spaced = write.replaced(write.swapped(plain, "-./년年월月일日", " "), {"  ": " "})
        words = self._add("words", case([(f"NOT {write.like(date, '*[-/ ]', '*..')}", spaced)]))
        three = f"NOT {write.like(words, '* * * ?*')}"
        return [self._add("part", case([(three, write.part(words, " ", n))])) for n in (1, 2, 3)]

    def _seconds_of_day(self, clock: str) -> str:
        write, piece = self.write, self.write.piece
        sign_at = write.position(write.joined(write.replaced(clock, {"-": "+"}), "'+'"), "+")
        local = self._add("local", piece(clock, 1, f"{sign_at} - 1"))
        ahead = self._ahead_of_utc(self._add("zone", piece(clock, sign_at)))
        digits = self._add("digits", write.trimmed(local, "acgmptuz. "))
        after = self._add("after", piece(local, f"{write.length(digits)} + 1"))

        sixty = f":[0-5]{D}"
        forms = [f"{h}{sixty}{s}" for h in (D, D * 2) for s in ("", sixty, f"{sixty}.{D}*")]
        is_clock = f"{write.like(digits, *forms)} AND NOT {write.like(digits, '*.*[^0-9]*')}"
        hour, minute, second = (write.part(digits, ":", n) for n in (1, 2, 3))
        hour = self._add("hour", case([(is_clock, self._number(hour))]))
        hours = [
            (f"{after} IN {write.texts(_IN_UTC)} AND {hour} < 24", hour),
            (f"{hour} > 12", "NULL"),
            (f"{after} IN {write.texts(_MORNING)}", case([(f"{hour} = 12", "0")], hour)),
            (
                f"{after} IN {write.texts(_AFTERNOON)}",
                case([(f"{hour} = 12", "12")], f"{hour} + 12"),
            ),
        ]
        minutes = f"60 * {self._add('hours', case(hours))} + {self._number(minute)} - {ahead}"
        seconds = self._number(piece(write.joined("'0'", second), 1, 30))
        return self._add(
            "seconds", case([(f"{hour} IS NOT NULL", f"60 * ({minutes}) + {seconds}")])
        )

    def _ahead_of_utc(self, zone: str) -> str:
        """Return the minutes of a zone such as +01, -0330 or +05:30."""
        write = self.write
        digits = write.joined(write.replaced(zone, {":": ""}), "'00'")
        sign = case([(f"{write.piece(zone, 1, 1)} = '-'", "-1")], "1")
        hours, minutes = (self._number(write.piece(digits, start, 2)) for start in (2, 4))
        is_zone = write.like(zone, *(f"[-+]{D * 2}{rest}" for rest in ("", D * 2, f":{D * 2}")))
        ways = [(f"{zone} = ''", "0"), (is_zone, f"{sign} * (60 * {hours} + {minutes})")]
        return self._add("ahead", case(ways))
