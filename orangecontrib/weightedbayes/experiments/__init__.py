"""Cross-validates learners on many data sets, for scripts, the command and the Experimenter."""

from .entries import DataSet, Entrant, data_sets_in, distinctly_named
from .experiment import Experiment, compare
from .folds import Plan
