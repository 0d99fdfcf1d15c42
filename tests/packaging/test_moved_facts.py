"""The list that ends a run of the host tests, tried on tests that fail on purpose."""

import os
import subprocess
import sys

from engram_lint.hosts import HOSTS
from tests.trees import PROJECT

TESTS = """
import subprocess
import pytest

@pytest.mark.parametrize(("rule", "host"), [("timeout-unit", "codex"), ("missing-key", "claude")])
def test_replay(rule, host):
    assert host == "claude", "the host no longer has this fault"

def test_claude_frontmatter():
    assert [] == [1], "1 of 400 disagree:\\n'name: a'\\n  model: None\\n  host:  'a'"

def test_hooks():
    raise subprocess.TimeoutExpired("gemini", 300)
"""


def summary_of(folder, *arguments):
    (folder / "test_gemini.py").write_text(TESTS)
    environment = os.environ | {
        "PYTHONPATH": str(PROJECT),
        "HOST_TEST_SUMMARY": str(folder / "summary.md"),
        "CODEX_RELEASE": "9.0.0",
    }
    command = [sys.executable, "-m", "pytest", "-p", "tests.hosts.conftest", "--basetemp", folder / "temp", *arguments]
    done = subprocess.run(command, cwd=folder, env=environment, capture_output=True, text=True, check=False)
    summary = (folder / "summary.md").read_text()
    assert summary in done.stdout
    return summary.splitlines()


def test_it_names_each_host_and_rule_or_input_and_keeps_a_timeout_apart(tmp_path):
    assert summary_of(tmp_path, "--numprocesses", "1") == [
        f"Programs: Codex 9.0.0 (the pin is {HOSTS['codex'].version}).",
        "",
        "Facts that moved:",
        "",
        "- Claude Code, `test_gemini.py::test_claude_frontmatter`: 1 of 400 disagree:",
        "",
        "      'name: a'",
        "        model: None",
        "        host:  'a'",
        "",
        "- Codex, rule `timeout-unit`: the host no longer has this fault",
        "",
        "Not known, because the program timed out or gave an answer that we cannot read:",
        "",
        "- Gemini CLI, `test_gemini.py::test_hooks`: TimeoutExpired: Command 'gemini' timed out after 300 seconds",
    ]


def test_it_says_that_no_fact_moved_only_when_tests_ran_and_passed(tmp_path):
    assert summary_of(tmp_path, "-k", "missing-key")[-1] == "No fact moved in the tests that ran."
    assert summary_of(tmp_path, "-k", "no-such-test")[-1] == "The tests did not run to their end."
