"""Finds a hook that looks for its input where none arrives: in a wrong field, a variable or an argument."""

import re
from collections.abc import Iterator

from engram_lint.analysis.guards.answers import Flaw
from engram_lint.analysis.guards.guard import Guard
from engram_lint.analysis.guards.program import Program, Use
from engram_lint.loading.vocabulary import INPUT_VARIABLE
from engram_lint.model import Defect
from engram_lint.model.hook_protocol import Input
from engram_lint.repository import Span
from engram_lint.syntax.document import Edit
from engram_lint.syntax.regex_dialects import alternatives
from engram_lint.text.wording import listed

# The names under which scripts look for each input: one host's or another's, and those that guides made up.
# Hosts keep adding fields, so a name that is not here is never called wrong.
_NAMES = {
    Input.TOOL_NAME: ("tool_name", "toolName", "tool"),
    Input.ARGUMENTS: tuple("tool_input toolInput toolArgs tool_args input parameters params arguments args".split()),
    Input.COMMAND: ("command", "tool_input.command"),
    Input.FILE: ("file_path", "filePath", "tool_input.file_path", "toolArgs.file_path"),
    Input.RESULT: ("tool_response", "toolResult", "tool_result", "tool_output"),
    Input.PROMPT: ("prompt", "user_prompt", "userPrompt", "user_input", "user_message", "input"),
}
# Other tools do have such arguments, so these are wrong only where the matcher selects nothing but file tools.
_FILE_ARGUMENTS = ("path", "filePath", "filepath", "file", "filename")
_INPUT_NAME = re.compile(
    r"(?i)(?:\w*_)?(?:file|path|filepath|command|cmd|prompt|input|tool|tool_?name|json|payload|target)"
)
_WRONG_PLACE = "sends no such field, so it is always empty"


def missing_inputs(guard: Guard) -> Iterator[Defect]:
    if guard.program.delegates or not guard.event.inputs or not guard.launch.gets_input:
        return
    # Several wrong guesses at one field have one fix.
    advised: set[str] = set()
    for use in guard.program.fields:
        flaw = _wrong_field(guard, use) or _of_another_tool(guard, use) or _of_another_event(guard, use)
        if flaw and flaw.advice not in advised:
            advised.add(flaw.advice)
            yield flaw.as_defect(guard, _effect_of_wrong_field(guard))
    if not guard.program.may_read_stdin:
        yield from _unset_input(guard)


def _effect_of_wrong_field(guard: Guard) -> str:
    if 1 in guard.event.blocking_statuses:
        return "sends no such field here, so it is empty, or the script fails on it and every call is denied"
    return _WRONG_PLACE


def _wrong_field(guard: Guard, use: Use) -> Flaw | None:
    for wanted, names in _NAMES.items():
        for name in (*names, *_guessed_file_fields(guard, wanted)):
            if _starts(use.name, name) and (flaw := _wrong_name(guard, use, name, wanted)):
                return flaw
    return None


def _wrong_name(guard: Guard, use: Use, name: str, wanted: Input) -> Flaw | None:
    event = guard.event
    fault = f"the script takes {wanted.value} from the field {name}"
    if wanted in event.missing_inputs and not _may_serve_other_tools(guard):
        return Flaw(use.span, fault, event.missing_inputs[wanted])
    right = event.inputs.get(wanted)
    if right is None or name == right or _also_reads(guard.program, right, name):
        return None
    if any(other.inputs.get(wanted) == name for other in guard.other_events):
        return None
    for spelling, other in guard.protocol.events.items():
        # A new name in the script would break it in the host's other programs, and the tools' names differ too.
        is_respelled = spelling.lower() == guard.hook.event.lower() and other.inputs.get(wanted) == name
        if is_respelled and _reads_arguments_only_from(guard, other.inputs.get(Input.ARGUMENTS)):
            advice = f"Write the event as {spelling}, which gets {name}"
            if guard.hook.matcher and other.tool_names_of:
                advice += f", and whose matcher takes {other.tool_names_of}'s names for tools"
            return Flaw(use.span, fault, advice)
    return Flaw(use.span, fault, f"Read {right}", _renames(guard, name, right))


def _reads_arguments_only_from(guard: Guard, field: str | None) -> bool:
    """If not, the event's other spelling would mend one field and leave the script without another."""
    read = {name for name in _NAMES[Input.ARGUMENTS] for use in guard.program.fields if _starts(use.name, name)}
    return not read or field in read


