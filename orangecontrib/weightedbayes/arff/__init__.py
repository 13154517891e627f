"""Weka's ARFF files in Orange. Importing this package registers the format."""

import os
from contextlib import suppress

from Orange.data import Table
from Orange.data.io import FileFormat

from .problems import ArffError, ArffWarning
from .reading import read_table
from .writing import write_table

__all__ = ["ArffError", "ArffReader", "ArffWarning"]


class ArffReader(FileFormat):
    """Reads and writes ARFF, for `Table`, the File widget and Save Data.

    Parameters
    ----------
    filename : str or path

    Examples
    --------
    >>> import pathlib, tempfile
    >>> with tempfile.TemporaryDirectory() as folder:
    ...     path = pathlib.Path(folder, "days.arff")
    ...     _ = path.write_bytes(b"@relation days\\n@attribute sky {sun, rain}\\n@data\\nsun")
    ...     ArffReader(path).read().domain["sky"].values
    ('sun', 'rain')
    """

    EXTENSIONS = (".arff",)
    DESCRIPTION = "Weka ARFF"
    SUPPORT_COMPRESSED = True
    SUPPORT_SPARSE_DATA = True

    #: Set it before `read` if the file's encoding is detected wrongly.
    encoding: str | None = None

    def read(self) -> Table:
        """Return the file's table, or raise an `ArffError`.

        Examples
        --------
        >>> from Orange.data import Table
        >>> import pathlib, tempfile
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     ArffReader.write_file(path := pathlib.Path(folder, "iris.arff"), Table("iris"))
        ...     len(ArffReader(path).read())
        150
        """
        return read_table(os.fspath(self.filename), self.encoding)

    @classmethod
    def write_file(cls, filename: str | os.PathLike[str], data: Table) -> None:
        """Write the table, compressed if the name ends in .gz, .bz2 or .xz.

        Parameters
        ----------
        filename : str or path
        data : Table

        Examples
        --------
        >>> from Orange.data import Table
        >>> import pathlib, tempfile
        >>> with tempfile.TemporaryDirectory() as folder:
        ...     ArffReader.write_file(pathlib.Path(folder, "iris.arff.gz"), Table("iris"))
        """
        write_table(os.fspath(filename), data)


# Orange remembers which formats there were when it first opened a file. It has no public way to
# forget them, and if this one goes, only a script that opens a file before importing us loses ARFF.
with suppress(AttributeError):
    type(FileFormat)._ext_to_attr_if_attr2.cache_clear()
