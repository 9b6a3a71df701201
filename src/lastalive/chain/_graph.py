"""From a rules function to a numbered graph of every reachable state."""

import math
import numbers
from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Literal


@dataclass(frozen=True, slots=True)
class End:
    """The game is over. `outcome` is any hashable name for how, such as "town" or ("evil", 2)."""

    outcome: Any


NEVER = "never ends"
"""The outcome of a game that has reached a state from which no `End` can be reached."""

Weight = Any  # An int, Fraction, float or sympy expression.
Rules = Callable[[Any], End | Mapping[Any, Weight] | Iterable[tuple[Any, Weight]]]
Row = dict[int, Weight]
Kind = Literal["exact", "float", "symbolic"]
ENDS = 1 << 29  # States are numbered from 0 and outcomes from here, so that outcomes sort last.


@dataclass
class Graph:
    """`rows[i]` maps the successors of `states[i]` to positive weights, integers if exact."""

    states: list[Any]
    outcomes: list[Any]
    rows: list[Row]
    start: int = 0
    kind: Kind = "exact"
    field: Any = None  # If symbolic, the sympy domain of the weights: far faster than expressions.

    def number(self, outcome: Hashable) -> int:
        """The number of an outcome, which is added if it is new."""
        if outcome not in self.outcomes:
            self.outcomes.append(outcome)
        return ENDS + self.outcomes.index(outcome)

    def divide(self, top: Weight, bottom: Weight) -> Weight:
        """A quotient in this graph's kind of number."""
        if self.kind == "symbolic":
            return self.field.one * top / bottom
        return Fraction(top, bottom) if self.kind == "exact" else float(top / bottom)

    def answer(self, value: Weight) -> Weight:
        """A value as users get it: a Fraction, a float or a sympy expression."""
        value = self.divide(value, 1)
        return self.field.to_sympy(value) if self.kind == "symbolic" else value


def explore(rules: Rules, start: Hashable, max_states: int) -> Graph:
    """Visit every reachable state breadth first, calling the rules once on each."""
    graph = Graph([], [], [])
    states, outcomes = graph.states, graph.outcomes
    numbers: dict[Hashable, int] = {}
    waiting: list[Any] = []

    def discover(state: Any) -> int:
        moves = state if type(state) is End else rules(state)
        if type(moves) is End:
            number = numbers.setdefault(moves, ENDS + len(outcomes))
            if number == ENDS + len(outcomes):
                outcomes.append(moves.outcome)
        else:
            number = len(states)
            if number == max_states:
                raise ValueError(f"more than {max_states:,} states; one too many is {state!r}")
            states.append(state)
            waiting.append(moves)
        numbers[state] = number
        return number

    try:
        hash(start)
    except TypeError:
        raise ValueError(f"a state must be hashable, like a tuple; {start!r} is not") from None
    graph.start = discover(start)
    for here, moves in enumerate(waiting):
        waiting[here] = None
        if type(moves) is not list:
            moves = _pairs(moves, states[here])
        row: Row = {}
        plain = True
        for move in moves:
            try:
                successor, weight = move
                number = numbers.get(successor)
            except (TypeError, ValueError):
                raise ValueError(
                    f"state {states[here]!r} has the move {move!r}; "
                    "a move is a hashable successor and its weight"
                ) from None
            if type(weight) is not int or weight <= 0:
                weight, plain = _checked(weight, states[here], graph), False
                if weight == 0:
                    continue
            if number is None:
                number = discover(successor)
            row[number] = row[number] + weight if number in row else weight
        if not row:
            raise ValueError(f"state {states[here]!r} has no successor and is not an End")
        graph.rows.append(row if plain else _integral(row))
    if graph.kind == "symbolic":
        _into_field(graph)
    return graph


def _into_field(graph: Graph) -> None:
    import sympy

    weights = list({weight for row in graph.rows for weight in row.values()})
    graph.field, elements = sympy.construct_domain(list(map(sympy.sympify, weights)), field=True)
    element = dict(zip(weights, elements))
    graph.rows = [{j: element[weight] for j, weight in row.items()} for row in graph.rows]


def _pairs(moves: Any, state: Hashable) -> Iterable[Any]:
    if isinstance(moves, Mapping):
        return moves.items()
    if isinstance(moves, str) or not isinstance(moves, Iterable):
        raise ValueError(f"state {state!r} has no successor: the rules returned {moves!r}")
    return moves


def _checked(weight: Weight, state: Hashable, graph: Graph) -> Weight:
    """A valid weight as a Python number or sympy expression. It may widen the graph's kind."""
    if type(weight) is Fraction and weight.numerator >= 0:
        return weight
    if hasattr(weight, "free_symbols"):
        if not weight.is_negative and (weight.free_symbols or weight.is_real):
            graph.kind = "symbolic"
            return weight
    elif isinstance(weight, numbers.Integral):
        if int(weight) >= 0:
            return int(weight)
    elif isinstance(weight, numbers.Real) and 0 <= float(weight) < math.inf:
        graph.kind = "float" if graph.kind == "exact" else graph.kind
        return float(weight)
    raise ValueError(f"state {state!r} has the weight {weight!r}; weights are finite, not negative")


def _integral(row: Row) -> Row:
    """The same proportions in integers, if the weights are rational."""
    if not all(type(weight) in (int, Fraction) for weight in row.values()):
        return row
    scale = math.lcm(*(weight.denominator for weight in row.values()))
    return {j: w.numerator * (scale // w.denominator) for j, w in row.items()}
