"""The keys of a host's files that no other holding stands for, each with what it does."""

import posixpath
import re
from collections.abc import Callable, Iterator, Mapping, Sequence
from dataclasses import replace

from engram_lint.analysis.holdings import holdings_of, server_key
from engram_lint.analysis.holdings.record import PRESENT, Holding, Key, Reach, steps
from engram_lint.analysis.host_files import HostFiles
from engram_lint.analysis.keyed_values import KeyedValue, keyed_values, values_of_known_file
from engram_lint.analysis.reached_code import code_reached
from engram_lint.analysis.summaries import shown_value
from engram_lint.model import Setup
from engram_lint.repository import Source, lineage
from engram_lint.syntax.document import KeyPath, Node
from engram_lint.syntax.effects import Effect, Ladder

DEFINITIONS = ("skill", "subagent", "instructions")


def settings_of(
    setup: Setup, held: Mapping[Key, Holding], wanted: Callable[[Source], bool] = bool
) -> dict[Key, Holding]:
    """`held` is all else that the host has. The keys of a skill, a subagent or a server count only if that is there."""
    owners = {holding.source: key for key, holding in held.items() if key.kind in DEFINITIONS}
    idle = {skill.source for skill in setup.skills} | {each.fields.source for each in setup.subagents if each.fields}
    in_force = {holding.source for holding in held.values()} | {file.root.source for file in setup.settings}
    idle = (idle - owners.keys()) | (setup.voided - in_force)
    servers = {(server.node.source, server.node.path): server for server in setup.servers}
    modelled = {(mode.node.source, mode.node.path) for mode in setup.modes}
    found: dict[Key, Holding] = {}
    for source, values in _values_by_file(setup, wanted):
        for value in values if source not in idle else ():
            path = value.node.path
            if (source, path) in modelled:
                continue
            key = Key("setting", value.name_from(0) or "an entry", setup.repository.relative(source.path))
            owner = owners.get(source)
            if server := next(filter(None, (servers.get((source, start)) for start in _starts_of(path))), None):
                owner = server_key(setup, server)
                if not (server.loaded and server.enabled):
                    continue
                place = " in ".join(filter(None, [f"the server {server.name}", owner.within]))
                key = Key("setting", value.name_from(len(server.node.path)), place)
            if holding := setting(key, value):
                holding = replace(holding, owner=owner)
                if value.overruled_by is not None:
                    holding = _overruled(holding, value.overruled_by)
                elif value.effect.names_plugin and _is_own_plugin(setup, value.node):
                    # The plugin's parts have rows of their own. Only pointing the name at another one gives more.
                    content = {value.content}
                    holding = replace(holding, grants=frozenset(), allows=Reach(content, content.__contains__))
                found[_unused(holding, found)] = _with_code(setup, holding, value) if holding.runs else holding
    return {key: replace(holding, key=key) if key != holding.key else holding for key, holding in found.items()}


def _overruled(holding: Holding, later: frozenset[str]) -> Holding:
    details = {**holding.details, "its place in the list": " ".join(sorted(later))}
    return replace(holding, allows=Reach(later, lambda line: line not in later), details=details)


def _is_own_plugin(setup: Setup, source: Node) -> bool:
    """Whether a marketplace's source is a folder of this repository whose parts the host has loaded."""
    marketplace = posixpath.dirname(posixpath.dirname(source.source.path))
    folder = posixpath.normpath(f"{marketplace}/{source.text}")
    return source.text.startswith("./") and folder in HostFiles.of(setup).plugins


def _unused(holding: Holding, found: Mapping[Key, Holding]) -> Key:
    """Two items of a list may have one name, and the second must not hide the first."""
    return holding.key._replace(entry=holding.details["its value"]) if holding.key in found else holding.key


def _starts_of(path: KeyPath) -> Iterator[KeyPath]:
    return (path[:length] for length in range(1, len(path) + 1))


def _values_by_file(setup: Setup, wanted: Callable[[Source], bool]) -> Iterator[tuple[Source, Sequence[KeyedValue]]]:
    host = setup.host.id
    known = {setup.repository.read(path): entry for path, entry in HostFiles.of(setup).known.items()}
    for source, entry in known.items():
        if wanted(source) and "whole" not in entry and (values := values_of_known_file(source, entry, host)):
            yield source, values
    for source, parts in setup.validated.items():
        if wanted(source) and source not in known:
            yield source, keyed_values(parts, host)


def setting(key: Key, value: KeyedValue) -> Holding | None:
    """None for a value that is as good as absent."""
    node, effect, content = value.node, value.effect, value.content
    if effect.wider != "only" and all(leaf.value in (None, [], {}) for leaf in value.leaves):
        return None
    if node.path and isinstance(node.path[-1], int) and not key.name.endswith("]"):
        key = key._replace(entry=content)
    holding = Holding(key=key, state=shown_value(value), origin=node, effect=effect, details={"its value": content})
    if effect.kind != "power":
        return holding
    if isinstance(effect.wider, tuple):
        return _on_ladder(holding, node, effect.wider)
    if effect.wider == "only":
        return _closed_list(holding, value)
    if not value.is_set:
        return replace(holding, effect=Effect("changed"))
    if effect.runs and effect.wider == "set":
        return replace(holding, grants=PRESENT, runs=" ".join(str(leaf.value) for leaf in value.leaves))
    mark = frozenset({content})
    if effect.wider == "any":
        return replace(holding, grants=mark, limits=mark)
    return replace(holding, grants=mark) if effect.wider == "set" else replace(holding, limits=mark)


def _on_ladder(holding: Holding, node: Node, ladder: Ladder) -> Holding:
    def rank(wanted: object) -> int | None:
        rungs = (
            index for index, rung in enumerate(ladder) for each in rung if type(each) is type(wanted) and each == wanted
        )
        return next(rungs, None)

    here, absent = rank(node.value), rank(None)
    if here is None or absent is None:
        return replace(holding, effect=Effect("unknown"))
    return replace(holding, grants=steps(here - absent), limits=steps(absent - here))


def _closed_list(holding: Holding, value: KeyedValue) -> Holding | None:
    """A list without which everything is allowed. Hosts differ on whether an empty one allows all or nothing."""
    items = value.node.elements() or [value.node]
    if any(item.value == "*" for item in items):
        return None
    entries = {repr(item.value) for item in items if item.value}
    return replace(holding, limits=steps(2 if entries else 1), allows=Reach(entries, entries.__contains__))


def _with_code(setup: Setup, holding: Holding, value: KeyedValue) -> Holding:
    repository = setup.repository
    starts = list(reversed(lineage(holding.source.path, repository.root)[:-1]))
    words = [str(leaf.value) for leaf in value.leaves]
    # A word on its own is run, or is a folder in which programs are looked for.
    alone = [part for word in words if " " not in word for part in re.split("[:;]", word) if "/" in part]
    command = "\n".join([holding.runs, *(f"run {part}" for part in alone)])
    return replace(holding, code=code_reached(setup, command, starts))


def powers_in_settings(setup: Setup) -> dict[Key, Holding]:
    """The keys of the host's settings files that give or take something."""
    files = {file.root.source for file in setup.settings}
    found = settings_of(setup, holdings_of(setup, with_hooks=False), files.__contains__) if files else {}
    return {key: holding for key, holding in found.items() if (holding.grants or holding.limits) and not holding.owner}
