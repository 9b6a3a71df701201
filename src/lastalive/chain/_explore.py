"""From a rules function to a numbered graph of every reachable state."""

from collections.abc import Generator, Hashable, Iterable, Mapping
from typing import Any

from lastalive._progress import watched
from lastalive.chain import _weights
from lastalive.chain._graph import ENDS, Choice, End, Graph, Row, Rules


def explore(rules: Rules, start: Hashable, max_states: int, exact: bool) -> Graph:
    """Visit every reachable state breadth first, calling the rules once on each."""
    graph = Graph([], [], [], kind="exact" if exact else "float")
    states, outcomes = graph.states, graph.outcomes
    numbers: dict[Hashable, int] = {}
    waiting: list[Any] = []

    def discover(state: Any) -> int:
        answer = state if type(state) is End else rules(state)
        if type(answer) is End:
            number = numbers.setdefault(answer, ENDS + len(outcomes))
            if number == ENDS + len(outcomes):
                outcomes.append(answer.outcome)
        else:
            number = len(states)
            if number == max_states:
                raise ValueError(f"more than {max_states:,} states; one too many is {state!r}")
            states.append(state)
            if type(answer) is Choice:
                graph.choices[number] = answer = _own_choice(answer, state)
            # A copy, because the rules may reuse their list or dict for the next state.
            waiting.append(answer.copy() if type(answer) is list else _moves(answer, state))
        numbers[state] = number
        return number

    try:
        hash(start)
    except TypeError:
        raise ValueError(f"a state must be hashable, like a tuple; {start!r} is not") from None
    graph.start = discover(start)
    for here, moves in watched(enumerate(waiting), "state"):
        waiting[here] = None
        if not _all_counts(moves, states[here]):
            moves = _weights.checked(moves, states[here], graph)
        row: Row = {}
        for successor, weight in moves:
            try:
                number = numbers.get(successor)
            except TypeError:
                raise _bad_move(states[here], (successor, weight)) from None
            if number is None:
                number = discover(successor)
            row[number] = row[number] + weight if number in row else weight
        if not row:
            raise ValueError(f"state {states[here]!r} has no successor and is not an End")
        graph.rows.append(row)
    for here, choice in graph.choices.items():
        numbered = {name: numbers[state] for name, state in choice.options.items()}
        graph.choices[here] = Choice(choice.wants, numbered)
    _weights.make_one_kind(graph)
    return graph


def _own_choice(choice: Choice, state: Hashable) -> Choice:
    if not isinstance(choice.options, Mapping) or not choice.options:
        raise ValueError(
            f"state {state!r} has the options {choice.options!r}; "
            "a Choice needs a dict of one or more names, each with its state"
        )
    return Choice(choice.wants, dict(choice.options))


def _moves(answer: Any, state: Hashable) -> list[Any]:
    """What the rules returned, as a list of (successor, weight)."""
    if isinstance(answer, Mapping):
        return list(answer.items())
    if isinstance(answer, Choice):
        return [(option, 1) for option in answer.options.values()]
    if isinstance(answer, Generator):
        return list(_yielded(answer, state))
    if isinstance(answer, str) or not isinstance(answer, Iterable):
        raise ValueError(f"state {state!r} has no successor: the rules returned {answer!r}")
    return list(answer)


def _yielded(moves: Generator[Any, Any, Any], state: Hashable) -> Iterable[Any]:
    returned = yield from moves
    if returned is not None:
        raise ValueError(
            f"state {state!r}: rules that use yield cannot also return {returned!r}; "
            "write `yield End(...), 1` and a bare `return`, or return a list of the moves"
        )


def _all_counts(moves: list[Any], state: Hashable) -> bool:
    """Whether every weight is a positive int, which needs no more checks."""
    counts = True
    for move in moves:
        try:
            _, weight = move
        except (TypeError, ValueError):
            raise _bad_move(state, move) from None
        if type(weight) is not int or weight <= 0:
            counts = False
    return counts


def _bad_move(state: Hashable, move: object) -> ValueError:
    return ValueError(
        f"state {state!r} has the move {move!r}; a move is a hashable successor and its weight"
    )
