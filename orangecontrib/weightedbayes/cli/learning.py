"""One of our learners, as --learner and the options of its arguments describe it."""

import csv
import re
from argparse import ArgumentParser, ArgumentTypeError, Namespace
from collections.abc import Collection
from contextlib import suppress
from dataclasses import fields
from pathlib import Path
from typing import Any

from ..datasets.roles import Choices
from ..fit.algorithms import Algorithm
from ..fit.algorithms.arguments import DISCRETIZATIONS, MISSING, NUMERICS, ROW_WEIGHTS
from ..fit.weighting import SCALINGS, SCHEMES
from . import contenders
from .arguments import saved_model, whole


def _assignment(text: str) -> tuple[str, float]:
    name, _, number = text.rpartition("=")
    with suppress(ValueError):
        if name:
            return name, float(number)
    raise ArgumentTypeError(f"'{text}' is not of the form NAME=NUMBER")


def _listed(text: str) -> tuple[str, list[list[str]]]:
    """Split NAME=a,b;c into the name and its groups. A value that holds a comma needs quotes."""
    name, equals, values = text.partition("=")
    if not name or not equals:
        raise ArgumentTypeError(f"'{text}' is not of the form NAME=VALUE,VALUE")
    groups = csv.reader(re.findall(r'(?:"[^"]*"|[^;])+', values), skipinitialspace=True)
    return name, list(groups)


def _codes(text: str) -> tuple[str, list[list[Any]]]:
    """Read NAME=A,B; or A,B alone, which is for all numbers and gets the name ""."""
    try:
        return "", [[float(code) for code in text.split(",")]]
    except ValueError:
        return _listed(text)


def _pair(text: str) -> tuple[str, ...]:
    names = tuple(next(csv.reader([text], skipinitialspace=True), ()))
    if len(names) != 2:
        raise ArgumentTypeError(f"'{text}' is not of the form NAME,NAME")
    return names


def _class_weight(text: str) -> Any:
    return text if text == "balanced" else _assignment(text)


#: Each option is the learners' argument of the same name. These take one of some words.
_CHOICES = {
    "weighting": ((*SCHEMES, "auto"), "the weighting scheme of the weighted or the text learner"),
    "scaling": (SCALINGS, "how the weights are scaled"),
    "numeric": (NUMERICS, "bins or a density for each numeric attribute"),
    "discretization": (DISCRETIZATIONS, "how numeric attributes are discretized"),
    "missing": (MISSING, "whether to ignore missing values, or to learn a score for them"),
    "row_weights": (ROW_WEIGHTS, "what row weights mean"),
}
#: These take one value, of a type and a form.
_VALUES: dict[str, tuple[Any, str, str]] = {
    "alpha": (float, "X", "Laplace smoothing; 0 for none"),
    "n_bins": (whole(2), "N", "the number of bins of equal frequency or width"),
    "max_attributes": (whole(1), "N", "the maximum number of attributes that sbc selects"),
    "backoff": (float, "X", "the backoff of tan (an m-estimate); 0 gives the textbook's tree"),
    "regularization": (float, "X", "the regularization of refined and pairwise"),
    "max_pairs": (whole(0), "N", "the maximum number of pairwise interactions"),
    "max_lines": (whole(1), "N", "the maximum number of lines of a compact model"),
    "max_conditions": (whole(1), "N", "the maximum number of conditions in a line: 1 or 2"),
    "keep": (Path, "CARD.json", "a compact model whose lines stay"),
    "monotone_class": (str, "CLASS", "the class that --monotone constrains (default: the last)"),
}
#: These may be repeated.
_REPEATED: dict[str, tuple[Any, str, str]] = {
    "bins": (_listed, "NAME=A,B", "the cut points of a numeric column, or a group of categories"),
    "special": (
        _codes,
        "[NAME=]A,B",
        "special codes, such as -9, that each get a score of their own, in one column or in all",
    ),
    "pairs": (_pair, "NAME,NAME", "fit this pairwise interaction, and search for no others"),
    "class_weight": (_class_weight, "CLASS=COST", "balanced, or a class's cost of a mistake"),
    "monotone": (
        _assignment,
        "NAME=+1",
        "as the attribute rises, the probability may only rise (+1) or only fall (-1)",
    ),
}
_SETTINGS = (*_CHOICES, *_VALUES, *_REPEATED)


