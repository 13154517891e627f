"""The Database Table widget."""

from collections.abc import Callable
from typing import Any

from AnyQt.QtWidgets import QComboBox, QPlainTextEdit
from Orange.data.sql.backend import Backend
from Orange.data.sql.backend.base import BackendError, TableDesc
from Orange.data.sql.table import SqlTable
from Orange.widgets import gui
from Orange.widgets.settings import Setting
from Orange.widgets.utils import owbasesql
from Orange.widgets.widget import Msg, Output

from .shared.messages import report_texts, say


def _postgres(login: dict[str, Any]) -> Backend:
    from .database.backend import MendedBackend  # needs psycopg2, which is optional

    return MendedBackend(login)


class OWDatabaseTable(owbasesql.OWBaseSql):
    """Like Orange's SQL Table, which always downloads the rows and is closed to subclasses."""

    name = "Database Table"
    description = "Choose a PostgreSQL table or query, and leave its rows in the database."
    icon = "icons/DatabaseTable.svg"
    priority = 90
    keywords = "sql, postgres, large, big data"

    class Outputs:
        # Orange's summary of a table would read its rows.
        data = Output("Data", SqlTable, auto_summary=False)

    class Error(owbasesql.OWBaseSql.Error):
        no_driver = Msg("Install the package psycopg2 to connect to PostgreSQL.")

    backend: Any
    buttons_area_orientation = None

    TABLE, QUERY = range(2)
    source = Setting(TABLE)
    table = Setting("")
    query = Setting("")
    discover = Setting(True)

    def _setup_gui(self) -> None:
        super()._setup_gui()
        box = gui.radioButtons(self.controlArea, self, "source", box="Rows", callback=self.choose)
        gui.appendRadioButton(box, "Table:")
        self.tables = QComboBox(placeholderText="Choose a table", minimumContentsLength=20)
        self.tables.setSizeAdjustPolicy(QComboBox.AdjustToMinimumContentsLengthWithIcon)
        self.tables.activated.connect(lambda _: self.choose(self.TABLE))
        box.layout().addWidget(self.tables)
        gui.appendRadioButton(box, "Query:")
        self.editor = QPlainTextEdit(self.query, placeholderText="SELECT * FROM …")
        self.editor.setMaximumHeight(6 * self.fontMetrics().height())
        box.layout().addWidget(self.editor)
        gui.button(box, self, "Run Query", lambda: self.choose(self.QUERY), autoDefault=False)
        label = "Auto-discover categorical variables"
        gui.checkBox(self.controlArea, self, "discover", label, callback=self.open_table)

    def get_backend(self) -> Callable[[dict[str, Any]], Backend] | None:
        """Return what connects to the server, if its driver is installed."""
        names = {kind.display_name for kind in Backend.available_backends()}
        self.Error.no_driver(shown="PostgreSQL" not in names)
        return _postgres if "PostgreSQL" in names else None

    def clear(self) -> None:
        """Forget the connection and its tables."""
        super().clear()
        self.backend = None
        self.tables.clear()

    def on_connection_success(self) -> None:
        """List the tables, and send the one that the workflow names."""
        super().on_connection_success()
        for table in self.backend.list_tables(self.schema):
            self.tables.addItem(table.name, table)
        self.tables.setCurrentIndex(self.tables.findText(self.table))
        self.open_table()

    def on_connection_error(self, error: Exception) -> None:
        """Show the database's own words."""
        say(self.Error.connection, error)

    def choose(self, source: int | None = None) -> None:
        """Send the table or the query that the controls show."""
        if source is not None:
            self.source = source
        self.table = self.tables.currentText() or self.table
        self.query = self.editor.toPlainText()
        self.open_table()

    def get_table(self) -> SqlTable | None:
        """Return the chosen table or query, of which only the columns are read."""
        if self.backend is None:
            return None
        self.Error.connection.clear()
        rows = self.tables.currentData() if self.source == self.TABLE else self._query()
        self.database_desc["Rows"] = rows and rows.name
        if rows is None:
            if self.source == self.TABLE and self.table:
                self.Error.connection(f"The workflow's table is not there.\n{self.table}")
            return None
        try:
            login = self.backend.connection_params
            return SqlTable(login, rows, _postgres, inspect_values=self.discover)
        except BackendError as error:
            self.on_connection_error(error)
            return None

    def send_report(self) -> None:
        """Name the database and the rows; Orange's report would take markup in them for its own."""
        report_texts(self, "", self.database_desc or {"Connection": "None"})

    def _query(self) -> TableDesc | None:
        text = self.query.strip().rstrip(";")
        # The line break ends a comment on the query's last line.
        return TableDesc(text, None, f"({text}\n) AS query") if text else None
