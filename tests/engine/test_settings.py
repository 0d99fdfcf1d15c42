import pytest

from tests.builders import skill, subagent
from tests.builders.codex import codex_hook
from tests.trees import lint, rules

FILES = skill(".devin", "agent: lawyer") | codex_hook(timeout=2.5)
AGENT, VALUE = "unknown-agent-profile", "invalid-value"


@pytest.mark.parametrize(
    ("text", "expected"),
    [
        ('exclude = [".codex/"]', [AGENT]),
        ('exclude = ["*", "!hooks.json"]', [VALUE]),
        (f'select = ["{AGENT}"]', [AGENT]),
        (f'ignore = ["{AGENT}"]', [VALUE]),
        (f'per-file-ignores = {{ "*.json" = ["{VALUE}", "{AGENT}"] }}', [AGENT]),
        (f'per-file-ignores = {{ "!*.json" = ["{VALUE}", "{AGENT}"] }}', [VALUE]),
        (f'severity = {{ {VALUE} = "note" }}', [AGENT]),
        (f'per-file-ignores = {{ "!.devin/" = ["{VALUE}", "{AGENT}"] }}', [AGENT]),
        ('exclude = ["./.codex"]', [AGENT]),
        ('known-agents = ["lawyer"]', [VALUE]),
    ],
)
def test_each_setting_works_in_both_files(repo, text, expected):
    assert rules(lint(repo(FILES | {".engram-lint.toml": text}))) == expected
    assert rules(lint(repo(FILES | {"pyproject.toml": f"[tool.engram-lint]\n{text}"}))) == expected


def test_flags_override_settings(repo, cli):
    root = repo(FILES | {".engram-lint.toml": f'ignore = ["{AGENT}"]\nseverity.{VALUE} = "warning"\nfail-on = "error"'})
    assert cli(root).code == 0
    assert cli(root, "--fail-on", "warning").code == 1
    assert cli(root, "--severity", f"{VALUE}=error").code == 1
    assert AGENT in cli(root, "--select", AGENT).out
    assert cli(root, "--ignore", VALUE).out == cli(root, "--per-file-ignores", f"*.json:{VALUE}").out == ""


def test_settings_are_found_from_the_linted_path_or_named(repo, cli, tmp_path):
    root = repo(skill("app/.devin", "agent: lawyer") | {"app/.engram-lint.toml": 'exclude = ["/.devin"]'})
    assert cli(tmp_path, root / "app/.devin").code == 0
    (tmp_path / "other.toml").write_text("")
    assert cli(tmp_path, root / "app/.devin", "--config", "other.toml").code == 1
    assert cli(root, "--config", "missing.toml").code == 2


def test_an_excluded_file_is_still_context(repo):
    files = skill(".devin", "agent: reviewer") | subagent(".devin") | {".engram-lint.toml": 'exclude = ["agents/"]'}
    assert lint(repo(files)) == []


def test_a_broken_pyproject_without_our_table_is_not_ours_to_judge(repo):
    assert rules(lint(repo(FILES | {"pyproject.toml": "[project"}))) == [VALUE, AGENT]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("\nexlude = []", '.engram-lint.toml:2:1: "exlude" is not a known key here. Did you mean "exclude"?'),
        ('ignore = [\n "unknown-agent-profil"]', f'2:2: "unknown-agent-profil" is not a rule. Did you mean "{AGENT}"?'),
        ('hosts = ["devn"]', '1:10: an entry of hosts is "devn", which is not a known value. Did you mean "devin"?'),
        ('exclude = "a"', "1:11: exclude is the text"),
        ("exclude = [", "1:11: "),
    ],
)
def test_bad_settings_exit_2_with_their_line(repo, cli, text, message):
    code, out, err = cli(repo(FILES | {".engram-lint.toml": text}))
    assert (code, out) == (2, "")
    assert message in err


def test_a_pattern_on_the_command_line_starts_at_the_working_directory(repo, cli):
    assert cli(repo(FILES) / ".devin", "--exclude", "skills/audit/SKILL.md").code == 0
