"""Which host judges which file, and which files nobody does."""

import pytest

from tests.builders import BROKEN_YAML, CLAUDE_PLUGIN, DEVIN_IN_USE, Json, copilot, events, skill
from tests.builders.cursor import claude_hooks
from tests.trees import lint, rules, said_by_copilot, said_of_cursor

COLON_IN_VALUE = "description: Use when: asked"


LOOK_ALIKES = {
    "fixtures": skill("src/__fixtures__/.claude", BROKEN_YAML),
    "templates": skill("cli/templates/app/.devin", BROKEN_YAML) | {"cli/templates/app/AGENTS.md": "x" * 40_000},
    "vendored": skill("vendor/lib", BROKEN_YAML) | skill("node_modules/lib/.agents", BROKEN_YAML),
    "AGENTS.md inside a skill": skill(".agents") | {".agents/skills/audit/AGENTS.md": "x" * 40_000},
    "a plugin for several hosts, in Claude Code's words": (
        CLAUDE_PLUGIN
        | {".devin-plugin/plugin.json": Json({"name": "legal"}), ".codex-plugin/plugin.json": "{}"}
        | {"hooks/hooks.json": Json({"hooks": events("Notification")})}
        | skill(".", "allowed-tools: [Bash]")
    ),
    "review settings of Gemini Code Assist": {".gemini/config.yaml": "a: 1"} | skill(".agents"),
}


@pytest.mark.parametrize("files", LOOK_ALIKES.values(), ids=LOOK_ALIKES)
def test_a_look_alike_gets_no_warning(repo, files):
    assert lint(repo(files)) == []


@pytest.mark.parametrize(("folder", "expected"), [("cli/assets", []), ("cli", ["invalid-syntax"])])
def test_configuration_among_assets_is_a_template(repo, folder, expected):
    assert rules(lint(repo({f"{folder}/.claude/settings.json": "{ {{hooks}} }"}))) == expected


def test_a_shared_skill_is_judged_by_devin_only_where_devin_is_used(repo):
    assert lint(repo(skill(".agents", COLON_IN_VALUE))) == []
    assert [f.host for f in lint(repo(skill(".agents", COLON_IN_VALUE) | DEVIN_IN_USE))] == ["devin"]
    assert lint(repo(skill(".agents", COLON_IN_VALUE + "\ntriggers: [user]"))) == []
    assert [
        f.host for f in lint(repo(skill(".agents", COLON_IN_VALUE) | {".engram-lint.toml": 'hosts = ["devin"]'}))
    ] == ["devin"]


def test_a_loose_skill_gets_a_warning_only_for_what_fails_everywhere(repo, cli):
    root = repo(skill("published", COLON_IN_VALUE))
    assert lint(root) == []
    assert "Devin drops the skill" in cli(root, "--notes").out
    assert cli(root, "--host", "devin").code == 1
    assert cli(root, "--host", "claude").code == 0
    (finding,) = lint(repo(skill("published", BROKEN_YAML)))
    assert finding.severity == "warning"
    assert all(host in finding.message for host in ("Codex", "Claude Code", "Devin"))


def test_the_specification_gives_notes_and_on_request_errors(repo, cli):
    root = repo(skill(".agents", "name: Other"))
    assert [(f.rule, f.severity) for f in lint(root, notes=True)] == [("agent-skills-spec", "note")]
    assert ": error: " in cli(root, "--host", "agent-skills").out


def test_a_fixture_is_linted_only_when_asked_for(repo):
    root = repo(skill("tests/fixtures/broken/.claude", BROKEN_YAML))
    assert lint(root) == []
    assert rules(lint(root, "tests/fixtures/broken")) == ["invalid-syntax"]


def test_an_ignored_skill_still_loads(repo):
    assert rules(lint(repo(skill(".claude", BROKEN_YAML) | {".gitignore": ".claude/\n"}))) == ["invalid-syntax"]


SILENT_IN_COPILOT = {
    "git hooks in .github": {".github/hooks/pre-commit": "#!/bin/sh\n"} | skill(".claude", copilot.BAD_YAML),
    "a workflow's prompt": {".github/prompts/triage.md": "Label it.\n"} | skill(".claude", copilot.BAD_YAML),
}


@pytest.mark.parametrize("files", SILENT_IN_COPILOT.values(), ids=SILENT_IN_COPILOT)
def test_copilot_says_nothing(repo, files):
    assert said_by_copilot(repo(files)) == []


CURSOR_FORMS = {
    "Cursor not in use": ((skill(".claude", "disallowed-tools: Write") | claude_hooks(args=["a"]), None)),
}


@pytest.mark.parametrize(("files", "expected"), CURSOR_FORMS.values(), ids=CURSOR_FORMS)
def test_cursor_grades_a_form_by_its_evidence(repo, files, expected):
    assert said_of_cursor(repo(files)) == ([expected] if expected else [])


@pytest.mark.parametrize(
    ("passed_over", "checked"),
    [
        ("third_party", "party"),
        ("third-party", "third-party-login"),
        ("ThirdParty", "third"),
        ("vendored", "vendors"),
        ("node_modules", "modules"),
        ("api-fixtures", "fixtures-api"),
        ("__snapshots__", "snapshot"),
        ("testdata", "data"),
        ("test_cases", "cases"),
        ("_template", "email-template"),
        ("{{name}}", "name"),
        (".worktrees", "worktrees"),
        ("examples", "counterexamples"),
        ("samples", "sampler"),
        ("scaffold", "scaffolding"),
    ],
)
def test_a_folder_is_passed_over_by_its_whole_name(repo, passed_over, checked):
    files = {f"lib/{folder}/app/.claude/settings.json": "{" for folder in (passed_over, checked)}
    assert [finding.path for finding in lint(repo(files))] == [f"lib/{checked}/app/.claude/settings.json"]
