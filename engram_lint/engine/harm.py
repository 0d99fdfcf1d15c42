"""Says what harm a draft does, by comparing what the hosts end up with before it and after it."""

from bisect import bisect_left, bisect_right
from collections import Counter, defaultdict
from collections.abc import Hashable, Iterator
from dataclasses import replace
from typing import NamedTuple

from engram_lint.analysis.differences import Pair, differing_pairs
from engram_lint.analysis.holdings import holdings_of
from engram_lint.analysis.holdings.record import Holding
from engram_lint.analysis.holdings.rules import Rules
from engram_lint.analysis.holdings.settings import powers_in_settings
from engram_lint.engine.diagnostic import Diagnostic
from engram_lint.engine.drafts import Draft, Harm
from engram_lint.engine.result import Result
from engram_lint.model import RuleId, Setup, Skill
from engram_lint.repository import Span
from engram_lint.syntax.document import Obstacle
from engram_lint.syntax.swallowed_keys import swallowed_key
from engram_lint.text.wording import quote

# Where one of these stands, the agent gets more than the file says. A fix must not bring that to life.
_GRANTS_TOO_MUCH = (
    RuleId.MCP_APPROVE_NEVER_ASKS,
    RuleId.PERMISSION_WIDER_THAN_WRITTEN,
    RuleId.PERMISSION_WITHOUT_DECISION,
    RuleId.RESTRICTION_IGNORED,
    RuleId.SUBAGENT_IGNORES_PERMISSIONS,
    RuleId.SUBAGENT_NOT_READ_ONLY,
)
_UNPARSED = {obstacle.value for obstacle in (Obstacle.SYNTAX, Obstacle.ENCODING, Obstacle.LIMIT)}
_BEYOND_RULES = "With the rules that engram-lint can write, it still {}: write a broader rule, or rely on a guard"
_MANY_SKILLS = 50
_SETTINGS = ("permission", "mode", "sandbox", "setting")


class Verdict(NamedTuple):
    harms: list[Harm]
    # The places, by file, at which the agent may do more afterwards, as the findings themselves ask.
    widened: dict[str, list[Span]]


def failures(draft: Draft, before: Result, after: Result) -> Iterator[Harm]:
    """The fixes that do not cure their fault, or leave another in its place."""
    earlier = Counter(map(_fault, before.unfiltered))
    by_fault: defaultdict[tuple[str, str], list[Diagnostic]] = defaultdict(list)
    new: defaultdict[str, list[Diagnostic]] = defaultdict(list)
    for diagnostic in after.unfiltered:
        by_fault[_fault(diagnostic)].append(diagnostic)
        if diagnostic.severity != "note" and not earlier[_fault(diagnostic)]:
            new[diagnostic.source.real].append(diagnostic)
    starts = {fault: sorted(each.defect.place.span.start for each in found) for fault, found in by_fault.items()}
    for attempt in draft.attempts:
        diagnostic, file = attempt.diagnostic, attempt.file
        if attempt.fix.additions:
            if _fault(diagnostic) in by_fault:
                # With all the rules in place that it can write, the host says what is left.
                left = by_fault[_fault(diagnostic)][0].defect
                rest = "does" if left.effect == diagnostic.defect.effect else left.effect
                yield Harm(file, _BEYOND_RULES.format(rest) if left.fix else left.advice, attempt=attempt, lead=None)
            continue
        # Places are compared, not counts: a finding that was out of sight may look just like one that is now gone.
        start = diagnostic.defect.place.span.start
        here = draft.moved(file, Span(start, start))
        if key := swallowed_key(diagnostic.source, attempt.fix):
            yield Harm(file, f"the key {key} would become part of a value", attempt=attempt)
        elif _has_one_in(starts.get(_fault(diagnostic), []), here):
            yield Harm(file, "this finding would stay", attempt=attempt)
        elif new[file] and (setting := _setting_of(before, diagnostic)):
            here = draft.moved(file, setting)
            if other := next((other for other in new[file] if _starts_in(other, here)), None):
                yield _through(other, file)._replace(attempt=attempt)


def _fault(diagnostic: Diagnostic) -> tuple[str, str]:
    return diagnostic.lasting_identity


