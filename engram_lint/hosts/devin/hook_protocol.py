"""What Devin sends to a hook, and what it makes of the answer, from its manual and a published capture.

Devin honours its own JSON and Claude Code's. No source says which JSON it ignores, so none is reported.
"""

from engram_lint.model.hook_protocol import UPDATED_INPUT, EventProtocol, HookProtocol, Input, Setting, tool_inputs

_TOOL = tool_inputs("tool_name", "tool_input", "file_path")


def _cascade_guard(wanted: Input, field: str) -> EventProtocol:
    return EventProtocol(blocking_statuses=(2,), verdicts=None, inputs={wanted: f"tool_info.{field}"})


PROTOCOL = HookProtocol(
    events={
        "PreToolUse": EventProtocol(blocking_statuses=(2,), verdicts=None, inputs=_TOOL, new_input=(UPDATED_INPUT,)),
        "PostToolUse": EventProtocol(
            blocking_statuses=(2,), verdicts=None, inputs=_TOOL | {Input.RESULT: "tool_response"}
        ),
        "UserPromptSubmit": EventProtocol(blocking_statuses=(2,), verdicts=None),
        "Stop": EventProtocol(blocking_statuses=(2,), verdicts=None),
        "pre_run_command": _cascade_guard(Input.COMMAND, "command_line"),
        "pre_read_code": _cascade_guard(Input.FILE, "file_path"),
        "pre_write_code": _cascade_guard(Input.FILE, "file_path"),
    },
    fails_closed=Setting("fail_closed", True),
    own_tool_names_on=("PreToolUse", "PostToolUse"),
)
