"""Attributes that have one usual value, and the cells that have another."""

from collections.abc import Iterator
from typing import NamedTuple

import numpy as np
import scipy.sparse as sp

from ...common.blocks import BLOCK_CELLS, cut_into_blocks
from ...common.coding import Coding
from ..counts import Counts
from ..sample import Sample

#: With more of its rows unusual than this, a candidate is faster to try on every row.
MOST_UNUSUAL = 0.2


class Cells(NamedTuple):
    """The unusual cells of a block of attributes. Each has at least one, from its start on."""

    block: slice
    starts: np.ndarray
    rows: np.ndarray
    slots: np.ndarray


def usual_slots(sample: Sample, counts: Counts) -> np.ndarray:
    """Return the slot that nearly all rows have, for each attribute; -1 where there is none."""
    coding = counts.coding
    slots = np.flatnonzero(counts.per_value >= (1 - MOST_UNUSUAL) * counts.classes.sum())
    if sp.issparse(sample.rows(slice(0))):
        slots = np.intersect1d(slots, coding.zero_slots)
    usual = np.full(len(coding.sizes), -1)
    usual[coding.owner[slots]] = slots
    return usual


def unusual_cells(
    sample: Sample, coding: Coding, attributes: np.ndarray, usual: np.ndarray
) -> list[Cells]:
    """Return blocks of about as many cells each, however these are spread over the attributes."""
    blocks = []
    for first, owners, rows, slots in _find(sample, coding, attributes, usual):
        starts = np.flatnonzero(np.diff(owners, prepend=-1))
        edges = np.flatnonzero(np.diff(starts * sample.n_classes // BLOCK_CELLS, prepend=-1))
        ends = np.append(starts, len(rows))
        for low, high in zip(edges, [*edges[1:], len(starts)], strict=True):
            block, cells = slice(first + low, first + high), slice(ends[low], ends[high])
            blocks.append(Cells(block, starts[low:high] - starts[low], rows[cells], slots[cells]))
    return blocks


def _find(
    sample: Sample, coding: Coding, attributes: np.ndarray, usual: np.ndarray
) -> Iterator[tuple[int, np.ndarray, np.ndarray, np.ndarray]]:
    """Yield, part by part, the first attribute's position and the cells' owners, rows and slots."""
    columns = sp.csc_array(sample.rows()) if sp.issparse(sample.rows(slice(0))) else None
    cells = sample.n_rows * sample.cells_per_row / len(sample.n_values)
    for part in cut_into_blocks(len(attributes), cells, 1 << 22):
        chosen = attributes[part]
        if columns is None:
            slots = coding.slots(sample.columns(chosen), chosen[:, None])
            owners, rows = np.nonzero(slots != usual[part, None])
            yield part.start, owners, rows, slots[owners, rows]
        else:
            stored = columns[:, chosen].tocoo()
            slots = coding.slots(stored.data, chosen[stored.col])
            differ = slots != usual[part][stored.col]
            yield part.start, stored.col[differ], stored.row[differ].astype(np.intp), slots[differ]
