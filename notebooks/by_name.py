"""The command line of a script of experiments."""

import sys
from collections.abc import Callable, Mapping


def run(experiments: Mapping[str, Callable[[], object]], usage: str) -> None:
    """Run the experiments that the arguments name, or else all of them."""
    if set(names := sys.argv[1:] or list(experiments)) - set(experiments):
        sys.exit(f"{usage}\nThe names are {', '.join(experiments)}.")
    try:
        for name in names:
            print(name, flush=True)
            experiments[name]()
    except KeyboardInterrupt:
        sys.exit(130)
