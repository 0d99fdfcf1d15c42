"""Ordinary Markdown files that look like faults, each beside a neighbour that is one."""

import json

import pytest

from tests.builders import Json, Link
from tests.trees import checkout, lint, rules


def prompt(name, body="Do it.", fields=""):
    return f"---\nname: {name}\ndescription: Does {name}.\n{fields}---\n{body}\n"


def beside_agents_md(line, settings=None):
    files = {"AGENTS.md": "Be brief.\n" * 60, "CLAUDE.md": "Use pnpm.\n" * 60 + line + "\n"}
    return files | ({".claude/settings.json": json.dumps(settings)} if settings else {})


def cut_after(kept, lost):
    return {".devin/config.json": "{}", "AGENTS.md": kept.rjust(16_384, "x") + lost}


DEAD_LINK = prompt("ship", "See [the steps](references/steps.md).")
PRELOADS = {".claude/agents/reviewer.md": prompt("reviewer", fields="skills: [ship]\n")}
SHIP = {".claude/skills/ship/SKILL.md": prompt("ship")}
MANIFEST = '{"name": "kit"}'
RULES = "".join(f"Rule {number} holds.\n" for number in range(60))
COLON = "---\nname: ship\ndescription: Use when: shipping\n---\nDo it.\n"
PRINTS_IT = {"type": "command", "command": 'cat "$CLAUDE_PROJECT_DIR"/AGENTS.md'}

HARMLESS = {
    "archived skill": {".cursor/skills/_archive/ship/SKILL.md": DEAD_LINK},
    "archived rule": {".cursor/rules/archive/style.md": "---\nalwaysApply: true\n---\nBe brief.\n"},
    "skill template": {".claude/skills/_template/SKILL.md": DEAD_LINK},
    "flat template": {".claude/skills/SKILL_TEMPLATE.md": prompt("ship")},
    "agent template": {".github/agents/TEMPLATE.agent.md": "# Role\n"},
    "readme of commands": {".claude/commands/README.md": "Use $1 for an argument.\n"},
    "flat copy": SHIP | {".claude/skills/ship.md": prompt("ship")},
    "grouped and linked": {".claude/skills/a/ship/SKILL.md": prompt("ship"), ".claude/skills/ship": Link("a/ship")},
    "runbook": {".claude/skills/ship.md": prompt("ship"), "CLAUDE.md": "To ship, read .claude/skills/ship.md\n"},
    "rule on demand": {".devin/rules/db.md": "# Tables\n", "AGENTS.md": "For tables, read .devin/rules/db.md\n"},
    "rule in both forms": {".claude/rules/a.mdc": "Be brief.\n", ".claude/rules/a.md": "Be brief.\n"},
    "globs of an always rule": {".claude/rules/a.md": '---\nglobs: "*.ts"\nalwaysApply: true\n---\nBe brief.\n'},
    "tools repeated": {".claude/skills/a/SKILL.md": prompt("a", fields="tools: Read\nallowed-tools: Read\n")},
    "tools as programs": {".claude/skills/a/SKILL.md": prompt("a", fields="tools: [claude, cursor]\n")},
    "project and plugin": SHIP
    | {
        ".claude/.claude-plugin/plugin.json": MANIFEST,
        ".claude/agents/a.md": prompt("a", fields="skills: [ship]\npermissionMode: plan\n"),
    },
    "plugin linked into the project": {
        ".claude-plugin/plugin.json": MANIFEST,
        "skills/ship/SKILL.md": prompt("ship"),
        "agents/a.md": prompt("a", fields="skills: [ship]\n"),
        ".claude/skills": Link("../skills"),
    },
    "preload of a plugin's": PRELOADS
    | {"kit/.claude-plugin/plugin.json": MANIFEST, "kit/skills/ship/SKILL.md": prompt("ship")},
    "preload with plugins on": PRELOADS | {".claude/settings.json": '{"enabledPlugins": {"kit@shop": true}}'},
    "preload from an ignored folder": PRELOADS | {".gitignore": ".claude/skills/\n"},
    "bundled preload": {".claude/agents/a.md": prompt("a", fields="skills: [simplify]\n")},
    "command copied to a skill": SHIP | {".claude/commands/ship.md": "Do it.\n"},
    "command that names its skill": {
        ".claude-plugin/plugin.json": MANIFEST,
        "skills/ship/SKILL.md": prompt("ship"),
        "commands/ship.md": "Follow skills/ship/SKILL.md.\n",
    },
    "sample link": {"AGENTS.md": "Write links like [Guide](guide.md).\n\n- Bad: [here](other.md)\n"},
    "optional link": {"AGENTS.md": "If [your notes](NOTES.md) exists, read it.\n"},
    "link to an output": {".claude/skills/a/SKILL.md": prompt("a", "Save the result to [a report](report.md).")},
    "web address": {"AGENTS.md": "See [the docs](docs.python.org).\n"},
    "import declined": beside_agents_md(
        "Conventions live in AGENTS.md: read it on demand.\n\nSee AGENTS.md for tests."
    ),
    "reading declined": beside_agents_md("Do not read AGENTS.md."),
    "other folders' files": beside_agents_md("Each package has its own AGENTS.md with rules."),
    "table of documents": beside_agents_md("| [AGENTS.md](AGENTS.md) | For Copilot |"),
    "near copy": {"AGENTS.md": f"# Agents\n{RULES}", "CLAUDE.md": f"# Claude\n{RULES}See AGENTS.md too.\n"},
    "printed by a hook": beside_agents_md("See AGENTS.md.", {"hooks": {"SessionStart": [{"hooks": [PRINTS_IT]}]}}),
    "only a fence is cut": cut_after("\n```\nsrc/ ", "# code\n```\n<!-- end -->\n"),
    "writes its report": {
        ".devin/agents/scout.md": "---\ndescription: Read-only scout.\n---\nDo not write anything except the report.\n"
    },
}


