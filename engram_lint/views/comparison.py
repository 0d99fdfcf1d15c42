"""What `inspect --compare` shows: one row for each thing, with its state in each host."""

from collections import defaultdict
from collections.abc import Callable
from typing import NamedTuple

from engram_lint.analysis.holdings import holdings_of
from engram_lint.analysis.holdings.record import Holding
from engram_lint.loading.vocabulary import role_of
from engram_lint.model import Permission, Scope, Setup
from engram_lint.model.facts import Moment
from engram_lint.repository import Source
from engram_lint.text import secrets
from engram_lint.views.places import View

_KINDS = ("sandbox", "mode", "permission", "guard", "hook", "server", "subagent", "skill", "instructions")
_VERBS = {"shell": "run", "edit": "write", "mcp": "call"}


class _Row(NamedTuple):
    kind: str
    name: str


def compare(setups: list[Setup], shows: Callable[[Setup, Source, Scope | None], bool]) -> list[View]:
    """Rows that differ come first."""
    states: defaultdict[_Row, dict[str, str]] = defaultdict(dict)
    for setup in setups:
        for holding in holdings_of(setup).values():
            is_listed = holding.key.kind in _KINDS and not (holding.key.copy_in or holding.is_minor)
            if is_listed and shows(setup, holding.source, holding.scope):
                states[_row(setup, holding)][setup.host.id] = _state(setup, holding)
    views: list[View] = []
    for row in sorted(states, key=lambda row: (_KINDS.index(row.kind), row.name)):
        absent = "not set" if row.kind in ("sandbox", "mode") else "absent"
        by_host = {setup.host.id: states[row].get(setup.host.id, absent) for setup in setups}
        views.append({"kind": row.kind, "name": row.name, "same": len(set(by_host.values())) == 1, "hosts": by_host})
    return sorted(views, key=lambda view: view["same"])


def _row(setup: Setup, holding: Holding) -> _Row:
    key = holding.key
    name = key.name.lstrip("/$") if key.kind == "skill" else key.name
    if holding.rule:
        name = _in_common_words(holding.rule)
    elif key.kind == "hook":
        moment = setup.host.hooks.events[key.event].meaning
        # Hosts that share an event's name differ in its first letter.
        name += f" ({key.event[0].upper() + key.event[1:] if moment is Moment.OTHER else moment.value})"
    if holding.scope and holding.scope.plugin:
        # Some hosts put the plugin's name in that of its skill, and each may know the plugin by another name.
        name = name.removeprefix(f"{holding.scope.plugin}:")
        base = holding.scope.base
        name += " in the plugin" + ("" if base == setup.repository.root else f" {setup.repository.relative(base)}/")
    elif key.within:
        name += f" in {key.within}"
    return _Row(key.kind, secrets.mask(name))


def _in_common_words(rule: Permission) -> str:
    """So that `Bash(git push *)` and `Exec(git push)` share a row."""
    # Taken apart, it might lose the marks that give its secret away.
    if secrets.mask(rule.text) != rule.text:
        return rule.text
    role = role_of(rule.tools[0]) or rule.tools[0]
    verb = _VERBS.get(role, role)
    if not rule.prefix:
        return f"{verb} anything"
    if role == "shell":
        return f"{verb} {' '.join(rule.prefix)}{'' if rule.exact else ' *'}"
    return f"{verb} {'/'.join(rule.prefix)}" if rule.exact or verb == "call" else rule.text


def _state(setup: Setup, holding: Holding) -> str:
    """Short, and in words that are the same for every host."""
    match holding.key.kind:
        case "subagent":
            return _writing(setup, holding.allows.includes)
        case "skill":
            return "loaded" if "by the model" in holding.grants else "user only"
        case "server":
            return "starts"
        case "guard" | "hook":
            _, is_flawed, flaw = holding.state.partition(", but ")
            return flaw if is_flawed else "runs"
        case "instructions" if holding.state.startswith("for "):
            return "for some files"
    return holding.state


def _writing(setup: Setup, has: Callable[[str], bool]) -> str:
    facts = setup.host.tools
    if any(scope.reaches(setup.repository.root) for scope, _ in setup.read_only):
        return "cannot write"
    if any(map(has, facts.editing)):
        return "can write"
    return "shell only" if any(map(has, facts.shell)) else "cannot write"
