import contextlib
import itertools
from pathlib import Path
from typing import NamedTuple

import pytest
from hypothesis import HealthCheck, settings

from engram_lint.cli import main
from tests.trees import checkout

settings.register_profile(
    "seeded", derandomize=True, database=None, deadline=None, max_examples=150, suppress_health_check=list(HealthCheck)
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def real_home():
    return Path.home()


@pytest.fixture(autouse=True)
def scratch_home(tmp_path_factory, monkeypatch):
    """No test sees the real home folder, or the checkout that a commit hook may be running in."""
    home = tmp_path_factory.mktemp("home")
    for name in ("HOME", "USERPROFILE"):
        monkeypatch.setenv(name, str(home))
    for name in (
        "XDG_CONFIG_HOME",
        "XDG_CACHE_HOME",
        "APPDATA",
        "CODEX_HOME",
        "CLAUDE_CONFIG_DIR",
        "GEMINI_CLI_HOME",
        "GIT_DIR",
        "GIT_INDEX_FILE",
        "NO_COLOR",
    ):
        monkeypatch.delenv(name, raising=False)
    monkeypatch.setenv("LOCALAPPDATA", str(home / ".cache"))
    monkeypatch.setenv("ENGRAM_LINT_DEBUG", "1")
    return home


@pytest.fixture
def repo(tmp_path):
    """Makes a new git checkout from a mapping of files, as often as it is called."""
    numbers = itertools.count()
    return lambda files: checkout(tmp_path.resolve() / f"repo{next(numbers)}", files)


class Outcome(NamedTuple):
    code: int
    out: str
    err: str


@pytest.fixture
def cli(capsys):
    """Runs the command line in this process."""

    def invoke(root, *arguments):
        with contextlib.chdir(root):
            try:
                code = main(list(map(str, arguments)))
            except SystemExit as stop:
                code = stop.code
        return Outcome(code, *capsys.readouterr())

    return invoke
