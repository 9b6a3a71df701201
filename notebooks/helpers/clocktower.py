"""Tables for notebooks 1 to 4."""

from dataclasses import replace
from fractions import Fraction

import numpy as np
import pandas as pd
from experiments.clocktower import compare_plans
from files import read_table

from lastalive import clocktower
from lastalive.chain import Chain, End
from lastalive.clocktower import Setup, best_plan, odds
from lastalive.display import readable


def in_points(table):
    return 100 * table.astype(float)


def odds_from_each_dawn(setup):
    """Good's chance by the number alive and the Minions among them."""
    here = clocktower.positions(setup).pivot(index="alive", columns="minions", values="good_wins")
    return readable(here.sort_index(ascending=False).fillna(""))


def first_moves(setup):
    moves = clocktower.chain(setup).transitions()
    first = moves[moves.state == moves.state[0]]
    places = [
        to.outcome.cause if isinstance(to, End) else f"g={to[0]}, m={to[1]}"
        for to in first.successor
    ]
    return first[["chance"]].set_index(pd.Index(places, name="to"))


def misses_in_standard_errors(results):
    """How far each count in a `simulation_table` is from what its exact chance predicts."""
    counted = [name for name in results if f"{name}_exact" in results]
    counts, games = results[counted].to_numpy(), results[["games"]].to_numpy()
    chances = results[[f"{name}_exact" for name in counted]].to_numpy(float)
    possible = chances > 0
    assert not counts[~possible].any()
    misses, errors = abs(counts - games * chances), np.sqrt(games * chances * (1 - chances))
    return misses[possible] / errors[possible]


def error_by_sample_size(setup, sizes, runs, seed):
    """The root mean square error of good's simulated win rate, beside the standard error."""
    exact = float(odds(setup).good)

    def error(games, run):
        played = clocktower.simulate(setup, games, seed=seed + games + run)
        return played.games[played.winner == "good"].sum() / games - exact

    errors = pd.DataFrame(index=pd.Index(sizes, name="games"))
    errors["measured"] = [np.sqrt(np.mean([error(n, k) ** 2 for k in range(runs)])) for n in sizes]
    errors["theory"] = np.sqrt(exact * (1 - exact) / errors.index)
    return errors


def worth_by_size(characters):
    """A `character_table` in points, with good's best character first."""
    worth = in_points(characters.pivot(index="character", columns="players", values="change"))
    return worth.loc[worth.mean(axis=1).sort_values(ascending=False).index]


def by_size(sizes, questions):
    """A row for each named function of the table size."""
    answers = {name: [ask(players) for players in sizes] for name, ask in questions.items()}
    return pd.DataFrame(answers, pd.Index(sizes, name="players")).T


def worth(character, players, plan=lambda setup: setup):
    """The points that a character adds, when the town plans with it and without it alike."""
    before, after = (odds(plan(Setup(players, characters=cast))) for cast in ([], [character]))
    return 100 * float(after.good - before.good)


def worth_under_two_plans(character, sizes):
    at_four, best = (lambda n: worth(character, n)), (lambda n: worth(character, n, best_plan))
    return by_size(sizes, {"pass at four": at_four, "best plan": best})


def mayor_worth(players, attack_moves):
    """The Mayor's worth in points, from rules of its own in which an attack may be moved away."""

    def rules(state):
        phase, good, minions, mayor = state  # The Mayor, 1 or 0, is not counted in `good`.
        alive = good + minions + mayor + 1
        if not good + mayor or alive == 2:
            return End("evil")
        if phase == "night":
            hits_mayor = 0 if attack_moves and good else mayor
            return {("day", good - 1, minions, mayor): good, ("day", good, minions, 0): hits_mayor}
        if alive == 3 and mayor:
            return End("good")
        if alive == 4:
            return {("night", good, minions, mayor): 1}
        return {
            End("good"): 1,
            ("night", good - 1, minions, mayor): good,
            ("night", good, minions - 1, mayor): minions,
            ("night", good, minions, mayor - 1): mayor,
        }

    setup = Setup(players)
    wins = Chain(rules, ("day", setup.good - 1, setup.minions, 1)).odds()["good"]
    assert attack_moves or wins == odds(replace(setup, characters=["mayor"])).good
    return 100 * float(wins - odds(setup).good)


