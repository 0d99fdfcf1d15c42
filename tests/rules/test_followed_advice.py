"""Advice that depends on more than the faulty key: followed to the letter, it must leave nothing to report."""

import pytest

from tests.builders import Json
from tests.trees import lint

SKILL = ".claude/skills/audit/SKILL.md"


def described(value):
    return {SKILL: f"---\nname: audit\ndescription: {value}\n---\nList each licence.\n"}


@pytest.mark.parametrize(
    ("value", "advice", "followed"),
    [
        ("Audit PR #12 and its licences", "in quotes", '"Audit PR #12 and its licences"'),
        ("Audit Jo's PR #12 and more", "in double quotes", '"Audit Jo\'s PR #12 and more"'),
        ('Say "audit PR #12" to start', "in single quotes", "'Say \"audit PR #12\" to start'"),
        ("Audit C:\\src PR #12 and more", "in single quotes", "'Audit C:\\src PR #12 and more'"),
        (
            'Say "audit Jo\'s PR #12" to start',
            "in single quotes, and write each ' in it twice",
            "'Say \"audit Jo''s PR #12\" to start'",
        ),
    ],
)
def test_the_kind_of_quotes_suits_the_value(repo, value, advice, followed):
    (finding,) = lint(repo(described(value)))
    assert finding.message.endswith(f"Put the whole description {advice}")
    assert lint(repo(described(followed))) == []


def test_instructions_that_would_not_fit_are_pointed_to(repo):
    files = {".codex/config.toml": "", "AGENTS.md": "Use tabs.\n" * 2000, ".codex/AGENTS.md": "Use pnpm.\n" * 2000}
    (finding,) = lint(repo(files))
    assert "Tell the agent in AGENTS.md to read this file" in finding.message
    assert lint(repo(files | {"AGENTS.md": "Read .codex/AGENTS.md.\n" + files["AGENTS.md"]})) == []


def test_renaming_an_event_is_not_enough_for_flat_hooks(repo, cli):
    root = repo({".codex/hooks.json": Json({"hooks": {"stop": [{"command": "make check"}]}})})
    (finding,) = lint(root)
    assert "Also wrap each hook" in finding.message
    cli(root, "--fix", "--unsafe-fixes")
    assert lint(root) == [finding]
    followed = {"Stop": [{"hooks": [{"type": "command", "command": "make check"}]}]}
    assert lint(repo({".codex/hooks.json": Json({"hooks": followed})})) == []


@pytest.mark.parametrize("key", ["allowedTools", "allowed_tools", "disallowed-tools"])
def test_a_restriction_is_not_simply_removed_from_a_gemini_subagent(repo, key):
    (finding,) = lint(repo({".gemini/agents/a.md": f"---\nname: a\ndescription: A.\n{key}: [Read]\n---\nRead.\n"}))
    assert "list in tools all that the subagent may use" in finding.message


def test_a_renamed_claude_md_does_not_hide_agents_md(repo):
    (finding,) = lint(repo({"Claude.md": "Use pnpm.\n", "AGENTS.md": "Use tabs.\n"}))
    assert "and import AGENTS.md in it" in finding.message
    (finding,) = lint(repo({"Claude.md": "@AGENTS.md\n", "AGENTS.md": "Use tabs.\n"}))
    assert finding.message.endswith("does not read it on Linux. Rename it to CLAUDE.md")


def test_a_read_only_skill_keeps_the_commands_that_it_runs(repo):
    path = ".devin/skills/audit/SKILL.md"
    text = "---\nname: audit\ndescription: Read-only audit.\nallowed-tools: [read]\n{}---\nRun `git diff` first.\n"
    (finding,) = lint(repo({path: text.format("")}))
    assert finding.message.endswith("allow just those, and do not deny exec")
    assert lint(repo({path: text.format("permissions:\n  allow: [Exec(git diff)]\n  deny: [edit, write]\n")})) == []


def test_rules_in_another_language_are_shown_the_form(repo):
    (finding,) = lint(repo({".codex/rules/git.rules": "deny:\n  - git push\n"}))
    shown = finding.message.partition("Write each rule as ")[2]
    assert shown.startswith("prefix_rule(")
    assert lint(repo({".codex/rules/git.rules": shown + "\n"})) == []


@pytest.mark.parametrize(
    "path", [".codex/hooks.json", ".claude/settings.json", ".gemini/settings.json", ".devin/config.json"]
)
def test_a_list_of_hooks_is_shown_the_whole_shape(repo, path):
    (finding,) = lint(repo({path: Json({"hooks": [{"event": "pre_tool_use", "command": "make check"}]})}))
    shown = finding.message.partition("by event, as ")[2].replace("...", '"make check"')
    assert lint(repo({path: f'{{"hooks": {shown}}}'})) == []


def test_a_shared_ending_does_not_make_two_names_alike(repo):
    (finding,) = lint(
        repo({"CLAUDE.md": "See [this](docs/prompt.instructions.md).\n", "docs/react.instructions.md": "A"})
    )
    assert "react" not in finding.message


def test_a_file_beside_the_manifest_is_to_be_moved_not_created(repo):
    manifest = {".claude-plugin/plugin.json": Json({"name": "notes", "mcpServers": "./servers.json"})}
    servers = Json({"mcpServers": {"notes": {"command": "notes"}}})
    (finding,) = lint(repo(manifest | {".claude-plugin/servers.json": servers}))
    assert finding.message.endswith("Move it from beside the manifest to the root")
    assert lint(repo(manifest | {"servers.json": servers})) == []


def test_an_agents_path_from_the_root_is_one_fault(repo):
    config = '[agents.finder]\ndescription = "Finds code."\nconfig_file = "{}"\n'
    agent = {".codex/agents/finder.toml": 'developer_instructions = "Find it."\n'}
    (finding,) = lint(repo(agent | {".codex/config.toml": config.format(".codex/agents/finder.toml")}))
    assert finding.message.endswith('Write "agents/finder.toml"')
    assert lint(repo(agent | {".codex/config.toml": config.format("agents/finder.toml")})) == []
