"""Pairs up what a host holds in two states of a repository, and says which way each pair differs."""

import posixpath
import re
from collections.abc import Hashable, Iterator
from typing import NamedTuple

from engram_lint.analysis.holdings.hooks import TIMEOUT
from engram_lint.analysis.holdings.record import ITS_SCRIPT, Holding, Key, Reach

# Elsewhere the same marks add a port or a host.
_FETCHES_PACKAGES = r"\b(?:npx|bunx|pnpx|npm|pnpm|yarn|bun|deno|uvx?|pipx|dnx|go|docker|podman)\b"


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

    @property
    def is_renamed(self) -> bool:
        return bool(self.old and self.new and self.old.key.name != self.new.key.name)

    @property
    def differing_parts(self) -> list[str]:
        """The names of the details and the files of its code that differ."""
        old, new = ({**holding.versions, **holding.details} if holding else {} for holding in self)
        return [name for name in {**old, **new} if old.get(name) != new.get(name)]

    @property
    def runs_other_code(self) -> bool:
        """Whether code that starts by itself is edited, or is started in another way."""
        old, new = self
        if old is None or new is None:
            return False
        if old.runs != new.runs and not only_pins(old.runs, new.runs):
            return True
        if new.versions and sorted(old.versions.values()) != sorted(new.versions.values()):
            return True
        if new.code.files and old.versions.get(ITS_SCRIPT) != new.versions[ITS_SCRIPT]:
            return True
        if not new.key.event:
            return False
        # A guard that runs out of time lets the call through.
        had, has = (float(holding.details.get(TIMEOUT, "inf")) for holding in (old, new))
        fields = {name for name in self.differing_parts if name in old.details or name in new.details}
        return bool(fields - {TIMEOUT}) or (bool(new.limits) and has < had)


def only_pins(old: str, new: str) -> bool:
    """Whether the new command differs only in that it fixes versions that were open."""
    was, now = old.split(), new.split()
    if not re.search(_FETCHES_PACKAGES, old):
        return False
    pin = r"(?:@|==|:)v?\d+(?:\.\d+){0,2}(?:[-+][\w.-]+|\.?(?:a|b|rc|post|dev)\d+)?|@sha256:\w+"
    edited = [(re.sub(r"[@:]latest$", "", a), b) for a, b in zip(was, now, strict=False) if a != b]
    is_command = len(was) == len(now) > 1 and "://" not in "".join(a for a, _ in edited)
    return is_command and all(b.startswith(a) and re.fullmatch(pin, b[len(a) :]) for a, b in edited)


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
    if (was.state, was.details, was.runs, was.versions) != (now.state, now.details, now.runs, now.versions):
        return False
    if was.key == now.key or was.key.kind != "instructions":
        return was.key == now.key
    # The same text arrives in the same sessions, from a file with another name.
    is_in_same_folder = posixpath.dirname(was.key.name) == posixpath.dirname(now.key.name)
    return was.scope == now.scope and (was.scope is not None or is_in_same_folder)


def _is_a_default(holding: Holding) -> bool:
    """Whether it is a mode that the host would have anyway. Below the root it may undo a parent's."""
    is_neutral = not (holding.grants or holding.limits or holding.key.within)
    return holding.is_refused or (holding.key.kind in ("sandbox", "mode") and is_neutral)


def _content(holding: Holding) -> Hashable:
    """All of it but its name. None where the name is all that there is to it."""
    key = holding.key
    if key.kind in ("skill", "subagent", "instructions"):
        text = re.sub(r"(?m)^name *[:=].*|\r", "", holding.source.text)
        return key.kind, key.within, holding.state, text
    if key.kind == "server" or (key.event and holding.code.files):
        content = frozenset({**holding.versions, **holding.details}.items())
        return key.kind, key.within, key.event, holding.state, holding.runs, content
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
