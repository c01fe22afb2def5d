import json
from dataclasses import asdict
from typing import Annotated

import typer

from ...core.diagnosis.checks import diagnose
from ..console import printable, progress_bar


def command(
    as_json: Annotated[bool, typer.Option("--json", help="Print the findings as JSON.")] = False,
    clear_cache: Annotated[
        bool,
        typer.Option("--clear-cache", help="First remove indexes and other results that can be recomputed."),
    ] = False,
) -> None:
    """Check this installation, and say how to mend what is wrong. The status is 1 if something is broken."""
    if clear_cache:
        from ...core import cache  # It needs a package, which may be the fault.

        cache.clear()
    with progress_bar("Checking"):
        findings = diagnose()
    problems = sum(finding.state == "problem" for finding in findings)
    if as_json:
        print(json.dumps([asdict(finding) for finding in findings], indent=1))
    else:
        width = max(len(finding.name) for finding in findings)
        for each in findings:
            lines = [f"{each.state:<8} {each.name:<{width}}  {each.detail}"]
            print(printable(lines + [f"{'':<{width + 9}}  -> {each.remedy}"] * bool(each.remedy)))
        print(f"{problems} problem{'s' * (problems != 1)} found.")
    raise typer.Exit(1 if problems else 0)
