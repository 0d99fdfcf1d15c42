"""Each excuse, with a case on either side of it."""

import pytest

from ..trees import lint, rules

SKILL = "---\nname: {0}\ndescription: Does it.\n---\n" + "".join(f"Step {number} of {{0}}.\n" for number in range(12))
COPILOT = {".github/copilot-instructions.md": "Use tabs.\n"}
GUIDE = ".github/instructions/testing.md"
CODEX = {".codex/config.toml": "", "AGENTS.md": "Use tabs.\n"}


def said(root):
    findings = [finding for finding in lint(root, notes=True) if finding.rule != "agent-skills-spec"]
    return [finding.message.partition("(only a note: ")[2].rstrip(")") or finding.severity for finding in findings]


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        (CODEX | {".codex/AGENTS.md": "Use  tabs.\r\n"}, ["a copy of it loads"]),
        (CODEX | {".codex/AGENTS.md": "Use pnpm.\n"}, ["warning"]),
        (
            {".claude/skills/a/SKILL.md": SKILL.format("a"), ".claude/skill/a/SKILL.md": SKILL.format("a") + "More.\n"},
            ["a copy of it loads"],
        ),
        ({".claude/skills/a/SKILL.md": SKILL.format("a"), ".claude/skill/a/SKILL.md": SKILL.format("b")}, ["warning"]),
        (
            {".github/copilot-instructions.md": "See instructions/testing.md.\n", GUIDE: "Test it.\n"},
            ["another file points the agent to it"],
        ),
        (COPILOT | {GUIDE: "Test it.\n"}, ["warning"]),
        (
            {".github/copilot-instructions.md": "See testing.md.\n", GUIDE: "---\napplyTo: '**'\n---\nTest it.\n"},
            ["warning"],
        ),
        (
            {
                "CLAUDE.md": "Skills are in .claude/skills.\n",
                ".claude/skills/a/SKILL.md": SKILL.format("a"),
                ".claude/skills/b.md": SKILL.format("b"),
            },
            ["warning"],
        ),
        ({".claude/skills/archive/a/SKILL.md": SKILL.format("a")}, []),
        ({".claude/skills/ops/backup/SKILL.md": SKILL.format("backup")}, ["warning"]),
        ({".claude/agents/archive/a.md": "\n" + SKILL.format("a")}, ["the file looks set aside"]),
        ({".claude/agents/team/a.md": "\n" + SKILL.format("a")}, ["error"]),
    ],
)
def test_a_loss_is_excused_only_for_a_reason_that_the_note_gives(repo, files, expected):
    assert said(repo(files)) == expected


def test_the_summary_names_the_folders_that_were_skipped(repo, cli):
    root = repo({"services/vendor/.claude/settings.json": "{,}", "src/vendor/a.js": ""})
    code, _, err = cli(root)
    assert (code, "Skipped as samples or vendored code: services/vendor (" in err) == (0, True)
    code, _, err = cli(root, "services/vendor")
    assert (code, "Skipped" in err) == (1, False)


LINES = "".join(f"Rule {number}.\n" for number in range(20))
PRINTS_IT = '{"hooks": {"SessionStart": [{"hooks": [{"type": "command", "command": "cat AGENTS.md"}]}]}}'


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ({"AGENTS.md": LINES + "More.\n", "CLAUDE.md": "See AGENTS.md.\n" + LINES}, "a copy of it loads"),
        (
            {"AGENTS.md": LINES, "CLAUDE.md": "See AGENTS.md.\n", ".claude/settings.json": PRINTS_IT},
            "the effect is there anyway",
        ),
        ({"AGENTS.md": LINES, "CLAUDE.md": "See AGENTS.md.\n"}, "warning"),
        ({".claude/settings.json": '{"permissions": {"deny": ["Read(/tmp/**)"]}}'}, "it may well be meant"),
        ({".claude/settings.json": '{"permissions": {"deny": ["Read(/etc/**)"]}}'}, "warning"),
        (
            {".claude/settings.json": '{"permissions": {"allow": ["Bash(make * && ls)", "Bash(make *)", "Bash(ls)"]}}'},
            "the effect is there anyway",
        ),
        ({".gemini/settings.json": '{"tools": {"exclude": ["save_memory"]}}'}, "little or nothing is lost"),
        ({".gemini/settings.json": '{"tools": {"exclude": ["Write", "write_file"]}}'}, "the effect is there anyway"),
        ({".gemini/settings.json": '{"tools": {"exclude": ["Write"]}}'}, "warning"),
        ({".cursor/rules/a.mdc": '---\nglobs: "*.py"\n---\nUse tabs.\n'}, "this is not confirmed"),
        (
            {".claude/skills/a/SKILL.md": SKILL.format("a") + "See [it](../../docs/ops.md).\n", "docs/ops.md": LINES},
            "little or nothing is lost",
        ),
    ],
)
def test_a_hosts_own_excuse_is_the_true_one(repo, files, expected):
    assert said(repo(files)) == [expected]


