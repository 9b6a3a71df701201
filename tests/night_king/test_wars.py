from fractions import Fraction as F

import numpy as np
import pytest
from hypothesis import given
from hypothesis import strategies as st

from lastalive.night_king import _duels, one_war, simulate, sweep, war_table, win_chance


def duel_by_duel(living, dead, words):
    for word in words:
        for bit in range(64):
            if not living or not dead:
                return living, dead
            living, dead = (living, dead - 1) if word >> bit & 1 else (living - 1, dead + 1)
    return living, dead


@given(
    st.integers(1, 700), st.integers(1, 150), st.sampled_from([F(1, 2), F(3, 5), F(1, 50), F(1)])
)
def test_the_same_bits_give_the_same_wars_as_a_plain_loop(living, dead, duel):
    source = _duels.random_words(np.random.SeedSequence([living, dead]), duel)
    bits = source(30, 250)
    expected = [duel_by_duel(living, dead, column) for column in bits.T.tolist()]
    found = _duels.fight(living, dead, 250, lambda depth, wars: bits[:depth])
    assert list(zip(*found)) == expected


def test_wars_that_span_many_blocks(monkeypatch):
    monkeypatch.setattr(_duels, "BLOCK", 2)
    for seed in range(60):
        bits = _duels.random_words(np.random.SeedSequence(seed), F(1, 2))(40, 1)
        blocks = iter(np.split(bits, 20))
        found = _duels.fight(900, 30, 1, lambda depth, wars, blocks=blocks: next(blocks)[:depth])
        assert tuple(np.concatenate(found)) == duel_by_duel(900, 30, bits[:, 0].tolist())


@pytest.mark.parametrize(
    ("living", "dead"), [(900, 30), (64, 1), (63, 2), (400, 33), (16_300, 40), (16_400, 40)]
)
def test_winners_are_those_of_a_plain_loop_as_wars_drop_out(living, dead, monkeypatch):
    monkeypatch.setattr(_duels, "BLOCK", 700)
    source = _duels.random_words(np.random.SeedSequence(living), F(1, 2))
    armies = [(living, dead)] * 300

    def words(depth, wars):
        """Hand out a block, and fight it duel by duel too."""
        block = source(depth, wars)
        fighting = [k for k, pair in enumerate(armies) if all(pair)]
        for k, column in zip(fighting, block.T.tolist(), strict=True):
            armies[k] = duel_by_duel(*armies[k], column)
        return block

    assert _duels.living_wins(living, dead, 300, words) == sum(not dead for _, dead in armies)
    assert not any(map(all, armies))


@pytest.mark.parametrize("dead", [31, 32, 33])
def test_a_dip_to_zero_in_the_middle_of_a_word(dead):
    down_then_up = np.array([[2**32 - 1], [0], [0], [0], [0]], np.uint64)
    assert _duels.living_wins(100, dead, 1, lambda depth, _: down_then_up[:depth]) == (dead <= 32)


@pytest.mark.parametrize("case", [(10, 5, 0.5), (5_000, 100, 0.5), (300, 40, 0.53), (1, 1, 0.3)])
def test_simulation_agrees_with_the_closed_form(case):
    living, dead, duel = case
    wars = simulate(living, dead, 25_000, duel, seed=1)
    assert wars.living_wins + wars.dead_wins == wars.total_wars == 25_000
    assert abs(wars.living_win_pct - win_chance(*case)) < wars.high - wars.low
    assert wars.living_relative_size == living / dead
    table = war_table(living, dead, 25_000, duel, seed=1)
    won = table[table.winner == "living"]
    assert len(won) == wars.living_wins
    assert (won.duels == dead + 2 * (living - won.survivors)).all()
    assert not table[:10_000].equals(table[10_000:20_000].reset_index(drop=True))


def test_one_war():
    wars = [one_war(10, 5, seed=seed) for seed in range(600)]
    assert np.mean([war.winner == "living" for war in wars]) == pytest.approx(0.307, abs=0.07)
    for war in wars[:30]:
        steps = war.trajectory.to_numpy()
        assert steps[0].tolist() == [10, 5] and len(steps) == war.duels + 1
        assert set(map(tuple, np.diff(steps, axis=0))) <= {(0, -1), (-1, 1)}
        assert steps[:-1].all() and steps[-1, int(war.winner == "living")] == 0


def test_an_empty_army_has_lost():
    assert simulate(0, 3, 5).dead_wins == simulate(3, 0, 5).living_wins == 5


def test_the_sweep_does_not_depend_on_the_workers():
    table = sweep(10, 250, 50, 12_000, seed=2)
    assert table.equals(sweep(10, 250, 50, 12_000, seed=2, workers=3))
    assert table.living.tolist() == [50, 100, 150, 200, 250]
    assert table.living_wins[1] == simulate(100, 10, 12_000, seed=2).living_wins
