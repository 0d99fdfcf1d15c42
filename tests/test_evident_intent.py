"""The same key or words are a fault or harmless, by what the rest of the file shows its author meant."""

import pytest

from tests.builders import Json, Link
from tests.trees import lint, rules


def skill(name, body, fields=""):
    return {f".claude/skills/{name}/SKILL.md": f"---\nname: {name}\ndescription: Does {name}.\n{fields}---\n{body}\n"}


@pytest.mark.parametrize(
    ("last_line", "expected"), [("<!-- template 3f7f775 -->", []), ("Then push the tag.", ["duplicate-name"])]
)
def test_a_stamp_does_not_make_a_command_differ_from_its_skill(repo, last_line, expected):
    files = skill("ship", "Tag the release.") | {".claude/commands/ship.md": f"Tag the release.\n\n{last_line}\n"}
    assert rules(lint(repo(files))) == expected


@pytest.mark.parametrize(("pattern", "expected"), [("**/*", []), ("**", []), ("**/*.py", ["frontmatter-not-read"])])
def test_a_hidden_apply_to_matters_only_if_it_limits(repo, pattern, expected):
    text = f"````instructions\n---\napplyTo: '{pattern}'\n---\nUse tabs.\n````\n"
    assert rules(lint(repo({".github/instructions/style.instructions.md": text, "app.py": ""}))) == expected


@pytest.mark.parametrize(
    ("event", "script", "expected"),
    [
        ("Stop", "make lint || true", []),
        ("Stop", "make lint >&2 || exit 2", ["hook-root-unquoted"]),
        ("UserPromptSubmit", "date", []),
        ("PreToolUse", "check-call", ["hook-root-unquoted"]),
    ],
)
def test_an_unquoted_root_is_a_warning_in_a_guard(repo, event, script, expected):
    hook = {"type": "command", "command": "sh $CLAUDE_PROJECT_DIR/check.sh"}
    files = {".claude/settings.json": Json({"hooks": {event: [{"hooks": [hook]}]}}), "check.sh": script + "\n"}
    assert rules(lint(repo(files))) == expected


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("Then use `/release`.", ["skill-call-fails"]),
        ("Use `/release` for this version's tag.", ["skill-call-fails"]),
        ("The tag should exist: run `/release` if not.", []),
        ("Or use `/release <version>`.", []),
        ("**Note:** tags are made by hand. Use `/release` there.", []),
        ("This makes no tag. Use `/release` for that.", []),
    ],
)
def test_a_cross_reference_is_no_call(repo, line, expected):
    files = skill("deploy", line) | skill("release", "Tag it.", "disable-model-invocation: true\n")
    assert rules(lint(repo(files))) == expected


@pytest.mark.parametrize(
    ("usage", "expected"),
    [
        ("- `$ARGUMENTS` - PR number (optional)", []),
        ("Fix issue #$ARGUMENTS.", []),
        ("- `$ARGUMENTS` - what to look for", ["argument-overwrites-text"]),
    ],
)
def test_one_word_of_arguments_never_reaches_the_second(repo, usage, expected):
    text = f"{usage}\n\n```sh\ngit log | awk '/fix/ {{ n[$1]++ }}'\n```\n"
    assert rules(lint(repo({".claude/commands/check.md": text}))) == expected


@pytest.mark.parametrize(("field", "expected"), [("file", ["hook-input-missing"]), ("file_path", [])])
def test_an_event_about_one_file_has_one_name_for_it(repo, field, expected):
    script = f'case "$(jq -r .{field})" in *.env) echo "Blocked: a secret" >&2; exit 2;; esac\n'
    hooks = {"version": 1, "hooks": {"beforeReadFile": [{"command": "sh guard.sh"}]}}
    assert rules(lint(repo({".cursor/hooks.json": Json(hooks), "guard.sh": script}))) == expected


def test_another_programs_tools_get_geminis_names(repo):
    text = "---\nname: a\ndescription: A.\ntools: [list_dir, replace_file_content]\n---\nEdit.\n"
    (finding,) = lint(repo({".gemini/agents/a.md": text}))
    assert finding.message.endswith("Write list_directory and replace")


@pytest.mark.parametrize(("folder", "expected"), [("cli/assets", []), ("cli", ["invalid-syntax"])])
def test_configuration_among_assets_is_a_template(repo, folder, expected):
    assert rules(lint(repo({f"{folder}/.claude/settings.json": "{ {{hooks}} }"}))) == expected


