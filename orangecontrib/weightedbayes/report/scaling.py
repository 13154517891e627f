"""The step from a scheme's own values, such as the paper's gain ratios, to the weights in use."""

from ..model.card import Card
from .vocabulary import is_counting

#: The schemes that are the paper's equations (7) and (6), with the names of their values.
MEASURES = {"kl": "gain ratio", "kl-unsplit": "information gain"}


def measure_name(card: Card) -> str | None:
    """Name the paper's value from which the weights were scaled, if they were."""
    scaled = is_counting(card) and card.about.scaling != "none"
    return MEASURES.get(card.about.scheme or "") if scaled else None


def unscaled(card: Card, weight: float) -> float | None:
    """Return the value that a fitted scaling turned into this weight, if the model tells it."""
    about = card.about
    if not (about.largest and about.factor and weight):
        return None
    return about.largest * (weight / about.factor) ** (1 / (about.power or 1))


def scaling_step(card: Card, times: str = "x") -> str:
    """Write how the weights follow from the scheme's values; "" if they are those values."""
    about = card.about
    if not is_counting(card) or about.scaling == "none":
        return ""
    name = measure_name(card) or "value"
    share = f"{name} / {'mean' if about.scaling == 'mean' else 'largest'} {name}"
    if about.factor is None:
        return f"Weight = {share}"
    power = "" if about.power is None else f"^{about.power:g}"
    return f"Weight = {about.factor:g} {times} ({share}){power}"
