"""`weightedbayes export`: a JSON model as a query, a workbook or a page."""

from argparse import ArgumentParser, Namespace

from ..export.saving import FORMATS, Options, save
from ..report.credit import CreditPoints
from . import arguments

#: The formats that each option applies to.
_FORMATS_OF = {"table": [".sql"], "dialect": [".sql"]} | {
    name: [".sql", ".xlsx", ".html"] for name in ("credit_points", *CreditPoints._fields)
}


def add_options(command: ArgumentParser) -> None:
    """Declare the command's arguments."""
    add = command.add_argument
    arguments.add_model(command)
    formats = ", ".join(f"{extension} ({name})" for extension, name in FORMATS.items())
    add(
        "--out",
        type=arguments.output_in(list(FORMATS)),
        required=True,
        help=f"the file to write; its name ends in {formats}",
    )
    arguments.add_cutoff(command)
    add = command.add_argument_group("of a query").add_argument
    add("--table", metavar="NAME", help="the table of new rows (default: data)")
    add(
        "--dialect",
        type=str.lower,
        metavar="NAME",
        help="postgres (the default), sqlite, duckdb, mysql, tsql (SQL Server) or spark",
    )
    add(
        "--credit-points",
        action="store_const",
        const=True,
        help="add the workbook's credit points, as does any of the four options below",
    )
    add = command.add_argument_group(
        "the scale of credit points, in a workbook or a query"
    ).add_argument
    add("--points", type=float, metavar="X", help="the points at --odds (default: 600)")
    add(
        "--odds",
        type=float,
        metavar="X",
        help="the odds, to 1, of the good class at --points (default: 50)",
    )
    add(
        "--points-to-double",
        type=float,
        metavar="X",
        help="the points that double the odds (default: 20)",
    )
    add(
        "--good",
        metavar="CLASS",
        help="the class that more points favour; needed unless the model has a cut-off, or one "
        "class is clearly larger",
    )


def run(options: Namespace) -> int:
    """Write a model as SQL, a workbook or an HTML page, by the extension of --out."""
    given = {name: value for name in _FORMATS_OF if (value := getattr(options, name)) is not None}
    for name in given:
        if options.out.suffix.lower() not in _FORMATS_OF[name]:
            formats = " or ".join(_FORMATS_OF[name])
            raise ValueError(f"--{name.replace('_', '-')} applies only to a {formats} file.")
    scale = {name: given.pop(name) for name in CreditPoints._fields if name in given}
    credit = CreditPoints(**scale) if given.pop("credit_points", False) or scale else None
    card = arguments.with_cutoff(arguments.saved_model(options.model), options)
    save(card, options.out, Options(**given, credit=credit))
    return 0