@pytest.mark.parametrize("name", HARMLESS)
def test_no_warning(tmp_path, name):
    assert lint(checkout(tmp_path, HARMLESS[name])) == []


@pytest.mark.parametrize(
    ("files", "rule", "words"),
    [
        ({".claude/skills/archive/SKILL.md": DEAD_LINK}, "skill-link-missing", "Add the file"),
        ({".claude/skills/email-template/SKILL.md": DEAD_LINK}, "skill-link-missing", "Add the file"),
        ({".claude/commands/readme.md": "Describe $1.\n"}, "argument-off-by-one", "$0"),
        (
            {".claude/agents/old/a.md": prompt("a"), ".claude/agents/a.md": prompt("a", "Do more.")},
            "duplicate-name",
            "only one",
        ),
        (SHIP | {".claude/commands/ship.md": "Tag it.\n"}, "duplicate-name", "runs only the skill"),
        (PRELOADS, "unknown-preloaded-skill", "Add the skill"),
        (PRELOADS | {".claude/skills/ship.md": prompt("ship")}, "file-not-read", "Move it"),
        ({".claude/skills/skill.md": prompt("ship")}, "file-not-read", "Move it to .claude/skills/<name>/SKILL.md"),
        ({"cursor/a.mdc": "Be brief.\n", ".claude/rules": Link("../cursor")}, "file-not-read", "Add a link to it"),
        ({"AGENTS.md": "Follow a model like [this](src/users.ts).\n"}, "instruction-link-missing", "Add the file"),
        (
            SHIP | {".claude/skills/a/SKILL.md": prompt("a", "See [shipping](ship.md).")},
            "skill-link-missing",
            '"../ship/SKILL.md"?',
        ),
        (
            {".claude/skills/a/SKILL.md": prompt("a", "See [shipping](../ship/SKILL.md).")},
            "skill-link-missing",
            "Add that skill, or remove the link",
        ),
        (
            beside_agents_md("Claude does not load AGENTS.md, so read it."),
            "agents-md-hidden",
            "Add the line @AGENTS.md",
        ),
        (cut_after("\n", "Never push to main.\n"), "instructions-too-large", "Split it"),
        (
            {"src/AGENTS.md": "Be brief.\n", "src/CLAUDE.md": Link("src/AGENTS.md")},
            "broken-link",
            'Link to "AGENTS.md"',
        ),
        (
            {".claude/agents/a.md": prompt("a", fields="allowed-tools: Read, Bash(go test *)\n")},
            "restriction-ignored",
            "move the patterns to permissions.allow",
        ),
        (
            {
                ".devin/agents/a.md": prompt(
                    "a", fields="allowed-tools: [read, exec]\npermissions: {allow: [Exec(make)], deny: [edit]}\n"
                )
            },
            "restriction-ignored",
            "Move the allow rules",
        ),
        ({".devin/rules/a.md": "---\nglobs: {a.yml,docs}\n---\nx\n"}, "invalid-value", 'globs: ["{a.yml,docs}"]'),
        (
            {".gemini/settings.json": '{"contextFileName": ".gemini/GEMINI.md"}', ".gemini/GEMINI.md": "Be brief.\n"},
            "ignored-key",
            "fileName",
        ),
        (
            {".github/skills/ship/SKILL.md": COLON, ".claude/skills/ship/SKILL.md": COLON + "More.\n"},
            "invalid-syntax",
            "Copilot CLI",
        ),
    ],
)
def test_one_warning(tmp_path, files, rule, words):
    findings = lint(checkout(tmp_path, files))
    assert rules(findings) == [rule]
    assert words in findings[0].message


