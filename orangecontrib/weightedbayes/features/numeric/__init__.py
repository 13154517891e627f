"""Features whose values are numbers, which are cut into bins: amounts, dates and word counts."""

from .levels import is_level, level_code
from .number import Numeric, number_texts
from .time import Datetime
from .word import Word
