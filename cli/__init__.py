"""The command line."""

import pkgutil

from . import commands


def command_names() -> list[str]:
    """Found without importing the commands, so that the window starts quickly."""
    return [module.name for module in pkgutil.iter_modules(commands.__path__)]
