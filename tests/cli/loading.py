from orangecontrib.weightedbayes.cli import loading, orange_files
from orangecontrib.weightedbayes.cli.roles import Choices


def load(file, **choices):
    """The table that `weights` and `compare` learn from."""
    with loading.reading():
        choices = Choices(**choices)
        return orange_files.loaded(loading.opened(file, choices), choices)
