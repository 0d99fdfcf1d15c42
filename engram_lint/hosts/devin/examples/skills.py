"""Devin: examples of faults in skills and subagents."""

from engram_lint.hosts.devin.examples.builders import DEVIN, DEVIN_REPORTED
from engram_lint.model import RuleId
from engram_lint.model.examples import Examples, skill, subagent

_CALL = "Use the /audit skill, then sum up."
_READ_ONLY = "description: Read-only audit of the licences.\n"

EXAMPLES: Examples = {
    RuleId.SKILL_CALL_FAILS: [
        DEVIN.edit(
            skill(".devin", "triggers: [user]") | skill(".devin", "", _CALL, "release"), "[user]", "[user, model]"
        )
    ],
    RuleId.NESTED_SUBAGENT_RUNS_INLINE: [
        DEVIN.edit(
            skill(".devin", "subagent: true", _CALL, "release") | skill(".devin", "agent: subagent_explore"),
            "subagent: true\n",
            "",
        )
    ],
    RuleId.UNKNOWN_AGENT_PROFILE: [
        DEVIN.edit(skill(".devin", "agent: reveiwer") | subagent(".devin"), "reveiwer", "reviewer")
    ],
    RuleId.AGENT_FIELD_CONFLICT: [
        DEVIN.edit(skill(".devin", "subagent: false\nagent: subagent_explore"), "subagent: false\n", "")
    ],
    RuleId.SKILL_NOT_INVOCABLE: [
        DEVIN_REPORTED.edit(skill(".devin", "triggers: [licence audit]"), "licence audit", "user, model")
    ],
    RuleId.ALLOWED_TOOLS_NOT_A_RESTRICTION: [
        DEVIN.edit(
            skill(".devin", _READ_ONLY + "allowed-tools: [read, grep]"),
            "grep]",
            "grep]\npermissions:\n  deny: [edit, write, exec]",
        )
    ],
    RuleId.SUBAGENT_IGNORES_PERMISSIONS: [
        DEVIN.change(
            skill(".devin", "subagent: true\nallowed-tools: [read, grep]"),
            skill(".devin", "agent: reviewer") | subagent(".devin", "allowed-tools: [read, grep]"),
        )
    ],
}
