"""Every stored table is tied to the code, by replaying its first games at each size."""

import json
from dataclasses import replace
from importlib import import_module
from pathlib import Path

import pandas as pd
import pytest

from lastalive import trouble_brewing as tb
from lastalive.trouble_brewing._play import game, towns

ROOT = Path(__file__).parents[2]
OF_RUNS = ["wins", "worth", "passing", "habits", "samples"]


@pytest.fixture
def experiments(monkeypatch):
    monkeypatch.syspath_prepend(ROOT / "notebooks")
    return import_module("experiments.trouble_brewing")


def stored(name):
    return pd.read_csv(ROOT / "data" / f"brewing_{name}.csv")


def stale(experiments, name):
    """The runs of a table whose games no longer end as they did."""
    for row in stored(name).drop_duplicates([*experiments.Run._fields]).to_dict("records"):
        run = experiments.Run(*(row[field] for field in experiments.Run._fields))
        games = run.play(experiments.FINGERPRINTED, workers=1)
        if experiments.fingerprint(games) != row["fingerprint"]:
            yield run


@pytest.mark.parametrize("name", OF_RUNS)
def test_a_table_of_runs_is_current(experiments, name):
    assert list(stale(experiments, name)) == [], f"rerun the experiment brewing-{name}"


def test_the_advice_is_current(experiments):
    for row in stored("advice").query("changes > 0").groupby("players").head(1).itertuples():
        again = experiments.advised_game(row.players, row.seed, row.game)
        assert (again["fingerprint"], again["advised"]) == (row.fingerprint, row.advised)
        assert again["expected"] == pytest.approx(row.expected, abs=1e-5)


def test_the_sampling_errors_are_current(experiments):
    for row in stored("errors").drop_duplicates(["players", "model"]).itertuples():
        model = experiments.MODELS[row.model]
        played = tb.play(row.players, "random", model=model, seed=row.seed, game=row.game)
        record = played.record.morning(row.day)
        assert experiments.digest([str(record)]) == row.fingerprint
        samples = row.samples if row.against == "exact" else None
        found = tb.solve(record, model, samples=samples, seed=row.draw)
        assert found.error == pytest.approx(row.error, abs=1e-5)


def test_no_table_is_left_out():
    names = {path.stem.removeprefix("brewing_") for path in ROOT.glob("data/brewing_*.csv")}
    assert names == {*OF_RUNS, "advice", "errors", "benchmarks"}


@pytest.mark.parametrize("name", OF_RUNS)
def test_a_weaker_town_is_caught(experiments, monkeypatch, name):
    """This one suspects any evil player, where ours looks for the Demon."""
    chances = towns.Square.chances.fget
    blurred = property(lambda square: chances(square)._replace(demon=chances(square).evil))
    monkeypatch.setattr(towns.Square, "chances", blurred)
    assert next(stale(experiments, name), None)


@pytest.mark.parametrize("name", OF_RUNS)
def test_swapped_winners_are_caught(experiments, monkeypatch, name):
    def swapped(*arguments, play_out=game.play_out):
        winner, ending = play_out(*arguments)
        return {"good": "evil", "evil": "good"}[winner], ending

    monkeypatch.setattr(game, "play_out", swapped)
    assert next(stale(experiments, name), None)


def test_the_experiments_play_the_named_towns(experiments):
    assert {
        name: replace(tb.Town(), skill=s) for name, s in experiments.SKILLS.items()
    } == towns.TOWNS


def test_the_cheat_sheet_prints_the_stored_figures_to_the_promised_margins(experiments):
    assert json.loads(experiments.SHEET.read_text("utf-8")) == experiments.sheet_figures()
    wins, worth = stored("wins"), stored("worth")
    assert max((wins.high - wins.good_wins).max(), (wins.good_wins - wins.low).max()) <= 0.04
    assert (worth.change_high - worth.change).max() <= 0.02
