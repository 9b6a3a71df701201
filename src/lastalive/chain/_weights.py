"""Check the weights that the rules give, and bring them to one kind of number."""

import math
import numbers
from collections.abc import Hashable
from decimal import Decimal
from fractions import Fraction
from typing import Any

from lastalive.chain._graph import Graph, Weight

SAFE = 1e100  # Floats from 1 / SAFE to SAFE can be added and multiplied without overflow.


def checked(moves: list[Any], state: Hashable, graph: Graph) -> list[Any]:
    """The moves whose weight is not zero, in integers if they can be. May widen `graph.kind`."""
    successors = [successor for successor, _ in moves]
    weights = [_weight(weight, state, graph) for _, weight in moves]
    kinds = set(map(type, weights))
    if kinds <= {int, Fraction}:
        scale = math.lcm(*(weight.denominator for weight in weights))
        weights = [weight.numerator * (scale // weight.denominator) for weight in weights]
    elif kinds <= {int, Fraction, float}:
        weights = _safe_floats(weights)
    return [move for move in zip(successors, weights) if move[1] != 0]


def make_one_kind(graph: Graph) -> None:
    """One float or symbol anywhere decides the kind of every weight."""
    if graph.kind == "float":
        graph.rows = [dict(zip(row, _safe_floats(list(row.values())))) for row in graph.rows]
    elif graph.kind == "symbolic":
        import sympy

        weights = list({weight for row in graph.rows for weight in row.values()})
        expressions = list(map(sympy.sympify, weights))
        graph.field, elements = sympy.construct_domain(expressions, field=True)
        element = dict(zip(weights, elements))
        graph.rows = [{j: element[weight] for j, weight in row.items()} for row in graph.rows]


def _weight(weight: Weight, state: Hashable, graph: Graph) -> Weight:
    """A valid weight as an int, Fraction, float or sympy expression."""
    if type(weight) in (int, Fraction) and weight.numerator >= 0:
        return weight
    if hasattr(weight, "free_symbols"):
        if not weight.is_negative and (weight.free_symbols or weight.is_real):
            graph.kind = "symbolic"
            return weight
    elif isinstance(weight, Decimal):
        if weight.is_finite() and weight >= 0:
            return Fraction(weight)
    elif isinstance(weight, numbers.Rational):
        if int(weight.numerator) >= 0:
            return Fraction(int(weight.numerator), int(weight.denominator))
    elif isinstance(weight, numbers.Real) and 0 <= float(weight) < math.inf:
        graph.kind = "float" if graph.kind == "exact" else graph.kind
        return float(weight)
    raise ValueError(
        f"state {state!r} has the weight {weight!r}; weights are finite numbers, not negative"
    )


def _safe_floats(weights: list[Weight]) -> list[float]:
    """The same proportions in floats of an ordinary size."""
    largest = max(weights)
    if largest and not 1 / SAFE < largest < SAFE:
        weights = [Fraction(weight) / Fraction(largest) for weight in weights]
    return list(map(float, weights))
