"""The habits of REAL_TABLE, as they show in its games, and the towns that play there."""

from functools import cache

import numpy as np
import pytest

from lastalive import trouble_brewing as tb

EVIL = "Poisoner", "Spy", "Scarlet Woman", "Baron", "Imp"


@cache
def habits(is_real):
    """How often each thing happens, when it could, in 2,000 games of nine."""
    seen = {}
    for number in range(2_000):
        game = tb.play(9, "random", model=tb.REAL_TABLE if is_real else None, game=number)
        record, imp = game.record, game.characters.index("Imp")
        evil = [seat for seat, name in enumerate(game.characters) if name in EVIL]
        facts = [("silent", claim is None) for claim in record.claims]
        facts += [("liars", len(game.fibbers) > 1)]
        facts += [("Virgin", record.claims[s] == "Virgin") for s in evil if record.claims[s]]
        facts += [("Imp in play", record.claims[imp] in game.characters)]
        for report in record.events[0].reports:
            claim = record.claims[report.speaker] if report.speaker in evil else None
            if claim == "Investigator":
                facts.append(("names Imp", imp in report.seats))
            if claim == "Fortune Teller" and imp in report.seats:
                facts.append(("yes to Imp", report.number))
        if record.day > 1 and (victim := record.morning(2).events[-1].victim) is not None:
            facts.append(("kills learner", record.claims[victim] in ("Empath", "Fortune Teller")))
        for name, happened in facts:
            seen.setdefault(name, []).append(happened)
    return {name: np.mean(values) for name, values in seen.items()}


@pytest.mark.parametrize("slip", ["Virgin", "Imp in play", "names Imp", "yes to Imp"])
def test_evil_seldom_gives_itself_away(slip):
    assert habits(True)[slip] < habits(False)[slip] / 3


def test_evil_aims_at_those_who_learn_and_good_players_lie_and_keep_quiet():
    real, plain = habits(True), habits(False)
    assert real["kills learner"] > 1.3 * plain["kills learner"]
    assert real["silent"] == pytest.approx(tb.REAL_TABLE.quiet, abs=0.01) and not plain["silent"]
    assert real["liars"] > 0.05 and not plain["liars"]


def test_every_legal_play_keeps_a_chance():
    """Evil with other habits, however foolish, is never ruled out."""
    foolish = tb.Model(
        any_bluff=1, noise=1, stray=1, star_pass=1, blames_imp=9, bluffs={"Virgin": 9}
    )
    for number in range(25):
        game = tb.play(8, "random", model=foolish, game=number)
        cast = ", ".join(
            f"{p} is the {c}" for p, c in zip(game.record.players, game.characters) if c != "Imp"
        )
        solution = tb.solve(f"{game.record}\nSuppose: {cast}", tb.REAL_TABLE)
        assert solution.exact and solution.seats.demon[game.demon] > 0


def test_the_casual_town_wins_about_half():
    wins = [tb.simulate(n, "casual", 300, model=tb.REAL_TABLE, seed=5) for n in range(7, 11)]
    assert np.mean([tb.win_rate(games)["good_wins"] for games in wins]) == pytest.approx(
        0.52, abs=0.04
    )


@pytest.mark.parametrize("expects", [tb.Model(), tb.NO_ABILITIES])
def test_a_town_whose_model_is_refuted_plays_on(expects):
    options = {"model": tb.Model(fibs=1), "expects": expects}
    games = [tb.play(7, **options, game=number) for number in range(40)]
    refuted = 0
    for game in games:
        try:
            tb.solve(game.record, expects)
        except tb.NoWorld:
            refuted += 1
    assert refuted and {game.winner for game in games} == {"good", "evil"}


def test_a_town_s_small_sample_is_near_the_solver_s_chances():
    distances = []

    def town(square):
        fresh = tb.solve(square.record, tb.REAL_TABLE).seats.demon
        distances.append(np.abs(square.chances.demon - fresh).sum() / 2)
        return tb.Town()(square)

    tb.simulate(8, town, 5, model=tb.REAL_TABLE)
    assert 0.01 < np.mean(distances) < 0.15
