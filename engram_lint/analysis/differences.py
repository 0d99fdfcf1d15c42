"""Pairs up what a host holds in two states of a repository, and says which way each pair differs."""

import posixpath
import re
from collections.abc import Hashable, Iterator
from typing import NamedTuple

from engram_lint.analysis.holdings.hooks import ITS_SCRIPT
from engram_lint.analysis.holdings.record import Holding, Key, Reach


class Pair(NamedTuple):
    """One thing in the two states. At least one side is there."""

    old: Holding | None
    new: Holding | None

    @property
    def either(self) -> Holding:
        holding = self.new or self.old
        assert holding
        return holding

    def is_all_in(self, file: str) -> bool:
        return all(holding.source.real == file for holding in self if holding)

    @property
    def gives_more(self) -> bool:
        return _gives_more(self.new, self.old)

    @property
    def stops_less(self) -> bool:
        return _stops_more(self.old, self.new)

    @property
    def is_narrower(self) -> bool:
        return _stops_more(self.new, self.old) or _gives_more(self.old, self.new)


def differing_pairs(old: dict[Key, Holding], new: dict[Key, Holding]) -> Iterator[Pair]:
    added = {key: holding for key, holding in new.items() if key not in old}
    removed = {key: holding for key, holding in old.items() if key not in new}
    # What was renamed, and a hook whose command was edited, has a new key. It is still one change.
    successors: dict[Key, Holding] = {}
    for likeness in (_content, _slot):
        candidates = {likeness(holding): holding for holding in added.values()} if removed else {}
        candidates.pop(None, None)
        for key, was in removed.items():
            if candidates and key not in successors and (successor := candidates.pop(likeness(was), None)):
                successors[key] = added.pop(successor.key)
    for key, was in old.items():
        now = new.get(key) or successors.get(key)
        if now is None and _is_a_default(was):
            continue
        if now is None or not _is_the_same(was, now):
            yield Pair(was, now)
    for holding in added.values():
        if not _is_a_default(holding):
            yield Pair(None, holding)


def _is_the_same(was: Holding, now: Holding) -> bool:
    if (was.state, was.details) != (now.state, now.details):
        return False
    if was.key == now.key or was.key.kind != "instructions":
        return was.key == now.key
    # The same text arrives in the same sessions, from a file with another name.
    is_in_same_folder = posixpath.dirname(was.key.name) == posixpath.dirname(now.key.name)
    return was.scope == now.scope and (was.scope is not None or is_in_same_folder)


def _is_a_default(holding: Holding) -> bool:
    """Whether it is a mode that the host would have anyway. Below the root it may undo a parent's."""
    return holding.key.kind in ("sandbox", "mode") and not (holding.grants or holding.limits or holding.key.within)


def _content(holding: Holding) -> Hashable:
    """All of it but its name. None where the name is all that there is to it."""
    key = holding.key
    if key.kind in ("skill", "subagent", "instructions"):
        text = re.sub(r"(?m)^name *[:=].*|\r", "", holding.source.text)
        return key.kind, key.within, holding.state, text
    if key.kind == "server" or ITS_SCRIPT in holding.details:
        return key.kind, key.within, key.event, holding.state, frozenset(holding.details.items())
    return None


def _slot(holding: Holding) -> Hashable:
    """What two versions of a hook share: the script's name, or without a script the matcher. None for the rest."""
    key = holding.key
    if not key.event:
        return None
    is_inline = key.name.startswith('"')
    return key.within, key.event, holding.state.partition(", ")[0] if is_inline else key.name


def _gives_more(one: Holding | None, other: Holding | None) -> bool:
    if one is None or other is None:
        return one is not None and bool(one.grants)
    return bool(one.grants - other.grants) or _reaches_further(one.allows, other.allows)


def _stops_more(one: Holding | None, other: Holding | None) -> bool:
    if one is None or other is None:
        return one is not None and bool(one.limits)
    return bool(one.limits - other.limits) or _reaches_further(one.stops, other.stops)


def _reaches_further(one: Reach, other: Reach) -> bool:
    return any(one.includes(sample) and not other.includes(sample) for sample in (*one.samples, *other.samples))
