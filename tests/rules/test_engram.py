"""What Engram writes: faults and look-alikes."""

import pytest

from tests.builders import mcp_json
from tests.builders.codex import codex_config
from tests.trees import lint


@pytest.mark.parametrize(
    ("files", "words"),
    [
        ((mcp_json("engram", command="engram-mcp") | codex_config('mcp_servers.a.command = "a"'), "only in .mcp.json")),
    ],
)
def test_what_loses_nothing_for_certain_is_a_note(repo, files, words):
    assert [finding.severity for finding in lint(repo(files), notes=True) if words in finding.message] == ["note"]
