"""`weightedbayes export`: a JSON model as a query, a workbook or a page."""

from argparse import ArgumentParser, Namespace

from ..exports.saving import FORMATS, check_replaceable
from . import arguments
from .paths import check_output, saved_model


def add_options(command: ArgumentParser) -> None:
    """Declare the command's arguments."""
    add = command.add_argument
    arguments.add_model(command)
    formats = ", ".join(f"{extension} ({name})" for extension, name in FORMATS.items())
    add("--out", type=arguments.output_in(list(FORMATS)), required=True, help=f"ends in {formats}")
    add = command.add_argument_group("of a query").add_argument
    add("--table", metavar="NAME", help="the table of new rows (default: data)")
    add(
        "--dialect",
        type=str.lower,
        metavar="NAME",
        help="postgres (the default), sqlite, duckdb, mysql, tsql (SQL Server) or spark",
    )
    add = command.add_argument_group("of a workbook's credit points").add_argument
    add("--points", type=float, metavar="X", help="the points at --odds (default: 600)")
    add("--odds", type=float, metavar="X", help="to 1, for the good class (default: 50)")
    add("--points-to-double", type=float, metavar="X", help="the odds (default: 20)")
    add("--good", metavar="CLASS", help="the class that earns points (default: the commoner)")


_OPTIONS = {".sql": ("table", "dialect"), ".xlsx": ("points", "odds", "points_to_double", "good")}


def run(options: Namespace) -> int:
    """Write a model as SQL, a workbook or an HTML page, by the extension of --out."""
    check_output(options.out, [options.model])
    check_replaceable(options.out)
    extension, given = options.out.suffix.lower(), {}
    for of, names in _OPTIONS.items():
        for name in (name for name in names if getattr(options, name) is not None):
            if of != extension:
                raise ValueError(f"--{name.replace('_', '-')} applies only to a {of} file.")
            given[name] = getattr(options, name)
    card = saved_model(options.model)
    if extension == ".xlsx":
        card.to_excel(options.out, **given)
    else:
        card.save(options.out, **given)
    return 0
