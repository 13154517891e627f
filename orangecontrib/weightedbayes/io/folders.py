"""Which files of a folder are its table, and what the folders' names add to their rows."""

from glob import glob
from pathlib import Path
from urllib.parse import unquote

from ..common.messages import listing, warn
from ..features.cells import name_of
from .text import COMPRESSIONS

PARQUET = (".parquet", ".pq")
WORKBOOKS = (".xlsx", ".xlsm", ".xls")
#: What is taken from a folder. A file that is named may also end in .txt, .dat or .data.
TABLES = (".csv", ".tsv", ".tab", *WORKBOOKS, *PARQUET)
_NO_PARTITION = "__HIVE_DEFAULT_PARTITION__"


def format_of(path: Path) -> str:
    """Return a file's extension, without that of its compression."""
    return (path.with_suffix("") if path.suffix.lower() in COMPRESSIONS else path).suffix.lower()


def matches(pattern: str | Path) -> list[Path]:
    """Expand a pattern such as data/*.csv, which Windows's shells leave to the program."""
    found = [] if Path(pattern).exists() else sorted(glob(str(pattern), recursive=True))
    return [Path(name) for name in found if not _is_hidden(Path(name).name)] or [Path(pattern)]


def files_in(folder: Path) -> dict[Path, dict[str, str]]:
    """List a folder's or a pattern's tables, each with the cells that its partition adds."""
    if (folder / "_delta_log").is_dir():
        return _delta_files(folder)
    if (folder / ".hoodie").is_dir() or any(folder.glob("metadata/*.metadata.json")):
        raise ValueError(
            "A Hudi or Iceberg table cannot be read, because not all its files are current. "
            "Export it first."
        )
    if not folder.is_dir():
        return {path: {} for path in matches(folder)}
    found = visible_files(folder)
    if others := [path.name for path in found if format_of(path) not in TABLES]:
        warn(f"Skipped files that are not CSV, Excel or Parquet: {listing(others)}.")
    tables = (path for path in found if format_of(path) in TABLES)
    return {path: _partition(path.relative_to(folder)) for path in tables}


def visible_files(folder: Path) -> list[Path]:
    """List the files in and below a folder, but not hidden ones or Excel's locks."""
    files = (path for path in sorted(folder.rglob("*")) if path.is_file())
    return [path for path in files if not any(map(_is_hidden, path.relative_to(folder).parts))]


def _is_hidden(name: str) -> bool:
    return name.startswith((".", "~$")) or (name.startswith("_") and "=" not in name)


def _partition(path: Path) -> dict[str, str]:
    """Return the cells that folders such as `year=2024` give to a file's rows."""
    parts = (part.partition("=") for part in path.parts[:-1])
    return {
        unquote(name): "" if value == _NO_PARTITION else unquote(value)
        for name, equals, value in parts
        if name and equals
    }


def _delta_files(folder: Path) -> dict[Path, dict[str, str]]:
    """Ask a Delta table's log: replaced files stay in the folder, and paths may say nothing."""
    try:
        import pyarrow
        from deltalake import DeltaTable
    except ImportError:
        raise ValueError(
            'A Delta table needs: pip install "Orange3-WeightedBayes[delta]"'
        ) from None
    table = DeltaTable(folder)
    if table.metadata().configuration.get("delta.columnMapping.mode", "none") != "none":
        raise ValueError("The Delta table maps its columns to other names. Export it first.")
    if any(batch.num_rows for batch in table.deletion_vectors()):
        raise ValueError("The Delta table marks single rows as deleted. Export it first.")
    files = {}
    for added in pyarrow.table(table.get_add_actions()).to_pylist():
        values = (added.get("partition") or {}).items()
        partition = {name: "" if value is None else name_of(value) for name, value in values}
        files[folder / unquote(added["path"])] = partition
    return dict(sorted(files.items()))