def add_options(command: ArgumentParser) -> None:
    """Declare --learner, and an option for each of the learners' main arguments."""
    add = command.add_argument_group("the learner").add_argument
    add(
        "--learner",
        type=contenders.our_name,
        metavar="NAME",
        help=f"one of {', '.join(contenders.OURS)}, with a scaling as in kl:mean (default: kl)",
    )
    for setting, (choices, text) in _CHOICES.items():
        add(_flag(setting), choices=choices, help=text)
    for setting, (kind, form, text) in _VALUES.items():
        add(_flag(setting), type=kind, metavar=form, help=text)
    for setting, (kind, form, text) in _REPEATED.items():
        text += "; may be repeated"
        add(_flag(setting), type=kind, metavar=form, action="append", help=text)


def name(options: Namespace) -> str:
    """Return the learner's name, as `compare` has it."""
    return options.learner or (options.weighting if options.weighting in SCHEMES else "kl")


def choices(options: Namespace) -> Choices:
    """Return how to read the file for the learner. A wrong option is refused here, before that."""
    algorithm(options)
    return Choices.of(options, finds_text=contenders.is_text(name(options)))


def algorithm(
    options: Namespace, types: dict[str, str] | None = None, categorical: Collection[str] = ()
) -> Algorithm:
    """Make the algorithm, or raise a ValueError if an option does not apply to it.

    --bins gives groups for the `categorical` columns, and cut points for others.
    """
    kind, fixed = contenders.ALGORITHMS[name(options)]
    return kind(**fixed | _settings(options, categorical), types=types)


def learner(options: Namespace, table: Any) -> Any:
    """Make the algorithm's Orange learner, for a table that `orange_files.loaded` returned."""
    categorical = [v.name for v in table.data.domain.attributes if v.is_discrete]
    return contenders.learner(name(options), **_settings(options, categorical), types=table.kept)


def named_columns(options: Namespace) -> list[str]:
    """Return the columns that the learner's options name, and which are therefore to be kept."""
    named = (
        name for key in ("monotone", "bins", "special") for name, _ in getattr(options, key) or ()
    )
    return [*filter(None, named), *(name for pair in options.pairs or () for name in pair)]


def _settings(options: Namespace, categorical: Collection[str]) -> dict[str, Any]:
    settings = {key: value for key in _SETTINGS if (value := getattr(options, key)) is not None}
    if name(options) == options.weighting:
        del settings["weighting"]
    kind, fixed = contenders.ALGORITHMS[name(options)]
    open_ones = {field.name for field in fields(kind)} - fixed.keys()
    if unknown := [key for key in settings if key not in open_ones]:
        raise ValueError(f"{_flag(unknown[0])} does not apply to the learner '{name(options)}'.")
    for key in settings.keys() & {"class_weight", "monotone"}:
        if "balanced" in settings[key] and len(settings[key]) > 1:
            raise ValueError("--class-weight takes either balanced or costs, and not both.")
        settings[key] = "balanced" if "balanced" in settings[key] else dict(settings[key])
    for key in settings.keys() & {"bins", "special"}:
        given, settings[key] = settings[key], {}
        for column, groups in given:
            grouped = key == "bins" and column in categorical
            if key == "bins":
                groups = [[None if value == "?" else value for value in group] for group in groups]
            settings[key].setdefault(column, []).extend(groups if grouped else sum(groups, []))
    if "" in settings.get("special", ()):
        if len(settings["special"]) > 1:
            raise ValueError("--special takes codes either for named columns or for all, not both.")
        settings["special"] = settings["special"][""]
    if "keep" in settings:
        settings["keep"] = saved_model(settings["keep"])
    return settings


def _flag(setting: str) -> str:
    return f"--{setting.replace('_', '-')}"
