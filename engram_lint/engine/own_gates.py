"""What a change does to engram-lint's own gates: its settings, its baseline and its suppression comments."""

import json
import posixpath
from collections import Counter
from collections.abc import Iterator
from functools import partial

from engram_lint.analysis.changes import Change, change_of
from engram_lint.analysis.differences import differing_pairs
from engram_lint.analysis.holdings.record import PRESENT, Holding, Key, Reach, fingerprint, steps
from engram_lint.analysis.holdings.settings import setting
from engram_lint.analysis.keyed_values import keyed_values
from engram_lint.engine import baseline, baseline_file, settings_files
from engram_lint.engine.diagnostic import TOOL
from engram_lint.engine.result import Loaded
from engram_lint.engine.suppression import suppressions_in
from engram_lint.errors import CannotLintError
from engram_lint.hosts import programs
from engram_lint.model.decisions import Action
from engram_lint.repository import Repository, Source
from engram_lint.syntax.document import Node
from engram_lint.syntax.effects import Effect
from engram_lint.text import secrets

_SILENCES = Effect("power", "protection", does="does not report it")
_CHECKS = Effect("power", "protection", does="checks it")
_STRICTNESS = {"asks": steps(1), "denied": steps(2), "allowed": frozenset({"allowed"})}


def gate_changes(before: Loaded, after: Loaded) -> list[Change]:
    old, new = ({holding.key: holding for holding in _holdings(loaded)} for loaded in (before, after))
    return [change_of(pair) for pair in differing_pairs(old, new)]


def _holdings(loaded: Loaded) -> Iterator[Holding]:
    repository = loaded.repository
    files = settings_files.files_below(repository, repository.root)
    for path in files:
        source = repository.read(path)
        try:
            table = settings_files.table_in(source)
        except CannotLintError:
            yield _unreadable(repository, source)
            continue
        if table is None:
            continue
        yield from _settings(repository, table)
        extended = (
            posixpath.normpath(f"{posixpath.dirname(path)}/{node.text}") for node in settings_files.extended_by(table)
        )
        files += [
            other
            for other in extended
            if other not in files and repository.is_inside(other) and repository.is_file(other)
        ]
    yield from _baseline_entries(repository)
    for source in {source.real: source for setup in loaded.setups for source in setup.checked_files()}.values():
        found = list(suppressions_in(source)) if b"engram-lint:" in source.data else []
        counts = Counter((entry.rule, entry.lines is None) for entry in found)
        for entry in found:
            is_whole = entry.lines is None
            key = Key("suppression", entry.rule, repository.relative(source.real), entry=str(is_whole))
            count = counts[entry.rule, is_whole]
            state = "the whole file" if is_whole else f"on {count} of its lines"
            yield Holding(key=key, state=state, origin=entry.place, grants=steps(count), effect=_SILENCES)


def _unreadable(repository: Repository, source: Source) -> Holding:
    effect = Effect("unknown", does="it does not parse")
    details = {"it": str(fingerprint(source))}
    return Holding(
        key=Key("file", repository.relative(source.path)),
        state="present",
        origin=source,
        effect=effect,
        details=details,
    )


def _settings(repository: Repository, table: Node) -> Iterator[Holding]:
    # Moving them between the two kinds of file changes nothing.
    folder, name = posixpath.split(repository.relative(table.source.path))
    within = posixpath.join(folder, "" if name in settings_files.NAMES else name)
    for value in keyed_values([(table, "engram-lint/settings")], TOOL):
        if value.node.path[: len(table.path)] == table.path and len(value.node.path) > len(table.path):
            holding = setting(Key("setting", value.name_from(len(table.path)), within), value)
            yield from [holding] if holding else []
    for expectation in table.elements("expect"):
        yield from _expectation(expectation, within)


def _expectation(table: Node, within: str) -> Iterator[Holding]:
    """One for each thing that it is about."""
    named = [node.text for node in table.elements("hosts")]
    limits = {f"in {host}" for host in named or [host.id for host in programs()]}
    limits |= _STRICTNESS.get(table.text_at("verdict"), set()) | (
        set() if table.value_at("exact") else {"every spelling"}
    )
    guards = frozenset(node.text for node in guard.strings()) if (guard := table.get("guard")) else frozenset[str]()
    details = {"its terms": json.dumps([sorted(limits), sorted(guards)])}
    actor = f" as {table.text_at('as')}" if table.get("as") else ""
    for node in table.members():
        if node.key in set(Action):
            for target in node.strings():
                key = Key("expectation", f"{node.key} {target.text}{actor}", within, entry=" ".join(sorted(named)))
                state = table.text_at("verdict")
                # A guard only ever weakens an expectation, and goes with it.
                relies = Reach(guards, guards.__contains__)
                yield Holding(
                    key=key,
                    state=state,
                    origin=target,
                    limits=frozenset(limits),
                    allows=relies,
                    details=details,
                    effect=_CHECKS,
                )
        elif node.key in ("servers", "sandbox") and node.value is not False:
            patterns = {entry.text for entry in node.elements()}
            yield Holding(
                key=Key("expectation", node.key, within, entry=" ".join(sorted(named))),
                state=secrets.mask(", ".join(sorted(patterns))) or "required",
                origin=node,
                limits=frozenset(limits),
                allows=Reach(patterns, patterns.__contains__),
                details=details,
                effect=_CHECKS,
            )


def _baseline_entries(repository: Repository) -> Iterator[Holding]:
    path = f"{repository.root}/{baseline.FILE_NAME}"
    if not repository.is_file(path):
        return
    source = repository.read(path)
    try:
        entries = baseline_file.parse(source)
    except CannotLintError:
        yield _unreadable(repository, source)
        return
    for key, entry in entries.items():
        size = (entry.times, entry.amount or 0)
        yield Holding(
            key=Key("baseline", key.rule, key.path, entry=key.fingerprint),
            state="recorded",
            origin=source,
            grants=PRESENT,
            allows=Reach([size], partial(_covers, size)),
            details={"its size": str(size)},
            effect=_SILENCES,
        )


def _covers(size: tuple[int, int], other: tuple[int, int]) -> bool:
    return other[0] <= size[0] and other[1] <= size[1]
