"""Memory, objects and threads over long random use of the window, from the test that drives it."""

import json
import os
import re
import subprocess
import sys
from pathlib import Path

TEST = Path(__file__).resolve().parents[1] / "tests/gui/test_random_use.py"
STEPS, SEEDS = 8000, (11, 12, 13)


def main():
    print("| seed | MB after each 1,000 actions | objects, thousands | threads |")
    for seed in SEEDS:
        settings = {"MOTRELLIS_RANDOM_STEPS": str(STEPS), "MOTRELLIS_RANDOM_SEED": str(seed)}
        command = [sys.executable, "-m", "pytest", "-qs", TEST]
        run = subprocess.run(command, env=os.environ | settings, stdout=subprocess.PIPE, text=True)
        if run.returncode:
            sys.exit(run.stdout)
        readings = json.loads(re.search("Readings: (.*)", run.stdout)[1])
        cells = [
            ", ".join(f"{reading[name] / unit:.0f}" for reading in readings)
            for name, unit in (("MB", 1), ("objects", 1000), ("threads", 1))
        ]
        print(f"| {seed} | {' | '.join(cells)} |")


if __name__ == "__main__":
    main()
