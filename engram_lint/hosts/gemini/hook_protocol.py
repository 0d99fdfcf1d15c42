"""What Gemini CLI sends to a hook, and what it makes of the answer. tests/hosts/test_guards.py checks it."""

from engram_lint.model.hook_protocol import (
    DECISION,
    DISCONTINUE,
    SPECIFIC_CONTEXT,
    EventProtocol,
    HookProtocol,
    Input,
    tool_inputs,
)

_TOOL = tool_inputs("tool_name", "tool_input", "file_path")
_CONTEXT = (SPECIFIC_CONTEXT,)
_FAILURES = range(2, 256)
_DECISION = DECISION._replace(values=("deny", "block"))

PROTOCOL = HookProtocol(
    events={
        "BeforeTool": EventProtocol(
            blocking_statuses=_FAILURES,
            verdicts=(_DECISION._replace(values=("deny", "block", "ask")), DISCONTINUE),
            inputs=_TOOL,
            new_input=("hookSpecificOutput.tool_input",),
        ),
        "AfterTool": EventProtocol(
            blocking_statuses=_FAILURES,
            verdicts=(_DECISION, DISCONTINUE),
            inputs=_TOOL | {Input.RESULT: "tool_response"},
            context=_CONTEXT,
            drops_plain_text=True,
        ),
        "BeforeAgent": EventProtocol(
            blocking_statuses=_FAILURES,
            verdicts=(_DECISION, DISCONTINUE),
            inputs={Input.PROMPT: "prompt"},
            context=_CONTEXT,
        ),
        "AfterAgent": EventProtocol(blocking_statuses=_FAILURES, verdicts=(_DECISION,)),
        "SessionStart": EventProtocol(verdicts=None, context=_CONTEXT, drops_plain_text=True),
    },
    status_needs="plain text",
    json_stands_alone=True,
    quotes_root=True,
    own_tool_names_on=("BeforeTool", "AfterTool"),
)