def mayor_worths(sizes):
    killed, moved = (lambda n: mayor_worth(n, False)), (lambda n: mayor_worth(n, True))
    return by_size(sizes, {"the attack kills": killed, "the attack is moved": moved})


class Finisher(clocktower.Character):
    """Wins the last day with a given chance in all, of which a blind execution has a third."""

    name, once, kills_demon = "finisher", True, True

    def __init__(self, chance):
        self.edge = (chance - Fraction(1, 3)) / Fraction(2, 3)

    def wins_at_dawn(self, alive):
        return ("demon_slain", self.edge) if alive == 3 else None


def slayer_worths(sizes, last_day):
    """The Slayer's worth for each named chance of winning a last day on which it is alive."""
    assert worth(Finisher(Fraction(2, 3)), 9) == worth("slayer", 9)
    rows = {name: lambda n, p=p: worth(Finisher(p), n) for name, p in last_day.items()}
    return by_size(sizes, rows)


def pass_or_execute_at_four(setups):
    rows = [(s.players, s.minions, odds(s).good, odds(replace(s, pass_at=[])).good) for s in setups]
    table = pd.DataFrame(rows, columns=["players", "minions", "pass at four", "execute at four"])
    return readable(table).set_index("players")


def best_plans(sizes, characters):
    """The best plan, and the parity rule, without characters and with each one alone."""
    rows = []
    for name in "none", *characters:
        for players in sizes:
            setup = Setup(players, characters=[] if name == "none" else [name])
            best, parity = best_plan(setup), replace(setup, pass_at=range(4, 16, 2))
            plan = " ".join(map(str, best.pass_at)) or "never"
            rows.append((players, name, plan, odds(best).good, odds(parity).good))
    columns = ["players", "character", "pass_at", "good_wins", "parity_rule"]
    return pd.DataFrame(rows, columns=columns)


def when_to_pass(plans):
    table = plans.pivot(index="players", columns="character", values="pass_at")
    return table[plans.character.unique()]


def mixed_casts():
    """The saved comparison of plans, after checking some of its rows against today's rules."""
    table = read_table("clocktower_passing.csv")
    for row in table.query("players <= 10").iloc[1::50].to_dict("records"):
        cast = row["characters"].replace("none", "").split()
        setup = Setup(row["players"], characters=cast, suspicion=row["suspicion"], exact=False)
        assert compare_plans(setup) == row, "rerun the experiment"
    return table


def points_lost(casts, advice):
    """What the parity rule, and the plan that `advice` names, lose against the best plan."""
    rows = []
    for row in casts.itertuples():
        cast = row.characters.split()
        present = [name.title() for name in ("saint", "soldier") if name in cast]
        advised = getattr(row, advice(row.players, cast))
        rows.append((" and ".join(present) or "neither", row.best - row.parity, row.best - advised))
    losses = pd.DataFrame(rows, columns=["in play", "parity rule", "advice"]).set_index("in play")
    groups = in_points(losses).groupby("in play", sort=False)
    table = groups.agg(["mean", "max"]).round(1)
    table.insert(0, "setups", groups.size())
    return table


def winners_by_day(setup):
    chances = clocktower.lengths(setup).groupby(["winner", "days"]).chance.sum()
    return chances.astype(float).unstack(fill_value=0)


def fair_setups(sizes):
    rows = []
    for setup in map(Setup, sizes):
        fair = clocktower.fair_minions(setup)
        counts = " or ".join(map(str, fair))
        rows.append((setup.players, setup.minions, odds(setup).good, counts, min(fair.values())))
    columns = ["players", "official", "official_good_wins", "fair", "fair_good_wins"]
    return pd.DataFrame(rows, columns=columns)
