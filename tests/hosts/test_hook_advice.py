"""Follows each piece of advice about a hook's command, under a path with a space and away from the root."""

import pytest

from tests.rules.hook_advice import ADVICE
from tests.trees import checkout

from . import claude, codex


def blocks(host, tree):
    (tree / "api").mkdir(exist_ok=True)
    if host == "codex":
        sent = codex.turn(tree, calls=[codex.call("exec_command", cmd="touch made")], directory="api").sent
    else:
        calls = [("Bash", {"command": "cd api"}), ("Bash", {"command": "touch made"})]
        sent = claude.run(tree, calls=calls, arguments=["--allowedTools", "Bash"]).sent
    return "no new files" in sent


@pytest.mark.parametrize("name", ADVICE)
def test_the_guard_blocks_once_the_advice_is_followed(tmp_path, cli, name):
    advice = ADVICE[name]
    tree = checkout(tmp_path.resolve() / "my project", advice.tree)
    assert not blocks(advice.host, tree)
    (tree / "api/made").unlink(missing_ok=True)
    cli(tree, "--fix", "--unsafe-fixes")
    assert blocks(advice.host, tree)
    assert not (tree / "api/made").exists()
