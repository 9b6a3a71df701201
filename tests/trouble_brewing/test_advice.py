"""Today's best move, against what can be worked out by other means."""

from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

import pytest

from lastalive import clocktower
from lastalive import trouble_brewing as tb

EXAMPLE = (Path(__file__).parents[2] / "notebooks" / "example_game.txt").read_text("utf-8")
SIX = "seats a b c d e f; a: slayer; b: virgin; c: saint; d: chef 1; e: empath 0; f: mayor; D1"
THREE = "seats a b c d e; me a; a: mayor; b: empath 1; c: monk; d: chef 0; e: soldier"
THREE += "; D1 exec c; N2 d died"


def text(lines):
    return lines.replace("; ", "\n")


def rows(table):
    assert table.good_wins.is_monotonic_decreasing and table.tied[0]
    assert (table.low <= table.good_wins).all() and (table.good_wins <= table.high).all()
    return table.set_index("move")


def test_with_three_alive_an_execution_wins_as_often_as_it_is_the_demon():
    table, seats = rows(tb.advise(text(THREE), games=600)), tb.solve(text(THREE)).seats
    for seat in seats[seats.alive].itertuples():
        row = table.loc[f"execute {seat.player}"]
        assert (row.low, row.good_wins, row.high, row.games) == (*[seat.demon] * 3, 0)
    mayor = tb.Square(tb.read_record(text(THREE)), tb.Model(), None).chances.mayor[0]
    assert 0.3 < mayor < 1 and table.good_wins["pass"] == pytest.approx(mayor, abs=0.03)


@pytest.mark.parametrize("players", [6, 7])
def test_without_abilities_it_gives_the_exact_odds(players):
    """Nobody has claimed, so no seat is more suspect than another."""
    names = "abcdefgh"[:players]
    record = text(f"seats {' '.join(names)}; D1")
    table = rows(tb.advise(record, tb.NO_ABILITIES, town="random", games=1_500))
    executes, passes = (
        float(clocktower.odds(clocktower.Setup(players, pass_at=plan)).good)
        for plan in ([4], [4, players])
    )
    assert table.good_wins.drop("pass").mean() == pytest.approx(executes, abs=0.025)
    assert table.good_wins["pass"] == pytest.approx(passes, abs=0.035)


def test_every_open_move_has_a_row_and_a_saint_s_risk_is_named():
    table = rows(tb.advise(text(SIX + "; trust c; c shoots a; d nominates f"), games=50))
    assert set(table.index) == {
        "pass",
        *(f"execute {name}" for name in "abcdef"),
        *(f"a shoots {name}" for name in "bcdef"),
        *(f"{name} nominates b" for name in "acef"),
    }
    assert table.saint["execute c"] > 0.8 and table.saint.drop("execute c").max() == 0
    assert table.good_wins["execute c"] < 0.2 and not table.tied["execute c"]
    spent = tb.advise(text(SIX + "; a shoots c; d nominates b"), games=1)
    assert len(spent) == 7 and spent.tied.all()


def test_by_default_the_games_are_enough_and_workers_change_nothing():
    table = tb.advise(EXAMPLE)
    assert table.move[0] == "pass" and 500 < table.games[0] < 4_300
    few = tb.advise(EXAMPLE, tb.REAL_TABLE, games=60, seed=3)
    assert few.equals(tb.advise(EXAMPLE, tb.REAL_TABLE, games=60, seed=3, workers=2))
    with ThreadPoolExecutor(2) as threads:
        assert few.equals(tb.advise(EXAMPLE, tb.REAL_TABLE, games=60, seed=3, executor=threads))


def test_the_town_that_plays_on_does_not_know_the_true_world():
    """With nothing to go on at four, a pass wins one time in three and an execution one in four."""
    record = text("seats a b c d e f; D1 exec a; N2 b died")
    table = rows(tb.advise(record, tb.NO_ABILITIES, games=600))
    assert table.good_wins["pass"] == pytest.approx(1 / 3, abs=0.055)
    assert table.good_wins.drop("pass").mean() == pytest.approx(1 / 4)


@pytest.mark.parametrize(
    "record, message",
    [
        (THREE + "; D2 exec b", "the game is over"),
        (SIX + " exec d", "day 1 already has its execution, of d"),
        (SIX + "; trust a, b, c, d, e", "no world fits"),
        (
            "seats a b c d e f g h i j k l; D1 a shot b, b died, c shot d, d died; N2",
            "out on day 1",
        ),
        (SIX + "; suppose: a is the imp, b is the imp", "cannot both be the Imp"),
        ("seats a b c d e", "has not reached day 1"),
    ],
)
def test_a_record_with_no_move_to_make_says_why(record, message):
    with pytest.raises(ValueError, match=message):
        tb.advise(text(record))


def test_of_moves_that_all_win_the_demon_s_execution_comes_first():
    table = tb.advise(text(SIX + "; not in play: sw; suppose: f is the imp"), games=20)
    assert table.move[0] == "execute f" and table.good_wins[1] == 1


def test_a_day_with_no_execution_is_noted_as_still_open():
    assert "still open" in tb.read_record(text(SIX + "; no execution")).notes[0]
    assert not tb.read_record(text(SIX + "; no execution; N2")).notes
