"""Devin CLI's names and limits, from its documentation and from runs that others have published."""

from engram_lint.model.facts import (
    COMMON_MEANINGS,
    Event,
    HandlerKeys,
    HookFacts,
    MatchedOn,
    McpFacts,
    Moment,
    SkillFacts,
    ToolFacts,
    Unexpanded,
    with_meanings,
)
from engram_lint.model.host import Host, Places, UserFolder

RULE_BYTES = 16_384


_LIST_NAMES = ("read", "edit", "write", "grep", "glob", "exec", "web_search")
_RUN_TIME_NAMES = (
    "apply_patch notebook_read notebook_edit get_output write_to_process kill_shell webfetch todo_write exit_plan_mode "
    "skill run_subagent read_subagent request_scope mcp_list_servers mcp_list_tools mcp_call_tool mcp_read_resource "
    "ask_user_question find_file_by_name"
).split()
_DROPPED_FROM_LISTS = ("apply_patch", "find_file_by_name", "skill")
_BY_ROLE = {"shell": "exec", "search": "web_search"} | {
    role: role for role in ("read", "edit", "write", "grep", "glob")
}
_TOOL_EVENT = Event(MatchedOn.TOOL)
# The manual asks for no matcher on these. That one stops the hook was seen on SessionStart only.
_PLAIN_EVENT = Event(MatchedOn.NO_MATCHER_ALLOWED, verified=False)
_COMPACTION = Event(("manual", "auto"))

_EVENTS = {
    **dict.fromkeys(("PreToolUse", "PostToolUse", "PermissionRequest"), _TOOL_EVENT),
    **dict.fromkeys(("UserPromptSubmit", "Stop", "PostCompaction", "SessionEnd"), _PLAIN_EVENT),
    "SessionStart": Event(MatchedOn.NO_MATCHER_ALLOWED),
    "ContextInput": Event(),
    "PreCompact": _COMPACTION,
    "PostCompact": _COMPACTION,
}
# The events of Windsurf's agent Cascade, whose format Devin still runs from .devin/hooks.json.
CASCADE_EVENTS = {
    "pre_run_command": Event(meaning=Moment.BEFORE_TOOL, only_for="shell"),
    "pre_read_code": Event(meaning=Moment.BEFORE_TOOL, only_for="read"),
    "pre_write_code": Event(meaning=Moment.BEFORE_TOOL, only_for="edit"),
    "pre_mcp_tool_use": Event(meaning=Moment.BEFORE_TOOL, only_for="mcp"),
    "post_run_command": Event(meaning=Moment.AFTER_TOOL, only_for="shell"),
    "post_read_code": Event(meaning=Moment.AFTER_TOOL, only_for="read"),
    "post_write_code": Event(meaning=Moment.AFTER_TOOL, only_for="edit"),
    "post_mcp_tool_use": Event(meaning=Moment.AFTER_TOOL, only_for="mcp"),
    "pre_user_prompt": Event(meaning=Moment.PROMPT),
    "post_cascade_response": Event(meaning=Moment.STOP),
    "post_cascade_response_with_transcript": Event(meaning=Moment.STOP),
    "post_setup_worktree": Event(),
}

HOST = Host(
    id="devin",
    title="Devin",
    version="3000.15.14",
    package=__package__,
    folder=".devin",
    plugin_folder=".devin-plugin",
    user_folder=UserFolder("devin", in_config_folder=True),
    own=Places(folders=(".devin", ".devin-plugin", ".cognition")),
    also_reads=Places(folders=(".agents",), files=(".mcp.json",), instruction_files=("AGENTS.md", "AGENT.md")),
    skill_keys=("subagent", "triggers", "permissions"),
    checks_published_skills=True,
    tools=ToolFacts(
        names=_LIST_NAMES,
        # Sources disagree on whether hooks see the glob tool as glob or as find_file_by_name, so both count.
        hook_names=(*_LIST_NAMES, *_RUN_TIME_NAMES),
        by_role=_BY_ROLE,
        hook_by_role=_BY_ROLE
        | {"glob": "glob|find_file_by_name", "fetch": "webfetch", "agent": "run_subagent", "skill": "skill"},
        unverified=(
            *(name for name in _RUN_TIME_NAMES if name not in _DROPPED_FROM_LISTS),
            *("Edit", "Write", "Glob", "Exec", "WebFetch"),
        ),
        editing=("edit", "write"),
        shell=("exec",),
        web=("web_search",),
        shown=_LIST_NAMES,
    ),
    skills=SkillFacts(
        deny_path=("permissions", "deny"),
        confinement="Set agent to a subagent without them, such as subagent_explore",
        read_only_advice="List the tools that it needs in allowed-tools",
        unknown_subagent_effect="needs one of that name to run the skill",
        agent_conflict=(
            "subagent is false, but agent is set",
            "runs the skill as a subagent all the same",
            "Remove one",
        ),
        model_aliases=("opus", "sonnet", "swe", "codex", "gemini", "gpt", "adaptive", "claude", "haiku"),
        checks_calls=True,
    ),
    hooks=HookFacts(
        events=with_meanings(_EVENTS, COMMON_MEANINGS) | CASCADE_EVENTS,
        earlier_events=tuple(CASCADE_EVENTS),
        keys=HandlerKeys(background=None),
        unknown_event_voids=True,
        also_runs_hooks_in=(".claude",),
        root_expression='"$DEVIN_PROJECT_DIR"',
        project_variables=("DEVIN_PROJECT_DIR",),
        plugin_variables=("DEVIN_PLUGIN_ROOT", "CLAUDE_PLUGIN_ROOT"),
    ),
    mcp=McpFacts(
        unexpanded=(
            Unexpanded(("headers",), r"\$([A-Z_][A-Z\d_]+)\b", r"Write ${\1}"),
            Unexpanded(("headers",), r"(?<!\$)\{env:(\w+)\}", r"Write ${env:\1}"),
        ),
        credential_advice="write ${NAME} in its place",
    ),
)