@pytest.mark.parametrize(("folder", "count"), [("skills", 1), (".rulesync/skills", 0), ("archive/skills", 0)])
def test_the_specification_is_for_skills_that_may_be_published(repo, folder, count):
    findings = lint(repo({f"{folder}/ship/SKILL.md": prompt("ship", fields="targets: all\n")}), notes=True)
    assert rules(findings).count("agent-skills-spec") == count


def graded(root):
    return [(f.rule, f.severity) for f in lint(root, notes=True) if f.rule != "agent-skills-spec"]


LICENCE = "<!-- Copyright the authors -->\n"
SERVER = {"mcpServers": {"notes": {"command": "notes-mcp"}}}


@pytest.mark.parametrize(
    ("files", "rule"),
    [
        ({".codex/config.toml": 'project_root_markers = [".git"]\n'}, "user-only-key"),
        ({".devin/rules/a.md": f"{LICENCE}---\ntrigger: manual\n---\nUse tabs.\n"}, "frontmatter-not-read"),
        ({".cursor/rules/a.mdc": f"{LICENCE}---\nglobs:\nalwaysApply: false\n---\nTip: a\n"}, "frontmatter-not-read"),
        ({".gemini/commands": Link("../prompts"), "prompts/review.md": "Review it.\n"}, "file-not-read"),
        ({".gemini/rules": Link("../guides"), "guides/style.md": "Use tabs.\n"}, "file-not-read"),
        (
            {
                ".copilot/mcp-config.json": Json(SERVER),
                ".mcp.json": Json(SERVER),
            },
            "file-not-read",
        ),
    ],
)
def test_what_is_ignored_without_a_loss_is_a_note(repo, files, rule):
    assert graded(repo(files)) == [(rule, "note")]


def test_a_generated_copy_of_a_skill_is_a_related_place_though_its_fields_differ(repo):
    body = "---\nRead [the guide](references/guide.md).\n"
    files = {
        ".claude/skills/audit/SKILL.md": f"---\ndescription: Audit.\n{body}",
        ".sync/skills/audit/SKILL.md": f"---\nname: audit\ndescription: Audit.\ntargets: all\n{body}",
    }
    (finding,) = lint(repo(files))
    assert finding.path.endswith(".claude/skills/audit/SKILL.md")
    assert [place.message for place in finding.related] == ["a copy"]


@pytest.mark.parametrize("home", [".agents", ".github"])
@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ("name: audit\ndescription: Audit.\n---\nGo.\n", "the opening --- is missing"),
        ("---\nname: audit\ndescription: Audit.\n--------\n\nGo.\n\n---\n", "has 8 dashes"),
        ("---\nname: audit\ndescription: Audit.\n--------\n\nGo.\n", "has 8 dashes"),
    ],
)
def test_a_wrong_fence_is_named_and_its_fix_brings_the_fields_back(repo, cli, home, text, cause):
    root = repo({f"{home}/skills/audit/SKILL.md": text})
    (finding,) = lint(root)
    assert cause in finding.message
    cli(root, "--fix", "--unsafe-fixes")
    assert lint(root) == []


