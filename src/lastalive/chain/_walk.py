"""Move by move: carry a crowd of simulated games, or exact chance, through a graph."""

from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator
from functools import cache
from itertools import count
from typing import Any

import numpy as np

from lastalive._progress import watched
from lastalive.chain._graph import ENDS, NEVER, Graph, Weight

Split = Callable[[int, Any], Iterable[Any]]
"""Divides the amount in a state among that state's successors, in the order of its row."""


def walk(graph: Graph, amount: Weight, split: Split) -> Iterator[dict[int, Weight]]:
    """Yield the amount that reaches each outcome after 0, 1, 2, ... moves, until none is left."""
    lost = _never_ending(graph)
    arrived = {graph.start: amount}
    for _ in watched(count(), "move"):
        if not arrived:
            return
        if stuck := [arrived.pop(i) for i in list(arrived) if i in lost]:
            arrived[graph.number(NEVER)] = sum(stuck)
        yield {j: part for j, part in arrived.items() if j >= ENDS}
        playing, arrived = arrived, defaultdict(int)
        for here, present in watched(playing.items(), "state"):
            if here < ENDS:
                for j, part in zip(graph.rows[here], split(here, present)):
                    if part != 0:
                        arrived[j] += part


def by_weight(graph: Graph) -> Split:
    """Split chance in exact proportion to the weights."""

    def split(here: int, chance: Weight) -> list[Weight]:
        weights = graph.rows[here].values()
        share = graph.divide(chance, sum(weights))
        return [share * weight for weight in weights]

    return split


def by_lot(graph: Graph, rng: np.random.Generator) -> Split:
    """Split games at random. One multinomial draw is the same as one draw for each game."""
    if graph.kind == "symbolic":
        raise ValueError("a game with symbolic weights cannot be simulated")

    @cache
    def chances(here: int) -> list[float]:
        total = sum(graph.rows[here].values())
        return [weight / total for weight in graph.rows[here].values()]

    return lambda here, games: rng.multinomial(games, chances(here)).tolist()


def _never_ending(graph: Graph) -> set[int]:
    """The states from which no outcome can be reached."""
    sources = defaultdict(list)
    for i, row in enumerate(graph.rows):
        for j in row:
            sources[min(j, ENDS)].append(i)
    lost, stack = set(range(len(graph.rows))), [ENDS]
    while stack:
        found = lost.intersection(sources[stack.pop()])
        lost -= found
        stack += found
    return lost
