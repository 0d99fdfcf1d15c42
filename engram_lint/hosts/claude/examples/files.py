"""Claude Code: examples of faults in files, keys and instructions."""

from engram_lint.hosts.claude.examples.builders import CLAUDE, settings
from engram_lint.model import RuleId
from engram_lint.model.examples import (
    DESCRIPTION,
    FILLER,
    Examples,
    Json,
    Repeated,
    events,
    markdown,
    mcp_json,
    skill,
    subagent,
)

_CLAUDE_SKILL = ".claude/skills/audit/SKILL.md"
_RULE = "Never push to main.\n"

EXAMPLES: Examples = {
    RuleId.INVALID_SYNTAX: [
        CLAUDE.edit({".claude/settings.json": '{"permissions": {"deny": ["WebSearch",]}}\n'}, ",]", "]")
    ],
    RuleId.FRONTMATTER_NOT_READ: [CLAUDE.edit({_CLAUDE_SKILL: "\n" + markdown(DESCRIPTION)}, "\n---\nd", "---\nd")],
    RuleId.FRONTMATTER_CUT_SHORT: [
        CLAUDE.edit(
            skill(".claude", "description: Audit --- its licences.\ndisable-model-invocation: true"), " --- ", " "
        )
    ],
    RuleId.FILE_NOT_READ: [CLAUDE.move(skill(".claude", name="legal/audit"), _CLAUDE_SKILL)],
    RuleId.MISSING_FILE: [
        CLAUDE.edit(
            {".claude-plugin/plugin.json": Json({"name": "legal", "skills": "./extra"})} | skill("more"),
            "./extra",
            "./more/skills",
        )
    ],
    RuleId.FILE_TOO_LARGE: [
        CLAUDE.change({_CLAUDE_SKILL: Repeated(FILLER, 16_000, markdown(DESCRIPTION))}, skill(".claude"))
    ],
    RuleId.AGENTS_MD_HIDDEN: [
        CLAUDE.edit(
            {"CLAUDE.md": "See [AGENTS.md](AGENTS.md).\n", "AGENTS.md": _RULE}, "[AGENTS.md](AGENTS.md)", "@AGENTS.md"
        )
    ],
    RuleId.IMPORT_NOT_LOADED: [
        CLAUDE.edit({".claude/CLAUDE.md": "@docs/rules.md\n", "docs/rules.md": _RULE}, "@", "@../")
    ],
    RuleId.INVALID_VALUE: [
        CLAUDE.edit(settings(permissions={"deny": ["WebSearch"]}, hooks=events(timeout="30")), '"30"', "30")
    ],
    RuleId.MISSING_KEY: [
        CLAUDE.edit(
            {".claude/agents/reviewer.md": markdown("description: Reviews.")},
            "description",
            "name: reviewer\ndescription",
        )
    ],
    RuleId.UNKNOWN_KEY: [
        CLAUDE.edit(skill(".claude", "disable_model_invocation: true"), "disable_model_", "disable-model-")
    ],
    RuleId.DUPLICATE_KEY: [
        CLAUDE.edit(
            {".claude/settings.json": '{"permissions": {"deny": ["WebSearch"], "deny": ["WebFetch"]}}\n'},
            '], "deny": [',
            ", ",
        )
    ],
    RuleId.IGNORED_KEY: [
        CLAUDE.change(mcp_json(command="notes-mcp", disabled=True), {".mcp.json": Json({"mcpServers": {}})})
    ],
    RuleId.RESTRICTION_IGNORED: [
        CLAUDE.edit(subagent(".claude", "allowed-tools: Read, Grep"), "allowed-tools", "tools")
    ],
}
