"""Which definitions one session can have together."""

import pytest

from engram_lint.model.scope import Scope
from tests.builders import skill, subagent
from tests.trees import lint, rules

ROOT, API, WEB = Scope("project", "/shop"), Scope("project", "/shop/api"), Scope("project", "/shop/web")
USER, PLUGIN = Scope("user", "/home/ada"), Scope("plugin", "/shop/kit", "kit")


@pytest.mark.parametrize(("folder", "expected"), [(".", []), ("api", []), ("web", ["unknown-agent-profile"])])
def test_a_skill_does_not_see_the_subagents_of_a_sibling_project(repo, folder, expected):
    files = skill("api/.claude", "context: fork\nagent: reviewer") | subagent(f"{folder}/.claude")
    assert rules(lint(repo(files))) == expected


@pytest.mark.parametrize(
    ("one", "other", "meet"),
    [
        (ROOT, API, True),
        (API, WEB, False),
        (API, Scope("project", "/shop/api2"), False),
        (USER, API, True),
        (USER, PLUGIN, True),
        (PLUGIN, PLUGIN, True),
        (PLUGIN, ROOT, False),
    ],
)
def test_meeting_is_mutual(one, other, meet):
    assert (one.meets(other), other.meets(one)) == (meet, meet)


def test_a_session_gets_the_scopes_above_its_folder_and_the_users():
    assert [scope for scope in (ROOT, API, WEB, USER, PLUGIN) if scope.reaches("/shop/api")] == [ROOT, API, USER]
    assert not PLUGIN.reaches(PLUGIN.base)


def test_skills_are_listed_with_those_below_them_and_not_the_reverse():
    assert [scope for scope in (ROOT, API, WEB, PLUGIN) if ROOT.is_listed_with(scope)] == [ROOT, API, WEB]
    assert [scope for scope in (ROOT, API, WEB, PLUGIN) if API.is_listed_with(scope)] == [API]
    assert PLUGIN.is_listed_with(PLUGIN)
