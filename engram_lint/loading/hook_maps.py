"""Checks the keys of a map from events to hooks."""

from engram_lint.loading.loader import VOID, Checked, Loader
from engram_lint.loading.vocabulary import event_slip
from engram_lint.model import Defect, Excuse, RuleId
from engram_lint.syntax import edits
from engram_lint.syntax.document import Node
from engram_lint.text.wording import did_you_mean, folded, quote


def events_among(loader: Loader, node: Node) -> list[Node]:
    """The members of a mapping that are named like events."""
    return [member for member in node.members() if member.key in loader.host.hooks.events]


def report_unwrapped(loader: Loader, event: Node, effect: str) -> None:
    """Record an event that stands beside `hooks`, or where `hooks` should be."""
    root = event.parent
    only_events = len(events_among(loader, root)) == len(root.members())
    fix = edits.add_wrapper(root, "hooks") if only_events else None
    defect = Defect(
        event.key_place, f"{event.key} is not inside hooks", effect, 'Put the events under "hooks"', fix=fix
    )
    loader.record(RuleId.HOOK_WRONG_NESTING, defect, voids=True)


def check_event_names(loader: Loader, events: Node, loss: str, inert: tuple[str, ...] = ()) -> Checked:
    """Record each key that is no event of the host. `loss` applies if that voids the map; `inert` ones never do."""
    facts, checked = loader.host.hooks, Checked()
    for member in events.members():
        name = member.key
        if name in facts.events and name not in facts.earlier_events:
            continue
        voids = facts.unknown_event_voids and name not in inert
        if not voids and name not in inert and _is_for_another_host(loader, member):
            continue
        checked |= VOID if voids else Checked()
        effect = loss if voids else "never runs these hooks"
        if name == "hooks" and isinstance(member.value, dict):
            fault, advice = 'the events are inside a "hooks" wrapper that does not belong here', "Remove the wrapper"
            defect = Defect(member.key_place, fault, effect, advice, fix=edits.remove_wrapper(member))
            loader.record(RuleId.HOOK_WRONG_NESTING, defect, voids=True)
        elif name in inert:
            defect = Defect(member.key_place, f"{name} is accepted but never fired", effect, "Use another event")
            loader.record(RuleId.HOOK_UNKNOWN_EVENT, defect, voids=True)
        elif voids or (member.value and isinstance(member.value, list)):
            defect = _unknown_event(loader, member, effect, voids)
            if not facts.is_flat and defect.fix and any(entry.get("command") for entry in member.elements()):
                # The new name alone would not make these hooks run.
                advice = defect.advice + ' Also wrap each hook as {"hooks": [{"type": "command", "command": ...}]}'
                defect = defect._replace(advice=advice, fix=None)
            loader.record(RuleId.HOOK_UNKNOWN_EVENT, defect, voids=True)
    return checked


def _is_for_another_host(loader: Loader, event: Node) -> bool:
    return loader.ownership.is_event_of_a_sharer(event.key, event.source.path)


def _unknown_event(loader: Loader, member: Node, effect: str, voids: bool) -> Defect:
    name, slip = member.key, event_slip(member.key, loader.host.hooks.current_events)
    fault = f"{quote(name)} is not a known event"
    if slip and slip.meant:
        fix = edits.rename_key(member, slip.meant, safe=folded(name) == folded(slip.meant))
        return Defect(member.key_place, fault, effect, did_you_mean(slip.meant), fix=fix)
    defect = Defect(member.key_place, fault, effect, f"Remove it, or use an event that {loader.host.title} has")
    return defect if slip or voids else defect._replace(severity=Excuse.UNVERIFIED)
