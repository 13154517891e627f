"""A tree-augmented model's network as a chart."""

from collections import defaultdict
from typing import NamedTuple

from ...report.network import Network
from ..charts.chart import GAP, MARGIN, Chart, tooltip
from ..charts.pen import CENTRE, Pen
from ..charts.style import BLUE, blend
from ..charts.table import widest

NOTE = (
    "A solid arrow leads from a parent to its child. Its number is their conditional mutual "
    "information given the class, in bits. The class is a parent of every attribute (dashed)."
)
#: In pixels: the step to a branch, and how far from its left end arrows meet a node.
INDENT, PORT = 44, 16


class Node(NamedTuple):
    """An attribute's place in the drawing."""

    name: str
    lane: int
    parent_lane: int | None
    #: The lanes in which an edge runs on, past this row or from its node, to a later row.
    open_lanes: frozenset[int]


def laid_out(network: Network) -> list[Node]:
    """List each tree from its root, the largest tree first.

    A node's largest branch comes last and stays in its lane, and the others move one lane to the
    right. So a chain is a straight line, and n nodes need at most log2(n) lanes more.
    """
    children: dict[str | None, list[str]] = defaultdict(list)
    for feature in network.card.features:
        children[network.parent(feature.name)].append(feature.name)
    downwards = list(children[None])
    for name in downwards:
        downwards.extend(children[name])
    sizes: dict[str, int] = {}
    for name in reversed(downwards):
        sizes[name] = 1 + sum(sizes[child] for child in children[name])

    roots = sorted(children[None], key=lambda name: -sizes[name])
    nodes, waiting = [], [Node(name, 0, None, frozenset()) for name in reversed(roots)]
    while waiting:
        node = waiting.pop()
        branches = sorted(children[node.name], key=sizes.__getitem__)
        lanes = node.open_lanes | {node.lane} if branches else node.open_lanes
        nodes.append(node._replace(open_lanes=lanes))
        waiting += [Node(name, node.lane, node.lane, node.open_lanes) for name in branches[-1:]]
        waiting += [Node(name, node.lane + 1, node.lane, lanes) for name in branches[-2::-1]]
    return nodes


class NetworkChart(Chart):
    """The class in row 0, and then the attributes. `names` has None for the class."""

    def __init__(self, network: Network, title: str) -> None:
        super().__init__(title, notes=[NOTE])
        self.network, self.nodes = network, laid_out(network)
        self.names = [None, *(node.name for node in self.nodes)]
        self.bits = {name: network.information(name) for name in network.edges}
        self._most_bits = max(self.bits.values(), default=0) or 1
        self.n_rows = len(self.names)
        if not all(map(network.is_used, network.card.positions)):
            self.notes = [NOTE, "Pale attributes have one value or one interval, and are not used."]

    def arrange_columns(self) -> None:
        font, target = self.style.label_font, self.network.card.target
        self._gap, self._box = font.height + 1, font.height + 4
        self.row_height = self._gap + self._box + 2
        room = self.right - MARGIN
        self._class_width = min(self.style.strong_font.width(target) + 2 * GAP, room // 2)
        indents = INDENT * max((node.lane for node in self.nodes), default=0)
        wanted = max(widest((node.name for node in self.nodes), font) + 2 * GAP, 5 * font.height)
        beside = INDENT + self._class_width // 2
        self._node_width = max(min(wanted, room - indents - beside), 3 * GAP)
        width = indents + self._node_width + beside
        self._left = MARGIN + max(room - width, 0) // 2
        self._rail = self._left + width - self._class_width // 2

    def paint_row(self, pen: Pen, row: int) -> None:
        style, box = self.style, pen.strip(self._gap, self._box)
        middle = self._gap + self._box // 2
        if row == 0:
            left, right = (self._rail + side * self._class_width // 2 for side in (-1, 1))
            if self.nodes:
                pen.strip(middle, pen.height - middle).upright(self._rail, style.rule)
            box.frame(left, right, style.band, style.ink)
            box.text(self.network.card.target, left, right, CENTRE, style.strong_font)
            return
        node = self.nodes[row - 1]
        left = self._left + INDENT * node.lane
        right, is_last = left + self._node_width, row == len(self.nodes)
        pen.strip(0, middle if is_last else pen.height).upright(self._rail, style.rule)
        pen.route([(self._rail, middle), (right, middle)], style.rule, dashed=True)
        self._paint_edges(pen, node)
        if self.network.is_used(node.name):
            box.frame(left, right, blend(style.background, BLUE, 0.22), BLUE)
            box.text(node.name, left + 4, right - 4, CENTRE)
        else:
            box.frame(left, right, style.background, style.rule)
            box.text(node.name, left + 4, right - 4, CENTRE, color=style.faint_ink)

    def _paint_edges(self, pen: Pen, node: Node) -> None:
        ink = self.style.ink
        for lane in node.open_lanes:
            top = self._gap if lane == node.lane else 0
            pen.strip(top, pen.height - top).upright(self._port(lane), ink)
        if node.parent_lane is None:
            return
        start, end, bits = self._port(node.parent_lane), self._port(node.lane), self.bits[node.name]
        pen.route([(start, 0), (start, 2), (end, 2), (end, self._gap)], ink)
        label = pen.strip(0, self._gap)
        number = end + GAP + self.style.axis_font.width("0.000")
        label.text(f"{bits:.3f}", end + GAP, self._rail, font=self.style.axis_font)
        longest = min(self._node_width - PORT + INDENT - 2 * GAP - (number - end), 60)
        label.middle(5).box(number + 4, number + 4 + max(longest, 0) * bits / self._most_bits, BLUE)

    def _port(self, lane: int) -> int:
        return self._left + INDENT * lane + PORT

    def tooltip(self, row: int) -> str:
        target, name = self.network.card.target, self.names[row]
        if name is None:
            return tooltip(target, [("Role", "the class")])
        if (parent := self.network.parent(name)) is None:
            return tooltip(name, [("Parent", target)])
        information = "Conditional mutual information", f"{self.bits[name]:.4f} bits"
        return tooltip(name, [("Parents", f"{target}, {parent}"), information])
