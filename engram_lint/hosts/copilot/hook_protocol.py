"""What Copilot CLI sends to a hook, and what it makes of the answer. tests/hosts/test_guards.py checks it.

An event that is spelled with a capital gets Claude Code's field names.
"""

from engram_lint.hosts.copilot.facts import CLI, VS_CODE
from engram_lint.model.hook_protocol import (
    DECISION,
    PERMISSION_DECISION,
    SPECIFIC_CONTEXT,
    UPDATED_INPUT,
    EventProtocol,
    HookProtocol,
    Input,
    Sibling,
    Verdict,
    tool_inputs,
)

_OWN_INPUTS = tool_inputs("toolName", "toolArgs", "path")
_CLAUDE_INPUTS = tool_inputs("tool_name", "tool_input", "path")
_EDITOR_TOOLS = tuple(
    "run_in_terminal replace_string_in_file multi_replace_string_in_file insert_edit_into_file create_file "
    "editFiles createFile runInTerminal runTerminalCommand".split()
)
_CONTEXT = ("additionalContext",)
_PERMISSION = Verdict("permissionDecision", ("deny", "ask"), "permissionDecisionReason")

_BEFORE_TOOL = EventProtocol(
    blocking_statuses=range(1, 256),
    verdicts=(_PERMISSION,),
    inputs=_OWN_INPUTS,
    context=_CONTEXT,
    drops_plain_text=True,
    may_approve=True,
    new_input=("modifiedArgs",),
)
_AFTER_TOOL = EventProtocol(
    verdicts=(DECISION,), inputs=_OWN_INPUTS | {Input.RESULT: "toolResult"}, context=_CONTEXT, drops_plain_text=True
)
_PROMPT = EventProtocol(verdicts=(DECISION,), inputs={Input.PROMPT: "prompt"}, context=_CONTEXT, drops_plain_text=True)
_START = EventProtocol(verdicts=None, context=_CONTEXT, drops_plain_text=True)
_STOP = EventProtocol(verdicts=(DECISION,))

PROTOCOL = HookProtocol(
    events={
        "preToolUse": _BEFORE_TOOL,
        "PreToolUse": _BEFORE_TOOL._replace(
            verdicts=(_PERMISSION, PERMISSION_DECISION),
            inputs=_CLAUDE_INPUTS,
            new_input=("modifiedArgs", UPDATED_INPUT),
            tool_names_of="Claude Code",
            context=(*_CONTEXT, SPECIFIC_CONTEXT),
        ),
        "postToolUse": _AFTER_TOOL,
        "PostToolUse": _AFTER_TOOL._replace(
            inputs=_CLAUDE_INPUTS | {Input.RESULT: "tool_result"}, tool_names_of="Claude Code"
        ),
        **dict.fromkeys(("userPromptSubmitted", "UserPromptSubmit"), _PROMPT),
        **dict.fromkeys(("sessionStart", "SessionStart"), _START),
        **dict.fromkeys(("agentStop", "Stop"), _STOP),
    },
    actor=CLI,
    sibling=Sibling(VS_CODE, _EDITOR_TOOLS),
    json_needs_stdout=True,
    json_stands_alone=True,
    own_tool_names_on=("preToolUse", "postToolUse"),
)
