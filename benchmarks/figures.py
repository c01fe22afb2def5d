"""Runs the benchmarks one after another, and writes what they print into docs/figures.md.

    xvfb-run python benchmarks/figures.py [SCRIPT…]

The page marks each script's place with `<!-- SCRIPT ARGUMENTS -->` and `<!-- end -->`. It is saved after
each script, and one that fails keeps its old figures.
"""

import itertools
import re
import subprocess
import sys
import time
from pathlib import Path

from motrellis.core.files import replacing

FOLDER = Path(__file__).resolve().parent
PAGE = FOLDER.parent / "docs" / "figures.md"
PLACE = re.compile(r"<!-- (?!end)(\w.*?) -->\n.*?<!-- end -->", re.DOTALL)


def table(rows):
    width = max(map(len, rows))
    lines = [f"| {' | '.join([*row, *[''] * (width - len(row))])} |" for row in rows]
    return "\n".join([lines[0], "|---" * width + "|", *lines[1:]])


def as_markdown(printed):
    """Lines of `support.report`, and rows between bars, become tables. Other lines stay as they are."""
    blocks = []
    kinds = itertools.groupby(printed.splitlines(), lambda line: ("\t" in line, line.startswith("|")))
    for (reported, barred), lines in kinds:
        if reported:
            rows = [
                [cell.strip().removeprefix("target: ") for cell in line.rstrip().split("\t")]
                for line in lines
            ]
            blocks.append(table([["", "measured", "target"][: max(map(len, rows))], *rows]))
        elif barred:
            rows = [
                [cell.strip() for cell in line.strip()[1:-1].split("|")]
                for line in lines
                if "---" not in line
            ]
            blocks.append(table(rows))
        else:
            blocks += filter(None, map(str.strip, lines))
    return "\n\n".join(blocks)


def record(command, printed):
    block = f"<!-- {command} -->\n{as_markdown(printed)}\n<!-- end -->"
    text = PLACE.sub(
        lambda place: block if place[1] == command else place[0], PAGE.read_text(encoding="utf-8")
    )
    with replacing(PAGE) as partial:
        partial.write_text(text, encoding="utf-8")


def main():
    commands = PLACE.findall(PAGE.read_text(encoding="utf-8"))
    if unknown := set(sys.argv[1:]) - {command.split()[0] for command in commands}:
        sys.exit(f"{PAGE.name} has no place for {', '.join(sorted(unknown))}")
    failed = []
    for command in commands:
        script, *arguments = command.split()
        if script in (sys.argv[1:] or [script]):
            started = time.monotonic()
            run = subprocess.run(
                [sys.executable, FOLDER / f"{script}.py", *arguments], stdout=subprocess.PIPE, text=True
            )
            print(f"{command}: status {run.returncode} after {time.monotonic() - started:.0f} s", flush=True)
            if run.returncode:
                failed.append(command)
            else:
                record(command, run.stdout)
    sys.exit(f"These failed: {', '.join(failed)}" if failed else 0)


if __name__ == "__main__":
    main()
