"""Files, settings and claims that look as if they held, and do not."""

import pytest

from tests.builders import markdown, mcp_json
from tests.builders.claude import settings
from tests.builders.codex import codex_config, codex_subagent
from tests.test_prompts import graded
from tests.trees import lint, write

SOURCES = {"src/api/users.ts": "", "app/[id]/page.ts": "", "home/pages/index.ts": ""}


def rule_with(paths):
    return SOURCES | {".claude/rules/api.md": markdown(f"paths: {paths}")}


@pytest.mark.parametrize(
    ("paths", "meant"),
    [
        ('"./src/**"', "src/**"),
        ('"./*.ts"', "/*.ts"),
        ('"lib/**, ./src/**/*.{ts,js}"', "src/**/*.{ts,js}"),
        (r"'src\api\**'", "src/api/**"),
        ('["src/**/*.@(ts|js)"]', "src/**/*.{ts,js}"),
        ('"lib/** src/**"', "lib/**, src/**"),
        (r"'src/\*\*'", "src/**"),
        ('".ts"', "**/*.ts"),
        ('"app/[id]/**"', "app/[[]id]/**"),
    ],
)
def test_a_dead_pattern_is_fixed(repo, cli, paths, meant):
    root = repo(rule_with(paths))
    (finding,) = lint(root)
    assert finding.message.endswith(f'Write "{meant}"')
    cli(root, "--fix", "--unsafe-fixes")
    assert meant in (root / ".claude/rules/api.md").read_text()
    assert graded(root) == []


@pytest.mark.parametrize("paths", ['"../src/**"', '"~/src/**"', '"/Users/sam/src/**"', '["!lib/**"]'])
def test_a_dead_pattern_with_no_evident_meaning(repo, paths):
    assert graded(repo(rule_with(paths))) == [("rule-never-loads", "warning")]


@pytest.mark.parametrize(
    "paths",
    [
        '"src, /src/**, /home/pages/**"',
        '"src/**/*.{ts, js}"',
        '["src/**", "!src/api/**"]',
        '["./src/**", "src/**"]',
        '"app/(shop)/**, My Notes/**, .env, [abc]/**"',
    ],
)
def test_an_odd_pattern_that_works(repo, paths):
    assert graded(repo(rule_with(paths))) == []


def test_an_ignore_file_is_reported_at_the_first_pattern_that_no_rule_covers(repo):
    files = {".claudeignore": "# Secrets\r\n.env\r\nprivate/\r\n"}
    (finding,) = lint(repo(files | settings(permissions={"deny": ["Read(./.env)"]})))
    assert (finding.line, finding.message.endswith('such as "Read(private/)"')) == (3, True)
    covered = settings(permissions={"deny": ["Read(./.env)", "Read(./private/**)"]})
    assert graded(repo(files | covered)) == [("ignore-file-not-read", "note")]


@pytest.mark.parametrize(
    ("path", "host"), [(".claudeignore", "claude"), (".claude/.claudeignore", "claude"), (".codexignore", "codex")]
)
def test_an_ignore_file_alone_is_found(repo, path, host):
    assert [(finding.rule, finding.host) for finding in lint(repo({path: ".env\n"}))] == [
        ("ignore-file-not-read", host)
    ]
    assert graded(repo({path: "# Nothing yet\n"})) == []


@pytest.mark.parametrize(
    ("variables", "severity"),
    [
        ({"PATH": "./bin:$PATH"}, "error"),
        ({"CACHE": "${XDG_CACHE_HOME:-/tmp}/x"}, "warning"),
        ({"ROOT": "$(pwd)"}, "warning"),
        ({"CACHE": "~/cache"}, "note"),
        ({"GIT_SSH_COMMAND": "ssh -i $HOME/key", "PASSWORD": "pa$SWORD", "PRICE": "$5", "LIMIT": 3}, None),
    ],
)
def test_variables_in_env(tmp_path, variables, severity):
    found = [level for rule, level in graded(write(tmp_path, settings(env=variables))) if rule == "env-not-expanded"]
    assert found == ([severity] if severity else [])


