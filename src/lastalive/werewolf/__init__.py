"""Werewolf under the rules of the AIWolf contest: agents, an arena, logs and a TCP client.

>>> class Grudge(Agent):
...     def vote(self, view):
...         return view.others[0]
>>> arena(Grudge, against="random", games=100).games.max()
np.int64(100)
"""

from lastalive.werewolf._arena import Played, arena, compare
from lastalive.werewolf._certain import role_probabilities
from lastalive.werewolf._client import connect
from lastalive.werewolf._guest import Guest
from lastalive.werewolf._log_files import read_log, read_logs
from lastalive.werewolf._logs import Log
from lastalive.werewolf._review import beliefs, score
from lastalive.werewolf._roster import AgentError, make_agent
from lastalive.werewolf._rules import ROLES, Rules
from lastalive.werewolf._talk import Sentence, parse
from lastalive.werewolf._tournament import Results, tournament
from lastalive.werewolf._view import Dawn, Execution, Talk, View
from lastalive.werewolf.agents._base import Agent
from lastalive.werewolf.agents._killer_queen import KillerQueen, Weights
from lastalive.werewolf.agents._talker import Talker
from lastalive.werewolf.sleuth._agent import Sleuth
from lastalive.werewolf.sleuth._belief import Belief
from lastalive.werewolf.sleuth._likelihoods import Likelihoods, fit, read_likelihoods
from lastalive.werewolf.sleuth._policy import Policy

__all__ = [
    "ROLES",
    "Agent",
    "AgentError",
    "Belief",
    "Dawn",
    "Execution",
    "Guest",
    "KillerQueen",
    "Likelihoods",
    "Log",
    "Played",
    "Policy",
    "Results",
    "Rules",
    "Sentence",
    "Sleuth",
    "Talk",
    "Talker",
    "View",
    "Weights",
    "arena",
    "beliefs",
    "compare",
    "connect",
    "fit",
    "make_agent",
    "parse",
    "read_likelihoods",
    "read_log",
    "read_logs",
    "role_probabilities",
    "score",
    "tournament",
]