IDLE = {".claude/agents/archive/a.md": "\n" + SKILL.format("a")}


@pytest.mark.parametrize(
    ("arguments", "is_shown"),
    [
        ((), False),
        (("--select", "frontmatter-not-read"), True),
        (("--severity", "frontmatter-not-read=note"), True),
    ],
)
def test_an_idle_note_shows_only_if_its_rule_is_named(repo, cli, arguments, is_shown):
    code, out, _ = cli(repo(IDLE), "--notes", *arguments)
    assert (code, "the file looks set aside" in out) == (0, is_shown)


def test_a_comment_on_an_idle_note_is_still_in_use(repo, cli):
    command = "---\n# engram-lint: ignore-file[frontmatter-not-read]\ndescription: Ships.\n---\nShip.\n"
    assert cli(repo({".cursor/commands/a.md": command}), "--notes")[:2] == (0, "")


def test_a_baseline_entry_for_what_has_become_an_idle_note_is_not_stale(repo, cli):
    root = repo({".claude/settings.json": '{"mcpServers": {"notes": {"command": "notes-mcp"}}}'})
    cli(root, "--write-baseline")
    (root / ".mcp.json").write_bytes((root / ".claude/settings.json").read_bytes())
    code, out, err = cli(root, "--notes")
    assert (code, out, "stale" in err) == (0, "", False)


