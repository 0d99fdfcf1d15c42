"""Hook output that Codex cuts or refuses."""

from collections.abc import Iterator

from engram_lint.analysis.outputs import json_in, output_of
from engram_lint.analysis.scripts import hook_commands
from engram_lint.hosts.codex.facts import BYTES_PER_TOKEN
from engram_lint.model import Defect, Related, Setup
from engram_lint.syntax.document import first_line


def output_too_large(setup: Setup) -> Iterator[Defect]:
    for hook, command in hook_commands(setup):
        output = output_of(setup, hook)
        if output and output.limit is not None and output.size > output.limit:
            fault = (
                f"the hook prints {output.size:,} bytes, {output.size - output.limit:,} over the limit "
                f"of {output.limit:,}"
            )
            advice = f"Print less, or set additionalContextLimit to {-(-output.size // BYTES_PER_TOKEN)} or more"
            related = tuple(Related(first_line(source), "printed by the hook") for source in output.files)
            defect = Defect(command.place, fault, "removes the middle of the text", advice, related=related)
            yield defect._replace(amount=output.size, measured=tuple(output.files))


def output_rejected(setup: Setup) -> Iterator[Defect]:
    for hook, command in hook_commands(setup):
        output = output_of(setup, hook)
        if output and (problem := _rejection(hook.event, output.text)):
            yield Defect(command.place, problem[0], "marks the hook as failed and uses none of its output", problem[1])


def _rejection(event: str, text: str) -> tuple[str, str] | None:
    match event, json_in(text):
        case "SessionStart", {"additionalContext": _}:
            return (
                "additionalContext is at the top level of the output",
                "Put it in hookSpecificOutput, beside hookEventName",
            )
        case "SessionStart", {"hookSpecificOutput": dict(specific)} if "hookEventName" not in specific:
            return "hookSpecificOutput has no hookEventName", 'Add "hookEventName": "SessionStart"'
        case "SessionStart", parsed if text[0] in "[{" and not isinstance(parsed, dict):
            return f"the output starts with {text[0]}, so it is taken for JSON", "Start it with a word"
        case "PreToolUse", {"hookSpecificOutput": {"permissionDecision": "ask"}}:
            return 'permissionDecision is "ask", which lets the call go ahead', 'Print "deny", with a reason'
        case "Stop", parsed if not isinstance(parsed, dict):
            return "a Stop hook prints plain text", "Print JSON, or send the text to standard error"
    return None
