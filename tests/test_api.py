import ast
import inspect
import re
import subprocess
import sys
from pathlib import Path

import pytest

import motrellis

ROOT = Path(__file__).parents[1]
PAGE = (ROOT / "docs/api.md").read_text(encoding="utf-8")


def test_the_examples_in_the_manual_run(demo, monkeypatch):
    monkeypatch.chdir(demo.parent)
    monkeypatch.delenv("MOTRELLIS_POSE_MODEL", raising=False)
    examples, names = re.findall(r"```python\n(.*?)```", PAGE, re.DOTALL), {}
    for number, example in enumerate(examples, 1):
        exec(compile(example, f"example {number} of docs/api.md", "exec"), names)
    assert {"results", "scene", "comparison", "model"} <= names.keys()


def test_importing_the_package_imports_nothing_else():
    code = "import importlib, sys; had = set(sys.modules); import motrellis; print(*set(sys.modules) - had)"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).split() == ["motrellis"]


def test_every_name_is_known_to_type_checkers_and_documented():
    imports = ast.walk(ast.parse((ROOT / "__init__.py").read_text(encoding="utf-8")))
    typed = {name.asname for node in imports if isinstance(node, ast.ImportFrom) for name in node.names}
    assert typed == set(motrellis.__all__) and (ROOT / "py.typed").is_file()
    for name in motrellis.__all__:
        value = getattr(motrellis, name)
        assert not inspect.isfunction(value) or (value.__doc__ and f"`{name}`" in PAGE)
    with pytest.raises(AttributeError, match="no attribute 'serch'"):
        motrellis.serch  # noqa: B018


@pytest.mark.parametrize(
    ("options", "message"),
    [({"frames": (-5, 10)}, "not a range"), ({"top": -1}, "give 0 for all"), ({}, "no library was given")],
)
def test_bad_arguments_are_named(options, message):
    with pytest.raises(motrellis.MotrellisError, match=message):
        motrellis.search("clip.mp4", **options)
