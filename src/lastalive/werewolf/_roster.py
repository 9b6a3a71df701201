"""Agents by name, by `module:Class`, by `file.py:Class`, or as any function that makes one."""

import importlib
import importlib.util
import sys
from collections.abc import Callable
from functools import cache
from pathlib import Path
from types import ModuleType

from lastalive._checks import show
from lastalive.werewolf.agents._base import Agent
from lastalive.werewolf.agents._killer_queen import KillerQueen
from lastalive.werewolf.agents._talker import Talker
from lastalive.werewolf.sleuth._agent import Sleuth

Spec = str | Callable[[], Agent]
BUILT_IN = {"killer-queen": KillerQueen, "sleuth": Sleuth, "talker": Talker, "random": Agent}


class AgentError(RuntimeError):
    """An agent raised. The message names the agent and, in a game, its seat and the seed."""


def make_agent(spec: Spec) -> Agent:
    """A new agent from a name, "module:Class", "file.py:Class", a class or a function.

    The names are killer-queen, sleuth, talker and random. A module or file is run as Python code.
    """
    factory = _find(spec) if isinstance(spec, str) else spec
    if not callable(factory):
        raise ValueError(f"an agent is given by its name or class, not as {show(spec)}")
    try:
        agent = factory()
    except Exception as error:
        raise AgentError(f"agent {label(spec)} could not be made: {error!r}") from error
    if not isinstance(agent, Agent):
        raise ValueError(f"agent {label(spec)} must inherit from lastalive.werewolf.Agent")
    return agent


def label(spec: Spec) -> str:
    """A name for messages and logs."""
    if isinstance(spec, str):
        return spec.rpartition(":")[2]
    factory = getattr(spec, "func", spec)  # Look inside a functools.partial.
    names = [name for name, kind in BUILT_IN.items() if kind is factory]
    return names[0] if names else getattr(factory, "__name__", type(factory).__name__)


def _find(spec: str) -> object:
    if spec in BUILT_IN:
        return BUILT_IN[spec]
    source, _, attribute = spec.rpartition(":")
    if not source:
        raise ValueError(
            f"unknown agent {spec!r}; choose from {', '.join(BUILT_IN)}, "
            "or give module:Class or file.py:Class"
        )
    try:
        is_file = source.endswith(".py")
        module = _load(Path(source).resolve()) if is_file else importlib.import_module(source)
        return getattr(module, attribute)
    except Exception as error:
        raise ValueError(f"cannot load agent {spec}: {type(error).__name__}: {error}") from error


@cache
def _load(path: Path) -> ModuleType:
    spec = importlib.util.spec_from_file_location(f"lastalive_agent_{path.stem}", path)
    assert spec and spec.loader  # Always so for a .py path.
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    return module
