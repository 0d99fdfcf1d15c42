"""Each case tree gives the same findings, diff and inspection on Windows. Start it with tests/windows/run.

There is no git for Windows here, so both sides read the disk alone.
tests/engine/test_checkouts.py covers what git adds.
"""

import json
import os
import subprocess
import sys
from pathlib import Path

import pytest

from tests.builders import Link
from tests.cases import ALL_CASES
from tests.trees import PROJECT, write

RECORDER = Path(__file__).with_name("outputs.py")


def why_windows_needs_git(files, linux_outputs):
    if any(isinstance(content, Link) for content in files.values()):
        return "it has a symbolic link"
    if any(
        "is not executable" in finding["message"] for finding in linux_outputs["--format json"]["output"]["findings"]
    ):
        return "a script lacks its execute bit"
    return None


def on_drive_z(path):
    return "Z:" + str(path).replace("/", "\\")


@pytest.fixture(scope="module")
def outputs(tmp_path_factory):
    folder = tmp_path_factory.mktemp("comparison")
    for case in ALL_CASES:
        root = write(folder / "trees" / case.id, case.broken)
        # It marks the root, and git does not take it for a checkout.
        (root / ".git").mkdir(exist_ok=True)
    windows_path = f"{on_drive_z(PROJECT)};{on_drive_z(os.environ['WINDOWS_PACKAGES'])}"
    commands = {
        "posix": ([sys.executable, RECORDER], str(PROJECT)),
        "nt": (["wine", os.environ["WINDOWS_PYTHON"], on_drive_z(RECORDER)], windows_path),
    }
    found = {}
    for system, (command, python_path) in commands.items():
        environment = os.environ | {"PYTHONPATH": python_path, "ENGRAM_LINT_DEBUG": "1"}
        done = subprocess.run(
            [*command, "trees", "result.json"], cwd=folder, env=environment, input=b"", capture_output=True
        )
        assert done.returncode == 0, done.stderr.decode(errors="replace")
        result = json.loads((folder / "result.json").read_text("utf-8"))
        assert result["system"] == system
        found[system] = result["trees"]
    return found


@pytest.mark.parametrize("case", ALL_CASES, ids=lambda case: case.id)
def test_windows_gives_the_same_results(outputs, case):
    if reason := why_windows_needs_git(case.broken, outputs["posix"][case.id]):
        pytest.skip(f"On Windows this takes git's index: {reason}")
    assert outputs["nt"][case.id] == outputs["posix"][case.id]
