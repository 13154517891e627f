"""The Database Table widget."""

from Orange.data.sql.backend.base import BackendError
from Orange.data.sql.table import SqlTable
from Orange.widgets.data import owsql  # with the class in this module, the canvas would list it
from Orange.widgets.widget import Output

from .learning.base import as_text


class OWDatabaseTable(owsql.OWSql):
    """Orange's SQL Table, less its last step, which always downloads the rows."""

    name = "Database Table"
    description = "Choose a PostgreSQL table or query, and leave its rows in the database."
    id = __name__
    icon = "icons/DatabaseTable.svg"
    priority = 90
    category = "Weighted Bayes"
    keywords = "sql, postgres, large, big data"

    class Outputs:
        # Orange's summary of a table would read its rows.
        data = Output("Data", SqlTable, auto_summary=False)

    def __init__(self) -> None:
        super().__init__()
        self.controls.materialize.parent().hide()  # this widget never writes

    def get_table(self) -> SqlTable | None:
        """Return the chosen table or query, of which only the columns are read."""
        self.Error.connection.clear()
        if self.backend is None:
            return None
        if self.data_source == self.TABLE:
            index = self.tablecombo.currentIndex()
            what = self.table = self.tables[index] if index > 0 else self.tabletext.text()
        else:
            what = self.sql = self.sqltext.toPlainText()
        if not what:
            return None
        self.database_desc["Table"] = str(what)
        login, kind = self.backend.connection_params, type(self.backend)
        try:
            return SqlTable(login, what, kind, inspect_values=self.guess_values)
        except BackendError as error:
            self.Error.connection(as_text(str(error), "The database refused the query."))
            return None
