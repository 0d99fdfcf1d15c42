"""What Claude Code sends to a hook, and what it makes of the answer. tests/hosts/test_guards.py checks it."""

from engram_lint.model.hook_protocol import (
    BEHAVIOR,
    DECISION,
    DISCONTINUE,
    PERMISSION_DECISION,
    SPECIFIC_CONTEXT,
    UPDATED_INPUT,
    EventProtocol,
    HookProtocol,
    Input,
    Setting,
    tool_inputs,
)

_TOOL = tool_inputs("tool_name", "tool_input", "file_path")
_FILE_TOOLS = ("Read", "Edit", "MultiEdit", "Write")
_CONTEXT = (SPECIFIC_CONTEXT,)
_DECISIONS = {"decision": ("block", "approve")}
_STOP = EventProtocol(
    blocking_statuses=(2,),
    verdicts=(DECISION,),
    context=_CONTEXT,
    drops_plain_text=True,
    choices=_DECISIONS,
    forgives_missing_script=True,
)

PROTOCOL = HookProtocol(
    events={
        "PreToolUse": EventProtocol(
            blocking_statuses=(2,),
            verdicts=(PERMISSION_DECISION, DECISION),
            inputs=_TOOL,
            absent_fields={"tool_response": "tool_input"},
            context=_CONTEXT,
            drops_plain_text=True,
            choices=_DECISIONS,
            may_approve=True,
            new_input=(UPDATED_INPUT,),
        ),
        "PermissionRequest": EventProtocol(verdicts=(BEHAVIOR,), inputs=_TOOL),
        "PostToolUse": EventProtocol(
            blocking_statuses=(2,),
            verdicts=(DECISION, DISCONTINUE),
            inputs=_TOOL | {Input.RESULT: "tool_response"},
            in_root_after=("EnterWorktree",),
            context=_CONTEXT,
            drops_plain_text=True,
        ),
        "PostToolUseFailure": EventProtocol(
            blocking_statuses=(2,), verdicts=None, inputs=_TOOL, absent_fields={"tool_response": "error"}
        ),
        "UserPromptSubmit": EventProtocol(
            blocking_statuses=(2,),
            verdicts=(DECISION, DISCONTINUE),
            inputs={Input.PROMPT: "prompt"},
            shows_plain_text=True,
            context=_CONTEXT,
            choices=_DECISIONS,
        ),
        "SessionStart": EventProtocol(
            verdicts=None, context=_CONTEXT, shows_plain_text=True, cannot_block=True, leaves_root_on="compact"
        ),
        "Setup": EventProtocol(verdicts=None, starts_in_root=True),
        "Stop": _STOP,
    },
    reason_is_stderr=True,
    json_needs_stdout=True,
    json_stands_alone=True,
    event_name="right",
    fails_closed=Setting("onFailure", "block"),
    wakes_later=Setting("asyncRewake", True),
    file_tools=_FILE_TOOLS,
    tool_arguments=(
        {"Bash": "command", "NotebookEdit": "notebook_path"} | dict.fromkeys(_FILE_TOOLS, "file_path"),
        {"Write": "content", "Edit": "new_string"},
    ),
    runs_in_sh=True,
    returns_to_root_with="CLAUDE_BASH_MAINTAIN_PROJECT_WORKING_DIR",
)
