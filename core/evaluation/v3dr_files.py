"""A report as files: JSON, and for each protocol a table and the plots."""

import json
from collections.abc import Sequence
from itertools import product
from pathlib import Path

from ..files import replacing
from ..progress import Progress, no_progress
from ..tables import write_table
from .v3dr_plots import PLOTS, Ink, plot
from .v3dr_protocols import PROTOCOLS
from .v3dr_report import Report

_INCHES, _DPI = (10, 5.6), 150


def write_report(
    report: Report, folder: Path, inputs: Sequence[Path] = (), progress: Progress = no_progress
) -> None:
    """The names hold the feature and the method, so that runs to compare can share a folder."""
    folder.mkdir(parents=True, exist_ok=True)
    inputs = [report.source, *inputs]
    stem = f"{report.source.stem}-{report.feature}-{report.method}{'-unmirrored' * (not report.mirror)}"
    record = report.record()
    with replacing(folder / f"{stem}.json", inputs) as partial:
        partial.write_text(json.dumps(record, indent=1), encoding="utf-8")

    columns = "takes", "queries", "ap", "chance"
    rows = [
        [protocol, action, *(round(fields[column], 6) for column in columns)]
        for protocol in PROTOCOLS
        for action, fields in record[protocol]["by_action"].items()
    ]
    write_table(folder / f"{stem}.csv", ["protocol", "action", *columns], rows, inputs)

    for done, (protocol, name) in enumerate(product(PROTOCOLS, PLOTS)):
        progress(done, len(PROTOCOLS) * len(PLOTS))
        with replacing(folder / f"{stem}-{protocol}-{name}.png", inputs) as partial:
            plot(report, name, protocol, Ink(), _INCHES).savefig(partial, dpi=_DPI)
