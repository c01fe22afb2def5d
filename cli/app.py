"""Gathers the commands, and turns an expected failure into one line and exit status 1."""

import importlib
import importlib.metadata
from typing import Annotated

import typer

from ..core.errors import EXPECTED_FAILURES, describe
from . import command_names
from .console import warn


def _print_version(wanted: bool) -> None:
    if wanted:
        print(f"motrellis {importlib.metadata.version('motrellis')}")
        raise typer.Exit


def _overview(
    version: Annotated[
        bool, typer.Option("--version", help="Print the version.", callback=_print_version, is_eager=True)
    ] = False,
) -> None:
    """Join video of people to motion capture.

    With no command, 'motrellis PATH...' opens a project, a video, a take or a folder in the window.
    """


def run_command(arguments: list[str]) -> int:
    """Run one command line and return its exit status."""
    app = typer.Typer(
        callback=_overview,
        add_completion=False,
        pretty_exceptions_enable=False,
        context_settings={"help_option_names": ["-h", "--help"]},
    )
    names = command_names()
    for name in [arguments[0]] if arguments[0] in names else names:
        command = importlib.import_module(f".commands.{name}", __package__).command
        if isinstance(command, typer.Typer):
            app.add_typer(command, name=name)
        else:
            app.command(name)(command)
    try:
        app(arguments, prog_name="motrellis")
    except EXPECTED_FAILURES as error:
        warn(describe(error))
        return 1
    except SystemExit as stop:
        return int(stop.code or 0)
    return 0
