"""A scorecard as SQL. Start reading at `query.to_sql`."""

from .dialects import DIALECTS
from .query import to_sql
