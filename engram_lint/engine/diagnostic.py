"""A finding with all that the engine knows of it: its source, its fix and its identity."""

import re
from dataclasses import dataclass
from functools import cached_property

from engram_lint.finding import Finding, RelatedPlace
from engram_lint.model import Defect, Excuse, RuleId, Severity
from engram_lint.repository import Source
from engram_lint.repository.paths import shown_path
from engram_lint.syntax.document import Place
from engram_lint.text import secrets
from engram_lint.text.wording import printable

# Stands in a host's place where a finding is about engram-lint's own files.
TOOL = "engram-lint"
RANK: dict[Severity, int] = {"note": 0, "warning": 1, "error": 2}

# Values below these keys stay out of a fingerprint. Baselines depend on this list, so it must not follow the
# list of keys that are masked.
_UNHASHED_KEYS = frozenset({"env", "headers", "http_headers", "args", "oauth", "bearer_token", "set"})
# How far around a finding's place to look for secrets that its message might repeat.
_SURROUNDINGS = 300
_SAYS_IT_IS_GENERATED = (
    rb"(?im)^\s*(?:#|//|<!--) *(?:this file is |code )?(?:auto-?)?generated\b.*\bdo not (?:edit|modify)"
)
_HEADING_BYTES = 1000


@dataclass(eq=False, repr=False)
class Diagnostic:
    rule: RuleId
    host: str
    severity: Severity
    defect: Defect
    # The host's name and what it does; several, where hosts share a finding.
    outcome: str
    excuse: Excuse | None = None

    @property
    def source(self) -> Source:
        return self.defect.place.source

    @property
    def advice(self) -> str:
        return self.fit_to_show(self.defect.advice + self._where_to_edit + self._why_a_note)

    @property
    def message(self) -> str:
        return self.fit_to_show(self._account + self._where_to_edit + self._why_a_note)

    @property
    def as_a_reason(self) -> str:
        """For use inside another finding, whose severity may differ."""
        return self.fit_to_show(self._account)

    @property
    def _account(self) -> str:
        return f"{self.defect.fault}: {self.outcome}. {self.defect.advice}"

    @property
    def _where_to_edit(self) -> str:
        if not re.search(_SAYS_IT_IS_GENERATED, self.source.data[:_HEADING_BYTES]):
            return ""
        return (
            f"{'' if self.defect.advice.endswith('?') else '.'} This file is generated: make the change in its source"
        )

    @property
    def _why_a_note(self) -> str:
        return f" (only a note: {self.excuse.value})" if self.excuse and self.severity == "note" else ""

    def fit_to_show(self, text: str) -> str:
        """Words about this finding, without control characters and without the secrets at its place."""
        start, end = self.defect.place.span
        line_start, line_end = self.source.line_at(start).start, self.source.line_at(end).end
        first = max(line_start, start - _SURROUNDINGS)
        last = min(line_end, end + _SURROUNDINGS, start + 10 * _SURROUNDINGS)
        return printable(secrets.mask_repeats(text, self.source.text[first:last]))

    @cached_property
    def identity(self) -> str:
        """Tells this fault from others of its rule in its file, whatever its line and however it is worded.

        Baselines store it, so what goes into it must never change.
        """
        return self._fingerprint(self._marked.text.replace("\r\n", "\n"))

    @cached_property
    def lasting_identity(self) -> tuple[str, str]:
        """What stays the same while fixes are tried. An expectation's finding moves to whichever line decides it."""
        if self.rule is RuleId.EXPECTATION_NOT_MET:
            return self.rule, self.defect.subject
        return self.source.real, self.identity

    @property
    def former_identity(self) -> str:
        """As 0.1.0 recorded it, which differs for a long value with CRLF line ends."""
        return self._fingerprint(self._marked.text)

    @property
    def _marked(self) -> Place:
        place = self.defect.place
        if self.rule == RuleId.INVALID_SYNTAX:
            # A syntax error marks one character, which says little without its line.
            return Place(place.source, place.source.line_at(place.span.start))
        return place

    def _fingerprint(self, marked: str) -> str:
        import hashlib

        keys = [step for step in self.defect.place.path if isinstance(step, str)]
        text = ""
        if self.defect.amount is None and _UNHASHED_KEYS.isdisjoint(keys):
            text = " ".join(secrets.mask_tokens(marked[:500]).split())
        parts = (self.rule, *keys, text, self.defect.subject)
        return hashlib.sha256("\0".join(parts).encode("utf-8", "replace")).hexdigest()[:16]

    def finding(self) -> Finding:
        related = tuple(
            RelatedPlace(*_position(place), self.fit_to_show(label)) for place, label in self.defect.related
        )
        return Finding(*_position(self.defect.place), self.severity, self.rule.value, self.host, self.message, related)


def _position(place: Place) -> tuple[str, int, int, int, int]:
    source = place.source
    return (shown_path(source.path), *source.position(place.span.start), *source.position(max(place.span)))
