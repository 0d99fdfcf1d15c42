"""The summary names the tools whose files were not checked."""

from tests.builders import skill


def test_a_repository_with_only_other_tools_is_not_passed_in_silence(repo, cli):
    outcome = cli(repo({"opencode.json": "{}", ".opencode/agent/a.md": "Review.", ".kiro/steering/a.md": "Test."}))
    assert outcome == (0, "", "No agent files found. Not checked for Kiro and OpenCode.\n")


def test_they_are_named_beside_the_findings_but_not_in_the_output(repo, cli):
    outcome = cli(repo(skill(".claude") | {".clinerules": "Test."}), "--format", "json")
    assert outcome.err.endswith("Not checked for Cline.\n")
    assert "Cline" not in outcome.out


def test_only_what_was_asked_for_counts(repo, cli):
    root = repo(skill(".claude") | {".roomodes": "{}", "tests/fixtures/.kiro/a.md": "Test."})
    assert "Not checked" not in cli(root, ".claude").err
    assert cli(root).err.endswith("Not checked for Roo Code.\n")
