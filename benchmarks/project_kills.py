"""Kill a process at random moments while it edits a project: python benchmarks/project_kills.py [KILLS]

After each kill the file must open, and hold exactly the confirmed edits, or those and the whole of the one
that was under way. What it should hold is worked out here in plain Python, without the project.
"""

import multiprocessing
import random
import sys
import time
from contextlib import suppress

from motrellis.core.errors import MotrellisError
from motrellis.core.project import backups
from motrellis.core.project.project import Project
from motrellis.core.project.recordings import Recording
from support import empty_user_folders, report

TAKES = 200


def planned_edit(step):
    """New lanes by recording. One edit in five is a bulk change to every take."""
    chance = random.Random(step)
    takes = range(1, TAKES + 1) if step % 5 == 0 else [chance.randint(1, TAKES)]
    return {take: [(step, step + 1), (step + 5, step + chance.randint(6, 99))] for take in takes}


def is_undo(step):
    return step % 7 == 3


def edit_until_killed(path, step, confirmations):
    backups.INTERVAL_S = 0.02
    while True:
        with Project.open(path) as project:
            lanes, change = project.labels.intervals(1), None
            for _ in range(40):
                step += 1
                if is_undo(step) and change:
                    confirmations.send((step, "undoing"))
                    project.undo(change)
                else:
                    confirmations.send((step, "editing"))
                    with project.edit("Label") as change:
                        for take, spans in planned_edit(step).items():
                            lanes.set(take, "walk", spans)
                confirmations.send((step, "confirmed"))


def run_and_kill(path, step, delay_s):
    receiver, sender = multiprocessing.Pipe(duplex=False)
    editor = multiprocessing.Process(target=edit_until_killed, args=(path, step, sender))
    editor.start()
    sender.close()
    messages = [receiver.recv()]
    time.sleep(delay_s)
    assert editor.is_alive()
    editor.kill()
    editor.join()
    with suppress(EOFError):
        while True:
            messages.append(receiver.recv())
    return messages


def main(kills):
    chance = random.Random(0)
    opened = intact = confirmed_edits = mid_write = step = 0
    confirmed = previous = {}
    with empty_user_folders() as scratch:
        path = scratch / "killed.motrellis"
        with Project.create(path) as project, project.edit("Takes"):
            project.labels.recordings.add(Recording(str(take)) for take in range(TAKES))
        for _ in range(kills):
            messages = run_and_kill(path, step, chance.uniform(0, 0.25))
            for step, event in messages:
                if event == "confirmed":
                    previous, confirmed = confirmed, under_way  # noqa: F821 - each edit is announced first
                    confirmed_edits += 1
                else:
                    under_way = previous if event == "undoing" else confirmed | planned_edit(step)
            mid_write += path.with_name(f"{path.name}-journal").exists()
            with suppress(MotrellisError), Project.open(path) as project:
                opened += 1
                found = {take: lanes["walk"] for take, lanes in project.labels.intervals(1).all().items()}
                intact += found in (confirmed, under_way)
                confirmed = found
    report("Edits and undos confirmed", confirmed_edits)
    report("Kills that landed inside a write", f"{mid_write} of {kills}")
    report("The file opened", f"{opened} of {kills}", "all")
    report("No confirmed edit lost, and none half made", f"{intact} of {kills}", "all")
    return intact == kills


if __name__ == "__main__":
    sys.exit(0 if main(int(sys.argv[1]) if len(sys.argv) > 1 else 200) else 1)
