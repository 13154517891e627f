"""How a model does on other rows, and how far those have moved from its training rows."""

from .validator import Validation, Validator, classes_in, per_row, validate
