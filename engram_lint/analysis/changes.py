"""What a change to a repository gives to a host, or takes from it."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator
from typing import Literal, NamedTuple

from engram_lint.analysis.causes import Causes
from engram_lint.analysis.differences import Pair, differing_pairs
from engram_lint.analysis.holdings import holdings_of
from engram_lint.analysis.holdings.hooks import ITS_SCRIPT
from engram_lint.analysis.holdings.record import Holding, Key
from engram_lint.analysis.holdings.rules import Rules
from engram_lint.model import Defect, Permission, Setup
from engram_lint.syntax.document import KeyPath, Place
from engram_lint.text import secrets
from engram_lint.text.wording import counted, listed, quote

Direction = Literal["wider", "narrower", "changed"]
_DIRECTIONS: tuple[Direction, ...] = ("wider", "narrower", "changed")

_NOUNS = {"permission": "permission rule", "instructions": "instruction file", "sandbox": "sandbox setting"}
_LONGEST_COMMAND = 80


class Change(NamedTuple):
    direction: Direction
    kind: str
    subject: str
    # None where it was not there before, or is not there now.
    before: str | None
    after: str | None
    place: Place | None
    # Why the host no longer loads it, or did not before.
    cause: str | None = None
    # What differs, where the two states do not show that at a glance.
    detail: str | None = None


def changes_between(before: Setup, after: Setup) -> list[Change]:
    """Wider changes come first."""
    old, new = holdings_of(before), holdings_of(after)
    causes_before, causes_after = Causes(before, old), Causes(after, new)
    stopped: defaultdict[Defect, list[Pair]] = defaultdict(list)
    started: defaultdict[Defect, list[Pair]] = defaultdict(list)
    edited = []
    for pair in differing_pairs(old, new):
        if pair.old and not pair.new and (cause := causes_after.for_lacking(pair.old)):
            stopped[cause].append(pair)
        elif pair.new and not pair.old and (cause := causes_before.for_lacking(pair.new)):
            started[cause].append(pair)
        else:
            edited.append(pair)
    fatal = [defect for path, defect in causes_after.fatal.items() if path not in causes_before.fatal]
    # A switch that turns hooks off is shown once, with what it stops. So is a value that the host refuses.
    switches = {cause.place.path for cause in (*stopped, *fatal)}
    edited = [pair for pair in edited if not _is_mode_at(pair, switches)]
    changes = list(_edits(edited, Rules(old.values()), Rules(new.values())))
    for cause, pairs in stopped.items():
        if cause not in fatal:
            changes.append(_with_one_cause(after, cause, pairs)._replace(place=cause.place))
    changes += [_stops_the_host(after, defect) for defect in fatal]
    for cause, pairs in started.items():
        changes.append(_with_one_cause(before, cause, pairs))
    return sorted(dict.fromkeys(changes), key=lambda change: _DIRECTIONS.index(change.direction))


def _is_mode_at(pair: Pair, key_paths: set[KeyPath]) -> bool:
    return pair.new is not None and pair.new.key.kind in ("sandbox", "mode") and pair.new.place.path in key_paths


def _direction(pair: Pair) -> Direction:
    if pair.gives_more or pair.stops_less:
        return "wider"
    return "narrower" if pair.is_narrower else "changed"


def _edits(pairs: list[Pair], old_rules: Rules, new_rules: Rules) -> Iterator[Change]:
    by_edited_script: defaultdict[Hashable, list[Pair]] = defaultdict(list)
    for pair in pairs:
        old, new = pair
        change, rule = _change(pair), pair.either.rule
        if rule and not (old and new):
            yield _unless_covered(change, rule, new_rules if old else old_rules)
        elif new and new.key.event and change.detail:
            script = new.key.name if _has_edit_of_its_own(pair) else None
            by_edited_script[script, new.key.within, change.detail].append(pair)
        else:
            yield change
    # One script may serve many events, and one file that scripts bring in may serve many of them.
    for group in by_edited_script.values():
        shown = next((pair for pair in group if pair.either.key.kind == "guard"), group[0])
        events = listed(dict.fromkeys(pair.either.key.event for pair in group), limit=3)
        names = listed(dict.fromkeys(pair.either.key.name for pair in group), limit=3)
        key = shown.either.key
        is_one_script = names == key.name
        subject = _subject(key._replace(event=events) if is_one_script else key._replace(event="", name=names))
        yield _change(shown)._replace(direction=_widest(group), subject=subject)


def _has_edit_of_its_own(pair: Pair) -> bool:
    """False for a hook that differs only in files that its script brings in."""
    old, new = (holding.details if holding else {} for holding in pair)
    return any(old.get(name) != new.get(name) for name in {*old, *new} if name == ITS_SCRIPT or name.startswith('"'))


def _unless_covered(change: Change, rule: Permission, other_side: Rules) -> Change:
    """A rule comes or goes without effect where a broader one does its job at the other revision."""
    stand_in = other_side.stand_in_for(rule)
    if stand_in is None:
        return change
    verb = "covered it already" if change.after else "covers it"
    return change._replace(direction="changed", detail=f"{stand_in.verdict} {secrets.mask(stand_in.text)} {verb}")


def _widest(pairs: Iterable[Pair]) -> Direction:
    return min(map(_direction, pairs), key=_DIRECTIONS.index)


def _subject(key: Key) -> str:
    subject = secrets.mask(f"{key.event} {key.name}".strip())
    within = key.copy_in or key.within
    # A plugin's skills and subagents have its name in theirs.
    says_where = f"{within.removeprefix('the plugin ')}:" in key.name and key.kind in ("skill", "subagent")
    return f"{subject} in {within}" if within and not says_where else subject


def _change(pair: Pair) -> Change:
    old, new = pair
    before = old.state if old else None
    after = new.state if new else None
    detail = None
    if old and new and old.key.command != new.key.command:
        before, after = _from_their_difference(old.key.command, new.key.command)
    elif old and new:
        detail = _detail(old, new)
    holding = pair.either
    key = holding.key._replace(name=holding.rule.text) if holding.rule else holding.key
    return Change(_direction(pair), key.kind, _subject(key), before, after, new.place if new else None, None, detail)


def _from_their_difference(old: str, new: str) -> tuple[str, str]:
    """Two commands in quotes. Long ones start just before the first word that differs."""
    old, new = secrets.mask(old), secrets.mask(new)
    same = next((index for index, (a, b) in enumerate(zip(old, new, strict=False)) if a != b), min(len(old), len(new)))
    start = old[:same][:-15].rfind(" ")
    if start > 0 and max(len(old), len(new)) > _LONGEST_COMMAND:
        old, new = f"...{old[start:]}", f"...{new[start:]}"
    return quote(old, _LONGEST_COMMAND), quote(new, _LONGEST_COMMAND)


def _detail(old: Holding, new: Holding) -> str | None:
    if old.key.name != new.key.name:
        return f"renamed from {secrets.mask(old.key.name)}"
    if old.state == new.state:
        names = [name for name in {**old.details, **new.details} if old.details.get(name) != new.details.get(name)]
        return secrets.mask(f"{listed(names, limit=4)} changed") if names else None
    if not (old.parts and new.parts):
        return None
    differences = {"gains": new.parts - old.parts, "loses": old.parts - new.parts}
    clauses = [f"{verb} {listed(map(secrets.mask, sorted(parts)))}" for verb, parts in differences.items() if parts]
    return "; ".join(clauses) or None


def _stops_the_host(setup: Setup, defect: Defect) -> Change:
    """Whatever else the file has lost, nothing runs without it."""
    subject = setup.repository.relative(defect.place.source.path)
    detail = f"{setup.host.title} {defect.effect}"
    return Change("changed", "file", subject, "loaded", None, defect.place, secrets.mask_tokens(defect.fault), detail)


def _with_one_cause(setup: Setup, cause: Defect, pairs: list[Pair]) -> Change:
    """All that stopped loading for one reason, or that loads now that the reason is gone."""
    reason = secrets.mask_tokens(cause.fault)
    first = _change(pairs[0])
    if len(pairs) == 1:
        return first._replace(cause=reason)
    counts = Counter(pair.either.key.kind for pair in pairs)
    held = listed(counted(count, _NOUNS.get(kind, kind)) for kind, count in counts.items())
    subject = setup.repository.relative(cause.place.source.path)
    if first.after is None:
        return Change(_widest(pairs), "file", subject, held, None, None, reason)
    return Change(_widest(pairs), "file", subject, None, held, first.place, reason)
