"""Starts the window or a command."""

import sys

from motrellis.cli import command_names


def main() -> None:
    arguments = sys.argv[1:]
    # Each branch imports its own half, so that neither waits for the other's libraries.
    if arguments and (arguments[0] in command_names() or arguments[0].startswith("-")):
        from motrellis.cli.app import run_command

        sys.exit(run_command(arguments))

    try:
        from motrellis.gui.app import run_window
    except ImportError as error:
        sys.exit(f"The window cannot start ({error}). For the remedy, run: motrellis doctor")

    sys.exit(run_window(arguments))


if __name__ == "__main__":
    main()