def test_the_rest_of_a_variables_value_is_not_printed(tmp_path):
    (finding,) = lint(write(tmp_path, codex_config('[shell_environment_policy.set]\nKEY = "${KEY:-hunter2}"')))
    assert "$KEY" in finding.message
    assert "hunter2" not in finding.message


def subagent(fields="", description="Read-only review.", body="Report each defect."):
    return {".claude/agents/a.md": markdown(f"name: a\ndescription: {description}\n{fields}", body)}


@pytest.mark.parametrize(
    ("files", "severity"),
    [
        (subagent(), "warning"),
        (subagent('tools: "*"'), "warning"),
        (subagent("disallowedTools: Write"), "warning"),
        (subagent(description="Reviews.", body="You are a read-only reviewer."), "warning"),
        (subagent(description="Reviewer that cannot edit files."), "warning"),
        (subagent("tools: Read, Write"), "note"),
        (subagent("tools: Read, Write, Edit", body="Write your findings to reports/audit.md."), "note"),
        (subagent(description="Reviews. Never modifies code."), "note"),
        (
            {path: text.replace("Reviews a", "Read-only review of a") for path, text in codex_subagent("").items()},
            "note",
        ),
        (subagent("tools: Read, Bash"), None),
        (subagent("permissionMode: plan"), None),
        (subagent("tools: Read\nmemory: user\ndisallowedTools: Edit, Write"), None),
        (subagent() | settings(permissions={"deny": ["Edit(**)"]}), None),
        (subagent(description="Tunes queries on the read-only replica."), None),
    ],
)
def test_a_subagent_that_says_it_only_reads(tmp_path, files, severity):
    assert graded(write(tmp_path, files)) == ([("subagent-not-read-only", severity)] if severity else [])


def test_a_restriction_that_the_host_ignores_is_the_only_finding(tmp_path):
    assert [finding.rule for finding in lint(write(tmp_path, subagent("allowed-tools: Read")))] == [
        "restriction-ignored"
    ]


@pytest.mark.parametrize(
    ("server", "is_reported"),
    [
        ({"command": "/home/sam/.local/bin/notes"}, True),
        ({"command": "node", "args": ["C:\\Users\\sam\\notes\\index.js"]}, True),
        ({"command": "uv", "args": ["--directory=D:/work/notes"]}, True),
        ({"command": "notes", "env": {"NOTES_DIR": "/Users/sam/notes"}}, True),
        ({"command": "docker", "args": ["run", "-v", "/Users/sam/notes:/data", "notes"]}, True),
        ({"command": "docker", "args": ["run", "notes", "/home/sam/data"]}, False),
        ({"command": "ssh", "args": ["box", "/home/sam/bin/notes"]}, False),
        ({"command": "/home/node/bin/notes", "args": ["/usr/share/notes", "/home/${USER}/notes"]}, False),
        ({"command": "C:\\Program Files\\nodejs\\node.exe"}, False),
    ],
)
def test_a_path_on_one_machine(repo, server, is_reported):
    assert graded(repo(mcp_json(**server))) == ([("mcp-path-on-one-machine", "warning")] if is_reported else [])


def test_a_file_that_is_not_committed_may_hold_any_path(repo):
    assert graded(repo(mcp_json(command="/home/sam/bin/notes") | {".gitignore": ".mcp.json\n"})) == []


def test_ignore_patterns_in_the_settings_count_only_where_no_deny_rule_repeats_them(repo):
    [finding] = lint(repo(settings(ignorePatterns=["vault/"])))
    assert finding.rule == "ignore-file-not-read"
    assert '"Read(vault/)"' in finding.message
    assert lint(repo(settings(ignorePatterns=["vault/"], permissions={"deny": ["Read(./vault/**)"]}))) == []
