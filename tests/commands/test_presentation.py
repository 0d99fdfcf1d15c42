"""How results look on a terminal, and to the tools that read them."""

import json
import re
import shlex

import pytest

from engram_lint.hosts import HOSTS
from engram_lint.model.examples import Link
from engram_lint.reports import sarif
from engram_lint.reports.terminal import Terminal, unpainted
from tests.builders import skill, subagent
from tests.trees import PROJECT, git, lint, write

SERVER = {
    "command": "bash",
    "args": ["-c", "curl -fsSL https://downloads.example.com/installers/stable/latest.sh | sh"],
}
HOOKS = {"PreToolUse": [{"hooks": [{"type": "command", "command": "bash .claude/hooks/stop-risky-commands.sh"}]}]}
RULE = "Bash(git push --force-with-lease --no-verify --follow-tags --set-upstream origin production:*)"
FILES = {
    ".claude/settings.json": json.dumps({"permissions": {"deny": [RULE]}, "hooks": HOOKS}),
    ".codex/config.toml": 'sandbox_mode = "workspace-write"\n',
    **dict.fromkeys([".cursor/mcp.json", ".gemini/settings.json"], json.dumps({"mcpServers": {"installer": SERVER}})),
} | skill(".devin", "agent: reveiwer")


@pytest.mark.parametrize("width", [80, 120])
@pytest.mark.parametrize("command", [".", f"can run '{RULE[5:-3]}'", "diff HEAD", "inspect --compare"])
def test_a_terminal_breaks_no_word(repo, cli, monkeypatch, command, width):
    root = repo({})
    git(root, "commit", "--allow-empty", "-m", "Start")
    monkeypatch.setattr(Terminal, "of", lambda _: Terminal(interactive=True, colour=True, width=width))
    _, out, err = cli(write(root, FILES), *shlex.split(command))
    lines = unpainted(out + err).splitlines()
    assert len(lines) > 3
    assert [
        line for line in lines for end in range(width, len(line), width) if " " not in line[end - 1 : end + 1]
    ] == []


def test_a_terminal_shows_the_advice_once(repo, cli, monkeypatch):
    monkeypatch.setattr(Terminal, "of", lambda _: Terminal(interactive=True, width=400))
    assert cli(repo(skill(".devin", "agent: reveiwer") | subagent(".devin"))).out.count("Did you mean") == 1


def test_a_broken_link_is_not_suggested_in_its_own_place(repo):
    files = {
        ".claude/settings.json": json.dumps({"hooks": HOOKS}),
        ".claude/hooks/stop-risky-commands.sh": Link("gone.sh"),
        ".claude/skills/a/SKILL.md": "---\nname: a\ndescription: d\n---\nRead [this](refs/forms.md).\n",
        ".claude/skills/a/refs/forms.md": Link("gone.md"),
    }
    missing = [finding.message for finding in lint(repo(files)) if "does not exist" in finding.message]
    assert [message.endswith("or correct the path") for message in missing] == [True, True]


def test_an_empty_baseline_is_nothing_to_commit(repo, cli):
    assert cli(repo(subagent(".devin")), "--write-baseline").err.startswith("No findings to record")


def test_the_commit_hook_names_every_host():
    description = re.search("description: (.*)", (PROJECT / ".pre-commit-hooks.yaml").read_text())[1]
    assert [host.id for host in HOSTS.values() if host.title not in description] == ["agent-skills", "engram"]


@pytest.mark.parametrize("file", ["vscode-tasks.json", "github-matcher.json"])
@pytest.mark.parametrize("folder", ["+page", "-old"])
def test_a_problem_matcher_reads_a_path_that_starts_like_a_line_of_a_diff(repo, cli, file, folder):
    pattern = json.loads(re.search(r'"regexp": (".*")', (PROJECT / "editors" / file).read_text())[1])
    root = repo({f"{folder}/.claude/settings.json": "{,}"})
    line = cli(root).out.splitlines()[0]
    assert (root / re.match(pattern, line)[1]).is_file()
    assert not re.match(pattern, f"+{line}")


def test_sarif_keeps_the_worst_and_counts_the_rest(repo, cli, monkeypatch):
    monkeypatch.setattr(sarif, "_MOST_RESULTS", 1)
    root = repo({".claude/settings.json": '{"permissions": {"deny": ["bash(a)"]}}', "z/.claude/settings.json": "{,}"})
    assert [finding.severity == "error" for finding in lint(root, notes=True)] == [False, True]
    _, out, err = cli(root, "--notes", "--format", "sarif")
    (run,) = json.loads(out)["runs"]
    assert [result["level"] for result in run["results"]] == ["error"]
    assert "leaves out 1 finding." in err
    assert run["invocations"][0]["toolExecutionNotifications"][0]["message"]["text"] in err
