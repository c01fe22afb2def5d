"""Writes keys.md from the window's own action tables. It needs a display: run it under `xvfb-run`."""

import os
import tempfile
from pathlib import Path

from PySide6.QtWidgets import QApplication

from motrellis.gui.window import Window

PAGE = Path(__file__).with_name("keys.md")
INTRODUCTION = """# Keys

Ctrl+K finds any command by its name. F1 lists the commands and lets you change their keys. If a key is
in use, it says where before you take it. Workspaces may share a key, as only the one in front answers.
On macOS, Ctrl is ⌘.
"""


def key_page(window):
    sections = {}
    for table in sorted(window.tables(every_workspace=True), key=lambda table: bool(table.workspace)):
        rows = sections.setdefault(table.workspace or "Everywhere", [])
        for record in table.records:
            if record.keys:
                rows.append(f"| {' or '.join(f'`{key}`' for key in record.keys)} | {record.full_title} |\n")
        for use in dict.fromkeys(table.reserved.values()):
            keys = " ".join(key for key in table.reserved if table.reserved[key] == use)
            rows.append(f"| `{keys}` | Each {use} |\n")
    header = "| key | command |\n|---|---|\n"
    return INTRODUCTION + "".join(
        f"\n## {name}\n\n{header}{''.join(rows)}" for name, rows in sections.items()
    )


if __name__ == "__main__":
    with tempfile.TemporaryDirectory() as folder:
        os.environ["MOTRELLIS_DATA_DIR"] = folder
        application = QApplication([])
        window = Window()
        window.opener.new_project()
        PAGE.write_text(key_page(window), encoding="utf-8")
        window.close()
