"""Weights from relevance and redundancy, after Jiang, Zhang, Li and Wu (2019)."""

import numpy as np
import scipy.sparse as sp
from scipy.special import expit, xlogy

from ...common import limits
from ...common.blocks import Progress, cut_into_blocks, map_blocks
from ...common.coding import Coding, ones_at
from ..information import measure, ratio
from ..likelihoods import Likelihoods
from ..sample import Sample


def weigh(sample: Sample, likelihoods: Likelihoods, progress: Progress) -> np.ndarray:
    """What the attribute tells about the class, less what it shares with the other attributes."""
    counts = likelihoods.counts
    attributes = np.flatnonzero(counts.informative)
    limits.ATTRIBUTE_PAIRS.check(len(attributes), len(attributes))
    limits.DENSE_CELLS.check(sample.n_rows, len(attributes), 4)
    relevance = measure(counts).average[attributes]
    redundancy = _shared_information(sample, counts.coding, attributes, progress)
    weights = np.zeros(len(sample.n_values))
    weights[attributes] = expit(
        ratio(relevance, relevance.mean()) - ratio(redundancy, redundancy.mean())
    )
    return weights


def _shared_information(
    sample: Sample, coding: Coding, attributes: np.ndarray, progress: Progress
) -> np.ndarray:
    """Sum each attribute's mutual information with the others, over rows that know both."""
    slots = coding.slots(sample.columns(attributes), attributes[:, None]).T
    rows = ones_at(slots, coding.n_slots)
    rows.data = rows.data * (slots != coding.missing[attributes]).ravel()
    weighted = sp.csr_array(rows.T * sample.row_weights)
    owners = ones_at(coding.owner[:, None], len(coding.sizes))

    def sum_block(block: slice) -> np.ndarray:
        chosen = attributes[block]
        values = np.flatnonzero(np.isin(coding.owner, chosen))
        gather = owners[values][:, chosen].T
        joint = weighted[values] @ rows
        own, other = joint @ owners, gather @ joint
        n = (gather @ own).toarray()
        terms = gather @ (_f(joint) @ owners - _f(own)) - _f(other) @ owners
        information = ratio(terms.toarray() + xlogy(n, n), n)
        information[np.arange(len(chosen)), chosen] = 0
        information[information < 1e-12] = 0  # rounding, which the scaling would blow up
        return information.sum(axis=1)

    blocks = cut_into_blocks(len(attributes), slots.size + coding.n_slots, cells=1 << 22)
    return np.concatenate(list(map_blocks(sum_block, blocks, progress)))


def _f(counts: sp.sparray) -> sp.csr_array:
    """Return n log n of each count."""
    terms = sp.csr_array(counts, copy=True)
    terms.data = xlogy(terms.data, terms.data)
    return terms
