"""Sampled answers: against exact ones, and what they may and may not say."""

import numpy as np
import pytest

from lastalive import trouble_brewing as tb
from lastalive.trouble_brewing._solver import search
from tests.trouble_brewing.test_solver import CHANCES, without_claims

SILENT = "Seats: " + ", ".join("ABCDEFGHIJKLMNO")


@pytest.mark.parametrize("players, model", [(5, tb.REAL_TABLE), (8, tb.Model(fibs=0.3))])
def test_the_error_bounds_the_distance_from_the_exact_answer(monkeypatch, players, model):
    ratios, misses, tops = [], [], []
    for game in range(10):
        record = without_claims(tb.play(players, "random", model=model, game=game).record, [1])
        exact, forced = tb.solve(record, model), tb.solve(record, model, samples=8_000)
        with monkeypatch.context() as patched:  # As if listing the worlds were slow.
            patched.setattr(search, "_nights_of_work", lambda record: 10**9)
            sampled = tb.solve(record, model)
        assert exact.exact and exact.error == 0 and not sampled.exact and sampled.error <= 0.03
        assert not forced.exact and forced.samples == 8_000
        ratios.append((forced.seats.demon - exact.seats.demon).abs().max() / forced.error)
        ratios.append((sampled.seats.demon - exact.seats.demon).abs().max() / sampled.error)
        chances = [found.likeliest(1).chance[0] for found in (sampled, exact)]
        misses.append(np.abs(sampled.seats[CHANCES] - exact.seats[CHANCES]).max().max())
        tops.append(chances[0] / chances[1])
    assert np.median(misses) < 0.02 and np.median(tops) == pytest.approx(1, abs=0.03)
    assert np.median(ratios) > 0.2 and sorted(ratios)[-2] < 1  # Neither slack nor false.


def test_a_sample_estimates_the_number_of_worlds():
    record = tb.deal(8, 1).record
    exact, sampled = tb.solve(record), tb.solve(record, samples=20_000)
    assert sampled.possible == pytest.approx(exact.possible, rel=0.1)
    assert list(sampled.counted) == pytest.approx(list(exact.counted), abs=0.03)
    assert sampled.likeliest(50).story.is_unique


def test_a_large_record_is_sampled_unasked_and_the_seed_fixes_it():
    first, again, other = (tb.solve(SILENT, tb.REAL_TABLE, seed=seed) for seed in (0, 0, 1))
    assert not first.exact and 0 < first.error <= 0.03
    assert first.seats.equals(again.seats) and not first.seats.equals(other.seats)
    assert (first.seats.demon - 1 / 15).abs().max() < first.error


def test_a_sample_is_certain_only_of_what_the_record_says_outright():
    puzzle = tb.deal(7, puzzle=True)
    record, solution = puzzle.record, tb.solve(puzzle.record, samples=5_000)
    doubted = [seat for seat in record.alive if seat not in (record.me, *record.trusted)]
    demon = solution.seats.demon
    assert demon[puzzle.demon] > 0.99 and solution.likeliest().chance[0] < 1
    assert demon[doubted].between(0, 1, "neither").all() and not demon.drop(doubted).any()
    assert demon.sum() == pytest.approx(1) and solution.seats.evil.sum() == pytest.approx(2)


def test_a_sample_that_finds_nothing_does_not_say_that_nothing_fits(monkeypatch):
    puzzle = tb.deal(9, puzzle=True).record
    monkeypatch.setattr(search, "ROUNDS", [1] * 5)
    with pytest.raises(ValueError, match="none of 1 sampled deals fits") as caught:
        tb.solve(puzzle, samples=1)
    assert not isinstance(caught.value, tb.NoWorld)
    monkeypatch.setattr(search, "ROUNDS", [0] * 5)
    unlucky = search.search(puzzle, tb.Model(), quick=0)
    assert list(unlucky.batches) and not unlucky.draws  # It fell back on listing them.


def test_twenty_days_without_a_death_are_sampled():
    claims = str(tb.play(15, "random").record.morning(1))
    assert not tb.solve(f"{claims}\nNight 20").exact


def test_why_solves_the_record_without_each_report():
    text = "seats a b c d e\na: empath 2, 2\nb: chef 1\nc: soldier\nd: mayor\ne: monk\nme: a"
    solution = tb.solve(text)
    suspect, table = solution.seats.demon.idxmax(), solution.why()
    less = {
        "night 1: a learns 2": ("2, 2", "?, 2"),
        "night 2: a learns 2": ("2, 2", "2\nN2"),
        "night 1: b learns 1": ("chef 1", "chef"),
        "all that a reports": (" 2, 2", "\nN2"),
    }
    expected = {k: tb.solve(text.replace(*edit)).seats.demon[suspect] for k, edit in less.items()}
    assert dict(zip(table.left_out, table.demon)) == pytest.approx(expected)
    assert table.demon.is_monotonic_increasing


def test_an_explanation_that_needs_two_liars_is_not_missed():
    """An honest Undertaker here means that two good players lied, each as one certain character."""
    record = tb.play(12, "random", model=tb.REAL_TABLE, seed=2006, game=2).record.morning(4)
    text = f"{record}\nSuppose: Flo is the Mayor, Gus is the Empath"
    assert tb.solve(text, tb.REAL_TABLE).seats.evil[8] < 0.1
    worlds = tb.solve(record, tb.REAL_TABLE).likeliest(10).story
    assert worlds.str.contains(r"Flo the Mayor \(fibbing\), Gus the Empath \(fibbing\)").any()


def test_a_liar_s_roles_are_not_ruled_out_by_a_sample():
    text = "seats a b c d e f g h\na: butler\nb: chef\nsuppose: b is the Monk\nD1"
    seats = tb.solve(text, tb.REAL_TABLE, samples=50).seats
    assert seats.drunk[0] > 0 and seats.evil[1] == 0 and seats.evil.min() == 0
