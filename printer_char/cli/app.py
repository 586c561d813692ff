"""The `printer-char` command: its subcommands, its error display and its exit statuses."""

import gc
import io
import os
import sys
import traceback
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import Annotated, Any

import typer
from typer.core import TyperCommand, TyperGroup

from printer_char import __version__
from printer_char.cli.commands import (
    audit,
    calibrate,
    chart,
    convert,
    evaluate,
    export,
    icc,
    info,
    ingest,
    link,
    lut,
    predict,
    report,
    separate,
    split,
    study,
    train,
    update,
)
from printer_char.cli.console import note
from printer_char.cli.groups import with_groups
from printer_char.cli.spelling import spelled_for
from printer_char.errors import InputError, TrainingError

BAD_INPUT = 2
OUR_FAULT = 70
INTERRUPTED = 130
CLOSED_PIPE = 141
_OBJECTS_BETWEEN_COLLECTIONS = 200_000  # Imports and tracing make many, and arrays few.
_HELP_WIDTH = 100

# By job and in the order of the work, as --help lists them.
COMMANDS: dict[str, list[Callable[..., None]]] = {
    "Plan and measure": [chart.chart, ingest.ingest, split.split, study.study],
    "Learn and calibrate the printer": [train.train, update.update, calibrate.calibrate],
    "Judge a model or a print": [info.info, evaluate.evaluate, audit.audit, report.report],
    "From tonals to color": [predict.predict, export.export],
    "From color to tonals": [separate.separate, icc.icc, link.link, lut.lut, convert.convert],
}


def _drop_pending_output() -> None:
    """Python flushes standard output as it exits, which would fail a second time."""
    os.dup2(os.open(os.devnull, os.O_WRONLY), 1)


@contextmanager
def _exit_statuses() -> Iterator[None]:
    """Typer would give 1, our status for a failed check, for a crash and for a closed pipe."""
    try:
        try:
            yield
        finally:
            sys.stdout.flush()
    except (typer.Exit, typer.Abort, typer.TyperException):
        raise
    except KeyboardInterrupt:
        raise typer.Exit(INTERRUPTED) from None
    except BrokenPipeError:
        _drop_pending_output()
        raise typer.Exit(CLOSED_PIPE) from None
    except OSError as error:
        note(f"error: {error}")
        _drop_pending_output()
        raise typer.Exit(BAD_INPUT) from None
    except (InputError, TrainingError) as error:
        note(f"error: {error}")
        raise typer.Exit(BAD_INPUT if isinstance(error, InputError) else OUR_FAULT) from None
    except Exception:
        note(f"{traceback.format_exc()}error: this is a fault in printer-char; please report it")
        raise typer.Exit(OUR_FAULT) from None


class _Command(TyperCommand):
    def parse_args(self, ctx: Any, args: list[str]) -> list[str]:
        ctx.meta["words"] = list(args)
        return super().parse_args(ctx, args)

    def invoke(self, ctx: Any) -> Any:
        with spelled_for(self.params, ctx.meta["words"]), _exit_statuses():
            return super().invoke(ctx)


class _Commands(TyperGroup):
    def make_context(self, *args: Any, **options: Any) -> Any:
        with _exit_statuses():
            return super().make_context(*args, **options)

    def invoke(self, ctx: Any) -> Any:
        with _exit_statuses():
            return super().invoke(ctx)

    def format_commands(self, ctx: Any, formatter: Any) -> None:
        width = max(map(len, self.commands))
        for job, commands in COMMANDS.items():
            listed = {c.__name__.ljust(width): self.commands[c.__name__] for c in commands}
            with formatter.section(job):
                formatter.write_dl(
                    [(name, c.get_short_help_str(_HELP_WIDTH)) for name, c in listed.items()]
                )


def _print_version(asked: bool) -> None:
    if asked:
        print(f"printer-char {__version__}")
        raise typer.Exit


def _about(
    version: Annotated[
        bool,
        typer.Option("--version", callback=_print_version, is_eager=True, help="Show the version."),
    ] = False,
) -> None:
    """Learn a printer's response from a measured chart, and predict from it."""


def make_app() -> typer.Typer:
    app = typer.Typer(
        cls=_Commands,
        callback=_about,
        add_completion=False,
        no_args_is_help=True,
        rich_markup_mode=None,
        context_settings={"max_content_width": _HELP_WIDTH},
    )
    for commands in COMMANDS.values():
        for command in commands:
            app.command(cls=_Command)(with_groups(command))
    return app


def main() -> None:
    if isinstance(sys.stdout, io.TextIOWrapper):
        sys.stdout.reconfigure(errors="replace")  # An ASCII terminal has no degree sign.
    # TensorFlow takes two seconds to import Keras, which we do not use, unless told to use another.
    os.environ.setdefault("TF_USE_LEGACY_KERAS", "1")
    gc.set_threshold(_OBJECTS_BETWEEN_COLLECTIONS)
    try:
        make_app()(prog_name="printer-char")
    except SystemExit as leaving:
        if leaving.code == INTERRUPTED:
            os._exit(INTERRUPTED)  # Files are tidied by now; do not wait for busy threads.
        raise
    finally:
        gc.freeze()  # Taking an engine's objects apart would hold up the exit for a second.
