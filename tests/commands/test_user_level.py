"""--user, on a scratch home folder."""

import json
from unittest.mock import Mock

from tests.builders import Json, Link, gemini, markdown, skill, subagent
from tests.builders.codex import codex_config
from tests.builders.cursor import cursor_hook
from tests.trees import write

ENGRAM = (
    '[mcp_servers.engram]\ncommand = "engram-mcp"\n[mcp_servers.engram.tools.engram_commit]\napproval_mode = "approve"'
)


def test_names_resolve_against_the_users_files_only_with_the_flag(repo, cli, scratch_home):
    write(scratch_home, subagent(".config/devin") | subagent(".claude"))
    root = repo(skill(".devin", "agent: reviewer") | skill(".claude", "context: fork\nagent: reviewer"))
    assert len(cli(root).out.splitlines()) == 2
    assert cli(root, "--user").code == 0


def test_the_environment_moves_the_folders(repo, cli, tmp_path, monkeypatch):
    write(tmp_path, subagent("xdg/devin") | {"codex/config.toml": "project_doc_max_bytes = 50000\nnotify = []\n"})
    monkeypatch.setenv("XDG_CONFIG_HOME", str(tmp_path / "xdg"))
    monkeypatch.setenv("CODEX_HOME", str(tmp_path / "codex"))
    root = repo(
        skill(".devin", "agent: reviewer")
        | {"a/AGENTS.md": "x" * 16_000, "a/b/AGENTS.md": "x" * 16_000, "AGENTS.md": "x" * 16_000}
    )
    assert len(cli(root).out.splitlines()) == 2
    assert cli(root, "--user").code == 0


def test_what_a_global_engram_link_writes_is_checked(repo, cli, scratch_home):
    files = codex_config(f"# BEGIN ENGRAM MANAGED MCP\n{ENGRAM}\n# END ENGRAM MANAGED MCP")
    files |= {".codex/AGENTS.md": "<!-- engram:start -->\nFull guide: `~/.agents/engram.md`\n"}
    files |= {".agents/skills/engram/SKILL.md": "<!-- Generated -->\n" + markdown("description: Memory.")}
    write(scratch_home, files)
    root = repo({})
    found = [line.rpartition("[")[2] for line in cli(root, "--user").out.splitlines()]
    assert found == ["frontmatter-not-read]", "engram-broken-markers]", "mcp-approve-never-asks]"]
    assert "engram_commit: approve" in cli(root, "inspect", "--user").out
    assert cli(root) == (0, "", "No agent files found.\n")


def test_a_users_skill_may_be_linked_from_anywhere(repo, cli, scratch_home):
    write(scratch_home, skill("dotfiles", "allowed-tools: exec") | {".claude/skills": Link("../dotfiles/skills")})
    assert "unknown-tool" in cli(repo({}), "--user").out


def test_no_credentials_or_history_file_is_opened(repo, cli, scratch_home, monkeypatch):
    private = [
        ".codex/auth.json",
        ".codex/history.jsonl",
        ".claude/.credentials.json",
        ".claude.json",
        ".config/devin/credentials.toml",
    ]
    write(scratch_home, dict.fromkeys(private, "{}") | {".claude/CLAUDE.md": "@.credentials.json\n"})
    spy = Mock(wraps=open)
    monkeypatch.setattr("engram_lint.repository.disk.open", spy, raising=False)
    for command in ([], ["inspect"], ["budget"]):
        cli(repo({}), *command, "--user")
    assert {call.args[0] for call in spy.call_args_list} == {f"{scratch_home}/.claude/CLAUDE.md"}


def test_the_users_git_ignore_file_changes_nothing(repo, cli, scratch_home):
    write(scratch_home, {".config/git/ignore": "api/\n"})
    assert cli(repo({"api/AGENTS.md": "x" * 40_000})).code == 1


def test_the_users_own_folder_is_read_by_its_own_rules(repo, cli, scratch_home):
    """There, unlike in a project, GEMINI.md and policies lie inside .gemini."""
    write(scratch_home, {".gemini/GEMINI.md": "@gone.md\n"} | gemini.policy('commandPrefix = "rm:*"'))
    findings = json.loads(cli(repo({"a.txt": ""}), "--user", "--format", "json").out)["findings"]
    assert [finding["rule"] for finding in findings] == ["import-not-loaded", "permission-never-matches"]


def test_copilot_reads_the_users_own_files(repo, cli, scratch_home):
    path = scratch_home / ".copilot/agents/reviewer.agent.md"
    path.parent.mkdir(parents=True)
    path.write_text(markdown("name: reviewer"))
    assert "there is no description" in cli(repo({}), "--user").out


def test_the_users_folder_counts_only_with_the_flag(repo, cli, scratch_home):
    write(scratch_home, cursor_hook(matcher="Bash") | {".cursor/cli-config.json": Json({"version": 1, "model": {}})})
    root = repo({"README.md": "Hello."})
    assert cli(root).code == 0
    (line,) = cli(root, "--user").out.splitlines()
    assert line.endswith("[hook-matcher-never-matches]")
