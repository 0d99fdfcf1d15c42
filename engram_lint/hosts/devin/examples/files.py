"""Devin: examples of faults in files, keys and instructions."""

from engram_lint.hosts.devin.examples.builders import DEVIN, DEVIN_REPORTED
from engram_lint.model import RuleId
from engram_lint.model.examples import DESCRIPTION, FILLER, Examples, Json, Repeated, markdown, skill, subagent

_RULE = "Never push to main.\n"

EXAMPLES: Examples = {
    RuleId.INVALID_SYNTAX: [
        DEVIN_REPORTED.edit(skill(".devin", "argument-hint: [old] [new]"), "[old] [new]", '"[old] [new]"')
    ],
    RuleId.FILE_NOT_READ: [
        DEVIN_REPORTED.move({".devin/skills/audit.md": markdown(DESCRIPTION)}, ".devin/skills/audit/SKILL.md")
    ],
    RuleId.INSTRUCTIONS_TOO_LARGE: [
        DEVIN_REPORTED.change(
            {"AGENTS.md": Repeated(FILLER, 300, after=_RULE), ".devin/config.json": Json({})},
            {"AGENTS.md": Repeated(FILLER, 100, after=_RULE)},
        )
    ],
    RuleId.RULE_NEVER_LOADS: [
        DEVIN_REPORTED.change(
            {".devin/rules/git.md": _RULE}, {".devin/rules/git.md": markdown("trigger: always_on", _RULE.strip())}
        )
    ],
    RuleId.INVALID_VALUE: [DEVIN_REPORTED.edit(skill(".devin", "permissions:\n  deny: exec"), "exec", "[exec]")],
    RuleId.UNKNOWN_KEY: [DEVIN_REPORTED.edit(skill(".devin", "allowed_tools: [exec]"), "allowed_", "allowed-")],
    RuleId.RESTRICTION_IGNORED: [
        DEVIN_REPORTED.edit(
            subagent(".devin", "permissions:\n  deny: [exec]"), "permissions:\n  deny: [exec]", "allowed-tools: [read]"
        )
    ],
    RuleId.USER_ONLY_KEY: [
        DEVIN.change({".devin/config.json": Json({"agent": {"model": "opus"}})}, {".devin/config.json": Json({})})
    ],
}
