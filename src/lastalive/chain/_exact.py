"""Exact answers: remove a graph's cycles, then push chance forward or pull values back."""

import math
from collections import defaultdict
from collections.abc import Iterator
from graphlib import TopologicalSorter
from typing import NamedTuple

from lastalive._progress import watched
from lastalive.chain._graph import ENDS, NEVER, Graph, Row, Weight


class Acyclic(NamedTuple):
    """A graph's states in an order in which every move leads to a later state or an outcome.

    `rows[k]` belongs to the graph's state `order[k]`, and numbers states by their place in
    `order`. Taking it stands for `moves[k]` of the original moves on average.
    """

    order: list[int]
    rows: list[Row]
    moves: list[Weight]


def without_cycles(graph: Graph) -> Acyclic:
    """Solve each strongly connected component by Gaussian elimination.

    A move back to an earlier state is replaced by that state's moves, and a move that stays put is
    dropped. Nothing is ever subtracted, so floats lose no accuracy.
    """
    count = len(graph.rows)
    if all(min(row) > here for here, row in enumerate(graph.rows)):
        return Acyclic(list(range(count)), graph.rows, [1] * count)
    solved = Acyclic([state for group in components(graph.rows) for state in group], [], [])
    place = {state: k for k, state in enumerate(solved.order)}
    for here, state in enumerate(watched(solved.order, "state")):
        row = {place.get(j, j): weight for j, weight in graph.rows[state].items()}
        moves = sum(row.values())
        while (back := min(row)) < here:
            weight, onward = row.pop(back), solved.rows[back]
            share = graph.divide(weight, sum(onward.values()))
            moves += weight * solved.moves[back]
            for j, part in onward.items():
                row[j] = row.get(j, 0) + share * part
        row.pop(here, None)
        row = row or {graph.number(NEVER): 1}
        if not any(row.values()):
            raise ValueError("the chance of leaving a cycle is too small for floats; use Fractions")
        solved.moves.append(graph.divide(moves, sum(row.values())))
        if graph.kind == "exact":
            scale = math.lcm(*(weight.denominator for weight in row.values()))
            row = {j: int(weight * scale) for j, weight in row.items()}
        solved.rows.append(row)
    return solved


def components(rows: list[Row]) -> list[list[int]]:
    """The strongly connected components, in an order in which no move leads back."""
    from scipy.sparse import coo_array, csgraph

    edges = [(i, j) for i, row in enumerate(rows) for j in (i, *row) if j < ENDS]
    matrix = coo_array(([True] * len(edges), tuple(zip(*edges))), shape=(len(rows), len(rows)))
    label = csgraph.connected_components(matrix, connection="strong")[1].tolist()
    members, later = defaultdict(list), defaultdict[int, set[int]](set)
    for i, row in enumerate(watched(rows, "state")):
        members[label[i]].append(i)
        later[label[i]].update(label[j] for j in row if j < ENDS and label[j] != label[i])
    last_first = list(TopologicalSorter(later).static_order())
    return [members[component] for component in reversed(last_first)]


def push(graph: Graph, solved: Acyclic) -> dict[int, Weight]:
    """The chance of each outcome that can be reached from the start."""
    start = solved.order.index(graph.start)
    if graph.kind == "exact":
        return _push_integers(graph, solved.rows, start)
    mass: defaultdict[int, Weight] = defaultdict(int, {start: 1})
    for here, row in enumerate(watched(solved.rows, "state")):
        if here in mass:  # Best play leaves some states unvisited.
            share = graph.divide(mass.pop(here), sum(row.values()))
            for j, weight in row.items():
                mass[j] += share * weight
    return mass


def _push_integers(graph: Graph, rows: list[Row], start: int) -> dict[int, Weight]:
    """`push` on numerators over one denominator, which saves a gcd on every addition."""
    mass, denominator = {start: 1}, 1
    for count, wave in enumerate(watched(list(_waves(rows)), "step"), 1):
        totals = [sum(rows[here].values()) for here in wave]
        scale = math.lcm(*set(totals))
        shares = [mass.pop(here, 0) for here in wave]
        mass = {j: numerator * scale for j, numerator in mass.items()}
        denominator *= scale
        for here, share, total in zip(wave, shares, totals):
            if total != scale:
                share *= scale // total
            for j, weight in rows[here].items():
                mass[j] = mass[j] + share * weight if j in mass else share * weight
        if scale > max(totals) or count % 32 == 0:  # Unequal totals inflate the numbers fastest.
            common = math.gcd(denominator, *mass.values())
            mass = {j: numerator // common for j, numerator in mass.items()}
            denominator //= common
    return {j: graph.divide(numerator, denominator) for j, numerator in mass.items() if numerator}


def _waves(rows: list[Row]) -> Iterator[range]:
    """Runs of consecutive states with no move between them."""
    first, limit = 0, ENDS
    for here, nearest in enumerate(map(min, rows)):
        if here >= limit:
            yield range(first, here)
            first, limit = here, nearest
        elif nearest < limit:
            limit = nearest
    yield range(first, len(rows))


def pull(graph: Graph, solved: Acyclic, prize: Row, per_move: int = 0) -> list[Weight]:
    """For each state, the expected prize of the outcome plus `per_move` for each move made."""
    value = dict(prize)
    for here, row in watched(list(enumerate(solved.rows))[::-1], "state"):
        worth = sum(weight * value[j] for j, weight in row.items() if j in value)
        value[here] = graph.divide(worth, sum(row.values()))
        if per_move:
            value[here] += per_move * solved.moves[here]
    return [value[here] for _, here in sorted(zip(solved.order, range(len(solved.order))))]
