"""Weka's ARFF files in Orange. Importing this package registers the format."""

import os

from Orange.data import Table
from Orange.data.io import FileFormat

from .problems import ArffError, ArffWarning
from .reading import read_table
from .writing import write_table

__all__ = ["ArffError", "ArffReader", "ArffWarning"]


class ArffReader(FileFormat):
    """Reads and writes ARFF, for `Table`, the File widget and Save Data."""

    EXTENSIONS = (".arff",)
    DESCRIPTION = "Weka ARFF"
    SUPPORT_COMPRESSED = True
    SUPPORT_SPARSE_DATA = True

    def read(self) -> Table:
        """Return the file's table, or raise an `ArffError`."""
        return read_table(os.fspath(self.filename))

    @classmethod
    def write_file(cls, filename: str | os.PathLike[str], data: Table) -> None:
        """Write the table, compressed if the name ends in .gz, .bz2 or .xz."""
        write_table(os.fspath(filename), data)


# Orange remembers which formats there were when it first opened a file.
type(FileFormat)._ext_to_attr_if_attr2.cache_clear()
