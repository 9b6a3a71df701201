from pathlib import Path
from random import Random

from lastalive.werewolf import Rules, Talk, View, parse
from lastalive.werewolf._engine.rules import rules_for
from lastalive.werewolf._engine.view import Public, record

RECORDINGS = Path(__file__).parent / "recordings"
LOGS = sorted(RECORDINGS.glob("*/*.log.gz"))
WIRES = sorted(RECORDINGS.glob("wire/*.jsonl.gz"))
FIVE = rules_for(5).cast
SEVEN = {"VILLAGER": 1, "SEER": 1, "MEDIUM": 1, "BODYGUARD": 1, "POSSESSED": 1, "WEREWOLF": 2}


class Scene:
    """A scripted game as seat 1 sees it, starting on the morning of day 1."""

    def __init__(self, agent, role, cast=FIVE, werewolves=(), result=None):
        self.public = Public(Rules(cast))
        self.view = View(self.public, 1, role, werewolves, Random(0))
        self.agent = agent
        agent.start(self.view)
        self.dawn(result=result)

    def say(self, speaker, *texts, turn=0):
        for k, text in enumerate(texts, turn):
            record(self.view.events, Talk(self.view.day, k, speaker, text, parse(text, speaker)))

    def dawn(self, executed=None, eaten=None, result=None):
        if executed:
            self.public.execute(executed, {})
        self.public.dawn(eaten)
        if result:
            self.view.results[self.view.day] = result

    def speech(self, turns=5):
        said = []
        for turn in range(turns):
            said.append(self.agent.talk(self.view))
            self.say(1, said[-1], turn=turn)
        return [text for text in said if text not in ("Skip", "Over")]


def snapshot(view):
    """Everything in a view, as plain values."""
    own = view.seat, view.role, view.werewolves, dict(view.results), dict(view.night_targets)
    own += (dict(view.attack_votes), view.talks_left)
    return *own, view.day, view.alive, view.rules, list(view.events), dict(view.tie)