def _has_one_in(sorted_offsets: list[int], span: Span) -> bool:
    return bisect_left(sorted_offsets, span.start) < bisect_right(sorted_offsets, span.end)


def _starts_in(diagnostic: Diagnostic, span: Span) -> bool:
    return span.start <= diagnostic.defect.place.span.start <= span.end


def _setting_of(result: Result, diagnostic: Diagnostic) -> Span | None:
    """The key and value that a finding is about, unless that value holds whole definitions with faults of their own."""
    place = diagnostic.defect.place
    for setup in result.loaded.setups:
        for root, _ in setup.validated.get(place.source, ()):
            node = root.document.root.get(*place.path) if place.path else None
            if node and not any(each.members() for each in (node, *node.elements())):
                return Span(node.key_place.span.start, node.location.value.end)
    return place.span if place.path else None


def _through(finding: Diagnostic, file: str) -> Harm:
    return Harm(file, finding.as_a_reason, finding)


def judge(files: set[str], before: Result, after: Result, *, safe: bool) -> Verdict:
    """`files` are the real paths that have changed."""
    verdict = Verdict([], defaultdict(list))
    earlier = set(map(_fault, before.unfiltered))
    remaining: defaultdict[str, list[Diagnostic]] = defaultdict(list)
    for diagnostic in after.unfiltered:
        file, is_new = diagnostic.source.real, _fault(diagnostic) not in earlier
        remaining[file].append(diagnostic)
        is_unparsed = diagnostic.rule in _UNPARSED and file in files
        if is_unparsed or (is_new and diagnostic.rule in (RuleId.DUPLICATE_KEY, RuleId.EXPECTATION_NOT_MET)):
            is_awake = diagnostic.rule is RuleId.DUPLICATE_KEY and _did_not_parse(before, file)
            if not is_awake:
                verdict.harms.append(_through(diagnostic, file))
    verdict.harms.extend(Harm("", crash) for crash in after.crashes if crash not in before.crashes)
    old = {setup.host: setup for setup in before.loaded.setups}
    for setup in after.loaded.setups:
        was = old.get(setup.host)
        if was and setup.host.is_program and _takes_part(setup, files, before):
            comparison = _Comparison(was, setup, files, remaining, earlier)
            verdict.harms.extend(comparison.losses())
            verdict.harms.extend(comparison.gains(verdict.widened, safe=safe))
    return verdict


def _did_not_parse(result: Result, file: str) -> bool:
    return any(found.rule in _UNPARSED and found.source.real == file for found in result.unfiltered)


def _takes_part(setup: Setup, files: set[str], before: Result) -> bool:
    """A hook's script is no file of a host, so any host with hooks may run it."""
    opened = {source.real for other in before.loaded.setups for source in other.standing}
    return any(source.real in files for source in setup.standing) or bool(setup.hooks and files - opened)


def _may_change_hooks(before: Setup, after: Setup, files: set[str]) -> bool:
    """Their scripts are slow to read. An unchanged file keeps its Source, so hooks that compare equal are."""
    old, new = (
        [(hook.handler.source, hook.handler.path, hook.fires) for hook in each.hooks] for each in (before, after)
    )
    return old != new or not files <= {source.real for source in after.standing}


def _without_untouched_skills(before: Setup, after: Setup) -> tuple[Setup, Setup]:
    """Of thousands, a fix touches few. A skill that names a subagent, or has a namesake, may change with that."""

    def traits(skill: Skill) -> Hashable:
        return skill.source, skill.name, skill.scope, skill.loaded, skill.by_model, skill.permissions_apply

    same = set(map(traits, before.skills)) & set(map(traits, after.skills))
    touched = {skill.name for skill in (*before.skills, *after.skills) if skill.subagent or traits(skill) not in same}
    if len(same) < _MANY_SKILLS:
        return before, after
    old, new = (
        replace(setup, skills=[skill for skill in setup.skills if skill.name in touched], _derived={})
        for setup in (before, after)
    )
    return old, new


