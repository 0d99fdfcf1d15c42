"""The AGENTS.md chain."""

from tests.builders import Link
from tests.builders.codex import codex_config
from tests.trees import brief, checkout, lint, rules, write

RULE = "agents-md-chain-too-large"
LINE = "x" * 63 + "\n"


def test_the_message_gives_sizes_the_excess_and_the_lost_headings(repo):
    nested = LINE * 212 + "## Tests\n```\n# no heading\n```\n## Branches\n"
    (finding,) = lint(repo({"AGENTS.md": LINE * 300, "api/AGENTS.md": nested, "api/deep/er/code.py": ""}))
    assert (finding.path, finding.line, finding.column, finding.severity) == ("api/AGENTS.md", 213, 1, "error")
    assert finding.message == (
        "this file and the AGENTS.md above it are 42 bytes over the limit of 32 KiB: "
        'Codex stops reading here, before "Tests" and "Branches". '
        "Shorten the root AGENTS.md (19,200 bytes), or raise project_doc_max_bytes in .codex/config.toml"
    )


def test_a_cut_inside_a_character_points_at_that_character(repo):
    assert brief(lint(repo({"AGENTS.md": "ab🎉cd"} | codex_config("project_doc_max_bytes = 4")))) == [
        f"AGENTS.md:1:3 {RULE}"
    ]


def test_a_cut_is_reported_once_with_the_files_that_it_drops(repo):
    root = repo({"AGENTS.md": LINE * 513, "a/AGENTS.md": "A\n", "a/b/AGENTS.md": "B\n", "c/AGENTS.md": "\n"})
    (finding,) = lint(root)
    assert (finding.path, finding.line) == ("AGENTS.md", 513)
    assert [place.path for place in finding.related] == ["a/AGENTS.md", "a/b/AGENTS.md"]
    assert "never reads 2 AGENTS.md files below" in finding.message
    assert lint(root, "a/b/AGENTS.md") == [finding]


def test_a_parent_that_loses_only_a_newline_still_drops_the_files_below(repo):
    assert brief(lint(repo({"AGENTS.md": "x" * 32_768 + "\n", "a/AGENTS.md": "A\n"}))) == [f"AGENTS.md:1:32769 {RULE}"]


def test_naming_the_root_file_reports_the_file_that_it_pushes_over(repo):
    root = repo({"AGENTS.md": LINE * 300, "api/AGENTS.md": LINE * 300, "web/AGENTS.md": LINE})
    assert brief(lint(root, "AGENTS.md")) == [f"api/AGENTS.md:213:1 {RULE}"]
    assert lint(root, "web/AGENTS.md") == []


def test_there_is_one_note_from_80_percent(repo):
    assert lint(repo({"AGENTS.md": "x" * 26_214}), notes=True) == []
    (note,) = lint(repo({"AGENTS.md": "x" * 26_215, "a/AGENTS.md": "A\n"}), notes=True)
    assert (note.path, note.rule, note.severity) == ("AGENTS.md", RULE, "note")


def test_losing_only_a_final_newline_is_a_note(repo):
    assert [f.severity for f in lint(repo({"AGENTS.md": "x" * 32_768 + "\n"}), notes=True)] == ["note"]


def test_overrides_fallbacks_and_links_count(repo):
    files = {"AGENTS.md": "small\n", "AGENTS.override.md": Link("docs/big.txt"), "docs/big.txt": LINE * 500}
    files |= {"api/TEAM.md": LINE * 20} | codex_config('project_doc_fallback_filenames = ["TEAM.md"]')
    assert brief(lint(repo(files))) == [f"api/TEAM.md:13:1 {RULE}"]


def test_a_nested_checkout_starts_its_own_chain(repo):
    root = repo({"AGENTS.md": LINE * 300})
    checkout(root / "app", {"AGENTS.md": LINE * 300})
    assert lint(root) == []
    write(root / "app", {"AGENTS.md": LINE * 513})
    assert brief(lint(root)) == [f"app/AGENTS.md:513:1 {RULE}"]


def test_a_deeper_config_moves_the_limit_only_below_it(repo):
    files = {"AGENTS.md": LINE * 300, "a/AGENTS.md": LINE * 300, "b/AGENTS.md": LINE * 300}
    root = repo(files | {"a/.codex/config.toml": "project_doc_max_bytes = 65536\n"})
    assert [finding.path for finding in lint(root)] == ["b/AGENTS.md"]


def test_a_limit_of_zero_is_reported_once_at_the_setting(repo):
    root = repo({"AGENTS.md": "A\n", "a/AGENTS.md": "B\n"} | codex_config("project_doc_max_bytes = 0"))
    assert brief(lint(root)) == [f".codex/config.toml:1:25 {RULE}"]


def test_an_unparsable_config_causes_no_chain_finding(repo):
    root = repo({"AGENTS.md": LINE * 600} | codex_config("project_doc_max_bytes = 65536\nmodel = o3"))
    assert rules(lint(root)) == ["invalid-syntax"]


def test_a_loop_loses_the_whole_chain(repo):
    (finding,) = lint(repo({"AGENTS.md": Link("AGENTS.md")}))
    assert "loses the whole AGENTS.md chain" in finding.message


def test_an_unparsable_config_that_leaves_the_chain_alone_hides_nothing(repo):
    assert rules(lint(repo({"AGENTS.md": LINE * 600} | codex_config("model = o3")), "AGENTS.md")) == [RULE]
