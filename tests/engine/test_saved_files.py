"""Files as people really save them give the clean file's result, or a finding that names the cause."""

import pytest

from tests.builders import mcp_json, skill, subagent, text_of
from tests.builders.claude import claude_hook
from tests.builders.codex import codex_config, codex_hook
from tests.builders.devin import devin_hook
from tests.trees import brief, lint

# One fault in each kind of file, with whether its host refuses a byte order mark and bytes that are not UTF-8.
KINDS = {
    "devin skill": (skill(".devin", "description: Café\nallowed-tools: [bash]"), False, False),
    "devin profile": (subagent(".devin", "# Café\npermissions: {}"), False, False),
    "devin hooks": (devin_hook(matcher="Bash", command="echo café"), False, False),
    "codex skill": (skill(".agents", "description: Café #12 now"), True, True),
    "codex hooks": (codex_hook(statusMessage="Café", timeout=30_000), True, True),
    "codex config": (codex_config('# Café\nnotify = ["say"]'), False, True),
    "claude skill": (skill(".claude", "description: Café\nallowed-tools: exec"), False, False),
    "claude profile": (subagent(".claude", "# Café\ntools: []"), False, False),
    "claude settings": (claude_hook(matcher="bash", command="echo café"), False, False),
    "mcp": (mcp_json(command="café", args=["$HOME"]), False, False),
    "memory": ({"CLAUDE.md": "# Café\n\n@docs/missing.md\n"}, False, False),
}


def findings_when(repo, kind, save):
    return lint(repo({name: save(text_of(content)) for name, content in KINDS[kind][0].items()}))


@pytest.mark.parametrize("kind", KINDS)
def test_line_ends_and_encodings(repo, kind):
    _, refuses_bom, refuses_latin_1 = KINDS[kind]
    clean = brief(findings_when(repo, kind, str))
    assert len(clean) == 1
    assert brief(findings_when(repo, kind, lambda text: text.replace("\n", "\r\n"))) == clean
    assert brief(findings_when(repo, kind, str.rstrip)) == clean
    assert brief(findings_when(repo, kind, lambda text: text.replace("\n", "  \n"))) == clean
    for encoding, refused, cause in [
        ("utf-8-sig", refuses_bom, "byte order mark"),
        ("latin-1", refuses_latin_1, "not UTF-8"),
        ("utf-16", True, "UTF-16"),
    ]:
        findings = findings_when(repo, kind, lambda text, encoding=encoding: text.encode(encoding))
        if refused:
            assert [cause in finding.message for finding in findings] == [True]
        else:
            assert brief(findings) == clean


@pytest.mark.parametrize(
    ("name", "text"),
    [
        (".devin/skills/mon été/SKILL.md", '---\n{description: "é🎉\u2028",\tagent: lawyer}\n---\n'),
        (
            ".claude/skills/a/SKILL.md",
            '---\r\ndescription: é🎉 when: "a"\r\nx: y\t\r\nallowed-tools: [Bash(é:*), lawyer (x)]\r\n---\r\n',
        ),
        (".codex/config.toml", '\ufeffhistory = { "é🎉" = 1,\tpersistence = "lawyer" }\n'),
        (".mcp.json", '\ufeff{"é🎉\\n":\t1, "mcpServers": {"a": {"type": "lawyer"}}}'),
    ],
)
def test_columns_count_characters(repo, name, text):
    finding = lint(repo({name: text}))[0]
    line = text.lstrip("\ufeff").split("\n")[finding.line - 1]
    assert line[finding.column - 1 : finding.end_column - 1].strip('"').startswith("lawyer")


def test_old_mac_line_ends_are_named(repo):
    (finding,) = findings_when(repo, "claude skill", lambda text: text.replace("\n", "\r"))
    assert "carriage return" in finding.message
