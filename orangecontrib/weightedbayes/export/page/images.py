"""The page's plots, as images that it holds itself."""

import warnings
from base64 import b64encode
from io import BytesIO

from matplotlib.backends.backend_svg import FigureCanvasSVG
from matplotlib.figure import Figure, SubplotParams

from ...report.effects import Effect
from ...report.plotting.figure import WIDTH, draw_term, height_of
from ...report.plotting.theme import Theme, using
from ...report.plotting.validation import SIZE, draw_validation
from ...report.validation import Validation


def term_image(effects: list[Effect]) -> str:
    """Draw a term's effects."""
    lead, size = effects[0], (WIDTH, height_of(effects))
    first, *others = (feature for effect in effects for feature in effect.features)
    if first.has_axis and not (others or first.codes or lead.curve):
        # One line of steps has only short labels, and measuring them takes a third of the time.
        figure = Figure(size, subplotpars=SubplotParams(0.09, 0.19, 0.99, 0.97))
    else:
        figure = Figure(size, layout="constrained")
    draw_term(figure, effects, Theme(), titled=False)
    return _embedded(figure)


def validation_image(found: Validation) -> str:
    """Draw a validation's curves."""
    draw_validation(figure := Figure(SIZE, layout="constrained"), found, Theme())
    return _embedded(figure)


def _embedded(figure: Figure) -> str:
    """Return an SVG image, in which a browser runs nothing, whatever the names hold."""
    # Text is left to the browser, which has fonts for more scripts. The salt makes pages repeat.
    settings = {"svg.fonttype": "none", "svg.hashsalt": "page"}
    figure.set_dpi(150)
    with using(settings), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph")
        # `savefig` would draw everything twice.
        FigureCanvasSVG(figure).print_svg(svg := BytesIO(), metadata={"Date": None})
    return "data:image/svg+xml;base64," + b64encode(svg.getvalue()).decode()
