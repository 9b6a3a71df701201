"""A Record that is built in Python is held to the same rules as one that is read."""

import re
from dataclasses import replace

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lastalive import trouble_brewing as tb
from lastalive.trouble_brewing import Execution, Night, Nomination, Shot
from lastalive.trouble_brewing._record.checks import check_record
from lastalive.trouble_brewing._rules.history import Report

RECORD = tb.read_record("seats Ann Bo Cy Di Ed\nann: empath 1\nbo: chef or monk\nd1 exec cy")


@given(st.integers(5, 15), st.integers(0, 10**6))
def test_a_played_game_passes_unchanged(players, seed):
    record = tb.play(players, "random", seed=seed).record
    assert check_record(record) == record


def test_lists_numpy_and_lower_case_are_put_right():
    loose = tb.Record(
        list(RECORD.players),
        ["empath", None, None, None, None],
        [Night(None, [Report(np.int64(0), [], None, np.int8(1))]), Execution(np.int64(2))],
        not_in_play=["spy"],
        vague=[[1, ["monk", "Chef"]]],
        supposed=[(3, "good", True)],
    )
    proper = replace(RECORD, not_in_play=("Spy",), supposed=((3, "evil", False),))
    assert check_record(loose) == proper == tb.read_record(str(check_record(loose)))


def test_a_dead_player_may_be_executed():
    record = replace(RECORD, events=(Night(), Execution(2), Night(), Execution(2)))
    assert check_record(record) == record


@pytest.mark.parametrize(
    "field, value, message",
    [
        ("players", "ABCDE", "players must be a tuple"),
        ("players", ("A", "B", "C", "D"), "from 5 to 15, not 4"),
        ("players", ("A", "B", "C", "D", "A"), "two players are called 'A'"),
        ("players", (1, 2, 3, 4, 5), "must be names"),
        ("claims", (None,), "must have 5 items"),
        ("claims", ("Imp",) * 5, "other than the Drunk, not Imp"),
        ("vague", ((0, ("Chef", "Monk")),), "a vague claim and another"),
        ("vague", ((1, ()),), "names no character"),
        ("me", "Ann", "me must be a whole number"),
        ("trusted", (5,), "from 0 to 4, not 5"),
        ("not_in_play", "Spy", "must be a tuple"),
        ("not_in_play", ("Spye",), "did you mean Spy"),
        ("not_in_play", ("Imp",), "always in play"),
        ("supposed", ((0, "evil", True), (0, "good", True)), "both good and evil"),
        ("supposed", ((0, "evil", "no"),), "True or False"),
        ("events", (Execution(0),), "starts with a Night"),
        ("events", (Night(0),), "night 1"),
        ("events", (Night(),) * 21, "at most 20 days"),
        ("events", (Night(), "Bo dies"), "expected a Night, Shot"),
        ("events", (Night(), Execution(-1)), "events[1] (Execution): victim must be from 0 to 4"),
        ("events", (Night(), Execution("Bo")), "victim must be a whole number, not 'Bo'"),
        ("events", (Night(), Execution(0), Execution(1)), "one execution"),
        ("events", (Night(), Shot(0, 1, "no")), "True or False"),
        ("events", (Night(), Night(1), Nomination(1, 0)), "already dead"),
        ("events", (Night(), Night(0), Night(1), Night(2)), "the game is over"),
        ("events", (Night(None, (Report(0, number=3),)),), "0, 1 or 2"),
        ("events", (Night(None, (Report(0, number=0), Report(0, number=1))),), "two reports"),
    ],
)
def test_a_bad_value_is_named(field, value, message):
    with pytest.raises(ValueError, match=re.escape(message)):
        check_record(replace(RECORD, **{field: value}))


def test_a_claim_in_words():
    assert [RECORD.claim(seat) for seat in range(3)] == ["Empath", "Chef or Monk", ""]
    with pytest.raises(ValueError, match="from 0 to 4, not -1"):
        RECORD.claim(-1)
