"""Which files of a folder are its table, and what the folders' names add to their rows."""

import json
from glob import glob
from pathlib import Path
from typing import Any
from urllib.parse import unquote

import pandas as pd

from ..common.messages import listing, warn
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


def files_in(folder: Path) -> list[Path]:
    """List the tables in and below a folder, but not hidden ones or Excel's locks."""
    if (folder / "_delta_log").is_dir():
        return _delta_files(folder)
    if (folder / ".hoodie").is_dir() or any(folder.glob("metadata/*.metadata.json")):
        raise ValueError(
            "Which files of a Hudi or Iceberg table count cannot be told. Export it first."
        )
    found = [
        path
        for path in sorted(folder.rglob("*"))
        if path.is_file() and not any(_is_hidden(part) for part in path.relative_to(folder).parts)
    ]
    if others := [path.name for path in found if format_of(path) not in TABLES]:
        warn(f"Skipped what is no CSV file, workbook or Parquet file: {listing(others)}.")
    return [path for path in found if format_of(path) in TABLES]


def _is_hidden(name: str) -> bool:
    return name.startswith((".", "~$")) or (name.startswith("_") and "=" not in name)


def partition_of(path: Path, folder: Path) -> dict[str, str]:
    """Return the cells that folders such as `year=2024` give to a file's rows."""
    parts = (part.partition("=") for part in path.relative_to(folder).parts[:-1])
    return {
        unquote(k): "" if v == _NO_PARTITION else unquote(v)
        for k, equals, v in parts
        if k and equals
    }


def _delta_files(folder: Path) -> list[Path]:
    """Replay a Delta table's log from its last checkpoint: replaced files stay in the folder."""
    log, live = folder / "_delta_log", dict[str, Any]()
    checkpoints = sorted(log.glob("*.checkpoint*.parquet"))
    commits = sorted(path for path in log.glob("*.json") if path.stem.isdecimal())
    last = int(checkpoints[-1].name[:20]) if checkpoints else -1
    actions = [
        action
        for path in checkpoints
        if int(path.name[:20]) == last
        for action in pd.read_parquet(path).to_dict("records")
    ]
    for path in (path for path in commits if int(path.stem) > last):
        actions += [json.loads(line) for line in path.read_bytes().splitlines() if line.strip()]
    for action in actions:
        if isinstance(added := action.get("add"), dict):
            live[added["path"]] = added.get("deletionVector")
        elif isinstance(removed := action.get("remove"), dict):
            if live.get(removed["path"]) == removed.get("deletionVector"):
                live.pop(removed["path"], None)
        elif isinstance(action.get("sidecar"), dict) or "columnMapping.physicalName" in str(
            action.get("metaData")
        ):
            raise ValueError(
                "The Delta table renames its columns or splits its log. Export it first."
            )
    if any(live.values()):
        raise ValueError("The Delta table marks single rows as deleted. Export it first.")
    return [folder / unquote(name) for name in sorted(live)]
