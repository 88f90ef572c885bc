"""The command line. Its modules import nothing heavy at the top, so that --help is instant."""

import logging
import os
import signal
import sys
from typing import Annotated, Any

import typer

from compare.cli import audit, boards, check, diff, explain, solve, studies
from compare.cli.command import Command, with_groups
from compare.cli.options import GROUPS
from compare.display.terminal import note

app = typer.Typer(
    help="Solve a problem twice, by a classic algorithm and by CP-SAT, and cross-check the two.",
    no_args_is_help=True,
    add_completion=False,
    rich_markup_mode=None,
    pretty_exceptions_enable=False,
    context_settings={"help_option_names": ["-h", "--help"]},
)


def _print_version(asked: bool) -> None:
    if asked:
        from importlib.metadata import version

        print(f"solvetwice {version('solvetwice')}")
        raise typer.Exit


@app.callback()
def _options(
    version: Annotated[
        bool, typer.Option("--version", callback=_print_version, is_eager=True, help="Show it.")
    ] = False,
) -> None:
    pass


for _command in (
    check.check,
    diff.diff,
    explain.explain,
    solve.solve,
    solve.count,
    boards.verify,
    boards.generate,
    boards.methods,
    boards.export,
    audit.audit,
    studies.bench,
    studies.report,
):
    _kind = diff.DiffCommand if _command in (diff.diff, explain.explain) else Command
    app.command(cls=_kind)(with_groups(_command, GROUPS))


class _Notes(logging.Handler):
    def emit(self, record: logging.LogRecord) -> None:
        note(record.getMessage())


def _interrupt(*_: Any) -> None:
    """The first Ctrl-C lets a command sum up. A second ends it at once, and its workers follow."""
    signal.signal(signal.SIGINT, lambda *_: os._exit(130))
    raise KeyboardInterrupt


def main() -> None:
    if signal.getsignal(signal.SIGINT) is signal.default_int_handler:
        signal.signal(signal.SIGINT, _interrupt)
    for name in ("stdin", "stdout", "stderr"):  # in this order, so that each gets its descriptor
        if getattr(sys, name) is None:
            descriptor = os.open(os.devnull, os.O_RDWR)
            os.set_inheritable(descriptor, True)
            setattr(sys, name, os.fdopen(descriptor, "r" if name == "stdin" else "w"))
    if sys.argv[1:2] in (["solve"], ["count"], ["check"]) and {"-h", "--help"}.isdisjoint(sys.argv):
        from compare.workers.launching import launch_early

        launch_early()
    sys.stdout.reconfigure(errors="backslashreplace")  # type: ignore[union-attr]
    sys.set_int_max_str_digits(0)  # counts can be that long; the readers bound their own numbers
    log = logging.getLogger("solvetwice")
    log.addHandler(_Notes())
    log.setLevel(logging.INFO)
    app(prog_name="solvetwice")