COLON = "---\nname: b\ndescription: Sums: all\n---\nSum.\n"
COPILOT_CLI = {".github/agents/a.agent.md": SKILL.format("a")}
OWN_SKILL = {".github/skills/a/SKILL.md": SKILL.format("a")}
GEMINI = {".gemini/settings.json": "{}"}
EXTENSION = {
    ".gemini/extensions/kit/gemini-extension.json": '{"name": "kit", "version": "1.0.0"}',
    ".gemini/extensions/kit/skills/a/SKILL.md": "Do it.\n",
}
CODEX_HOME = {".codex/version.json": "{}"}
DEVIN = {".devin/config.json": "{}"}
RUNS_TESTS = {".claude/commands/a.md": "---\ndescription: Tests.\n---\n!`npm test`\n"}
SANDBOX = '{"sandbox": {"enabled": true%s}}'
MATCHED = '{"hooks": {"SessionStart": [{"type": "command", "command": "date", "matcher": "%s"}]}}'
LONG = "Use tabs in every file.\n" * 20
# The rule, a repository in which nothing that was meant is lost, and what turns it into one in which something is.
HARMLESS = {
    "another host's subagent": (
        "invalid-syntax",
        COPILOT_CLI | {".claude/agents/b.md": COLON},
        {".github/agents/b.md": COLON},
    ),
    "another host's command": (
        "invalid-syntax",
        COPILOT_CLI | {".claude/commands/b.md": COLON},
        {".claude/skills/b/SKILL.md": COLON},
    ),
    "another host's skill, beside the host's own": (
        "invalid-syntax",
        OWN_SKILL | {".claude/skills/b/SKILL.md": COLON},
        {".github/skills/b/SKILL.md": COLON},
    ),
    "instructions in a user's folder": (
        "file-not-read",
        CODEX_HOME | {".codex/AGENTS.md": "Use pnpm.\n"},
        {".codex/version.json": None},
    ),
    "a user's key in a user's folder": (
        "user-only-key",
        CODEX_HOME | {".codex/config.toml": 'notify = ["say"]\n'},
        {".codex/version.json": None},
    ),
    "a misplaced skill is lost in a user's folder too": (
        "file-not-read",
        {".claude/history.jsonl": ""},
        {".claude/skills/a.md": SKILL.format("a")},
    ),
    "an installed extension": (
        "frontmatter-not-read",
        GEMINI | EXTENSION | {".gemini/extensions/extension-enablement.json": "{}"},
        {".gemini/extensions/extension-enablement.json": None},
    ),
    "a generated file without rules": (
        "file-not-read",
        GEMINI | {".gemini/policies/a.toml": "# Generated\nrule = []\n"},
        {".gemini/policies/a.toml": '[[rule]]\ntoolName = "glob"\ndecision = "deny"\npriority = 1\n'},
    ),
    "an import of what loads by itself": (
        "import-not-loaded",
        {"GEMINI.md": "For code: @/src/Gemini.md\n", "src/GEMINI.md": "It adds to @./GEMINI.md.\n"},
        {"GEMINI.md": "For code: @/src/style.md\n"},
    ),
    "a prompt among the rules": (
        "rule-never-loads",
        DEVIN | {".windsurf/rules/a.md": "# Audit prompt\n\nAudit it.\n"},
        {".windsurf/rules/a.md": "# Money\n\nPrompt for the currency.\n"},
    ),
    "a second name that another skill has": (
        "duplicate-name",
        {".claude/skills/a/SKILL.md": SKILL.format("a"), ".claude/skills/b/SKILL.md": SKILL.format("a")},
        {".claude/commands/b.md": "Ship it.\n"},
    ),
    "a command that the sandbox approves": (
        "skill-command-not-approved",
        RUNS_TESTS | {".claude/settings.json": SANDBOX % ""},
        {".claude/settings.json": SANDBOX % ', "autoAllowBashIfSandboxed": false'},
    ),
    "a matcher for every fresh session": (
        "hook-matcher-ignored",
        {".github/hooks/a.json": MATCHED % "startup|clear"},
        {".github/hooks/a.json": MATCHED % "compact"},
    ),
    "AGENTS.md as one of two places to write": (
        "agents-md-hidden",
        {"AGENTS.md": "Be brief.\n", "CLAUDE.md": LONG + "2. Record new rules in `docs/a.md` or `AGENTS.md`.\n"},
        {"CLAUDE.md": LONG + "2. Follow the rules in `docs/a.md` or `AGENTS.md`.\n"},
    ),
}


@pytest.mark.parametrize(("rule", "files", "change"), HARMLESS.values(), ids=HARMLESS)
def test_what_loses_nothing_is_no_warning(repo, rule, files, change):
    assert lint(repo(files)) == []


@pytest.mark.parametrize(("rule", "files", "change"), HARMLESS.values(), ids=HARMLESS)
def test_its_neighbour_that_loses_something_is_one(repo, rule, files, change):
    assert rule in rules(lint(repo({path: text for path, text in (files | change).items() if text is not None})))


def test_a_host_that_is_named_checks_another_hosts_subagents(repo, cli):
    _, out, _ = cli(repo(COPILOT_CLI | {".claude/agents/b.md": COLON}), "--host", "copilot")
    assert "Copilot CLI does not load this agent" in out


@pytest.mark.parametrize(("arguments", "times"), [((), 1), (("--select", "rule-never-loads"), 3)])
def test_a_doubt_about_a_habit_is_shown_once(repo, cli, arguments, times):
    root = repo({f".cursor/rules/{name}.mdc": f'---\nglobs: ["*.{name}"]\n---\nBe brief.\n' for name in "abc"})
    assert cli(root, "--notes", *arguments)[1].count("globs is a list") == times
