"""Checks an installed add-on as the canvas finds it. The argument names another add-on."""

import os
import sys
import sysconfig
import tempfile
from pathlib import Path

CHECKOUT = Path(__file__).resolve().parents[1]


def require(holds: object, problem: str) -> None:
    if not holds:
        sys.exit(f"The install is broken: {problem}.")


def check(neighbour: str) -> None:
    from Orange.data import Table
    from orangecanvas.help import HelpManager

    from orangecontrib.weightedbayes import WeightedNaiveBayesLearner, widgets
    from orangecontrib.weightedbayes.examples import MAIN_WORKFLOW
    from scripts.running import load, our_widgets, registry

    installed = Path(sysconfig.get_path("purelib")).resolve()
    require(MAIN_WORKFLOW.resolve().is_relative_to(installed), "it is imported from a checkout")
    found = [widget.qualified_name for widget in registry().widgets()]
    require(any(name.startswith(f"{neighbour}.") for name in found), f"it hides {neighbour}")
    ours, manual = our_widgets(), HelpManager()
    manual.set_registry(registry())
    source = CHECKOUT.joinpath(*widgets.__name__.split("."))
    written = {f"{widgets.__name__}.{path.stem}" for path in source.glob("ow*.py")}
    missing = written - {widget.qualified_name.rpartition(".")[0] for widget in ours}
    require(written and not missing, f"the canvas does not find {sorted(missing)}")
    for widget in ours:
        page = Path(manual.search({"id": widget.qualified_name}).toLocalFile())
        require(widget.name in page.read_text(encoding="utf-8"), f"{widget.name} has no help")
        require(Path(widgets.__file__).parent.joinpath(widget.icon).is_file(), "an icon is missing")
    with load(MAIN_WORKFLOW) as workflow:
        results = workflow["Confusion Matrix"].results
        require(results is not None and results.predicted.shape == (3, 303), "the example fails")
    card = WeightedNaiveBayesLearner()(Table("titanic")).scorecard
    require("survived" in card.to_html(), "the page lacks its template")
    with load(MAIN_WORKFLOW.with_name("1-weights-by-hand.ows")) as workflow:
        require(len(workflow.received("Days", "Data") or ()) == 14, "the lab's data are missing")
    print("The canvas finds the widgets, their help and the other add-on, and runs the examples.")


if __name__ == "__main__":
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        os.environ.update({f"XDG_{kind}_HOME": home for kind in ("CONFIG", "DATA", "CACHE")})
        os.environ["QT_QPA_PLATFORM"] = "offscreen"
        # Last on the path, the checkout supplies `scripts` and nothing that is installed.
        sys.path.append(str(CHECKOUT))
        check(sys.argv[1])
