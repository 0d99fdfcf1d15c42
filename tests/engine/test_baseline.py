import json

import pytest

from tests.builders import mcp_json, skill
from tests.trees import PROJECT, lint, write

FILE = ".engram-lint-baseline.json"
TOKEN = "ghp_" + "0123456789ab" * 3
READ_ONLY = "description: Read-only audit.\nallowed-tools: Read"
OLD = skill(".claude", "allowed-tools: [exec]") | {"AGENTS.md": "x" * 33_000} | mcp_json(command="s", env={"T": TOKEN})

# Written by format 1. Every later release must go on applying it.
FORMAT_1 = (PROJECT / "tests/released/baseline-format-1.json").read_text()


@pytest.fixture
def recorded(repo, cli):
    root = repo(OLD)
    assert cli(root, "--write-baseline").code == 0
    return root


def test_format_1_is_written_and_applied(recorded, cli):
    assert (recorded / FILE).read_text() == FORMAT_1
    code, out, err = cli(recorded)
    assert (code, out, "3 in the baseline" in err) == (0, "", True)
    assert cli(recorded / ".claude").code == 0
    assert len(cli(recorded, "--no-baseline").out.splitlines()) == 3


def test_it_survives_shifted_lines_and_a_chain_that_shrinks(recorded, cli):
    write(
        recorded, skill(".claude", "name: a\nallowed-tools:\n  - Read\n  - exec") | {"AGENTS.md": "\n" + "y" * 32_900}
    )
    assert cli(recorded).code == 0


@pytest.mark.parametrize(
    "change",
    [
        skill(".claude", "allowed-tools: [exec, exec]"),
        skill(".claude", "allowed-tools: [shell]"),
        skill(".claude", "allowed-tools: [exec]", name="other"),
        {"AGENTS.md": "x" * 33_001},
    ],
)
def test_a_new_or_grown_fault_is_reported(recorded, cli, change):
    assert len(cli(write(recorded, change)).out.splitlines()) == 1


def test_stale_entries_are_counted_only_where_the_run_looked(recorded, cli):
    write(recorded, {"AGENTS.md": None})
    assert "1 stale" in cli(recorded).err
    assert "stale" not in cli(recorded, ".claude").err + cli(recorded, "--select", "unknown-tool").err


def test_writing_for_one_path_keeps_the_other_entries(recorded, cli):
    cli(write(recorded, skill(".claude")), "--write-baseline", ".claude")
    assert [entry["path"] for entry in json.loads((recorded / FILE).read_text())["findings"]] == [
        ".mcp.json",
        "AGENTS.md",
    ]


@pytest.mark.parametrize(
    "text", ["", "<<<<<<< HEAD", "[]", '{"version": 2}', '{"version": 1, "findings": [{"path": 1}]}']
)
@pytest.mark.parametrize("arguments", [[], ["--write-baseline"]])
def test_a_damaged_or_newer_file_exits_2_and_is_left_alone(repo, cli, text, arguments):
    root = repo(OLD | {FILE: text})
    code, _, err = cli(root, *arguments)
    assert (code, FILE in err, (root / FILE).read_text()) == (2, True, text)


def test_an_untracked_newer_baseline_is_left_alone_by_a_tracked_run(repo, cli):
    root = repo({FILE: '{"version": 2}'})
    assert (cli(root, "--tracked", "--write-baseline").code, (root / FILE).read_text()) == (2, '{"version": 2}')


@pytest.mark.parametrize(
    ("old", "new"),
    [
        (skill(".claude", f"{READ_ONLY}\ndisallowed-tools: Edit Write"), skill(".claude", READ_ONLY)),
        ({".mcp.json": '{"a": "x" "y"}'}, {".mcp.json": '{"a": "x",\n"b": "x" "y"}'}),
        (mcp_json(command="s", env={"T": TOKEN}), mcp_json(command="s", env={"T": TOKEN.replace("a", "c")})),
    ],
)
def test_a_worse_or_different_fault_at_the_same_place_is_reported(repo, cli, old, new):
    cli(root := repo(old), "--write-baseline")
    assert (cli(root).code, cli(write(root, new)).code) == (0, 1)


def with_line_ends(files, newline):
    return {name: text.replace("\n", newline) for name, text in files.items()}


LINE = "line of text\n"
SIZED_BY_LINE_ENDS = {
    "chain": {"AGENTS.md": LINE * 3000},
    "cut-moves-up": {"AGENTS.md": LINE * 2500, "api/AGENTS.md": LINE * 100},
    "devin": {".devin/config.json": "{}", "AGENTS.md": LINE * 1500},
    "long-value": skill(".devin", "agent: |\n" + "  lawyer\n" * 100),
}


@pytest.mark.parametrize("name", SIZED_BY_LINE_ENDS)
@pytest.mark.parametrize(("written", "cloned"), [("\n", "\r\n"), ("\r\n", "\n")], ids=["to-crlf", "to-lf"])
def test_it_holds_in_a_clone_with_other_line_ends(repo, cli, name, written, cloned):
    root = repo(with_line_ends(SIZED_BY_LINE_ENDS[name], written))
    cli(root, "--write-baseline")
    code, _, err = cli(write(root, with_line_ends(SIZED_BY_LINE_ENDS[name], cloned)))
    assert (code, "1 in the baseline" in err, "stale" in err) == (0, True, False)


@pytest.mark.parametrize("newline", ["\n", "\r\n"])
@pytest.mark.parametrize("root_lines", [3000, 2000], ids=["root-is-cut", "files-below-are-cut"])
def test_a_chain_that_grows_is_one_finding_that_says_by_how_much(repo, cli, root_lines, newline):
    files = {"AGENTS.md": LINE * root_lines} | {f"{folder}/AGENTS.md": LINE * 1000 for folder in "abc"}
    cli(root := repo(files), "--write-baseline")
    files["AGENTS.md"] += LINE * 10
    (finding,) = lint(write(root, with_line_ends(files, newline)))
    assert "grown by 130 bytes since the baseline" in finding.message


def test_a_finding_about_a_whole_file_stays_when_its_first_line_changes(repo, cli):
    servers = '{"mcpServers": {"a": {"command": "npx"}}}\n'
    cli(root := repo({".claude/mcp.json": servers}), "--write-baseline")
    code, _, err = cli(write(root, {".claude/mcp.json": "\n" + servers}))
    assert (code, "1 in the baseline" in err) == (0, True)


def test_the_summary_says_that_a_finding_is_back_because_its_file_was_renamed(repo, cli):
    text = "---\nname: b\n---\n"
    cli(root := repo({".claude/agents/b.md": text}), "--write-baseline")
    code, _, err = cli(write(root, {".claude/agents/b.md": None, ".claude/agents/c.md": text}))
    assert (code, ".claude/agents/b.md is now .claude/agents/c.md" in err, "stale" in err) == (1, True, False)
