"""The CMU library with each take's split and subject group, from MOTRELLIS_TEST_DATA."""

import os
import sys
from pathlib import Path

from motrellis.core.retrieval.library import Library
from motrellis.core.tables import read_table


class Cmu:
    def __init__(self):
        if not os.environ.get("MOTRELLIS_TEST_DATA"):
            sys.exit("Set MOTRELLIS_TEST_DATA to the folder of real data.")
        self.mocap = Path(os.environ["MOTRELLIS_TEST_DATA"]) / "mocap"
        self.library = Library.open(self.mocap / "cmu")
        rows = read_table(self.mocap / "cmu_takes.csv", ("take", "split", "subject_group"))
        self._rows = {row.text("take"): row for row in rows}

    def takes(self, split):
        """Copies are left out, so that no motion counts twice."""
        return [
            take
            for take in self.library.takes
            if self._rows[take.name].text("split") == split and take.copy_of is None
        ]

    def group(self, take):
        return self._rows[take.name].text("subject_group")