class _Comparison:
    """One host, before and after."""

    def __init__(
        self,
        before: Setup,
        after: Setup,
        files: set[str],
        remaining: dict[str, list[Diagnostic]],
        earlier: set[tuple[str, str]],
    ) -> None:
        self._before, self._after, self._files = before, after, files
        self._remaining, self._earlier = remaining, earlier
        with_hooks = _may_change_hooks(before, after, files)
        before, after = _without_untouched_skills(before, after)
        self._old, new = (holdings_of(setup, with_hooks=with_hooks) for setup in (before, after))
        if any(file.root.source.real in files for file in (*before.settings, *after.settings)):
            self._old, new = self._old | powers_in_settings(before), new | powers_in_settings(after)
        self._pairs = list(differing_pairs(self._old, new))
        self._title = after.host.title

    def losses(self) -> Iterator[Harm]:
        """What loaded and no longer does. A fix may respell a thing, so for each kind only the number must not drop."""
        still_read = {file.root.source.real for file in self._after.settings}
        for file in self._before.settings:
            if file.root.source.real not in still_read:
                yield self._lost(file.root.source.real, "its settings")
        for fault in self._after.fatal_faults():
            if not self._before.fatal_faults():
                yield self._lost(fault.place.source.real, "its settings")
        added = Counter(_sort_of(new) for old, new in self._pairs if new and not old)
        for old, new in self._pairs:
            if old and not new and (old.limits or old.key.kind not in _SETTINGS or self._is_dropped(old)):
                added[_sort_of(old)] -= 1
                if added[_sort_of(old)] < 0:
                    yield self._lost(old.source.real, f"the {old.key.kind} {quote(old.key.name)}")

    def _is_dropped(self, holding: Holding) -> bool:
        return any(fault.place.source.real == holding.source.real for fault in self._after.unloaded)

    def _lost(self, file: str, what: str) -> Harm:
        for changed in (file, *sorted(self._files)):
            for finding in self._remaining.get(changed, ()):
                if _fault(finding) not in self._earlier and finding.defect in self._after.unloaded:
                    return _through(finding, changed)
        return Harm(file, f"{self._title} would lose {what}")

    def gains(self, widened: dict[str, list[Span]], *, safe: bool) -> Iterator[Harm]:
        """What the agent gains. A fix may wake what its own file says, and an unsafe one may change that."""
        in_force = {holding.source.real for holding in self._old.values()}
        rules = Rules(self._old.values())
        for pair in self._pairs:
            new = pair.new
            if new is None or not _gives_the_agent_more(pair, rules):
                continue
            file, what = new.source.real, f"the {new.key.kind} {quote(new.key.name)}"
            wakes = pair.old is None and (file not in in_force or new.key.kind not in _SETTINGS)
            is_its_own = file in self._files and pair.is_all_in(file)
            if excess := self._excess_at(new):
                yield _through(excess, file)
            elif wakes:
                continue
            elif safe or not is_its_own:
                yield Harm(file, f"{self._title} would let the agent do more, through {what}")
            else:
                widened[file].append(new.place.span)

    def _excess_at(self, holding: Holding) -> Diagnostic | None:
        for finding in self._remaining.get(holding.source.real, ()):
            if finding.rule not in _GRANTS_TOO_MUCH:
                continue
            if holding.rule is None and finding.severity != "note":
                return finding
            if holding.rule and _starts_in(finding, holding.rule.node.location.value):
                return finding
        return None


def _sort_of(holding: Holding) -> tuple[str, str, bool]:
    kind = "hook" if holding.key.event else holding.key.kind
    return holding.source.real, kind, kind in _SETTINGS and bool(holding.limits)


def _gives_the_agent_more(pair: Pair, rules: Rules) -> bool:
    """Code that a hook or a server runs is not the agent's doing, so of those only what they stop counts."""
    old, new = pair
    if new and new.rule and not old:
        return pair.gives_more and rules.stand_in_for(new.rule) is None
    if pair.either.key.event or pair.either.key.kind == "server":
        return pair.stops_less
    if old and new and len(new.stops.samples) >= len(old.stops.samples) > 0:
        # One of a skill's denials is only respelled.
        return pair.gives_more or bool(old.limits - new.limits)
    return pair.gives_more or pair.stops_less
