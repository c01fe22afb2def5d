"""What a check reports, and running code where a crash does no harm."""

import subprocess
import sys
from dataclasses import dataclass
from typing import Literal

_TRIAL_SECONDS = 60

State = Literal["ok", "note", "problem"]
"""A note is something optional that is absent; a problem is something that is broken."""


@dataclass(frozen=True)
class Finding:
    name: str
    state: State
    detail: str
    remedy: str = ""


@dataclass(frozen=True)
class Trial:
    passed: bool
    lines: list[str]
    """What the code printed."""
    fault: str


def trial(code: str, *arguments: str) -> Trial:
    """Run Python in a process of its own."""
    command = [sys.executable, "-P", "-c", code, *arguments]
    try:
        done = subprocess.run(
            command, capture_output=True, text=True, errors="replace", timeout=_TRIAL_SECONDS
        )
    except subprocess.TimeoutExpired as error:
        printed = (error.stdout or b"").decode(errors="replace")
        return Trial(False, printed.splitlines(), f"it hung for {_TRIAL_SECONDS} s")
    said = done.stderr.strip().splitlines()
    if done.returncode == 1 and said:
        return Trial(False, done.stdout.splitlines(), said[-1])
    fault = f"it crashed with status {done.returncode}{f' ({said[0]})' if said else ''}"
    return Trial(done.returncode == 0, done.stdout.splitlines(), fault)
