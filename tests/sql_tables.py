"""SQL tables over queries whose size the planner guesses wrongly."""

from Orange.data import Domain
from Orange.data.sql.table import SqlTable

PARCELS = """SELECT NULLIF(i * 7 % 50 + i % 2 * 20, 3) / 1.0 AS km,
    (ARRAY['north', 'south', 'east', 'west'])[NULLIF(i % 7, 0) % 3 + i % 2 + 1] AS depot,
    DATE '2024-01-01' + i % 30 AS sent, 'p' || i AS note, i % 2 = 1 AS y
    FROM generate_series(1, 60000) i WHERE i <= {}"""


def with_target(table):
    """Make `y` the target, as Select Columns does."""
    domain = table.domain
    attributes = [variable for variable in domain.attributes if variable.name != "y"]
    return table.transform(Domain(attributes, domain["y"], domain.metas))


def query(login, n_rows):
    """The planner expects 20,000 rows, or only 100 if there are 10,000 or more."""
    sql = PARCELS.format(n_rows) + " AND i + 0 = i" * (n_rows >= 10_000)
    return with_target(SqlTable(login, sql, inspect_values=True))
