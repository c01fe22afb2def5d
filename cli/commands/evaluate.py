import importlib
import pkgutil

import typer

from .. import evaluations

command = typer.Typer(help="Measure Motrellis by a published protocol.", no_args_is_help=True)

for module in pkgutil.iter_modules(evaluations.__path__):
    protocol = importlib.import_module(f"{evaluations.__name__}.{module.name}")
    command.command(module.name.replace("_", "-"))(protocol.command)
