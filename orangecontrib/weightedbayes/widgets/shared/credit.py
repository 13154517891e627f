"""The settings and the controls of a credit scale."""

from collections.abc import Callable

from Orange.widgets.settings import Setting
from Orange.widgets.widget import OWWidget

from ...model.card import Card
from ...report.credit import CreditPoints, evident_good_class
from ...report.effects import known_classes
from .controls import side_by_side
from .options import OptionBox

MOST = 100_000


class CreditScale:
    """Mixed into a widget that offers credit points: their settings and their controls."""

    #: "" stands for the class that the model settles, if it does.
    good_class: str = Setting("", schema_only=True)
    points: int = Setting(600)
    odds: int = Setting(50)
    points_to_double: int = Setting(20)

    def add_credit_box(
        self: OWWidget, changed: Callable[[], None], switch: str, label: str
    ) -> None:
        """Add the controls, under the check box of the setting `switch`."""
        box = OptionBox(self, "Credit points", changed)
        self.credit_box = box.frame
        box.add_check(switch, label, "Express the log odds as points, as a credit scorecard does.")
        tip = "More points mean that this class is more probable."
        self.good_combo = box.add_names("good_class", "Good class:", tip)
        tip = "A case with these odds of the good class gets these points."
        points = box.spin("points", (-MOST, MOST), step=10, tooltip=tip)
        odds = box.spin("odds", (1, MOST), suffix=" : 1", tooltip=tip)
        box.add("Points:", side_by_side(points, "at odds of", odds), tip)
        tip = "This many more points mean twice the odds."
        box.add("To double the odds:", box.spin("points_to_double", (1, MOST)), tip)

    def list_good_classes(self: OWWidget, card: Card | None) -> None:
        """Offer a model's classes as the good one, after the one that it makes evident."""
        classes = [card.classes[i] for i in known_classes(card)] if card else []
        good = evident_good_class(card) if card and len(classes) == 2 else None
        default = f"{card.classes[good]} (automatic)" if card and good is not None else "(Choose)"
        self.good_combo.offer_names(classes, default, otherwise=-1)

    @property
    def credit(self) -> CreditPoints:
        """The scale that the controls show."""
        return CreditPoints(self.points, self.odds, self.points_to_double, self.good_class or None)
