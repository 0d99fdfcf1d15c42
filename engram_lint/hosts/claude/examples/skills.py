"""Claude Code: examples of faults in skills and subagents."""

from engram_lint.hosts.claude.examples.builders import CLAUDE, settings
from engram_lint.model import RuleId
from engram_lint.model.examples import Examples, Repeated, skill, subagent

_CALL = "Use the /audit skill, then sum up."
_LONG = Repeated("Audit the licences. ", 80, "---\ndescription: ", "Use it for releases.\n---\nList each licence.\n")
_SHORT = "description: Audit the licences. Use it for releases."
_READ_ONLY = "description: Read-only audit of the licences.\n"

EXAMPLES: Examples = {
    RuleId.SKILL_CALL_FAILS: [
        CLAUDE.edit(
            skill(".claude", "disable-model-invocation: true") | skill(".claude", "", _CALL, "release"), "true", "false"
        )
    ],
    RuleId.UNKNOWN_AGENT_PROFILE: [
        CLAUDE.edit(
            skill(".claude", "context: fork\nagent: review") | subagent(".claude", "tools: Read", "review"),
            "review",
            "reviewer",
        )
    ],
    RuleId.AGENT_FIELD_CONFLICT: [CLAUDE.edit(skill(".claude", "agent: Explore"), "agent:", "context: fork\nagent:")],
    RuleId.PROFILE_HAS_NO_TOOLS: [CLAUDE.edit(subagent(".claude", "tools: []"), "[]", "[Read]")],
    RuleId.UNKNOWN_PRELOADED_SKILL: [
        CLAUDE.edit(subagent(".claude", "skills: [audits]") | skill(".claude"), "audits", "audit")
    ],
    RuleId.UNKNOWN_MODEL: [CLAUDE.edit(skill(".claude", "model: sonet"), "sonet", "sonnet")],
    RuleId.SKILL_NOT_INVOCABLE: [
        CLAUDE.edit(
            skill(".claude", "disable-model-invocation: true\nuser-invocable: false"), "\nuser-invocable: false", ""
        )
    ],
    RuleId.SKILL_NAME_UNUSABLE: [
        CLAUDE.move(skill(".claude", name="licence audit"), ".claude/skills/licence-audit/SKILL.md")
    ],
    RuleId.DUPLICATE_NAME: [
        CLAUDE.edit(subagent(".claude", file="second") | subagent(".claude"), "name: reviewer", "name: second")
    ],
    RuleId.SKILL_DESCRIPTION_TOO_LONG: [
        CLAUDE.change({".claude/skills/audit/SKILL.md": _LONG}, skill(".claude", _SHORT))
    ],
    RuleId.SKILL_LISTING_TOO_LARGE: [
        CLAUDE.edit(settings(skillListingBudgetFraction=0.001) | skill(".claude"), "0.001", "0.01")
    ],
    RuleId.ALLOWED_TOOLS_NOT_A_RESTRICTION: [
        CLAUDE.edit(
            skill(".claude", _READ_ONLY + "allowed-tools: Read, Grep"),
            "Grep",
            "Grep\ndisallowed-tools: Edit, Write, Bash",
        )
    ],
    RuleId.SKILL_COMMAND_NOT_APPROVED: [
        CLAUDE.edit(
            skill(".claude", "allowed-tools: Read", "Licences: !`python3 -c 'print(1)'`"),
            "Read",
            "Read, Bash(python3 -c 'print(1)')",
        )
    ],
}
