"""The habits of evil that "What is information worth?" compares. They were chosen on seed 1."""

from dataclasses import replace

from lastalive.trouble_brewing import Model

INFORMERS = dict.fromkeys(["Empath", "Fortune Teller", "Undertaker"], 3)
FIRST_NIGHT = dict.fromkeys(["Washerwoman", "Librarian", "Investigator", "Chef"], 3)
TRAPS = {"Soldier": 0.1, "Ravenkeeper": 0.1, "Mayor": 0.3}
TESTABLE = {"Virgin": 0.1, "Slayer": 0.4, "Investigator": 0.5, "Monk": 0.6, "Ravenkeeper": 0.6}
QUIET = {"Virgin": 0.03, "Chef": 3, "Librarian": 3, "Mayor": 3, "Fortune Teller": 2, "Soldier": 2}

HABITS = {
    "kills informers, shuns traps": Model(kills=INFORMERS | TRAPS),
    "poisons informers": Model(poisons=INFORMERS | FIRST_NIGHT),
    "star-passes ten times as often": Model(star_pass=2),
    "shuns bluffs that can be tested": Model(bluffs=TESTABLE),
    "bluffs any character": Model(any_bluff=1),
    "lies at random": Model(noise=1, steady=0),
}

CAREFUL = Model(kills=INFORMERS | TRAPS, bluffs=TESTABLE, any_bluff=0.01, star_pass=0.05)
BOLD = replace(CAREFUL, bluffs=TESTABLE | QUIET)

# Each with the model that the town expects.
RIVALS = {
    "careful, and the town knows": (CAREFUL, CAREFUL),
    "bold, and the town knows": (BOLD, BOLD),
    "bold, and the town does not": (BOLD, Model()),
}
