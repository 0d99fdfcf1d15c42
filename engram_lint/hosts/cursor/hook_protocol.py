"""What Cursor sends to a hook, and what it makes of the answer, from its manual and from published tests.

Cursor honours its own JSON and Claude Code's. No source says which JSON it ignores, so none is reported.
"""

from engram_lint.model.hook_protocol import (
    SPECIFIC_CONTEXT,
    UPDATED_INPUT,
    EventProtocol,
    HookProtocol,
    Input,
    Setting,
    tool_inputs,
)


def _guard(inputs: dict[Input, str]) -> EventProtocol:
    return EventProtocol(blocking_statuses=(2,), verdicts=None, inputs=inputs)


def _observer(inputs: dict[Input, str]) -> EventProtocol:
    return EventProtocol(verdicts=None, inputs=inputs)


_TOOL = tool_inputs("tool_name", "tool_input", "file_path")
_MCP_TOOL = {Input.TOOL_NAME: "tool_name", Input.ARGUMENTS: "tool_input"}

PROTOCOL = HookProtocol(
    events={
        "preToolUse": _guard(_TOOL)._replace(new_input=("updated_input", UPDATED_INPUT)),
        "beforeMCPExecution": _guard(_MCP_TOOL),
        "beforeShellExecution": _guard({Input.COMMAND: "command"}),
        "beforeReadFile": _guard({Input.FILE: "file_path"}),
        "beforeSubmitPrompt": _guard({Input.PROMPT: "prompt"}),
        "beforeTabFileRead": _guard({Input.FILE: "file_path"}),
        "sessionStart": EventProtocol(
            verdicts=None, context=("additional_context", SPECIFIC_CONTEXT), drops_plain_text=True
        ),
        "postToolUse": _observer(_TOOL),
        "afterMCPExecution": _observer(_MCP_TOOL),
        "afterShellExecution": _observer({Input.COMMAND: "command"}),
        "afterFileEdit": _observer({Input.FILE: "file_path"}),
        "afterTabFileEdit": _observer({Input.FILE: "file_path"}),
    },
    fails_closed=Setting("failClosed", True),
    own_tool_names_on=("preToolUse", "postToolUse"),
)
