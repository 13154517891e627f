from orangecontrib.weightedbayes.datasets import opening, orange_files
from orangecontrib.weightedbayes.datasets.roles import Choices


def load(file, **choices):
    """The table that `weights` and `compare` learn from."""
    with opening.reading(lambda text: None):
        choices = Choices(**choices)
        return orange_files.loaded(opening.opened(file, choices), choices)
