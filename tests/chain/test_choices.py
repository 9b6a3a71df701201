"""Best play: published values, and a twin that tries every plan."""

import math
from fractions import Fraction as F
from functools import partial
from itertools import count, product

import pytest
import sympy
from hypothesis import example, given, settings
from hypothesis import strategies as st

from lastalive.chain import NEVER, Chain, Choice, End


def piglet(state, goal=2, head=1):
    phase, turn, mine, theirs, pot = state
    if mine + pot >= goal:
        return End(turn)
    if phase == "choose":
        hold = "choose", 1 - turn, theirs, mine + pot, 0
        return Choice(turn, {"hold": hold, "flip": ("flip", *state[1:])})
    return {("choose", turn, mine, theirs, pot + 1): head, ("choose", 1 - turn, theirs, mine, 0): 1}


def demons(state):
    phase, town, evil = state
    if not evil:
        return End("town")
    if not town or town + evil <= 2:
        return End("demons")
    if phase == "day":
        return Choice("town", {"execute": ("vote", town, evil), "pass": ("night", town, evil)})
    if phase == "vote":
        return {("night", town - 1, evil): town, ("night", town, evil - 1): evil}
    return Choice("demons", {k: ("day", town - k, evil) for k in range(1, min(town, evil) + 1)})


def test_piglet_matches_neller_and_presser():
    game = Chain(piglet, ("choose", 0, 0, 0, 0))
    assert game.odds() == {0: F(4, 7), 1: F(3, 7)}
    wins = game.chances(0)
    positions = [(0, 0, 1), (0, 1, 0), (0, 1, 1), (1, 0, 0), (1, 1, 0)]
    published = [F(5, 7), F(2, 5), F(3, 5), F(4, 5), F(2, 3)]
    assert [wins["choose", 0, *position] for position in positions] == published
    assert game.decisions().head(2).values.tolist() == [
        [("choose", 0, 0, 0, 0), 0, "hold", F(3, 7), False],
        [("choose", 0, 0, 0, 0), 0, "flip", F(4, 7), True],
    ]
    played = game.simulate(10**6, seed=1)
    assert played.query("outcome == 0").games.sum() / 10**6 == pytest.approx(4 / 7, abs=0.002)
    assert played.moves @ played.games / 10**6 == pytest.approx(game.mean_length(), rel=0.005)
    assert game.lengths(4).values.tolist() == [[0, 4, F(1, 4)]]


def test_floats_give_the_same_play():
    start = "choose", 0, 0, 0, 0
    exact, floats = (Chain(partial(piglet, goal=5, head=head), start) for head in (1, 1.0))
    assert floats.odds() == pytest.approx(exact.odds())
    assert floats.decisions().chosen.equals(exact.decisions().chosen)


@pytest.mark.filterwarnings("error")
def test_several_demons():
    assert Chain(demons, ("day", 8, 2)).odds()["town"] == F(113, 525)
    assert Chain(demons, ("day", 1, 3)).odds() == {"demons": 1}
    wins = Chain(demons, ("day", 150, 3)).chances("town")
    for evil, fewest in (1, 6), (2, 33), (3, 144):
        assert next(town for town in count(2) if wins["day", town, evil] > F(1, 2)) == fewest


def chosen(game):
    return game.decisions().query("chosen").option.tolist()


def test_a_tie_goes_to_the_first_option_that_gets_anywhere():
    options = {"wait": "s", "detour": "t", "same": "t", "win": End("a"), "lose": End("b")}
    game = Chain({"s": Choice("a", options), "t": {"s": 1, End("a"): 1}}.get, "s")
    assert chosen(game) == ["detour"] and game.odds() == {"a": 1} and game.mean_length() == 4


def test_what_best_play_avoids_is_left_out_of_the_answers():
    rules = {"s": Choice("a", {"trap": "t", "lose": End("b"), "win": End("a")}), "t": {"t": 1}}
    for exact in True, False:
        game = Chain(rules.get, "s", exact=exact)
        assert game.odds() == {"a": 1} and game.mean_length() == 1
        assert game.chances(NEVER) == {"s": 0, "t": 1}


def test_two_sides_may_hold_out_for_ever():
    game = Chain(lambda me: Choice(me, {"pass": -me, "resign": End(-me)}), 1)
    assert game.odds() == {NEVER: 1} and game.mean_length() == math.inf


def test_wants_may_be_a_test_and_many_sides_may_choose_off_cycles():
    rules = {
        0: Choice(lambda outcome: outcome in "cd", {"stop": End("a"), "on": 1}),
        1: Choice("b", {"on": 2, "stop": End("a")}),
        2: Choice("c", {"b": End("b"), "c": End("c")}),
    }
    assert chosen(Chain(rules.get, 0)) == ["on", "on", "c"]


