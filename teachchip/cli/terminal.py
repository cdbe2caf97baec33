"""Everything that reaches the terminal passes through here, so a user's text is only ever text."""

import contextlib
import inspect
import re
import shlex
import shutil
import subprocess
import sys
from collections.abc import Callable, Iterable, Iterator
from typing import TYPE_CHECKING, Any, TypeVar

import click
import rich.progress
from rich import box
from rich.console import Console
from rich.padding import Padding
from rich.table import Table
from rich.text import Text

from teachchip.core.errors import TeachchipError
from teachchip.core.parallel import Progress

if TYPE_CHECKING:
    import pandas as pd

Result = TypeVar("Result")

out, err = Console(highlight=False), Console(highlight=False, stderr=True)


def text(words: object, style: str = "") -> Text:
    return Text(re.sub(r"[\x00-\x09\x0b-\x1f\x7f-\x9f]", " ", str(words)), style)


def heading(words: str) -> None:
    out.print()
    out.print(text(words, "bold"), soft_wrap=True)


def say(sentences: Iterable[str], style: str = "") -> None:
    for sentence in sentences:
        if out.is_terminal:
            out.print(Padding(text(sentence, style), (0, 0, 0, 2), expand=False))
        else:
            out.print(text(f"  {sentence}"), soft_wrap=True)


def table(cells: "pd.DataFrame") -> None:
    grid = Table(box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for name in cells:
        grid.add_column(text(name), justify="left" if name in ("id", "name") else "right", overflow="fold")
    for row in cells.to_numpy():
        grid.add_row(*map(text, row))
    out.print(Padding(grid, (0, 0, 0, 2), expand=False))


def suggest(purpose: str, *arguments: object) -> None:
    """What to try next, as a command that can be pasted."""
    quote = subprocess.list2cmdline if sys.platform == "win32" else shlex.join
    program = [sys.executable, "-m", "teachchip"] if sys.argv[0].endswith("__main__.py") else sys.argv[:1]
    command = [*(["teachchip"] if shutil.which("teachchip") else program), *map(str, arguments)]
    heading(f"Next, {purpose}:")
    out.print(text(f"  {quote(command)}", "cyan"), soft_wrap=True)


def run(workflow: Callable[..., Result], *arguments: Any, **options: Any) -> Result:
    """Call a workflow under a progress bar. Ask before replacing, and end an error without a traceback."""
    from teachchip.workflows.output import WouldReplaceError

    try:
        with _progress_bars() as progress:
            shown = {"progress": progress} if "progress" in inspect.signature(workflow).parameters else {}
            return workflow(*arguments, **options, **shown)
    except TeachchipError as error:
        if isinstance(error, WouldReplaceError) and sys.stdin.isatty():
            click.confirm(f"{text(error.what)} Replace?", abort=True, err=True)
            return run(workflow, *arguments, **options | {"force": True})
        problem = str(error)
    except OSError as error:
        problem = f"{error}. Check the path and its permissions."
    except MemoryError:
        problem = "This computer has too little memory for the job. Use fewer arrays, or smaller ones."
    err.print(text("Error:", "bold red"), text(problem), soft_wrap=True)
    raise SystemExit(1)


@contextlib.contextmanager
def _progress_bars() -> Iterator[Progress]:
    """Bars in a terminal; elsewhere, nothing."""
    columns = "{task.description:<20}", rich.progress.BarColumn(), rich.progress.MofNCompleteColumn()
    tasks: dict[str, rich.progress.TaskID] = {}
    with rich.progress.Progress(*columns, console=err, transient=True, disable=not err.is_terminal) as bars:

        def advance(task: str, done: int, total: int) -> None:
            if task not in tasks:
                tasks[task] = bars.add_task(task, total=total)
            bars.update(tasks[task], completed=done)

        yield advance
