"""What a change to a repository gives to a host, or takes from it."""

from collections import Counter, defaultdict
from collections.abc import Hashable, Iterable, Iterator
from typing import NamedTuple

from engram_lint.analysis.accounts import account_of
from engram_lint.analysis.causes import Causes
from engram_lint.analysis.differences import Pair, differing_pairs
from engram_lint.analysis.directions import DIRECTIONS, UNEXPLAINED, Direction, direction_of, power_of
from engram_lint.analysis.holdings import holdings_of
from engram_lint.analysis.holdings.files import Files
from engram_lint.analysis.holdings.record import Holding, Key
from engram_lint.analysis.holdings.rules import Rules
from engram_lint.analysis.holdings.settings import DEFINITIONS
from engram_lint.analysis.references import removed_targets
from engram_lint.model import Defect, Permission, Setup, Standing
from engram_lint.repository import is_within
from engram_lint.repository.changed_files import ChangedFiles
from engram_lint.syntax.document import KeyPath, Place
from engram_lint.syntax.effects import Power
from engram_lint.text import secrets
from engram_lint.text.wording import counted, listed, quote

_NOUNS = {
    "permission": "permission rule",
    "instructions": "instruction file",
    "sandbox": "sandbox setting",
    "text": "hidden text",
}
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
    # What kind of power is at stake, and what the host does with the key or the file.
    power: Power | None = None
    effect: str | None = None


def changes_between(
    before: Setup, after: Setup, changed: ChangedFiles, setups: tuple[list[Setup], list[Setup]]
) -> list[Change]:
    """`setups` are those of every host, before and after."""
    old, new = account_of(before), account_of(after)
    pairs = list(differing_pairs(old, new))
    old_files, new_files = Files(before, old, setups[0]), Files(after, new, setups[1])
    places, folders = old_files.paths | new_files.paths, old_files.folders | new_files.folders
    paths = changed.among(places, folders)
    pairs += differing_pairs(old_files.holdings(paths), new_files.holdings(paths))
    pairs = [pair for pair in _without_repeats(pairs) if not _is_installed_from_pack(pair, after)]
    changes = _changes(before, after, pairs, old, new)
    changes = [_as_edit_if_in_both(change, before, after) for change in changes]
    for submodule in changed.submodules:
        holds_one = any(is_within(path, submodule) for path in places | folders)
        if holds_one or any(is_within(submodule, folder) for folder in folders):
            name, effect = after.repository.relative(submodule), "we do not look into a submodule"
            changes.append(
                Change("unknown", "file", name, "present", "present", None, None, "it changed", None, effect)
            )
    return list(dict.fromkeys([*changes, *_still_named(after)]))


def _still_named(setup: Setup) -> Iterator[Change]:
    """One row for each removed thing that a prompt names, at the first line that does."""
    seen = set()
    for mention in removed_targets(setup):
        source = mention.place.source
        if (source.real, mention.old) not in seen:
            seen.add((source.real, mention.old))
            old, new = secrets.mask(mention.old), mention.new and secrets.mask(mention.new)
            fate = f"renamed to {new}" if new else "removed"
            detail = f"this {mention.kind} is {fate}, but is still named"
            yield Change("changed", "reference", old, "present", new, mention.place, None, detail)


def _is_installed_from_pack(pair: Pair, after: Setup) -> bool:
    """Such a skill is not gone: it has a row under the host that now loads it."""
    old = pair.old
    if pair.new or not (old and old.scope and old.scope.level == "loose"):
        return False
    path = old.source.real
    return after.repository.is_file(path) and after.standing.get(after.repository.read(path)) is not Standing.LOOSE


def _as_edit_if_in_both(change: Change, before: Setup, after: Setup) -> Change:
    """A file that needs a row at only one revision was neither added nor removed."""
    if change.kind != "file" or change.cause or {change.before, change.after} != {None, "present"}:
        return change
    if all(setup.repository.is_file(f"{setup.repository.root}/{change.subject}") for setup in (before, after)):
        return change._replace(before="present", after="present", detail="it changed")
    return change


def _without_repeats(pairs: list[Pair]) -> list[Pair]:
    """The parts of a skill, a subagent or a server need no rows where its own row says as much."""
    wholes = {holding.key: pair for pair in pairs for holding in pair if holding}
    linked = {pair.new.source.path for pair in pairs if pair.new and pair.new.key.kind == "file" and pair.new.grants}
    spoken_of = {holding.source.path for pair in pairs for holding in pair if holding and holding.key.kind != "file"}
    explained = {pair.either.owner for pair in pairs if pair.either.key.kind == "setting"}

    def is_needed(pair: Pair) -> bool:
        holding = pair.either
        key, is_plain = holding.key, direction_of(pair) == "changed"
        if key.kind == "server" and key in explained and is_plain:
            return bool(pair.old and pair.new and pair.old.runs != pair.new.runs)
        if key.kind in DEFINITIONS and holding.source.path in linked:
            return False
        if key.kind == "file" and is_plain and holding.source.path in spoken_of:
            return False
        whole = wholes.get(holding.owner) if holding.owner else None
        if whole is None or (whole.old and whole.new and not whole.is_renamed):
            return True
        if pair.new is None or whole.either.key.kind == "server":
            return False
        return not is_plain and (key.kind == "file" or not whole.is_renamed)

    return list(filter(is_needed, pairs))