@pytest.mark.parametrize(
    ("rules", "message"),
    [
        (lambda s: Choice(s, {"on": (s + 1) % 3, "end": End(s)}), "3 sides"),
        (lambda s: Choice(s, {"on": 1 - s, "draw": End("draw"), "lose": End(1 - s)}), "both"),
        (
            lambda s: (
                Choice(s, {"wait": 1 - s, "go": s + 2}) if s < 2 else {End(s - 2): 1, End(3 - s): 2}
            ),
            "wait for the other",
        ),
        (lambda s: Choice("a", {}), "one or more"),
        (lambda s: Choice("a", [1, 2]), "dict"),
        (lambda s: Choice("a", {"x": [1]}), "hashable"),
        (lambda s: Choice("Town", {1: End("mafia"), 2: End("town")}), "wants 'Town'"),
        (lambda s: Choice(NEVER, {1: 0, 2: End("town")}), "wants 'never"),
        (lambda s: {End(1): sympy.Symbol("p")} if s else Choice(1, {"x": 1}), "symbols"),
    ],
)
def test_refusals_show_the_state(rules, message):
    with pytest.raises(ValueError, match=f"state 0 .*{message}"):
        Chain(rules, 0)


def test_wanting_what_cannot_happen_is_not_silent():
    with pytest.warns(UserWarning, match="wants 'village'"):
        Chain(lambda _: Choice("village", {1: End("mafia"), 2: End("town")}), 0)


SIZE = 5
successors = st.lists(
    st.sampled_from([*range(SIZE), End("a"), End("b")]), min_size=2, max_size=3, unique=True
)


def games(owners):
    states = st.tuples(st.sampled_from(owners), successors)
    return st.lists(states, min_size=SIZE, max_size=SIZE)


def start_anywhere(rules):
    return Chain(lambda s: dict.fromkeys([*range(SIZE), End("a"), End("b")], 1) if s is None
                 else rules(s), None)  # fmt: skip


def check_against_every_plan(table):
    def rules(state):
        owner, options = table[state]
        return Choice(owner, dict(enumerate(options))) if owner else dict(zip(options, (1, 2, 4)))

    choosers = [state for state in range(SIZE) if table[state][0]]
    worth = {}
    for plan in product(*(range(len(table[state][1])) for state in choosers)):
        fixed = {state: {table[state][1][k]: 1} for state, k in zip(choosers, plan)}
        game = start_anywhere(lambda state, fixed=fixed: fixed.get(state) or rules(state))
        worth[plan] = {side: game.chances(side) for side in "ab"}

    def part(plan, side):
        return tuple(k for state, k in zip(choosers, plan) if table[state][0] == side)

    def assured(side, state):
        worst = {}
        for plan, chances in worth.items():
            worst[part(plan, side)] = min(worst.get(part(plan, side), 1), chances[side][state])
        return max(worst.values())

    try:
        game = start_anywhere(rules)
    except ValueError:  # Only if somewhere both sides can be kept from a share of the wins.
        assert {"a", "b"} <= {owner for owner, _ in table}
        assert any(assured("a", state) + assured("b", state) < 1 for state in range(SIZE))
        return
    taken = dict(game.decisions().query("chosen")[["state", "option"]].values.tolist())
    ours = tuple(taken[state] for state in choosers)
    assert {side: game.chances(side) for side in "ab"} == worth[ours]
    for (side, other), plan, state in product(["ab", "ba"], worth, range(SIZE)):
        if part(plan, other) == part(ours, other):  # No change of plan helps a side.
            assert worth[plan][side][state] <= worth[ours][side][state]
    for side, state in product("ab", range(SIZE)):
        assert worth[ours][side][state] >= assured(side, state)
    for k, state in enumerate(choosers):  # Each earlier option is worse.
        side = table[state][0]
        for earlier in range(ours[k]):
            changed = worth[(*ours[:k], earlier, *ours[k + 1 :])]
            assert changed[side][state] < worth[ours][side][state]


@settings(max_examples=60)
@given(games([None, "a"]) | games([None, "a", "b"]))
@example(
    [("b", [4, 3]), ("a", [0, 1]), (None, [3, 1, End("b")]), ("b", [1, 4]), (None, [1, End("b")])]
)  # One side's tie-break makes a new tie for the other.
def test_any_small_game_agrees_with_trying_every_plan(table):
    check_against_every_plan(table)
