"""Claude Code: examples of prompts, subagents and settings that load and then do not do their job."""

from engram_lint.hosts.claude.examples.builders import CLAUDE, settings
from engram_lint.model import RuleId
from engram_lint.model.examples import Examples, Json, markdown, mcp_json, skill, subagent

_RULE = "Never push to main."
_READ_ONLY = "name: reviewer\ndescription: Read-only review of a change."
_REVIEWER = ".claude/agents/reviewer.md"
_DELEGATE = 'Start the Agent tool with subagent_type="review".'
_PLUGIN_SERVER = {
    **settings(enabledMcpjsonServers=["notes"]),
    **mcp_json(command="notes-mcp", args=["${CLAUDE_PLUGIN_ROOT}/notes"]),
    ".claude-plugin/plugin.json": Json({"name": "notes"}),
}


def _with_arguments(body: str) -> dict[str, str]:
    return {".claude/skills/audit/SKILL.md": markdown('description: Audit a package.\nargument-hint: "<text>"', body)}


def _rule(pattern: str, source_file: str) -> dict[str, str]:
    return {".claude/rules/api.md": markdown(f'paths: "{pattern}"', _RULE), source_file: "export {};\n"}


EXAMPLES: Examples = {
    RuleId.ARGUMENT_OFF_BY_ONE: [CLAUDE.edit(_with_arguments("Audit the package $1."), "$1", "$0")],
    RuleId.ARGUMENT_OVERWRITES_TEXT: [
        CLAUDE.edit(_with_arguments('```sh\nfail() { echo "failed: $1"; }\n```'), "$1", "${1}").named("shell"),
        CLAUDE.edit(_with_arguments("Run `awk '{sum += $1} END {print sum}'`."), "$1", "$(1)").named("awk"),
        CLAUDE.edit(_with_arguments("A licence costs $1 per seat."), "$1", "\\$1").named("price"),
    ],
    RuleId.INVALID_PLACEHOLDER: [
        CLAUDE.edit(
            skill(".claude", body="Follow ${CLAUDE_PLUGIN_ROOT}/steps.md.") | {".claude/skills/audit/steps.md": _RULE},
            "PLUGIN_ROOT",
            "SKILL_DIR",
        )
    ],
    RuleId.UNKNOWN_SUBAGENT_TYPE: [
        CLAUDE.edit(skill(".claude", body=_DELEGATE) | subagent(".claude", file="review"), '"review"', '"reviewer"')
    ],
    RuleId.SUBAGENT_NOT_READ_ONLY: [
        CLAUDE.edit({_REVIEWER: markdown(_READ_ONLY)}, "change.", "change.\ndisallowedTools: Edit, Write"),
        CLAUDE.edit({_REVIEWER: markdown(f"{_READ_ONLY}\ntools: Read, Edit")}, ", Edit", "").named("list"),
        CLAUDE.edit({_REVIEWER: markdown(f"{_READ_ONLY}\ntools: Read\nmemory: user")}, "\nmemory: user", "").named(
            "memory"
        ),
    ],
    RuleId.RULE_NEVER_LOADS: [
        CLAUDE.edit(_rule("./src/**", "src/api.ts"), "./", "").saying(
            "Claude Code matches the paths of a file in .claude/rules as git matches .gitignore, with braces added. "
            "These match nothing: a leading ./, ../ or ~/, an absolute path, backslashes between folders, (a|b), "
            "patterns separated by spaces, a bare extension, only ! patterns, and a folder's name in square brackets."
        ),
        CLAUDE.edit(_rule("app/[id]/**", "app/[id]/page.ts"), "[id]", "[[]id]").named("brackets"),
    ],
    RuleId.IMPORT_NOT_LOADED: [
        CLAUDE.edit({"CLAUDE.md": 'Follow "@rules.md".\n', "rules.md": _RULE}, '"', "").named("quotes")
    ],
    RuleId.IGNORE_FILE_NOT_READ: [
        CLAUDE.change(
            {".claudeignore": "private/\n", "private/prices.txt": "Draft prices.\n"},
            {".claudeignore": None, **settings(permissions={"deny": ["Read(private/)"]})},
        )
    ],
    RuleId.ENV_NOT_EXPANDED: [
        CLAUDE.edit(settings(env={"BUILD_CACHE": "${CLAUDE_PROJECT_DIR}/.cache"}), "${CLAUDE_PROJECT_DIR}/", "")
    ],
    RuleId.MCP_PATH_ON_ONE_MACHINE: [
        CLAUDE.edit(
            mcp_json(command="sh", args=["/Users/sam/shop/tools/notes.sh"]) | {"tools/notes.sh": "exec notes-mcp\n"},
            "/Users/sam/shop/",
            "",
        )
    ],
    RuleId.MCP_VARIABLE_NOT_EXPANDED: [
        CLAUDE.change(_PLUGIN_SERVER, settings(enabledMcpjsonServers=[]))
        .named("plugin")
        .saying("A plugin's .mcp.json has no ${CLAUDE_PLUGIN_ROOT} when the settings start it as the project's own.")
    ],
}
