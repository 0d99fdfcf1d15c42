"""Holds what a guard has printed against the tables in its host's hook_protocol.py."""

import json
from typing import Any, NoReturn

from engram_lint.model import Hook
from engram_lint.model.guard_runs import Json, Response, Stance
from engram_lint.model.hook_protocol import (
    EVENT_NAME,
    PERMISSION_DECISION,
    SPECIFIC_CONTEXT,
    UPDATED_INPUT,
    HookProtocol,
    Path,
    Verdict,
)
from engram_lint.repository.processes import Ending

VOID = "prints JSON that the host rejects"

# For the hosts that check an output's types.
_TYPES: dict[Path, type] = {
    **dict.fromkeys(("continue", "suppressOutput"), bool),
    **dict.fromkeys(("decision", "reason", "stopReason", "systemMessage"), str),
    **dict.fromkeys((PERMISSION_DECISION.path, PERMISSION_DECISION.reason, SPECIFIC_CONTEXT), str),
    **dict.fromkeys(("hookSpecificOutput", UPDATED_INPUT), dict),
}


def parsed(text: str) -> Any:
    """Raises ValueError unless the text is one JSON value."""

    def refuse(word: str) -> NoReturn:
        raise ValueError(word)

    try:
        return json.loads(text, parse_constant=refuse)
    except RecursionError as error:
        raise ValueError from error


def object_in(text: str) -> Json | None:
    try:
        value = parsed(text)
    except ValueError:
        return None
    return value if isinstance(value, dict) else None


def at(output: Any, path: Path) -> Any:
    for key in path.split("."):
        output = output.get(key) if isinstance(output, dict) else None
    return output


def text_at(output: Any, path: Path) -> str:
    value = at(output, path)
    return value if isinstance(value, str) else ""


def is_void(protocol: HookProtocol, hook: Hook, output: Json) -> bool:
    """Whether the host discards the whole of it."""
    event = protocol.events[hook.event]
    if protocol.event_name != "optional" and at(output, EVENT_NAME.partition(".")[0]) is not None:
        name = at(output, EVENT_NAME)
        if name is None or (protocol.event_name == "right" and name != hook.event):
            return True
    if any(at(output, path) not in (None, *choices) for path, choices in event.choices.items()):
        return True
    objects = ((at(output, path) if path else output, keys) for path, keys in event.closed_objects.items())
    return any(isinstance(members, dict) and not set(members) <= set(keys) for members, keys in objects)


def has_wrong_type(output: Json, *, allows_null: bool) -> bool:
    for path, kind in _TYPES.items():
        above, _, key = path.rpartition(".")
        owner = at(output, above) if above else output
        kinds = (kind, type(None)) if allows_null else kind
        if isinstance(owner, dict) and key in owner and not isinstance(owner[key], kinds):
            return True
    return False


def refusal_in(output: Json, verdicts: tuple[Verdict, ...] | None) -> Response | None:
    """A block, or else a question."""
    found = []
    for verdict in verdicts or ():
        value, reason = at(output, verdict.path), text_at(output, verdict.reason)
        is_listed = any(type(value) is type(each) and value == each for each in verdict.values)
        if is_listed and (reason.strip() or not verdict.needs_reason):
            found.append(Response(Stance.ASKS if value == "ask" else Stance.BLOCKS, message=reason))
    return min(found, key=lambda response: response.stance is Stance.ASKS, default=None)


def new_input(protocol: HookProtocol, hook: Hook, output: Json) -> Json | None:
    values = (at(output, path) for path in protocol.events[hook.event].new_input)
    return next((value for value in values if isinstance(value, dict)), None)


def how_it_ends(ending: Ending) -> str:
    if ending.status is None:
        return ending.failure.value if ending.failure else ""
    return f"exits {ending.status}" if ending.status >= 0 else f"is ended by signal {-ending.status}"


def blocked_by_status(ending: Ending) -> Response:
    return Response(Stance.BLOCKS, how_it_ends(ending), ending.err.strip() or ending.out)


def failed(protocol: HookProtocol, hook: Hook, ending: Ending, deed: str = "") -> Response:
    """The call goes ahead, unless the hook is set to fail closed."""
    deed, setting = deed or how_it_ends(ending), protocol.fails_closed
    if setting and hook.handler.value_at(setting.key) == setting.value:
        return Response(Stance.BLOCKS, f"{deed}, and {setting.key} makes that a block", ending.err)
    return Response(Stance.PASSES, f"{deed}, which lets it through", ending.err)
