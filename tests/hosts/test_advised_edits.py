"""What `--fix --unsafe-fixes` leaves, on the real programs: the call at stake, and its harmless neighbours."""

import pytest

from ..advised_edits import ADVISED, GEMINI
from . import copilot, gemini, verdicts

TOOL_CALLS = {
    "run": gemini.shell,
    "read": lambda path: gemini.call("read_file", file_path=path),
    "write": lambda path: gemini.call("write_file", file_path=path, content="x\n"),
}


def observed(host, tree, calls):
    if host == "gemini":
        # In an editor's session, a relative path counts from where the program was started.
        settings = tree / GEMINI
        settings.write_text(settings.read_text().replace('".gemini/policies"', f'"{tree}/.gemini/policies"'))
        return gemini.shared_editor().verdicts(tree, [TOOL_CALLS[action](target) for action, target in calls])
    observe = verdicts.of_claude if host == "claude" else verdicts.of_codex
    answers = observe(tree, [verdicts.Call(*call) for call in calls])
    # Codex's sandbox lets the command start, and keeps the file from it.
    return ["denied" if "Permission denied" in answer.result else answer.verdict for answer in answers]


@pytest.mark.parametrize("name", [name for name, advised in ADVISED.items() if advised.verdicts])
def test_the_program_does_what_our_model_promised(repo, cli, name):
    host, files, expected, _ = ADVISED[name]
    tree = repo(files)
    cli(tree, "--fix", "--unsafe-fixes")
    assert dict(zip(expected, observed(host, tree, list(expected)), strict=True)) == expected


def test_a_copilot_agent_keeps_its_shell_and_its_reading(repo, cli):
    tree = repo(ADVISED["copilot-claudes-tool-list"].files)
    cli(tree, "--fix", "--unsafe-fixes")
    assert {"bash", "view"} <= set(copilot.run(tree, arguments=["--agent", "a"]).tools)
