"""What the town square says of deaths, vague claims, odd names and sampled chances."""

import warnings
from types import SimpleNamespace

import matplotlib.pyplot as plt
import pandas as pd

from lastalive import plots
from lastalive import trouble_brewing as tb

TEXT = """seats Ann Bo Cy Di Ed Flo Gus Hal
Ann: chef or monk
Bo: townsfolk
d1 Ann shot Cy, Cy died, Di nominated Bo, Di executed at once
n2 Ed died
d2 exec Ed
d3 exec Flo
"""


def words(text=TEXT, demon=(1, 0, 0, 0, 0, 0, 0, 0), error=0):
    """The title and the other texts in the picture of these chances."""
    record = tb.read_record(text)
    alive = [seat in record.alive for seat in range(8)]
    seats = pd.DataFrame({"alive": alive, "demon": demon, "evil": demon})
    ax = plots.draw_square(
        SimpleNamespace(record=record, seats=seats, exact=not error, error=error)
    )
    ax.figure.canvas.draw()
    plt.close(ax.figure)
    return [ax.figure.get_suptitle(), *(text.get_text() for text in ax.texts)]


def test_each_death_says_how_and_when():
    deaths = [text for text in words() if text[-1].isdigit()]
    assert deaths == ["shot\nday 1", "executed\nday 1", "died\nnight 2", "executed\nday 3"]


def test_vague_claims_are_shown():
    assert {"Ann\nChef or Monk", "Bo\nTownsfolk", "Cy\nno claim"} <= set(words())


def test_only_an_exact_answer_is_certain():
    exact, sampled = words(), words(error=0.021)
    assert {"Day 3: Ann is the Demon", "100%", "0%"} <= set(exact) and "Sampled" not in exact[1]
    assert sampled[0] == "Day 3: Ann is the likeliest Demon, at >99%"
    assert "<1%" in sampled and not {"0%", "100%"} & set(sampled)
    assert "Sampled" in sampled[1] and "3 points" in sampled[1]


def test_a_small_chance_is_not_rounded_away():
    assert {"<1%", ">99%"} <= set(words(demon=(0.995, 0.005, 0, 0, 0, 0, 0, 0)))


def test_names_that_the_font_lacks_give_one_warning(caplog):
    with warnings.catch_warnings(action="error"):
        drawn = words(TEXT.replace("Ann", "太郎").replace("Gus", "花子").replace("Hal", "Zoë"))
    assert caplog.messages == ["The picture's font cannot draw 太郎, 花子."]
    assert drawn[0] == "Day 3: □□ (seat 1) is the Demon" and "Zoë\nno claim" in drawn
