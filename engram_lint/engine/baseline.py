"""The baseline: faults that a team has recorded, so that only new ones fail a run."""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable, Iterator
from dataclasses import replace
from typing import NamedTuple

from engram_lint.engine import baseline_file
from engram_lint.engine.baseline_file import Entry, Key
from engram_lint.engine.diagnostic import Diagnostic
from engram_lint.model import Defect, Related, RuleId
from engram_lint.repository import Repository, Source, is_within
from engram_lint.repository.paths import shown_path
from engram_lint.repository.writing import replace_file
from engram_lint.syntax.document import first_line
from engram_lint.text.wording import counted

FILE_NAME = ".engram-lint-baseline.json"

# Whether a run has looked at a rule in a file. Only there can an entry be stale.
WasChecked = Callable[[str, str], bool]


class Rename(NamedTuple):
    old: str
    new: str


class Applied(NamedTuple):
    new: list[Diagnostic]
    known: int
    stale: int
    # One for each new finding that the baseline has under the name of a file that is gone.
    renames: list[Rename]


class _Growth(NamedTuple):
    """What findings have in common when one file has made them all grow, as a root AGENTS.md does its chains."""

    rule: str
    first_file: Source
    amount: int


class Baseline:
    def __init__(self, repository: Repository) -> None:
        self.repository = repository
        self.path = self._absolute(FILE_NAME)
        self.entries: dict[Key, Entry] = {}
        if repository.has_file_entry(self.path):
            self.entries = baseline_file.parse(repository.read(self.path))
        self._keys_by_path: defaultdict[str, list[Key]] = defaultdict(list)
        for key in self.entries:
            self._keys_by_path[key.path].append(key)

    def apply(self, diagnostics: list[Diagnostic], was_checked: WasChecked) -> Applied:
        if not self.entries:
            return Applied(diagnostics, 0, 0, [])
        unused = Counter({key: entry.times for key, entry in self.entries.items()})
        matches: dict[Diagnostic, Key] = {}
        # Exact matches come first, so that a looser one cannot take their entry.
        for keys_for in (self._exact_keys, self._likely_keys):
            for diagnostic in diagnostics:
                if diagnostic in matches:
                    continue
                if key := next((key for key in keys_for(diagnostic) if unused[key] > 0), None):
                    unused[key] -= 1
                    matches[diagnostic] = key
        unmatched = [diagnostic for diagnostic in diagnostics if diagnostic not in matches]
        growths = self._growths(matches)
        stale = Counter({key: times for key, times in unused.items() if self._was_checked(key, was_checked)})
        renames = list(self._renames(unmatched, stale))
        new = unmatched + _reported_once(growths)
        return Applied(new, len(matches) - len(growths), stale.total(), renames)

    def _exact_keys(self, diagnostic: Diagnostic) -> Iterator[Key]:
        key = self._key(diagnostic)
        yield key
        yield key._replace(fingerprint=diagnostic.former_identity)

    def _likely_keys(self, diagnostic: Diagnostic) -> Iterator[Key]:
        key, defect = self._key(diagnostic), diagnostic.defect
        if defect.place == first_line(diagnostic.source) and not defect.subject and defect.amount is None:
            # A finding about a whole file marks the first line, so its fingerprint changes with that line.
            yield from (other for other in self._keys_by_path[key.path] if other.rule == key.rule)
        if diagnostic.rule is RuleId.MCP_INVALID_TRANSPORT and defect.subject:
            # Baselines hold a server without a command under another rule for Copilot, and without a subject for Codex.
            yield self._key(replace(diagnostic, rule=RuleId.MISSING_KEY))
            yield self._key(replace(diagnostic, defect=defect._replace(subject="")))
        if not defect.measured:
            return
        # CRLF line ends can move the cut of a chain up by a file, in this clone or in the one that wrote the entry.
        if _amount(defect) <= 0:
            for related in defect.related:
                yield key._replace(path=self.repository.relative(related.place.source.path))
        for source in defect.measured:
            above = key._replace(path=self.repository.relative(source.path))
            if above in self.entries and (self.entries[above].amount or 0) <= 0:
                yield above

    def _growths(self, matches: dict[Diagnostic, Key]) -> dict[Diagnostic, int]:
        growths = {}
        for diagnostic, key in matches.items():
            growth = _amount(diagnostic.defect) - (self.entries[key].amount or 0)
            # Amounts compare only within one file.
            if growth > 0 and key.path == self._key(diagnostic).path:
                growths[diagnostic] = growth
        return growths

    def _renames(self, unmatched: list[Diagnostic], stale: Counter[Key]) -> Iterator[Rename]:
        """Takes the entries that it explains out of `stale`."""
        orphans = defaultdict(list)
        for key in stale.elements():
            if not self.repository.has_file_entry(self._absolute(key.path)):
                orphans[key.fingerprint].append(key)
        for diagnostic in unmatched:
            if orphans[diagnostic.identity]:
                key = orphans[diagnostic.identity].pop(0)
                stale[key] -= 1
                yield Rename(shown_path(self._absolute(key.path)), shown_path(diagnostic.source.path))

    def write(self, diagnostics: Iterable[Diagnostic], was_checked: WasChecked) -> int:
        """Record the findings, keeping the entries for what this run did not look at. Returns how many it recorded."""
        amounts: defaultdict[Key, list[int]] = defaultdict(list)
        for diagnostic in diagnostics:
            # The user's own files are no business of a shared baseline.
            if is_within(diagnostic.source.path, self.repository.root):
                amounts[self._key(diagnostic)].append(_amount(diagnostic.defect))
        entries = {key: entry for key, entry in self.entries.items() if not self._was_checked(key, was_checked)}
        for key, found in amounts.items():
            entries[key] = Entry(len(found), max(found))
        target = self.repository.real(self.path) if self.repository.is_inside(self.path) else self.path
        replace_file(target, baseline_file.text_of(entries).encode())
        return sum(map(len, amounts.values()))

    def _key(self, diagnostic: Diagnostic) -> Key:
        return Key(self.repository.relative(diagnostic.source.path), diagnostic.rule, diagnostic.identity)

    def _absolute(self, path: str) -> str:
        return f"{self.repository.root.rstrip('/')}/{path}"

    def _was_checked(self, key: Key, was_checked: WasChecked) -> bool:
        return was_checked(key.rule, self._absolute(key.path))


def _amount(defect: Defect) -> int:
    """As it would be with LF line ends, so that all clones agree."""
    return (defect.amount or 0) - defect.carriage_returns


def _reported_once(growths: dict[Diagnostic, int]) -> list[Diagnostic]:
    reported = []
    with_one_cause: defaultdict[_Growth, list[Diagnostic]] = defaultdict(list)
    for diagnostic, amount in growths.items():
        if diagnostic.defect.measured:
            with_one_cause[_Growth(diagnostic.rule, diagnostic.defect.measured[0], amount)].append(diagnostic)
        else:
            reported.append(_as_grown(diagnostic, f"{amount:,}", []))
    for growth, (first, *others) in with_one_cause.items():
        reported.append(_as_grown(first, counted(growth.amount, "byte"), others))
    return reported


def _as_grown(diagnostic: Diagnostic, amount: str, others: list[Diagnostic]) -> Diagnostic:
    defect = diagnostic.defect
    remark = f"grown by {amount} since the baseline"
    if others:
        remark += f", here and in {counted(len(others), 'other file')}"
    related = defect.related + tuple(Related(other.defect.place, "has grown as much") for other in others)
    return replace(diagnostic, defect=defect._replace(fault=f"{defect.fault} ({remark})", related=related))
