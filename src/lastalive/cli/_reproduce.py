"""lastalive reproduce"""

import os
import re
import time
from pathlib import Path
from tempfile import TemporaryDirectory
from typing import Annotated, Any

import typer

from lastalive.cli._common import write_whole


def reproduce(
    names: Annotated[
        list[str] | None,
        typer.Argument(help="Notebooks, by any part of their names [default: all]"),
    ] = None,
) -> None:
    """Rerun the notebooks of a checkout, and rewrite its figures/ and data/."""
    root = _checkout()
    notebooks, failed = _chosen(root / "notebooks", names or []), []
    for number, path in enumerate(notebooks, 1):
        print(f"[{number}/{len(notebooks)}] {path.name} ", end="", flush=True)
        began = time.perf_counter()
        if problem := _rerun(path, root):
            failed.append(path.name)
        print(f" FAILED: {problem}" if problem else f" {time.perf_counter() - began:.0f} s")
    if failed:
        raise RuntimeError(f"failed, and left as they were: {', '.join(failed)}")


def _checkout() -> Path:
    for folder in Path.cwd(), *Path.cwd().parents:
        if (folder / "notebooks").is_dir() and (folder / "src" / "lastalive").is_dir():
            return folder
    raise ValueError(
        "reproduce reruns the notebooks of a lastalive checkout, and this folder is not in one; "
        "clone the repository and run `uv run lastalive reproduce` there"
    )


def _chosen(folder: Path, names: list[str]) -> list[Path]:
    notebooks, chosen = sorted(folder.glob("*.ipynb")), set()
    for name in names:
        part = Path(name).name.lower().replace("-", "_")
        if not (matches := [path for path in notebooks if part in path.name]):
            known = ", ".join(path.stem for path in notebooks)
            raise ValueError(f"no notebook matches {name!r}; there are {known}")
        chosen.update(matches)
    return sorted(chosen) if names else notebooks


def _rerun(path: Path, root: Path) -> str | None:
    """Run a notebook and return what went wrong. Its files are replaced only if nothing did."""
    try:
        import nbformat
        from jupyter_client.kernelspec import KernelSpecManager
        from jupyter_client.manager import KernelManager
        from nbclient import NotebookClient
        from nbclient.exceptions import CellExecutionError, DeadKernelError
    except ImportError as error:
        raise RuntimeError(f"{error}; use `uv run lastalive reproduce` in the checkout") from None

    def tick(**_: Any) -> None:
        print(".", end="", flush=True)

    # With no folders to search, the only kernel is this environment's own Python.
    kernel = KernelManager(kernel_spec_manager=KernelSpecManager(kernel_dirs=[]))
    with TemporaryDirectory() as staging:
        if os.name == "posix":  # Private socket files, not open ports.
            kernel.transport, kernel.ip = "ipc", f"{staging}/kernel"
        try:
            notebook = nbformat.read(path, as_version=4)
            kernel.start_kernel(cwd=path.parent, env=os.environ | {"LASTALIVE_OUTPUT": staging})
            client = NotebookClient(notebook, km=kernel, record_timing=False, coalesce_streams=True)
            client.on_cell_executed = tick
            client.execute()
        except CellExecutionError as error:
            return re.sub(r"\x1b\[[\d;]*m", "", f"{error.ename}: {error.evalue}")
        except (DeadKernelError, ValueError) as error:
            return str(error)
        finally:
            if kernel.has_kernel:
                kernel.shutdown_kernel(now=True)
        notebook.metadata.language_info = {"name": "python"}  # Not the patch version.
        for file in Path(staging).glob("*/*"):
            (target := root / file.relative_to(staging)).parent.mkdir(exist_ok=True)
            write_whole(target, file.read_bytes())
        write_whole(path, (nbformat.writes(notebook) + "\n").encode())
    return None
