from itertools import combinations, permutations

import numpy as np
import pytest

from lastalive.werewolf import Dawn, Execution, read_log, role_probabilities
from tests.werewolf.helpers import LOGS


def fits(view, pack):
    alive, found = set(range(1, view.players + 1)), view.results.values()
    for event in view.events:
        if isinstance(event, Execution | Dawn):
            alive.discard(event.victim)
        if isinstance(event, Dawn):
            wolves = len(alive & pack)
            if event.victim in pack or not 0 < wolves < len(alive) - wolves:
                return False
    known = pack == set(view.werewolves) if view.werewolves else view.seat not in pack
    return known and all((seat in pack) == (species == "WEREWOLF") for seat, species in found)


@pytest.mark.parametrize("path", LOGS, ids=lambda path: path.name)
def test_against_plain_enumeration(path):
    log = read_log(path)
    seats = (
        list(log.roles) if len(log.roles) == 5 else {r: s for s, r in log.roles.items()}.values()
    )
    for view in [log.view(seat, day) for seat in seats for day in range(log.days)[-3:]]:
        table = role_probabilities(view)
        assert np.allclose(table.sum(axis=1), 1)
        assert table.sum().to_dict() == pytest.approx(dict(view.cast))
        if view.players == 5:
            deals = np.array([
                deal for deal in sorted(set(permutations(log.roles.values())))
                if deal[view.seat - 1] == view.role and fits(view, {deal.index("WEREWOLF") + 1})
            ])  # fmt: skip
            assert np.allclose(
                table, np.transpose([(deals == role).mean(axis=0) for role in table])
            )
        else:
            packs = [pack for pack in combinations(table.index, 3) if fits(view, set(pack))]
            assert np.allclose(
                table.WEREWOLF, [np.mean([s in p for p in packs]) for s in table.index]
            )
