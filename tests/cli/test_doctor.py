import json
import os
import subprocess
import sys

import pytest

from motrellis.core import cache
from motrellis.core.diagnosis import graphics, packages, storage
from support.motion_files import written


def installed(folder, name, version):
    (folder / f"{name}-{version}.dist-info").mkdir()
    written(folder / f"{name}-{version}.dist-info/METADATA", f"Name: {name}\nVersion: {version}\n")


def test_a_broken_installation_gets_a_remedy_for_each_fault(tmp_path):
    for module in "numpy", "PySide6", "cv2":
        written(tmp_path / f"{module}.py", f"raise ImportError('{module} is damaged')")
    written(tmp_path / "av.py", "import os; os._exit(139)")
    installed(tmp_path, "opencv_python", "4.9.0")
    installed(tmp_path, "pooch", "0.1")
    for name in "pose_detection.tflite", "pose_landmark_full.tflite":
        written(tmp_path / name, "cut short")
    variables = {
        "PYTHONPATH": str(tmp_path),
        "QT_QPA_PLATFORM": "offscreen",
        "MOTRELLIS_POSE_MODEL": str(tmp_path),
        "MOTRELLIS_CACHE_DIR": str(tmp_path / "av.py/cache"),
    }
    command = [sys.executable, "-m", "motrellis.main", "doctor", "--json"]
    done = subprocess.run(command, env=os.environ | variables, capture_output=True, text=True)
    findings = {each["name"]: each for each in json.loads(done.stdout)}
    problems = {
        name: f"{each['detail']} {each['remedy']}"
        for name, each in findings.items()
        if each["state"] == "problem"
    }
    assert done.returncode == 1 and findings["pydantic"]["state"] == "ok"
    assert all(each["remedy"] for each in findings.values() if each["state"] != "ok")
    for name, words in {
        "numpy": "numpy is damaged pip install --force-reinstall",
        "av": "crashed with status 139",
        "pooch": "0.1 is older than",
        "OpenCV build": "pip uninstall opencv-python ",
        "Display": "PySide6 is damaged",
        "Pose model": "download pose-model --again",
        "Cache": "set MOTRELLIS_CACHE_DIR",
    }.items():
        assert words in problems[name]


def test_a_sound_installation_passes_and_its_cache_can_be_cleared(cli, monkeypatch, tmp_path):
    monkeypatch.setenv("MOTRELLIS_CACHE_DIR", str(tmp_path))
    monkeypatch.delenv("MOTRELLIS_POSE_MODEL", raising=False)
    monkeypatch.setattr(packages, "_MODULES", {"numpy": "numpy"})
    (cache.entry("kind", "key") / "result").write_bytes(bytes(20_000_000))
    assert next(storage.cache_size()).detail.startswith("0.02 GB of 20 GB")
    outcome = cli("doctor", "--clear-cache")
    assert (outcome.status, cache.size()) == (0, 0)
    assert "-> motrellis download pose-model" in outcome.out and "0 problems" in outcome.out


@pytest.mark.skipif(sys.platform != "linux", reason="only Linux has them as packages")
def test_missing_system_libraries_are_named_with_their_packages(monkeypatch, tmp_path):
    missing = "libEGL.so.1 libxcb-cursor.so.0 libdbus-1.so.3 libglib-2.0.so.0 libxkbcommon-x11.so.0"
    written(tmp_path / "ldd", f"#!/bin/sh\nprintf '\\t%s => not found\\n' {missing}\n").chmod(0o755)
    monkeypatch.setenv("PATH", str(tmp_path))
    (finding,) = graphics.system_libraries()
    assert finding.remedy.endswith(
        "install libegl1 libdbus-1-3 libglib2.0-0 libxcb-cursor0 libxkbcommon-x11-0"
    )
