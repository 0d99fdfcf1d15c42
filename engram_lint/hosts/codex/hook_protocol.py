"""What Codex sends to a hook, and what it makes of the answer. tests/hosts/test_guards.py checks it."""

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

_TOOL = tool_inputs("tool_name", "tool_input", file_key=None)
_NO_FILE = {Input.FILE: "An edit arrives as a patch in tool_input.command: take the paths from its *** lines"}
_CONTEXT = (SPECIFIC_CONTEXT,)
_DECISION = DECISION._replace(needs_reason=True)
_KEYS = ("continue", "stopReason", "suppressOutput", "systemMessage", "decision", "reason", "hookSpecificOutput")
_BEFORE_TOOL_KEYS = (
    "hookEventName",
    "permissionDecision",
    "permissionDecisionReason",
    "updatedInput",
    "additionalContext",
)

PROTOCOL = HookProtocol(
    events={
        "PreToolUse": EventProtocol(
            blocking_statuses=(2,),
            verdicts=(PERMISSION_DECISION._replace(values=("deny",), needs_reason=True), _DECISION),
            inputs=_TOOL,
            missing_inputs=_NO_FILE,
            context=_CONTEXT,
            drops_plain_text=True,
            choices={"decision": ("block", "approve"), "suppressOutput": (False,), "continue": (True,)},
            closed_objects={"": _KEYS, "hookSpecificOutput": _BEFORE_TOOL_KEYS},
            new_input=(UPDATED_INPUT,),
        ),
        "PermissionRequest": EventProtocol(
            blocking_statuses=(2,), verdicts=(BEHAVIOR,), inputs=_TOOL, missing_inputs=_NO_FILE
        ),
        "PostToolUse": EventProtocol(
            blocking_statuses=(2,),
            verdicts=(DECISION, DISCONTINUE),
            inputs=_TOOL | {Input.RESULT: "tool_response"},
            missing_inputs=_NO_FILE,
            context=_CONTEXT,
            drops_plain_text=True,
        ),
        "UserPromptSubmit": EventProtocol(
            blocking_statuses=(2,),
            verdicts=(_DECISION, DISCONTINUE),
            inputs={Input.PROMPT: "prompt"},
            context=_CONTEXT,
            closed_objects={"": _KEYS},
        ),
        "SessionStart": EventProtocol(verdicts=None, context=_CONTEXT, closed_objects={"": _KEYS}),
        "Stop": EventProtocol(
            blocking_statuses=(2,), verdicts=(_DECISION,), drops_plain_text=True, closed_objects={"": _KEYS}
        ),
    },
    status_needs="stderr",
    reason_is_stderr=True,
    json_needs_exit_0=True,
    json_needs_stdout=True,
    json_stands_alone=True,
    event_name="present",
    fails_closed=Setting("onFailure", "block"),
)