def test_many_fields_without_any_fence_are_no_frontmatter(repo):
    (finding,) = lint(repo({".agents/skills/audit/SKILL.md": "name: audit\n" + "several words on a line\n" * 60}))
    assert "there is no frontmatter" in finding.message


AUDIT = "---\nname: audit\ndescription: Audit.\n---\nList each licence.\n"


@pytest.mark.parametrize(
    "files",
    [
        {
            ".agents/skills/audit/SKILL.md": AUDIT,
            ".codex/skills/audit/SKILL.md": Link("../../../.agents/skills/audit/SKILL.md"),
        },
        {
            ".claude/skills/audit/SKILL.md": AUDIT,
            ".copilot/skills/audit/SKILL.md": AUDIT.replace("\n", "\r\n"),
            ".github/copilot-instructions.md": "a",
        },
        {
            ".github/copilot-instructions.md": "Be brief.\nUse tabs.\n",
            ".github/a.instructions.md": "Be brief.\r\nUse tabs.\r\n",
        },
        {".codex/config.toml": 'project_doc_fallback_filenames = ["docs/TEAM.md"]'},
        {".codex/config.toml": '[[skills.config]]\npath = ".codex/skills/audit"\nenabled = true'},
        {".devin/config.json": Json({"respect_gitignore": False})},
        {".claude/settings.json": Json({"mcpServers": {}})},
        {".claude/skills/audit/SKILL.md": AUDIT, ".copilot/skills/audit/SKILL.md": AUDIT},
        {".github/copilot-instructions.md": "Be brief.", "agents.md": "Use pnpm."},
        {".claude/agents/coder.md": prompt("coder", fields='allowedTools: ["*"]\n')},
        {".claude/agents/coder.md": prompt("coder", fields="disallowed-tools: []\n")},
        {".github/agents/coder.agent.md": prompt("coder", fields='allowedTools: ["*"]\n')},
        {".claude/rules/api.md": '---\ntrigger: always_on\nglobs: "src/*.ts"\n---\nVersion each route.\n'},
        {".cursor/mcp.json": Json({"mcpServers": {}}), "Claude.md": "Be brief."},
        {".cursor/commands": Link("../.claude/commands"), ".claude/commands/ship.md": prompt("ship")},
        {".cursor/commands/audit.md": AUDIT, ".cursor/skills/audit/SKILL.md": AUDIT},
        {".cursor/mcp.json": Json({"mcpServers": {"notes": {"command": "notes", "cwd": "/Users/jo/notes"}}})},
        {".codex/config.toml": '[project]\nname = "notes"\n'},
        {".github/instructions/all.instructions.md": '---\nfiles: ["**/*"]\n---\nUse tabs.\n'},
        {".gemini": Link("shared"), "shared/settings.json": "{}", "shared/commands/ship.md": "Ship it."},
    ],
)
def test_what_the_host_has_anyway_gets_no_warning(repo, files):
    assert lint(repo(files)) == []


@pytest.mark.parametrize(
    "files",
    [
        {".codex/config.toml": '[[skills.config]]\npath = "tools/audit"\nenabled = true'},
        {".codex/config.toml": '[[skills.config]]\npath = ".codex/skills/audit"\nenabled = false'},
        {".devin/config.json": Json({"respect_gitignore": True})},
    ],
)
def test_a_user_only_key_that_would_change_something_is_reported(repo, files):
    assert rules(lint(repo(files))) == ["user-only-key"]


def test_the_advice_for_a_second_gemini_md_does_not_overwrite_the_first(repo):
    (finding,) = lint(repo({"GEMINI.md": "Use tabs.", ".gemini/GEMINI.md": "Never push."}))
    assert "Import it from the GEMINI.md one folder up" in finding.message


@pytest.mark.parametrize(
    ("other_body", "expected"),
    [("Ask Codex, see AGENTS.md.", []), ("Ask Claude Code, see CLAUDE.md.", []), ("Deploy.", ["duplicate-name"])],
)
def test_a_skill_copied_for_gemini_with_the_hosts_name_changed_is_no_clash(repo, other_body, expected):
    files = {
        ".gemini/skills/audit/SKILL.md": AUDIT + "Ask Gemini CLI, see GEMINI.md.",
        ".agents/skills/audit/SKILL.md": AUDIT + other_body,
    }
    assert rules(lint(repo(files))) == expected
