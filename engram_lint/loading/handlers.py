"""Turns a host's handlers into Hook records, whether they stand in groups or directly under an event."""

import re
from collections.abc import Iterator

from engram_lint.loading.hook_maps import events_among
from engram_lint.loading.loader import Checked, Loader, folder_name
from engram_lint.loading.matchers import judge_matcher, tool_test
from engram_lint.model import Defect, Hook, Matching, Scope
from engram_lint.model.facts import Event, HandlerKeys
from engram_lint.model.hooks import Timeout, ToolTest
from engram_lint.syntax.document import Node
from engram_lint.text.wording import quote

NEVER_RUNS = "never runs this hook"

# The fields that a handler of each type cannot do without.
_NEEDED_KEYS = {"command": ("command",), "mcp_tool": ("server", "tool")}


def grouped_hooks(loader: Loader, events: Node, scope: Scope, checked: Checked) -> Iterator[Hook]:
    """The handlers that survive loading, in the shape `{Event: [{matcher, hooks: [handler]}]}`."""
    for event in events_among(loader, events):
        for group in event.elements():
            for handler in group.elements("hooks"):
                if checked.keeps(handler) and handler.members():
                    yield read_handler(loader, event, handler, group.get("matcher"), scope)


def flat_hooks(loader: Loader, events: Node, scope: Scope, checked: Checked) -> Iterator[Hook]:
    """The handlers that survive loading, in the shape `{event: [handler]}`, each with a matcher of its own."""
    for event in events_among(loader, events):
        for handler in event.elements():
            if checked.keeps(handler) and handler.members():
                yield read_handler(loader, event, handler, handler.get("matcher"), scope)


def matcher_text(matcher: Node | None) -> str:
    if matcher is None:
        return ""
    return "|".join(node.text for node in matcher.strings())


def read_handler(loader: Loader, event: Node, handler: Node, matcher: Node | None, scope: Scope) -> Hook:
    facts = loader.host.hooks
    keys, text = facts.keys, matcher_text(matcher)
    matches_tool = tool_test(loader.host, facts.events[event.key], text)
    hook = Hook(
        event=event.key,
        event_node=event,
        handler=handler,
        scope=scope,
        matcher=matcher,
        matches_tool=matches_tool,
        matching=_matching(loader, event, text, matches_tool),
        kind=handler.text_at("type") or keys.default_type,
        uses_powershell=handler.value_at("shell") == "powershell",
        timeout=_timeout(handler, keys),
    )
    if hook.kind == "command":
        hook.command = handler.first_of(keys.command)
    if keys.arguments and handler.get(keys.arguments):
        hook.arguments = handler.elements(keys.arguments)
    if keys.working_directory:
        hook.working_directory = handler.get(keys.working_directory)
    if keys.background and handler.value_at(keys.background):
        hook.background = handler.get(keys.background)
    hook.summary = _summary(hook, keys)
    hook.skipped = _why_skipped(hook, facts.events[event.key])
    return hook


def _matching(loader: Loader, event: Node, text: str, matches_tool: ToolTest) -> Matching:
    matching = judge_matcher(loader.host, loader.host.hooks.events[event.key], text, matches_tool)
    if matching.state != "dead":
        return matching
    for other in loader.survey.hosts:
        runs_this_file = folder_name(event.source.path) in other.hooks.also_runs_hooks_in
        if not runs_this_file or event.key not in other.hooks.events or not loader.ownership.is_configured(other):
            continue
        if any(name in other.tools.hook_names for name in re.findall(r"\w+", text)):
            return Matching("foreign")
    return matching


def _timeout(handler: Node, keys: HandlerKeys) -> Timeout | None:
    node = handler.first_of(keys.timeout)
    if node is None or type(node.value) not in (int, float):
        return None
    if keys.timeout_unit == "milliseconds":
        return Timeout(node, node.value / 1000)
    return Timeout(node, node.value)


def _summary(hook: Hook, keys: HandlerKeys) -> str:
    nodes = [hook.handler.first_of(keys.command)]
    nodes += [hook.handler.get(key) for key in ("url", "server", "tool", "prompt")]
    nodes += hook.arguments or []
    return " ".join(node.text for node in nodes if node and node.text)


def _why_skipped(hook: Hook, event: Event) -> Defect | None:
    if hook.kind in event.unsupported:
        place = (hook.handler.get("type") or hook.handler).place
        fault = f"this {hook.event} hook has the type {quote(hook.kind)}"
        return Defect(place, fault, NEVER_RUNS, 'Use the type "command", with a command')
    for key in _NEEDED_KEYS.get(hook.kind, ()):
        node = hook.handler.get(key)
        if node and not node.text.strip():
            return Defect(node.place, f"{key} is blank", NEVER_RUNS, "Fill it in, or remove the hook")
    return None
