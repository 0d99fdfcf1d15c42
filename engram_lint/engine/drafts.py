"""Fixes laid over a repository's files, in memory."""

from collections import defaultdict
from collections.abc import Iterable
from typing import NamedTuple

from engram_lint.engine.diagnostic import Diagnostic
from engram_lint.repository import Repository, Source, Span
from engram_lint.repository.source import encode
from engram_lint.syntax.document import Addition, Edit, Fix
from engram_lint.syntax.edits import apply_edits


class Attempt(NamedTuple):
    diagnostic: Diagnostic
    fix: Fix

    @property
    def file(self) -> str:
        """The real path of the first file that it changes."""
        return self.fix.additions[0].path if self.fix.additions else self.diagnostic.source.real


class Harm(NamedTuple):
    """Why a draft cannot be kept."""

    # The real path of the file that it shows in.
    file: str
    reason: str
    # The finding that the draft brings about. Its own fix may undo the harm.
    finding: Diagnostic | None = None
    # Where it is certain which fix is to blame.
    attempt: Attempt | None = None
    # What introduces the reason, after the advice. None where the reason takes the advice's place.
    lead: str | None = "That alone would not do"


class Draft:
    """Fixes that do not touch each other."""

    def __init__(self, repository: Repository, attempts: Iterable[Attempt]) -> None:
        """Of attempts that overlap, the first is taken. They come in the order of the text."""
        self._repository = repository
        self.attempts: list[Attempt] = []
        self._edits: defaultdict[str, list[Edit]] = defaultdict(list)
        self._additions: defaultdict[str, list[Addition]] = defaultdict(list)
        reach: dict[str, int] = {}
        for attempt in attempts:
            file, fix = attempt.file, attempt.fix
            if fix.edits:
                if min(fix.edits).span.start <= reach.get(file, -1):
                    continue
                reach[file] = max(edit.span.end for edit in fix.edits)
                self._edits[file] += fix.edits
            for addition in fix.additions:
                self._additions[repository.real(addition.path)].append(addition)
            self.attempts.append(attempt)

    def contents(self) -> dict[str, bytes]:
        """By real path."""
        contents = {}
        for file in {*self._edits, *self._additions}:
            data = encode(apply_edits(self._repository.read(file).text, self._edits.get(file, ())))
            if file in self._additions:
                from engram_lint.syntax.additions import added_to

                data = added_to(Source(file, file, data, len(data)), self._additions[file])
            contents[file] = data
        return contents

    def moved(self, file: str, span: Span) -> Span:
        """Where a piece of the old text ends up, with the whole of each edit that touches it."""
        start, end = span
        for (first, last), text in self._edits.get(file, ()):
            growth = len(text) - (last - first)
            if last < span.start:
                start, end = start + growth, end + growth
            elif first <= span.end:
                start, end = start - max(span.start - first, 0), end + max(last - span.end, 0) + growth
        return Span(start, max(start, end))
