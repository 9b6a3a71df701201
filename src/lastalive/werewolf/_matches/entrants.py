"""Check, before any game, that each entrant has a name of its own and can be seated."""

import multiprocessing
import pickle
import shutil
from collections.abc import Iterable, Mapping
from concurrent.futures import Executor, ProcessPoolExecutor
from typing import NamedTuple

from lastalive._checks import show, whole
from lastalive._parallel import MAX_WORKERS, run_jobs
from lastalive.werewolf._logs.lines import STAND_IN
from lastalive.werewolf._matches.loading import BUILT_IN, Entry, label, make_agent
from lastalive.werewolf._wire.guest import Guest

Pool = Iterable[Entry | tuple[str, Entry]] | Mapping[str, Entry]


class Entrant(NamedTuple):
    name: str
    spec: Entry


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
    if "," in name or name.startswith(STAND_IN):
        raise ValueError(f"a name cannot have a comma, or start with {STAND_IN!r}: {show(name)}")


def check_sendable(
    entrants: Iterable[Entrant], sets: int, workers: int, executor: Executor | None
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
