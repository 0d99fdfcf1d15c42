"""Cursor's names, from its documentation and from runs that others have published."""

from engram_lint.model.facts import (
    Event,
    HandlerKeys,
    HookFacts,
    MatchedOn,
    McpFacts,
    Moment,
    SkillFacts,
    ToolFacts,
    Unexpanded,
)
from engram_lint.model.host import Host, Places, UserFolder

# The set is open. The web tools are listed so that a matcher for them is never called dead.
_TOOLS = ("Shell", "Read", "Write", "Grep", "Delete", "Task", "WebFetch", "WebSearch")
_BY_ROLE = {
    "shell": "Shell",
    "read": "Read",
    "edit": "Write",
    "write": "Write",
    "grep": "Grep",
    "glob": "Grep",
    "agent": "Task",
    "fetch": "WebFetch",
    "search": "WebSearch",
}

# Of several events with one meaning, the first is suggested for another host's name.
_EVENTS = {
    "sessionStart": Event(adds_context=True, meaning=Moment.SESSION_START),
    "beforeSubmitPrompt": Event(("UserPromptSubmit",), meaning=Moment.PROMPT),
    "preToolUse": Event(MatchedOn.TOOL, meaning=Moment.BEFORE_TOOL),
    "beforeShellExecution": Event(meaning=Moment.BEFORE_TOOL, only_for="shell"),
    "beforeMCPExecution": Event(meaning=Moment.BEFORE_TOOL, only_for="mcp"),
    "beforeReadFile": Event(("Read",), meaning=Moment.BEFORE_TOOL, only_for="read"),
    "postToolUse": Event(MatchedOn.TOOL, meaning=Moment.AFTER_TOOL),
    "postToolUseFailure": Event(MatchedOn.TOOL),
    "afterShellExecution": Event(meaning=Moment.AFTER_TOOL, only_for="shell"),
    "afterMCPExecution": Event(meaning=Moment.AFTER_TOOL, only_for="mcp"),
    "afterFileEdit": Event(("Write",), meaning=Moment.AFTER_TOOL, only_for="edit"),
    "subagentStart": Event(),
    "subagentStop": Event(),
    "afterAgentThought": Event(("AgentThought",)),
    "afterAgentResponse": Event(("AgentResponse",)),
    "preCompact": Event(meaning=Moment.BEFORE_COMPACTION),
    "stop": Event(("Stop",), meaning=Moment.STOP),
    "sessionEnd": Event(),
    "beforeTabFileRead": Event(("TabRead",)),
    "afterTabFileEdit": Event(("TabWrite",)),
    "workspaceOpen": Event(),
}
_EXPANDED_KEYS = ("command", "args", "env", "url", "headers")

HOST = Host(
    id="cursor",
    title="Cursor",
    version="3.27",
    package=__package__,
    folder=".cursor",
    plugin_folder=".cursor-plugin",
    user_folder=UserFolder(".cursor"),
    own=Places(folders=(".cursor", ".cursor-plugin"), instruction_files=(".cursorrules",)),
    also_reads=Places(folders=(".agents",), instruction_files=("AGENTS.md",)),
    passes_hidden_text=True,
    tools=ToolFacts(
        names=_TOOLS,
        hook_names=_TOOLS,
        by_role=_BY_ROLE,
        hook_by_role=_BY_ROLE,
        editing=("Write",),
        shell=("Shell",),
        web=("WebFetch",),
        shown=("Read", "Write", "Shell", "WebFetch"),
    ),
    skills=SkillFacts(
        tool_list_effect="is another host's field",
        confinement="Remove the claim, or move the task to a subagent with readonly: true",
        read_only_advice="Add readonly: true, unless it must run commands that change something",
    ),
    hooks=HookFacts(
        is_flat=True,
        events=_EVENTS,
        keys=HandlerKeys(background=None, working_directory=None, default_type="command"),
        unknown_event_voids=True,
        root_expression='"$CURSOR_PROJECT_DIR"',
        project_variables=("CURSOR_PROJECT_DIR", "CLAUDE_PROJECT_DIR"),
        plugin_variables=("CURSOR_PLUGIN_ROOT", "CLAUDE_PLUGIN_ROOT"),
    ),
    mcp=McpFacts(
        tool_name="MCP:{tool}",
        ignores_cwd=True,
        # Sources disagree on ${NAME}, so it is not listed.
        unexpanded=(
            Unexpanded(_EXPANDED_KEYS, r"\$\{input:[^{}]{1,80}\}", "Write ${env:NAME}, and set that variable"),
            Unexpanded(_EXPANDED_KEYS, r"\$\{PLUGIN_ROOT\}", "In a plugin, write ${CURSOR_PLUGIN_ROOT}"),
            Unexpanded(_EXPANDED_KEYS, r"\$\{PLUGIN_DATA\}", "Let the server choose a folder for its data"),
        ),
        default_approval="by the user's settings",
        credential_advice="write ${env:NAME} in its place",
    ),
)
