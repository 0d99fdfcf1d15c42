"""Holds the JSON that a hook prints against its host's protocol."""

import json
import re
from typing import Any, NamedTuple

from engram_lint.analysis.guards.guard import Guard
from engram_lint.analysis.guards.program import Output, Program, Stream, encloses
from engram_lint.analysis.guards.values import UNKNOWN, Value, value_at
from engram_lint.model import Defect
from engram_lint.model.hook_protocol import EVENT_NAME, Scalar
from engram_lint.repository import Span
from engram_lint.syntax.document import Edit
from engram_lint.text.wording import quote

_SPECIFIC, _, _EVENT_KEY = EVENT_NAME.partition(".")


class Flaw(NamedTuple):
    """Why something in a program has no effect."""

    span: Span
    fault: str
    advice: str
    edits: tuple[Edit, ...] = ()

    def as_defect(self, guard: Guard, effect: str) -> Defect:
        fix = guard.code.fix(self.advice, self.edits)
        return guard.defect(guard.code.place(self.span), self.fault, effect, self.advice, fix)


def shown(value: Value) -> str:
    return quote(value.replace(UNKNOWN, "...")) if isinstance(value, str) else json.dumps(value, default=str)


def may_be(value: Value, choices: tuple[Scalar, ...]) -> bool:
    return value in choices or (isinstance(value, str) and UNKNOWN in value)


def sample(guard: Guard, members: dict[str, Scalar]) -> str:
    """JSON with these members, each at its dotted path, as this host and event want it."""
    if guard.protocol.event_name != "optional" and any(path.startswith(_SPECIFIC) for path in members):
        members = {EVENT_NAME: guard.hook.event} | members
    root: dict[str, Any] = {}
    for path, value in members.items():
        *above, key = path.split(".")
        owner = root
        for step in above:
            owner = owner.setdefault(step, {})
        owner[key] = value
    return json.dumps(root)


def why_unread(guard: Guard, output: Output) -> Flaw | None:
    """What makes the host discard a JSON output whole, whatever it says."""
    protocol = guard.protocol
    if protocol.json_needs_stdout and output.stream is Stream.STDERR:
        return Flaw(output.span, "the JSON goes to standard error", "Print it to standard output")
    if protocol.json_stands_alone and (other := _printed_with(output, guard.program)):
        edits = (other.to_stderr,) if other.to_stderr and other.is_plain else ()
        return Flaw(other.span, "this is printed beside the JSON", "Send it to standard error", edits)
    return _event_name_flaw(guard, output) or _member_flaw(guard, output)


def _printed_with(output: Output, program: Program) -> Output | None:
    """Something else that is on the same stream whenever the output is."""
    is_earlier = True
    for other in program.outputs:
        if other is output:
            is_earlier = False
        elif other.stream is output.stream and (other.is_plain or other.json is not None):
            # A later line of the top level is skipped by any exit before it.
            is_beside = is_earlier or other.branch == output.branch != ()
            if is_beside and encloses(other.branch, output.branch) and set(output.endings) <= set(other.endings):
                return other
    return None


def _event_name_flaw(guard: Guard, output: Output) -> Flaw | None:
    event, program = guard.hook.event, guard.program
    if guard.protocol.event_name == "optional" or not isinstance(value_at(output.json, _SPECIFIC), dict):
        return None
    name = value_at(output.json, EVENT_NAME)
    if name is None:
        span = program.find(_SPECIFIC, output.span)
        fault = f"{_SPECIFIC} has no {_EVENT_KEY}"
        return Flaw(span, fault, f'Add "{_EVENT_KEY}": "{event}" to it', _event_name_edits(guard, span))
    if guard.protocol.event_name == "right" and not may_be(name, (event,)) and not guard.is_shared:
        span = program.find(str(name), output.span)
        edits = (Edit(span, event),) if span != output.span else ()
        return Flaw(span, f"{_EVENT_KEY} is {shown(name)} in a {event} hook", f'Write "{event}"', edits)
    return None


def _event_name_edits(guard: Guard, key: Span) -> tuple[Edit, ...]:
    """Add the member in the quotes that its neighbours have, which are right for the language around it."""
    opening = re.compile(r"""(\\?["']|)\s*:\s*\{(\s*)""").match(guard.program.code, key.end)
    string = re.compile(r"""\\?["']""").search(guard.program.code, key.end)
    if opening is None or string is None:
        return ()
    around_key, around_value = opening[1], opening[1] or string[0]
    member = f"{around_key}{_EVENT_KEY}{around_key}: {around_value}{guard.hook.event}{around_value}, "
    return (Edit(Span(opening.end(), opening.end()), member),)


def _member_flaw(guard: Guard, output: Output) -> Flaw | None:
    program = guard.program
    for path, choices in guard.event.choices.items():
        value, key = value_at(output.json, path), path.rpartition(".")[2]
        if value is not None and not may_be(value, choices):
            fault = f"{key} is {shown(value)}, which voids the whole output"
            return Flaw(program.find(key, output.span), fault, f"Remove {key}")
    for path, known in guard.event.closed_objects.items():
        members = value_at(output.json, path) if path else output.json
        if not isinstance(members, dict):
            continue
        for key in members:
            if key not in known and UNKNOWN not in key:
                fault = f"the unknown key {quote(key)} voids the whole output"
                return Flaw(program.find(key, output.span), fault, "Remove it")
    return None
