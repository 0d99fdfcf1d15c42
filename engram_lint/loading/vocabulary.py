"""Words that authors carry from host to host. An unknown name is a fault only if it is one, or a near miss."""

import re
from collections.abc import Iterable, Mapping
from typing import NamedTuple

from engram_lint.model.facts import Event, Moment
from engram_lint.text import lazy
from engram_lint.text.wording import folded, near_miss

_TOOLS_BY_ROLE = {
    "shell": "bash shell exec exec_command execute terminal run_command run_shell_command run_terminal_cmd local_shell",
    "read": "read read_file view view_file notebook_read",
    "edit": "edit multi_edit apply_patch apply edit_file edit_files str_replace replace patch",
    "write": "write write_file create_file",
    "grep": "grep search grep_search search_files",
    "glob": "glob ls list_dir list_directory find_file_by_name",
    "fetch": "web_fetch fetch",
    "search": "web_search",
    "agent": "task agent run_subagent spawn_agent",
    "skill": "skill",
}
_TOOL_ROLES = {folded(word): role for role, words in _TOOLS_BY_ROLE.items() for word in words.split()}

# The events of all hosts that we know of, including those that we do not model.
_EVENTS_BY_MEANING = {
    Moment.BEFORE_TOOL: "PreToolUse BeforeTool beforeShellExecution beforeMCPExecution beforeReadFile pre_run_command "
    "pre_write_code pre_read_code pre_mcp_tool_use BeforeToolUse",
    Moment.AFTER_TOOL: "PostToolUse AfterTool afterFileEdit afterShellExecution afterMCPExecution post_run_command "
    "post_write_code post_read_code post_mcp_tool_use AfterToolUse",
    Moment.PROMPT: "UserPromptSubmit BeforeAgent beforeSubmitPrompt userPromptSubmitted pre_user_prompt",
    Moment.STOP: "Stop AfterAgent agentStop afterAgentResponse post_cascade_response",
    Moment.BEFORE_COMPACTION: "PreCompact PreCompress",
    Moment.AFTER_COMPACTION: "PostCompaction",
    Moment.OTHER: "Notification PostToolUseFailure PermissionDenied PostToolBatch TeammateIdle TaskCreated "
    "TaskCompleted Setup UserPromptExpansion StopFailure ConfigChange InstructionsLoaded DirectoryAdded Elicitation "
    "ElicitationResult FileChanged CwdChanged WorktreeCreate WorktreeRemove MessageDisplay PreModelSwitch "
    "PostModelSwitch PreSkillShellCommand PreModelRequest PostModelRequest ContextInput BeforeModel AfterModel "
    "errorOccurred",
}
_EVENT_MEANINGS = {folded(word): meaning for meaning, words in _EVENTS_BY_MEANING.items() for word in words.split()}
_CALLS = r"(?:git)?(?:commit|push)|(?:file)?(?:edit|write|read|save|create)(?:file)?|bash|shell|exec|tool(?:call|run)?"
_GUESSED_EVENTS = {
    Moment.BEFORE_TOOL: rf"(?:pre|before)(?:{_CALLS})",
    Moment.AFTER_TOOL: rf"(?:post|after|on)(?:{_CALLS})",
    Moment.PROMPT: r"(?:pre|before|on)(?:user)?prompt(?:submit)?|(?:pre|before|on)?user(?:message|prompt|input)",
    Moment.SESSION_START: r"(?:pre|before)session|on(?:session)?start(?:up)?|startup",
    Moment.STOP: r"(?:post|after|on)response|onstop",
}

MODEL_ALIASES = ("sonnet", "opus", "haiku", "fable", "swe", "codex", "gemini", "gpt", "adaptive")
# What a text may call the agent that reads it.
AGENT_NAMES = "claude|codex|devin|gemini|copilot"
INSTRUCTION_FILES = ("AGENTS.md", "CLAUDE.md", "GEMINI.md")
PLUGIN_VARIABLES = ("CLAUDE_PLUGIN_ROOT", "PLUGIN_ROOT", "CLAUDE_PLUGIN_DATA", "DEVIN_PLUGIN_ROOT")
# Input comes as JSON on standard input. Guides and models keep inventing variables for it.
INPUT_VARIABLE = lazy.pattern(
    r"(?:CLAUDE|CODEX|DEVIN|GEMINI|COPILOT|CURSOR)_(?:FILE_PATHS?|TOOL_\w+|(?:BASH_)?COMMAND|USER_PROMPT|HOOK_INPUT"
    r"|(?:CHANGED|EDITED|MODIFIED|TARGET|CURRENT)_FILES?|FILES?|FILE_?NAME)"
    r"|TOOL_(?:INPUT|NAME|OUTPUT)\w*"
)


class Slip(NamedTuple):
    """A name that is evidently wrong, and the host's own word for it, if it has one."""

    meant: str | None


def is_instruction_file(name: str) -> bool:
    """In capitals or not."""
    return name.lower() in map(str.lower, INSTRUCTION_FILES)


def role_of(tool: str) -> str | None:
    return _TOOL_ROLES.get(folded(tool))


def tool_slip(name: str, names: Iterable[str], by_role: Mapping[str, str]) -> Slip | None:
    """None for a name that is merely unknown: each release of a host brings new tools."""
    if role := role_of(name):
        return Slip(by_role.get(role))
    meant = near_miss(name, names)
    return Slip(meant) if meant else None


def event_slip(name: str, events: Mapping[str, Event]) -> Slip | None:
    meaning = _EVENT_MEANINGS.get(folded(name))
    if meaning is None:
        meant = near_miss(name, events)
        return Slip(meant) if meant else _guessed_event(name, events)
    for known in events:
        if folded(known) == folded(name):
            return Slip(known)
    for known, event in events.items():
        if event.meaning is meaning and meaning is not Moment.OTHER:
            return Slip(known)
    return Slip(None)


def _guessed_event(name: str, events: Mapping[str, Event]) -> Slip | None:
    """A name that is made up for a moment that hosts already have an event for, so that no release will add it."""
    for meaning, pattern in _GUESSED_EVENTS.items():
        if re.fullmatch(pattern, folded(name)):
            meant = next((known for known, event in events.items() if event.meaning is meaning), None)
            # An event for every tool needs a matcher too, so the new name alone would do something else.
            return Slip(None if meaning in (Moment.BEFORE_TOOL, Moment.AFTER_TOOL) else meant)
    return None
