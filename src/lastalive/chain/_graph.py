"""What the rules may return, and the numbered graph that they are turned into."""

import dataclasses
from collections.abc import Callable, Hashable, Iterable, Mapping
from dataclasses import dataclass
from fractions import Fraction
from typing import Any, Literal

from lastalive._fractions import showable


@dataclass(frozen=True, slots=True)
class End:
    """The game is over. `outcome` is any hashable name for how, such as "town" or ("evil", 2)."""

    outcome: Any

    def __post_init__(self) -> None:
        try:
            hash(self.outcome)
        except TypeError:
            problem = f"an outcome must be hashable, like a tuple; {self.outcome!r} is not"
            raise ValueError(problem) from None


@dataclass(frozen=True, slots=True)
class Choice:
    """Someone chooses. `options` maps names to successors, each a state or an `End`.

    The chooser takes the option that gives the outcome `wants` its best chance, and the first of
    them on a tie. `wants` may also be a test of an outcome. Choosing counts as one move.

    Choices on a cycle are solved if they are one side's, or if they belong to two sides of which
    exactly one wins every game that ends. Endless play is nobody's win, and a side with no chance
    may hold out for ever rather than take its first option. Only a standoff is refused, where each
    side may wait for the other and the odds depend on which gives way.
    """

    wants: Any
    options: Mapping[Any, Any]

    def __hash__(self) -> int:
        raise TypeError("a Choice is not a state; give it a state, and return it from the rules")


NEVER = "never ends"
"""The outcome of a game that has reached a state from which no `End` can be reached."""

Weight = Any  # An int, Fraction, float or sympy expression.
Rules = Callable[[Any], End | Choice | Mapping[Any, Weight] | Iterable[tuple[Any, Weight]]]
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
    choices: dict[int, Choice] = dataclasses.field(default_factory=dict)  # Options are numbers.

    def matching(self, wanted: Any) -> list[int]:
        """The numbers of the outcomes that equal `wanted`, or that pass it if it is a test."""
        test = wanted if callable(wanted) else lambda outcome: outcome == wanted
        return [number for number, outcome in enumerate(self.outcomes, ENDS) if test(outcome)]

    def successor(self, number: int) -> Any:
        """The state or the `End` with this number."""
        return self.states[number] if number < ENDS else End(self.outcomes[number - ENDS])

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
        if not isinstance(value, Fraction):
            value = self.divide(value, 1)
        return self.field.to_sympy(value) if self.kind == "symbolic" else showable(value)
