"""Which column is the target, which holds the row weights, and which are learnt from."""

import re
from argparse import Namespace
from collections.abc import Callable, Mapping, Sequence
from dataclasses import dataclass, fields
from typing import Any, NamedTuple

from ..common.messages import counted, listing, warn
from ..common.names import find, require
from ..io.headings import Heading
from ..io.layout import Reading

_TARGET_NAME = re.compile(r"class|target|label|outcome|survived|churn|diagnosis|species|y", re.I)


@dataclass(frozen=True)
class Choices(Reading):
    """What the user also says of a file's columns.

    Attributes
    ----------
    types : sequence of (str, str)
        Pairs of a column's name and its kind.
    finds_text : bool
        Whether columns of words are texts, as they are for the text learner.
    strict : bool
        Whether a type must name a column. In an experiment, it may be another file's.
    """

    target: str | None = None
    ignore: Sequence[str] = ()
    weight: str | None = None
    decimal: str | None = None
    dates: str | None = None
    types: Sequence[tuple[str, str]] = ()
    finds_text: bool = False
    strict: bool = True

    @classmethod
    def of(cls, options: Namespace, **others: Any) -> "Choices":
        """Take them from the parsed arguments."""
        given = {f.name: getattr(options, f.name) for f in fields(cls) if f.name in options}
        return cls(**given, **others)


class Roles(NamedTuple):
    """The columns by their own names. `types` are those that the user set, "ignore" included."""

    target: str
    weight: str | None
    attributes: list[str]
    types: dict[str, str]


def roles_of(
    headings: Mapping[str, Heading], choices: Choices, is_empty: Callable[[str], bool]
) -> Roles:
    """Go by the user's choices, and then by the file's."""
    names, look_up = list(headings), require if choices.strict else find
    asked = [*choices.types, *((name, "ignore") for name in choices.ignore)]
    types = {found: kind for name, kind in asked if (found := look_up(name, names))}

    def having(*roles: str | None) -> list[str]:
        return [name for name in names if headings[name].role in roles]

    weights = [require(choices.weight, names)] if choices.weight else having("weight")
    weight = weights[0] if weights else None
    plain = {name for name in having(None, "target", "partition") if headings[name].kind != "text"}
    usable = [n for n in names if n in plain or n in types]
    usable = [name for name in usable if name != weight and types.get(name) != "ignore"]
    if choices.target:
        target = require(choices.target, names)
    elif len(declared := having("target")) > 1:
        raise ValueError(
            f"The data has several targets ({listing(declared)}). Choose one with --target."
        )
    else:
        # A folder such as year=2024 is the target only if it is named like one.
        inner = [n for n in usable if headings[n].role != "partition" or _TARGET_NAME.fullmatch(n)]
        inner.sort(key=lambda name: not headings[name].inserted)  # those are last in no file
        target = declared[0] if declared else _last(inner, is_empty)
    if types.get(target) == "ignore":
        raise ValueError(f"'{target}' is the target and cannot be ignored. Give a --target.")
    if choices.finds_text and "text" not in types.values():  # then text metas are used too
        usable += [n for n in having(None, "meta") if headings[n].kind == "text" and n not in types]
    used = {*usable, *types, target, weight}
    if metas := [name for name in having(None, "meta") if name not in used]:
        warn(f"Left out as text or meta attributes: {listing(metas, 50)}.")
    if scores := [name for name in having("score") if name not in used]:
        warn(f"Left out as the scores that predict wrote: {listing(scores, 50)}.")
    # Separators at the rows' ends make columns that have no name and no cells.
    stray = [name for name in usable if re.fullmatch(r"Column \d+", name) and is_empty(name)]
    attributes = [name for name in usable if name not in (target, *stray)]
    if not attributes:
        only = ": there is only one column" if len(names) == 1 else ""
        raise ValueError(f"There is no column to predict '{target}' from{only}.")
    return Roles(target, weight, attributes, types)


def _last(names: list[str], is_empty: Callable[[str], bool]) -> str:
    """Take the last column that has cells, and warn if another is named like a target."""
    last = next((name for name in reversed(names) if not is_empty(name)), None)
    if last is None:
        raise ValueError("The data has no categorical or numeric column.")
    if (alike := list(filter(_TARGET_NAME.fullmatch, names))) and last not in alike:
        warn(f"The target is the last column, '{last}'. Did you mean --target {alike[0]}?")
    return last


def check_labelled(n_known: int, n_rows: int, target: str) -> None:
    """Refuse rows of which none has a class, and say how many lack one."""
    if not n_known:
        raise ValueError(
            f"No row has a known class in '{target}'." if n_rows else "The data has no rows."
        )
    if n_known < n_rows:
        warn(f"Left out {counted(n_rows - n_known, 'row')} with no value of '{target}'.")
