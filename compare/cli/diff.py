"""`solvetwice diff`."""

from __future__ import annotations

from pathlib import Path
from threading import Timer
from typing import TYPE_CHECKING, Annotated, Any

from typer import Argument, Context, Exit, Option

from compare.cli import options as o
from compare.cli.command import Command
from compare.display.terminal import note, show, show_json

if TYPE_CHECKING:
    from compare.runs import Limits

_QUIET_SECONDS = 5


class DiffCommand(Command):
    def parse_args(self, context: Any, args: list[str]) -> list[str]:
        """The words after `--` are the scripts' own."""
        end = args.index("--") if "--" in args else len(args)
        context.obj = args[end + 1 :]
        return super().parse_args(context, args[:end])


def diff(
    context: Context,
    old: Annotated[str, Argument(metavar="OLD", help="script.py or script.py:function.")],
    new: Annotated[str, Argument(metavar="NEW", help="The same, after the edit.")],
    data: Annotated[
        list[Path] | None,
        Argument(metavar="DATA.json", help="For two functions; a search starts from these."),
    ] = None,
    prunes: Annotated[
        bool, Option("--prunes", help="NEW may lose solutions, if it keeps the optimum.")
    ] = False,
    *,
    limits: Limits,
    search_time: Annotated[
        float | None, Option(metavar="SECONDS", help="For other data [30].")
    ] = None,
    json: o.Json = False,
) -> None:
    """Tell whether an edit has changed the solutions of a CP-SAT script.

    Each script runs as it is, up to its first solve; words after -- go to both. Exits 0 if the
    solutions are the same, 1 if not, 3 if that cannot be told and 4 if NEW crashes.
    """
    from compare.diffs.api import SEARCH_SECONDS, diff
    from problems import InputError

    if search_time is not None and not data:
        raise InputError("--search-time is for a search from data; name a DATA.json")
    reminder = Timer(
        _QUIET_SECONDS, note, ["Still comparing; --time-limit bounds each comparison."]
    )
    context.call_on_close(reminder.cancel)
    reminder.start()
    report = diff(
        old,
        new,
        *(data or []),
        arguments=context.obj,
        prunes=prunes,
        time_limit=limits.seconds,
        memory_limit=limits.memory_mb,
        workers=limits.workers,
        seed=limits.seed,
        search_time=SEARCH_SECONDS if search_time is None else search_time,
    )
    if json:
        show_json(report.to_json())
    else:
        show(str(report))
    raise Exit(report.exit_status)