def _of_another_tool(guard: Guard, use: Use) -> Flaw | None:
    owner, _, key = use.name.partition(".")
    tools = _tools_selected(guard)
    if not tools or owner != guard.event.inputs.get(Input.ARGUMENTS):
        return None
    for by_tool in guard.protocol.tool_arguments:
        is_for_this_job = key in by_tool.values() or (key == "cmd" and "command" in by_tool.values())
        if not is_for_this_job or not all(tool in by_tool for tool in tools):
            continue
        sent = sorted({by_tool[tool] for tool in tools})
        if not any(guard.program.names_key(right) for right in sent):
            fault = f"the script reads {use.name} in a hook for {listed(tools)}"
            return Flaw(
                use.span, fault, f"Read {listed([f'{owner}.{right}' for right in sent])}, or change the matcher"
            )
    return None


def _of_another_event(guard: Guard, use: Use) -> Flaw | None:
    nearest = guard.event.absent_fields.get(use.name.partition(".")[0])
    if nearest is None or guard.is_shared or guard.program.names_key(nearest):
        return None
    fault = f"the script reads {use.name.partition('.')[0]} in a {guard.hook.event} hook"
    return Flaw(use.span, fault, f"Read {nearest}, or move the hook to another event")


def _tools_selected(guard: Guard) -> list[str]:
    """Nothing, unless the matcher is a plain list of names."""
    branches = alternatives(guard.hook.matcher.text) if guard.hook.matcher else []
    if not all(re.fullmatch(r"[\w, ]+", branch) for branch in branches):
        return []
    return list(filter(guard.hook.fires_for, re.findall(r"\w+", " ".join(branches))))


def _also_reads(program: Program, right: str, wrong: str) -> bool:
    """A script that knows the right name too is written for several hosts or releases."""
    new_keys = [key for key in right.split(".") if key not in wrong.split(".")]
    if new_keys:
        return program.names_key(new_keys[0])
    # The right path is a part of the wrong one, so only a further use of its key shows that both are tried.
    wrong_uses = [use for use in program.fields if use.name == wrong]
    return len(re.findall(rf"""[."']{right}\b""", program.code)) > len(wrong_uses)


def _starts(path: str, name: str) -> bool:
    return path == name or path.startswith(name + ".")


def _guessed_file_fields(guard: Guard, wanted: Input) -> list[str]:
    if wanted is Input.FILE and list(guard.event.inputs) == [Input.FILE]:
        # The event itself is about one file.
        return list(_FILE_ARGUMENTS)
    tools = _tools_selected(guard)
    if wanted is not Input.FILE or not tools or not set(tools) <= set(guard.protocol.file_tools):
        return []
    return [f"{guard.event.inputs[Input.ARGUMENTS]}.{key}" for key in _FILE_ARGUMENTS] + ["path"]


def _may_serve_other_tools(guard: Guard) -> bool:
    """Whether the script reads a patch too, or the hook is for MCP tools, whose arguments have any names."""
    is_for_servers = guard.hook.matcher is not None and "mcp" in guard.hook.matcher.text
    return is_for_servers or guard.program.names_key("command") or "patch" in guard.program.code.lower()


def _renames(guard: Guard, name: str, right: str) -> tuple[Edit, ...]:
    """Where a path is written with dots, as in jq and JavaScript, or is one key that becomes another."""
    code, edits = guard.program.code, []
    for use in guard.program.fields:
        if not _starts(use.name, name):
            continue
        dotted_start = use.span.end - len(use.name)
        if code[dotted_start - 1 : use.span.end] == f".{use.name}":
            edits.append(Edit(Span(dotted_start, dotted_start + len(name)), right))
        elif use.name == name and name.count(".") == right.count(".") and code[use.span.start] in "\"'":
            edits.append(Edit(Span(use.span.start + 1, use.span.end - 1), right.rpartition(".")[2]))
    return tuple(edits)


def _unset_input(guard: Guard) -> Iterator[Defect]:
    advice = guard.event.how_to_read
    # A variable in the command itself has a rule of its own.
    variables = [] if guard.program is guard.shell else guard.program.variables
    for use in variables:
        if (INPUT_VARIABLE.fullmatch(use.name) or use.name == "ARGUMENTS") and f"{use.name}=" not in guard.command.text:
            if use.name.endswith("TOOL_NAME") and (field := guard.event.inputs.get(Input.TOOL_NAME)):
                advice = advice.replace("Read ", f"Read {field} and ", 1)
            flaw = Flaw(use.span, f"the script takes its input from ${use.name}", advice)
            yield flaw.as_defect(guard, "sets no such variable")
            return
    if guard.has_arguments or "set -- " in guard.program.code:
        return
    for use in guard.program.arguments:
        if not use.name or _INPUT_NAME.fullmatch(use.name):
            flaw = Flaw(use.span, f"the script takes {use.name or 'its input'} from its first argument", advice)
            yield flaw.as_defect(guard, "passes none")
            return
