"""Which lines are printed, and in which order."""

from collections.abc import Collection, Mapping, Sequence

import numpy as np

from .rows import Rule
from .segments import Axis


def filled(
    rules: list[Rule], axes: Mapping[int, Axis], held: Collection[int], max_lines: int
) -> list[Rule]:
    """Give lines also to the bins and groups that score about 0, as far as there is room."""
    for attribute in dict.fromkeys(rule[0][0] for rule in rules if rule[0][0] not in held):
        axis = axes[attribute]
        lined = [
            e for rule in rules if rule[0][0] == attribute and not rule[1:] for e in rule[0][1]
        ]
        left = np.setdiff1d(axis.shared, lined)
        gaps = np.split(left, np.flatnonzero(np.diff(left) > 1) + 1) if axis.is_ordered else [left]
        are_gaps = 0 < len(left) < len(axis.shared) and len(left) <= axis.longest
        if are_gaps and len(rules) + len(gaps) <= max_lines:
            rules = [*rules, *(((attribute, tuple(gap.tolist())),) for gap in gaps)]
    return rules


def in_order(rules: Sequence[Rule], axes: Mapping[int, Axis]) -> list[Rule]:
    """Put the joint lines last, and the lines of two values in the values' order."""
    blocks = list(dict.fromkeys(rule[0][0] for rule in rules))

    def place(rule: Rule) -> tuple:
        attribute, line = rule[0]
        if len(rule) > 1:
            return (len(blocks),)
        axis = axes[attribute]
        in_order = axis.is_ordered or axis.size <= 3 or line[0] in axis.single
        return blocks.index(attribute), line[0] if in_order else -1

    return sorted(rules, key=place)


def tidied(
    rules: Sequence[Rule], points: np.ndarray, axes: Mapping[int, Axis], held: Collection[int]
) -> list[Rule]:
    """Drop the lines that add nothing to a card, and make one of neighbours with equal points."""
    are_shared = [not rule[1:] and rule[0][1][0] in axes[rule[0][0]].shared for rule in rules]
    telling = {r[0][0] for r, s, p in zip(rules, are_shared, points, strict=True) if s and p.any()}
    found: list[Rule] = []
    before = None
    for rule, is_shared, own in zip(rules, are_shared, points.tolist(), strict=True):
        (attribute, line), axis = rule[0], axes[rule[0][0]]
        if attribute in held and (len(rule) == 1 or rule[1][0] in held):
            found.append(rule)
        elif any(own) or (is_shared and attribute in telling):
            key = (attribute, own) if is_shared else None
            last = found[-1][0][1] if key and key == before else ()
            touch = line[0] - 1 in last if axis.is_ordered else len(last + line) <= axis.longest
            if last and touch:
                found[-1] = ((attribute, tuple(sorted(last + line))),)
            else:
                found.append(rule)
            before = key
    return found


def groups_by_points(
    given: Mapping[Rule, np.ndarray], axes: Mapping[int, Axis], kept: Collection[int]
) -> dict[Rule, np.ndarray]:
    """Put each block's new groups of categories in the order of their points."""
    rules = list(given)
    for attribute, axis in axes.items():
        if not axis.is_ordered and axis.size > 3 and attribute not in kept:
            own = [i for i, r in enumerate(rules) if r[0][0] == attribute and not r[1:]]
            own = [i for i in own if rules[i][0][1][0] in axis.shared]
            ranked = sorted((rules[i] for i in own), key=lambda rule: given[rule].tolist())
            for i, rule in zip(own, ranked, strict=True):
                rules[i] = rule
    return {rule: given[rule] for rule in rules}