@pytest.mark.parametrize(("more", "expected"), [({}, []), ({".codex/config.toml": ""}, ["restriction-ignored"])])
def test_a_skill_linked_for_claude_code_is_not_written_for_codex(repo, more, expected):
    text = "---\nname: ship\ndescription: Ship.\ndisable-model-invocation: true\n---\nTag it.\n"
    files = {
        ".agents/skills/ship/SKILL.md": text,
        ".claude/skills/ship": Link("../../.agents/skills/ship"),
    }
    assert rules(lint(repo(files | more))) == expected


@pytest.mark.parametrize(("text", "expected"), [("- [SQL](./sql.md)\n", []), ("Tag it.\n", ["frontmatter-not-read"])])
def test_a_skill_md_that_lists_its_neighbours_is_an_index(repo, text, expected):
    assert rules(lint(repo({".agents/skills/SKILL.md": text, ".agents/skills/sql.md": "Join."}))) == expected


@pytest.mark.parametrize(("text", "expected"), [("See ../AGENTS.md.", []), ("Never push.", ["file-not-read"])])
def test_an_unread_file_that_only_points_to_agents_md_loses_nothing(repo, text, expected):
    files = {"AGENTS.md": "Use tabs.", ".codex/config.toml": "", ".codex/AGENTS.md": text}
    assert rules(lint(repo(files))) == expected


@pytest.mark.parametrize(("globs", "expected"), [('["**"]', []), ('["src/**"]', ["ignored-key"])])
def test_ignored_globs_matter_only_if_they_limit(repo, globs, expected):
    assert rules(lint(repo({".claude/rules/a.md": f"---\nglobs: {globs}\n---\nUse tabs.\n"}))) == expected


@pytest.mark.parametrize(("target", "expected"), [(".cursor/rules/a.mdc", []), ("style.md", ["import-not-loaded"])])
def test_an_unexpanded_import_of_a_loaded_file_loses_nothing(repo, target, expected):
    files = {".cursor/rules/a.mdc": "---\nalwaysApply: true\n---\nUse tabs.\n", "style.md": "Be brief."}
    assert rules(lint(repo(files | {"AGENTS.md": f"@{target}\n"}))) == expected


def test_a_shared_skill_without_frontmatter_gets_one_finding(repo):
    files = {
        ".agents/skills/ship/SKILL.md": "Tag it.\n",
        ".codex/config.toml": "",
        ".github/copilot-instructions.md": "Hi.",
    }
    (finding,) = lint(repo(files))
    assert "Codex" in finding.message
    assert "Copilot" in finding.message


@pytest.mark.parametrize(("hint", "expected"), [("create|drop name", []), ("name", ["argument-off-by-one"])])
def test_the_word_after_a_subcommand_is_rightly_the_second(repo, hint, expected):
    assert rules(lint(repo(skill("migrate", "Create the migration $1.", f"argument-hint: {hint}\n")))) == expected


@pytest.mark.parametrize(("command", "expected"), [("git log -- [paths]", []), ("git log", ["invalid-placeholder"])])
def test_a_command_with_a_blank_is_for_the_model_to_run(repo, command, expected):
    assert rules(lint(repo({".gemini/commands/why.toml": f'prompt = "History: !`{command}`"\n'}))) == expected


@pytest.mark.parametrize(("name", "expected"), [("draw-diagram.md", []), ("sql-instructions.md", ["file-not-read"])])
def test_a_plain_file_beside_rightly_named_instructions_is_set_apart(repo, name, expected):
    files = {
        ".github/instructions/all.instructions.md": '---\napplyTo: "**"\n---\nUse tabs.\n',
        f".github/instructions/{name}": "Draw the tables.\n",
    }
    assert rules(lint(repo(files))) == expected


@pytest.mark.parametrize(
    ("tools", "expected"),
    [("[github/issue_write]", []), ("[Read]", ["restriction-ignored"]), ("{write: false}", ["restriction-ignored"])],
)
def test_copilots_tools_in_a_generated_skill_are_no_restriction(repo, tools, expected):
    assert rules(lint(repo(skill("file", "File the issues.", f"tools: {tools}\n")))) == expected


@pytest.mark.parametrize(
    ("field", "expected"), [("memory: none", []), ("isolation: false", []), ("memory: shared", ["invalid-value"])]
)
def test_an_ignored_off_has_the_effect_that_was_meant(repo, field, expected):
    text = f"---\nname: a\ndescription: A.\n{field}\n---\nCheck.\n"
    assert rules(lint(repo({".claude/agents/a.md": text}))) == expected


@pytest.mark.parametrize(("policy", "expected"), [("on-request", []), ("untrusted", ["unknown-key"])])
def test_a_misspelt_key_that_holds_the_default_loses_nothing(repo, policy, expected):
    assert rules(lint(repo({".codex/config.toml": f'[approval]\npolicy = "{policy}"\n'}))) == expected
