import tracemalloc

import pytest
from distributed import Client, LocalCluster

from lastalive.werewolf import Agent, AgentError, Log, arena, compare, make_agent, parse
from lastalive.werewolf._engine.rules import team

OPTIONS = {"agent": "killer-queen", "against": ["talker", "random"], "games": 350, "seed": 4}


def test_the_table_counts_the_logged_games():
    games = []
    table = arena(**OPTIONS, on_game=games.append).set_index("role")
    logs = [Log(game.log) for game in games]
    assert table.index.tolist() == ["VILLAGER", "SEER", "POSSESSED", "WEREWOLF", "all", "village"]
    assert table.wins["village"] == sum(log.winner == "VILLAGER" for log in logs)
    assert table.wins["SEER"] == sum(game.won for game in games if game.role == "SEER")
    assert table.games["all"] == table.games[:4].sum() == 350
    for game, log in zip(games, logs):
        assert (log.roles[game.seat], log.names[game.seat]) == (game.role, "killer-queen")
        assert game.won == (team(game.role) == log.winner)
    assert sorted(logs[0].names.values()) == [
        "killer-queen",
        "random",
        "random",
        "talker",
        "talker",
    ]
    assert games[0].log != games[100].log


def test_processes_and_dask_change_nothing():
    table = arena(**OPTIONS)
    assert table.equals(arena(**OPTIONS, workers=3))
    assert not table.equals(arena(**OPTIONS | {"seed": 5}))
    with (
        LocalCluster(
            n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address="127.0.0.1:0"
        ) as cluster,
        Client(cluster) as client,
    ):
        assert table.equals(arena(**OPTIONS, executor=client.get_executor()))


def test_memory_lasts_one_set():
    seen = []

    class Counter(Agent):
        games = 0

        def finish(self, view, roles):
            self.games += 1
            seen.append((self.games, view.seat))

    arena(Counter, "random", games=250)
    assert [games for games, _ in seen] == [*range(1, 101)] * 2 + [*range(1, 51)]
    assert len({seat for _, seat in seen[:100]}) == 1


def test_memory_is_flat():
    peaks = []
    for games in 300, 300, 3_000:
        tracemalloc.start()
        arena("random", "random", games=games)
        peaks.append(tracemalloc.get_traced_memory()[1])
        tracemalloc.stop()
    assert peaks[2] < 1.5 * peaks[1]


def test_compare_uses_the_same_deals():
    ours, theirs = arena(**OPTIONS), arena(**OPTIONS | {"agent": "talker"})
    table = compare(baseline="talker", **OPTIONS)
    assert table.games.tolist() == ours.games[:5].tolist() == theirs.games[:5].tolist()
    assert table.wins.equals(ours.wins[:5]) and table.baseline_wins.equals(theirs.wins[:5])
    assert ((table.low < table.gain) & (table.gain < table.high)).all()
    same = compare("talker", "talker", games=98).iloc[-1]
    assert (same.gain, same.high) == (0, pytest.approx(0.0196, abs=1e-5))


@pytest.mark.parametrize("workers", [1, 2])
def test_an_agent_from_a_file_that_raises(tmp_path, workers):
    (path := tmp_path / "mine.py").write_text(
        "from lastalive.werewolf import Agent\n"
        "class Oops(Agent):\n"
        "    def vote(self, view):\n"
        "        raise KeyError(view.seat)\n"
    )
    with pytest.raises(
        AgentError, match=r"Oops in seat (\d) raised KeyError\(\1\) at .*mine.py:4 .* 9"
    ):
        arena(f"{path}:Oops", "random", games=200, seed=9, workers=workers)


@pytest.mark.parametrize(
    ("spec", "message"),
    [
        ("queen", "choose from killer-queen"),
        ("nowhere:A", "No module"),
        ("missing.py:A", "No such file"),
        ("random:Nothing", "no attribute"),
        ("random:Random", "must inherit"),
        (Agent(), "name or class"),
    ],
)
def test_bad_agents(spec, message):
    with pytest.raises(ValueError, match=message):
        make_agent(spec)


@pytest.mark.parametrize("name", ["random", "killer-queen", "talker", "sleuth"])
@pytest.mark.parametrize(("players", "games"), [(5, 100), (15, 25)])
def test_our_agents_are_grammatical_and_legal_in_every_role(name, players, games):
    kind, moves = type(make_agent(name)), set()

    class Checked(kind):
        def __getattribute__(self, method):
            found = super().__getattribute__(method)

            def checked(view):
                reply = found(view)
                moves.add(method)
                if method in ("talk", "whisper"):
                    assert parse(reply, view.seat).text(view.seat) == reply
                else:
                    assert type(reply) is int and reply in view.others
                    assert method != "attack" or reply not in view.werewolves
                return reply

            decisions = ("talk", "whisper", "vote", "divine", "guard", "attack")
            return checked if method in decisions else found

    arena(
        Checked,
        [Checked, *["talker"] * (players // 3), "killer-queen"],
        players=players,
        games=games,
    )
    assert len(moves) == (4 if players == 5 else 6)


def test_the_paired_interval_is_agresti_and_mins():
    ours, theirs = [], []
    arena("killer-queen", games=60, on_game=ours.append)
    arena("random", games=60, on_game=theirs.append)
    pairs = [(a.won, b.won) for a, b in zip(ours, theirs)]
    b, c, n = pairs.count((True, False)) + 0.5, pairs.count((False, True)) + 0.5, 60 + 2
    half = 1.959964 * (b + c - (b - c) ** 2 / n) ** 0.5 / n
    row = compare("killer-queen", "random", games=60).iloc[-1]
    assert [row.low, row.high] == pytest.approx([(b - c) / n - half, (b - c) / n + half])
