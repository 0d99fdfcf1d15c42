"""Each output format, read back by what consumes it."""

import json
import os
import re
import shutil
import subprocess

import pytest
from sarif import loader

from tests.builders import skill, subagent
from tests.builders.codex import codex_hook
from tests.trees import PROJECT, lint, run, unavailable, write

FILES = skill(".devin", "agent: reveiwer", name="été 🎉") | subagent(".devin") | codex_hook(timeout=2.5)


def on_a_terminal(root, *arguments, **environment):
    if os.name == "nt":
        pytest.skip("Not on Windows: it has no pseudo-terminals")
    leader, follower = os.openpty()
    run(root, *arguments, environment={"TERM": "xterm"} | environment, capture_output=False, stdout=follower)
    os.close(follower)
    with open(leader, "rb", buffering=0) as terminal:
        return terminal.read(100_000).decode().replace("\r\n", "\n")


@pytest.mark.parametrize("file", ["vscode-tasks.json", "github-matcher.json"])
def test_a_problem_matcher_reads_each_finding(repo, cli, file):
    config = json.loads((PROJECT / "editors" / file).read_text())
    pattern = (
        config["tasks"][0]["problemMatcher"]["pattern"]
        if "tasks" in config
        else config["problemMatcher"][0]["pattern"][0]
    )
    root = repo(FILES)
    expected = [(f.path, str(f.line), str(f.column), f.severity, f.message, f.rule) for f in lint(root)]
    groups = [pattern[name] for name in ("file", "line", "column", "severity", "message", "code")]
    for output in (cli(root).out, on_a_terminal(root, NO_COLOR="1")):
        matches = filter(None, (re.search(pattern["regexp"], line) for line in output.splitlines()))
        # A terminal's line is padded where it wraps.
        assert [tuple(" ".join(part.split()) for part in match.group(*groups)) for match in matches] == expected


def test_vim_reads_each_finding(repo, cli, tmp_path):
    if not shutil.which("vim"):
        unavailable("Vim is not installed")
    root = repo(FILES)
    _, out, err = cli(root)
    (tmp_path / "output").write_text(out + err, "utf-8")
    entries = "map(getqflist(), {_, e -> join([bufname(e.bufnr), e.lnum, e.col, e.type])})"
    commands = ["set encoding=utf-8", f"source {PROJECT}/editors/engram-lint.vim", f"cgetfile {tmp_path}/output"]
    commands += [f"call writefile({entries}, '{tmp_path}/list')", "qall!"]
    subprocess.run(
        ["vim", "-es", "-N", "-u", "NONE", *(word for c in commands for word in ("-c", c))], cwd=root, check=True
    )
    expected = [f"{f.path} {f.line} {f.column} {f.severity[0]}" for f in lint(root)]
    assert (tmp_path / "list").read_text("utf-8").splitlines() == expected


def test_a_terminal_shows_the_source_line_underlined(repo):
    root = repo(skill(".claude", "allowed-tools: Skill(🎉), exec"))
    lines = on_a_terminal(root, NO_COLOR="1").splitlines()
    assert lines[1:3] == [
        "   3 | allowed-tools: Skill(🎉), exec",
        "     |" + " " * 27 + "^^^^",
    ]
    assert "\x1b[" in on_a_terminal(root)


def test_a_terminal_shows_no_secret_from_the_source_line(repo):
    server = '{"mcpServers": {"db": {"command": "db --x", "env": {"A": "hunter2"}, "args": ["-p", "swordfish"]}}}'
    output = on_a_terminal(repo({".mcp.json": server}), COLUMNS="200")
    assert ("mcpServers" in output, "hunter2" in output, "swordfish" in output) == (True, False, False)


def test_github_annotations(repo, cli):
    first = cli(repo(FILES), "--format", "github").out.splitlines()[0]
    assert first.startswith(
        "::error file=.codex/hooks.json,line=9,endLine=9,col=24,endColumn=27,title=invalid-value"
        "::.codex/hooks.json:9: timeout"
    )
    assert first.endswith(" [invalid-value]")


def test_braces_in_a_sarif_message_are_no_placeholder(repo, cli):
    report = json.loads(cli(repo(skill(".devin", 'agent: "{0}"')), "--format", "sarif").out)
    assert '"{{0}}"' in report["runs"][0]["results"][0]["message"]["text"]


def test_a_terminal_groups_the_repeats_of_a_note_and_a_pipe_does_not(repo, cli):
    files = {}
    for number in range(8):
        files |= skill(".devin", "agent: lawyer", name=f"s{number}")
    root = repo(files)
    as_notes = ["--notes", "--select", "unknown-agent-profile", "--severity", "unknown-agent-profile=note"]
    grouped = on_a_terminal(root, *as_notes, NO_COLOR="1")
    assert (grouped.count(": note: "), grouped.count("- also "), "and 2 more like it" in grouped) == (1, 5, True)
    assert cli(root, *as_notes).out.count(": note: ") == 8
    assert on_a_terminal(root, NO_COLOR="1").count("[unknown-agent-profile]") == 8


def test_sarif_is_read_back_by_an_independent_library(repo, cli, tmp_path):
    root, file = repo(FILES), tmp_path / "out/report.sarif"
    assert cli(root, "--format", "sarif", "--output-file", file).out == ""
    report = loader.load_sarif_file(str(file))
    records = [(record["Code"], record["Severity"], record["Line"]) for record in report.get_records()]
    assert records == [(f.rule, f.severity, f.line) for f in lint(root)]
    related = report.get_results()[1]["relatedLocations"][0]["physicalLocation"]["artifactLocation"]["uri"]
    assert related == ".devin/agents/reviewer.md"
    assert all(rule["help"]["markdown"] for rule in report.data["runs"][0]["tool"]["driver"]["rules"])


@pytest.mark.parametrize("format", ["sarif", "gitlab"])
def test_fingerprints_are_distinct_and_survive_shifted_lines(repo, cli, format):
    root = repo(skill(".devin", "allowed-tools: [bash, bash]"))

    def fingerprints():
        return re.findall(r'"[0-9a-f]{32}"', cli(root, "--format", format).out)

    before = fingerprints()
    write(root, skill(".devin", "name: audit\nallowed-tools:\n  - bash\n  - bash"))
    assert len(set(before)) == 2
    assert fingerprints() == before


def test_gitlab_code_quality(repo, cli):
    issue = json.loads(cli(repo(FILES), "--format", "gitlab").out)[0]
    assert (issue["check_name"], issue["severity"]) == ("invalid-value", "major")
    assert issue["location"] == {"path": ".codex/hooks.json", "lines": {"begin": 9, "end": 9}}
