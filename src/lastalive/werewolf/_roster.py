"""Who plays: agents by name, by `module:Class`, by `file.py:Class`, from a function, or guests."""

import importlib
import importlib.util
import multiprocessing
import os
import pickle
import shutil
import sys
import sysconfig
import traceback
from collections.abc import Callable, Iterable, Mapping
from concurrent.futures import Executor, ProcessPoolExecutor
from functools import cache
from pathlib import Path
from types import ModuleType
from typing import NamedTuple

from lastalive._checks import show, whole
from lastalive._parallel import MAX_WORKERS, run_jobs
from lastalive.werewolf._guest import Guest
from lastalive.werewolf.agents._base import Agent
from lastalive.werewolf.agents._killer_queen import KillerQueen
from lastalive.werewolf.agents._talker import Talker
from lastalive.werewolf.sleuth._agent import Sleuth

Spec = str | Callable[[], Agent]
Entry = Spec | Guest
Pool = Iterable[Entry | tuple[str, Entry]] | Mapping[str, Entry]
BUILT_IN = {"killer-queen": KillerQueen, "sleuth": Sleuth, "talker": Talker, "random": Agent}
_OURS = f"{Path(__file__).parents[1]}{os.sep}"
_LIBRARIES = (_OURS, sysconfig.get_path("stdlib"), sysconfig.get_path("purelib"), "<frozen")
_siblings: set[str] = set()  # The modules that agents' files have imported from their own folders.


class AgentError(RuntimeError):
    """An agent raised. The message names it, the file and line and, in a game, seat and seed."""


class Entrant(NamedTuple):
    name: str
    spec: Entry


def make_agent(spec: Spec) -> Agent:
    """A new agent from a name, "module:Class", "file.py:Class", a class or a function.

    The names are killer-queen, sleuth, talker and random. A module or file is run as Python code,
    and a file can import the modules beside it.
    """
    factory = _find(spec) if isinstance(spec, str) else spec
    if not callable(factory):
        raise ValueError(f"an agent is given by its name or class, not as {show(spec)}")
    try:
        agent = factory()
    except (Exception, SystemExit) as error:
        raise AgentError(f"agent {label(spec)} could not be made: {describe(error)}") from error
    if not isinstance(agent, Agent):
        raise ValueError(f"agent {label(spec)} must inherit from lastalive.werewolf.Agent")
    return agent


def label(spec: Entry) -> str:
    """A name for messages and logs."""
    if isinstance(spec, Guest):
        return spec.name
    if isinstance(spec, str):
        return spec.rpartition(":")[2]
    factory = getattr(spec, "func", spec)  # Look inside a functools.partial.
    names = [name for name, kind in BUILT_IN.items() if kind is factory]
    return names[0] if names else getattr(factory, "__name__", type(factory).__name__)


def describe(error: BaseException) -> str:
    """An error, and the last line of the user's own code that it passed through."""
    return repr(error) + (_place(error) or _place(error, skip=(_OURS,)))


def _place(error: BaseException, skip: tuple[str, ...] = _LIBRARIES) -> str:
    frames = traceback.extract_tb(error.__traceback__)
    own = [frame for frame in frames if not frame.filename.startswith(skip)]
    return f" at {own[-1].filename}:{own[-1].lineno}" if own else ""


def enter(agents: Pool) -> list[Entrant]:
    """Check and name agents. Copies share a name, and others that would share one are numbered."""
    if isinstance(agents, str) or not isinstance(agents, Iterable):
        raise ValueError(f"agents must be a list or a mapping, not {show(agents)}")
    entrants, named = [], dict[str, object]()
    for item in agents.items() if isinstance(agents, Mapping) else agents:
        base, spec = item if isinstance(item, tuple) and len(item) == 2 else (label(item), item)
        _check(base, spec)
        identity = BUILT_IN.get(spec, spec) if isinstance(spec, str) else spec
        name, number = base, 1
        while named.setdefault(name, identity) != identity:
            name = f"{base}-{(number := number + 1)}"
        entrants.append(Entrant(name, spec))
    if not entrants:
        raise ValueError("there are no agents")
    return entrants


def _check(name: object, spec: Entry) -> None:
    if not isinstance(spec, Guest):
        make_agent(spec)
    elif shutil.which(program := spec.command[0]):
        spec._listen().close()
    else:
        raise ValueError(f"guest {show(name)}: there is no program {str(program)!r} to run")
    # The name goes unquoted into logs, and logs go into spreadsheets.
    if not (isinstance(name, str) and name.isprintable() and name.strip()[:1] not in "=+-@"):
        raise ValueError(f"a name must be printable, and not start like a formula: {show(name)}")
    if "," in name:
        raise ValueError(f"a name cannot have a comma: {show(name)}")


def check_sendable(
    entrants: list[Entrant], sets: int, workers: int, executor: Executor | None
) -> None:
    """Refuse an agent that the worker processes would not be able to make."""
    method = multiprocessing.get_start_method(allow_none=True)
    spawned = (method or multiprocessing.get_all_start_methods()[0]) != "fork"
    pooled = whole("workers", workers, 1, MAX_WORKERS) > 1 and (spawned or sets > 1)
    if not (pooled if executor is None else isinstance(executor, ProcessPoolExecutor)):
        return
    for name, spec in dict(entrants).items():
        try:
            pickled = pickle.dumps(spec)
            if b"__main__" in pickled and (spawned or executor):  # Only a worker can tell.
                with run_jobs(_receive, [pickled] * 2, 2, "agent", 2, executor) as receipts:
                    list(receipts)
        except Exception as error:
            raise ValueError(
                f"agent {name} cannot be sent to a worker process ({error}). Put its class in a "
                "file and give it as 'file.py:Class', or use one worker"
            ) from None


def _receive(pickled: bytes) -> None:
    pickle.loads(pickled)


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
    except (Exception, SystemExit) as error:
        cause = f"{type(error).__name__}: {error}{_place(error)}"
        raise ValueError(f"cannot load agent {spec}: {cause}") from error


@cache
def _load(path: Path) -> ModuleType:
    spec = importlib.util.spec_from_file_location(f"lastalive_agent_{path.stem}", path)
    assert spec and spec.loader  # Always so for a .py path.
    beside = {entry.stem for entry in path.parent.iterdir()}
    for name in [name for name in _siblings if name.partition(".")[0] in beside]:
        sys.modules.pop(name, None)  # Two agents may each have a `utils` of their own.
    sys.path.insert(0, str(path.parent))  # As if it were run as a script.
    known = set(sys.modules)
    module = sys.modules[spec.name] = importlib.util.module_from_spec(spec)
    spec.loader.exec_module(module)
    _siblings.update(name for name in set(sys.modules) - known if name.partition(".")[0] in beside)
    return module