def _changes(
    before: Setup, after: Setup, pairs: list[Pair], old: dict[Key, Holding], new: dict[Key, Holding]
) -> list[Change]:
    causes_before, causes_after = Causes(before, holdings_of(before)), Causes(after, holdings_of(after))
    stopped: defaultdict[Defect, list[Pair]] = defaultdict(list)
    started: defaultdict[Defect, list[Pair]] = defaultdict(list)
    edited = []
    for pair in pairs:
        if pair.either.key.kind == "file":
            edited.append(pair)
        elif pair.old and not pair.new and (cause := causes_after.for_lacking(pair.old)):
            stopped[cause].append(pair)
        elif pair.new and not pair.old and (cause := causes_before.for_lacking(pair.new)):
            started[cause].append(pair)
        else:
            edited.append(pair)
    fatal = [defect for path, defect in causes_after.fatal.items() if path not in causes_before.fatal]
    # A switch that turns hooks off is shown once, with what it stops. So is a value that the host refuses.
    switches = {cause.place.path for cause in (*stopped, *fatal)}
    broken = {cause.place.source.path for cause in (*stopped, *started, *fatal)}
    edited = [pair for pair in edited if not (_is_mode_at(pair, switches) or _is_plain_file_of(pair, broken))]
    changes = list(_edits(edited, Rules(old.values()), Rules(new.values())))
    for cause, lost in stopped.items():
        if cause not in fatal:
            changes.append(_with_one_cause(after, cause, lost)._replace(place=cause.place))
    changes += [_stops_the_host(after, defect) for defect in fatal]
    return changes + [_with_one_cause(before, cause, gained) for cause, gained in started.items()]


def _is_plain_file_of(pair: Pair, paths: set[str]) -> bool:
    return pair.either.key.kind == "file" and pair.either.source.path in paths and direction_of(pair) == "changed"


def _is_mode_at(pair: Pair, key_paths: set[KeyPath]) -> bool:
    return pair.new is not None and pair.new.key.kind in ("sandbox", "mode") and pair.new.place.path in key_paths


def _edits(pairs: list[Pair], old_rules: Rules, new_rules: Rules) -> Iterator[Change]:
    by_edited_script: defaultdict[Hashable, list[Pair]] = defaultdict(list)
    for pair in pairs:
        old, new = pair
        change, rule = change_of(pair), pair.either.rule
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
        yield change_of(shown)._replace(direction=_widest(group), subject=subject)


def _has_edit_of_its_own(pair: Pair) -> bool:
    """False for a hook that differs only in files that its script brings in."""
    return any(name.startswith(("its ", '"')) for name in pair.differing_parts)


def _unless_covered(change: Change, rule: Permission, other_side: Rules) -> Change:
    """A rule comes or goes without effect where a broader one does its job at the other revision."""
    stand_in = other_side.stand_in_for(rule)
    if stand_in is None:
        return change
    verb = "covered it already" if change.after else "covers it"
    return change._replace(direction="changed", detail=f"{stand_in.verdict} {secrets.mask(stand_in.text)} {verb}")


def _widest(pairs: Iterable[Pair]) -> Direction:
    return min(map(direction_of, pairs), key=DIRECTIONS.index)


def _subject(key: Key) -> str:
    subject = secrets.mask(f"{key.event} {key.name}".strip())
    within = key.copy_in or key.within
    # A plugin's skills and subagents have its name in theirs.
    says_where = f"{within.removeprefix('the plugin ')}:" in key.name and key.kind in ("skill", "subagent")
    return f"{subject} in {within}" if within and not says_where else subject


def change_of(pair: Pair) -> Change:
    old, new = pair
    before = old.state if old else None
    after = new.state if new else None
    detail = None
    if old and new and old.key.command != new.key.command:
        before, after = _from_their_difference(old.key.command, new.key.command)
    elif old and new:
        detail = _detail(pair, old, new)
    holding = pair.either
    key = holding.key._replace(name=holding.rule.text) if holding.rule else holding.key
    change = Change(
        direction_of(pair), key.kind, _subject(key), before, after, new.place if new else None, None, detail
    )
    return change._replace(power=power_of(holding), effect=_effect(pair))


def _effect(pair: Pair) -> str | None:
    holding = pair.either
    if holding.key.kind == "guard" and pair.old is None and holding.limits:
        return "runs this code, which can block"
    effects = [each.effect for each in (pair.new, pair.old) if each and each.effect]
    if any(effect.kind == "unknown" and not effect.does for effect in effects):
        return UNEXPLAINED
    return next((effect.does for effect in effects if effect.does), None)


def _from_their_difference(old: str, new: str) -> tuple[str, str]:
    """Two commands in quotes. Long ones start just before the first word that differs."""
    old, new = secrets.mask(old), secrets.mask(new)
    same = next((index for index, (a, b) in enumerate(zip(old, new, strict=False)) if a != b), min(len(old), len(new)))
    start = old[:same][:-15].rfind(" ")
    if start > 0 and max(len(old), len(new)) > _LONGEST_COMMAND:
        old, new = f"...{old[start:]}", f"...{new[start:]}"
    return quote(old, _LONGEST_COMMAND), quote(new, _LONGEST_COMMAND)


def _detail(pair: Pair, old: Holding, new: Holding) -> str | None:
    if old.key.name != new.key.name:
        return f"renamed from {secrets.mask(old.key.name)}"
    if old.state == new.state:
        names = pair.differing_parts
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
    pairs = [pair for pair in pairs if pair.either.key.kind != "setting" or direction_of(pair) != "changed"] or pairs
    first = change_of(pairs[0])
    if len(pairs) == 1:
        return first._replace(cause=reason)
    counts = Counter(pair.either.key.kind for pair in pairs)
    held = listed(counted(count, _NOUNS.get(kind, kind)) for kind, count in counts.items())
    subject = setup.repository.relative(cause.place.source.path)
    if first.after is None:
        return Change(_widest(pairs), "file", subject, held, None, None, reason)
    return Change(_widest(pairs), "file", subject, None, held, first.place, reason)
