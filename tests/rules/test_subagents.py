"""Subagents, and skills that call others: faults and look-alikes."""

import pytest

from tests.builders import CLAUDE_PLUGIN, Json, Link, copilot, named_prompt, skill, subagent
from tests.builders.claude import MANIFEST, PRELOADS, SHIP_SKILL, claude_skill
from tests.rules.fault import Fault
from tests.trees import lint, rules, said_by_copilot

FAULTS = [
    Fault(PRELOADS, "unknown-preloaded-skill", "Add the skill"),
    Fault(CLAUDE_PLUGIN | skill(".", "context: fork\nagent: reviewer") | subagent("."), "unknown-agent-profile"),
]


@pytest.mark.parametrize("fault", FAULTS, ids=str)
def test_a_fault_gets_one_finding(repo, fault):
    fault.assert_is_all_of(lint(repo(fault.files)))


LOOK_ALIKES = {
    "project and plugin": (
        SHIP_SKILL
        | {
            ".claude/.claude-plugin/plugin.json": MANIFEST,
            ".claude/agents/a.md": named_prompt("a", fields="skills: [ship]\npermissionMode: plan\n"),
        }
    ),
    "plugin linked into the project": {
        ".claude-plugin/plugin.json": MANIFEST,
        "skills/ship/SKILL.md": named_prompt("ship"),
        "agents/a.md": named_prompt("a", fields="skills: [ship]\n"),
        ".claude/skills": Link("../skills"),
    },
    "preload of a plugin's": (
        PRELOADS | {"kit/.claude-plugin/plugin.json": MANIFEST, "kit/skills/ship/SKILL.md": named_prompt("ship")}
    ),
    "preload with plugins on": PRELOADS | {".claude/settings.json": '{"enabledPlugins": {"kit@shop": true}}'},
    "preload from an ignored folder": PRELOADS | {".gitignore": ".claude/skills/\n"},
    "bundled preload": {".claude/agents/a.md": named_prompt("a", fields="skills: [simplify]\n")},
    "advice for the user": (
        skill(".devin", "triggers: [user]") | skill(".devin", "", "Tell the user to run /audit.", "b")
    ),
    "a menu of skills": (
        skill(".claude", "disable-model-invocation: true")
        | skill(".claude", "", "1. `/audit`: checks licences. Unsure? Use `/audit`.", "menu")
    ),
    "a known agent": skill(".devin", "agent: lawyer") | {".engram-lint.toml": 'known-agents = ["lawyer"]'},
}


@pytest.mark.parametrize("files", LOOK_ALIKES.values(), ids=LOOK_ALIKES)
def test_a_look_alike_gets_no_warning(repo, files):
    assert lint(repo(files)) == []


@pytest.mark.parametrize(
    ("line", "expected"),
    [
        ("Then use `/release`.", ["skill-call-fails"]),
        ("Use `/release` for this version's tag.", ["skill-call-fails"]),
        ("The tag should exist: run `/release` if not.", []),
        ("Or use `/release <version>`.", []),
        ("**Note:** tags are made by hand. Use `/release` there.", []),
        ("This makes no tag. Use `/release` for that.", []),
    ],
)
def test_a_cross_reference_is_no_call(repo, line, expected):
    files = claude_skill("deploy", line) | claude_skill("release", "Tag it.", "disable-model-invocation: true\n")
    assert rules(lint(repo(files))) == expected


SILENT_IN_COPILOT = {
    "a handoff to a chat mode": (
        copilot.handoff("{label: a, agent: old, prompt: b}") | {".github/chatmodes/old.md": "Old.\n"}
    ),
    "an agent in a folder of VS Code's settings": (
        copilot.handoff("{label: a, agent: far, prompt: b}")
        | {".vscode/settings.json": Json({"chat.agentFilesLocations": {"team": True}}), "team/far.agent.md": "Far.\n"}
    ),
}


@pytest.mark.parametrize("files", SILENT_IN_COPILOT.values(), ids=SILENT_IN_COPILOT)
def test_copilot_says_nothing(repo, files):
    assert said_by_copilot(repo(files)) == []


@pytest.mark.parametrize(
    ("files", "expected"),
    [
        ((copilot.agent("agents: [nobody]"), "warning unknown-agent-profile")),
    ],
)
def test_copilot_gives_one_finding(repo, files, expected):
    assert said_by_copilot(repo(files)) == [expected]
