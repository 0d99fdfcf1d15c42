"""What the judge of edits counts as lost, whichever fix might cause it."""

import json

import pytest

from engram_lint.engine import harm
from engram_lint.engine.project import Options, projects_for
from tests.builders import mcp_json, text_of

SETTINGS = ".claude/settings.json"


def harms(root, path, text):
    (project,) = projects_for([root], Options({"hosts": ["claude"]}))
    file = (root / path).as_posix()
    verdict = harm.judge({file}, project.examine({}), project.examine({file: text.encode()}), safe=False)
    return [each.reason for each in verdict.harms]


@pytest.mark.parametrize(
    ("after", "is_harm"), [({"allow": ["Bash(make)"]}, True), ({"deny": ["Bash(git push *)"]}, False)]
)
def test_a_restriction_may_not_be_lost_but_an_approval_may(repo, after, is_harm):
    root = repo({SETTINGS: json.dumps({"permissions": {"allow": ["Bash(make)"], "deny": ["Bash(git push *)"]}})})
    assert bool(harms(root, SETTINGS, json.dumps({"permissions": after}))) is is_harm


def test_a_server_may_not_vanish_even_from_a_file_that_still_loads(repo):
    root = repo(mcp_json(command="notes-mcp"))
    assert harms(root, ".mcp.json", text_of(mcp_json(command="notes-mcp")[".mcp.json"])) == []
    (lost,) = harms(root, ".mcp.json", '{"mcpServers": {}}')
    assert '"notes"' in lost


def test_settings_may_not_stop_loading_even_if_they_hold_no_rule(repo):
    root = repo({SETTINGS: '{"cleanupPeriodDays": 30}'})
    assert harms(root, SETTINGS, '{"cleanupPeriodDays": 20}') == []
    assert harms(root, SETTINGS, '{"cleanupPeriodDays": "soon"}') != []


def test_a_thing_of_another_kind_does_not_make_up_for_a_lost_one(repo):
    root = repo({SETTINGS: '{"permissions": {"deny": ["Bash(git push *)"]}}'})
    (lost,) = harms(root, SETTINGS, '{"permissions": {"defaultMode": "plan"}}')
    assert "git push" in lost
