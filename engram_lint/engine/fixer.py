"""Tries fixes in memory, and keeps only those that the hosts' models show to work and to do no harm.

Fixes are tried together, one reload for many. A file in which a trial does harm gets half as many the next time, until
the fix that is to blame stands alone.
"""

from collections import Counter, defaultdict
from collections.abc import Callable, Iterable
from dataclasses import dataclass, field, replace
from typing import NamedTuple, Protocol

from engram_lint.engine import harm
from engram_lint.engine.diagnostic import Diagnostic
from engram_lint.engine.drafts import Attempt, Draft, Harm
from engram_lint.engine.result import Fixable, Overlay, Result
from engram_lint.model import RuleId
from engram_lint.repository import Repository, Span

_MOST_TRIALS = 200
# A plain lint stops trying once its trials have handled this many fixes, a reload counting as a hundred.
_WORK_OF_A_LINT = 1500
_WORK_OF_A_RELOAD = 100


class Files(Protocol):
    def examine(self, overlay: Overlay) -> Result: ...

    def may_change(self, repository: Repository, path: str) -> bool: ...


@dataclass
class Fixed:
    # What is left to report.
    result: Result
    # By real path: the content before, which is None for a new file, and after.
    before: dict[str, bytes | None] = field(default_factory=dict)
    after: dict[str, bytes] = field(default_factory=dict)
    # By real path, the number of findings that are fixed.
    counts: Counter[str] = field(default_factory=Counter)


class _Stage(NamedTuple):
    safe_only: bool
    # Fixes for other files are tried too, since their advice is shown all the same.
    changeable_only: bool = True


class _Trial(NamedTuple):
    result: Result
    contents: dict[str, bytes]
    # With the further fixes that these made necessary.
    attempts: list[Attempt]
    harms: list[Harm]
    # Those that the further fixes undid.
    undone: list[Harm]
    widening: list[Attempt]


def with_checked_advice(files: Files, result: Result, start: Result, overlay: Overlay) -> Result:
    """For a plain lint: the same findings, with the number that can be fixed. Fixes are tried on `start`."""
    fixing = _Fixing(files, start, overlay, _WORK_OF_A_LINT)
    return fixing.report_on(Fixed(result), fixing.stages())


def fix(files: Files, *, unsafe: bool, overlay: Overlay) -> Fixed:
    fixing = _Fixing(files, files.examine(overlay), overlay)
    stages = fixing.stages()
    fixed = stages[unsafe]
    return replace(fixed, result=fixing.report_on(fixed, stages))


def fix_one(files: Files, result: Result, diagnostic: Diagnostic, overlay: Overlay) -> Fixed:
    """One finding's fix, with those that it cannot do without."""
    fixing = _Fixing(files, result, overlay, wanted=lambda other: other is diagnostic)
    return fixing.run(_Stage(safe_only=False))


class _Fixing:
    def __init__(
        self,
        files: Files,
        result: Result,
        overlay: Overlay,
        most_work: int | None = None,
        wanted: Callable[[Diagnostic], bool] = lambda _: True,
    ) -> None:
        self._files, self._unsaved, self._most_work, self._wanted = files, overlay, most_work, wanted
        self._fixed = Fixed(result)
        self._trials = self._work = 0
        self._is_cut_short = False
        # By a finding's lasting identity.
        self._refused: dict[tuple[str, str], Harm] = {}
        self._needs_more: dict[tuple[str, str], Harm] = {}
        self._widening: set[tuple[str, str]] = set()
        self._kept: set[tuple[str, str]] = set()

    def stages(self) -> list[Fixed]:
        """The state after the safe fixes, and that after the unsafe ones too."""
        stages = [self.run(_Stage(safe_only=True))]
        # What is too much for a safe fix may be right for an unsafe one.
        self._refused.clear()
        stages.append(self.run(_Stage(safe_only=False)))
        self.run(_Stage(safe_only=False, changeable_only=False))
        return stages

    def report_on(self, fixed: Fixed, stages: list[Fixed]) -> Result:
        done, safe, every = (each.counts.total() for each in (fixed, *stages))
        fixable = Fixable(max(safe - done, 0), every - max(safe, done), not self._is_cut_short)
        return replace(fixed.result, diagnostics=list(map(self._advised, fixed.result.diagnostics)), fixable=fixable)

    def _advised(self, diagnostic: Diagnostic) -> Diagnostic:
        defect = diagnostic.defect
        if defect.fix is None:
            return diagnostic
        advice = defect.advice if defect.advice.endswith("?") else defect.advice + "."
        identity = diagnostic.lasting_identity
        if found := self._refused.get(identity) or self._needs_more.get(identity):
            advice = f"{advice} {found.lead}: {found.reason}" if found.lead else found.reason
            defect = defect._replace(advice=advice, fix=None if identity in self._refused else defect.fix)
        elif _writes_rules(diagnostic) and identity not in self._kept and not self._is_left(identity):
            defect = defect._replace(advice="Correct the other findings first: a fix for one cures this too", fix=None)
        elif identity in self._widening:
            defect = defect._replace(advice=f"{advice} The agent may then do more")
        return replace(diagnostic, defect=defect)

    def _is_left(self, identity: tuple[str, str]) -> bool:
        return any(each.lasting_identity == identity for each in self._fixed.result.unfiltered)

    def run(self, stage: _Stage) -> Fixed:
        most_by_file: dict[str, int] = {}
        most_files: int | None = None
        while by_file := self._waiting(stage):
            if self._trials >= _MOST_TRIALS or (self._most_work and self._work >= self._most_work):
                self._is_cut_short = True
                break
            chosen = [
                attempt for file in list(by_file)[:most_files] for attempt in by_file[file][: most_by_file.get(file)]
            ]
            draft = Draft(self._fixed.result.loaded.repository, chosen)
            trial = self._try(draft, stage)
            suspects = _by_file(draft.attempts)
            if not trial.harms:
                self._keep(trial)
                for found in trial.undone:
                    if blamed := _blamed(found, suspects.get(found.file, [])):
                        self._needs_more.setdefault(blamed.diagnostic.lasting_identity, found)
                most_by_file = {file: 2 * most for file, most in most_by_file.items()}
                most_files = most_files and 2 * most_files
                continue
            for found in trial.harms:
                group = suspects.get(found.file, draft.attempts)
                if blamed := _blamed(found, group):
                    self._refused.setdefault(blamed.diagnostic.lasting_identity, found)
                elif found.file in suspects or len(suspects) == 1:
                    most_by_file[group[0].file] = len(group) // 2
                else:
                    most_files = len(suspects) // 2
        return self._fixed

    def _waiting(self, stage: _Stage) -> dict[str, list[Attempt]]:
        result = self._fixed.result
        wanted = (each for each in result.diagnostics if each.defect.fix and self._wanted(each))
        attempts = list(self._attempts(result, wanted, stage))
        # Rules come last. Beside the repair of a guard, rules that do nothing would seem to work.
        return _by_file([each for each in attempts if not _writes_rules(each.diagnostic)] or attempts)

    def _attempts(self, result: Result, diagnostics: Iterable[Diagnostic], stage: _Stage) -> Iterable[Attempt]:
        repository = result.loaded.repository
        for diagnostic in diagnostics:
            fix, source = diagnostic.defect.fix, diagnostic.source
            # Notes are never fixed: nothing is lost by them.
            if fix is None or diagnostic.severity == "note" or diagnostic.lasting_identity in self._refused:
                continue
            if (stage.safe_only and not fix.safe) or len(source.data) < source.size:
                continue
            paths = [addition.path for addition in fix.additions] or [source.path]
            if not stage.changeable_only or all(self._files.may_change(repository, path) for path in paths):
                yield Attempt(diagnostic, fix)

    def _try(self, draft: Draft, stage: _Stage) -> _Trial:
        """Where one fault hides another that has a fix too, both are cured before the result is judged."""
        first, start = draft, self._fixed.result
        latest, attempts, lasting = start, [], []
        undone: list[Harm] = []
        contents: dict[str, bytes] = {}
        while True:
            self._trials += 1
            self._work += _WORK_OF_A_RELOAD + len(draft.attempts)
            contents |= draft.contents()
            attempts += draft.attempts
            earlier, latest = latest, self._files.examine({**self._unsaved, **self._fixed.after, **contents})
            verdict = harm.judge(set(contents), start, latest, safe=stage.safe_only)
            harms = [*harm.failures(draft, earlier, latest), *verdict.harms, *_side_effects(draft, start, latest)]
            shown = {each.lasting_identity for each in latest.diagnostics}
            causes = {each.finding for each in harms if each.finding and each.finding.lasting_identity in shown}
            in_order = sorted(causes, key=lambda cause: cause.defect.place.span)
            further = [each for each in self._attempts(latest, in_order, stage) if each.file in contents]
            cured = {attempt.diagnostic for attempt in further}
            lasting += [each for each in harms if each.finding not in cured]
            if lasting or not further or self._trials >= _MOST_TRIALS:
                widening = [each for each in first.attempts if _is_at(first, each, verdict.widened.get(each.file))]
                return _Trial(latest, contents, attempts, lasting or harms, undone, widening)
            undone += harms
            draft = Draft(latest.loaded.repository, further)

    def _keep(self, trial: _Trial) -> None:
        fixed, repository = self._fixed, self._fixed.result.loaded.repository
        before = {path: repository.read(path).data if repository.is_file(path) else None for path in trial.contents}
        counts = fixed.counts + Counter(attempt.file for attempt in trial.attempts)
        self._kept.update(attempt.diagnostic.lasting_identity for attempt in trial.attempts)
        self._fixed = Fixed(trial.result, before | fixed.before, fixed.after | trial.contents, counts)
        self._widening.update(attempt.diagnostic.lasting_identity for attempt in trial.widening)


def _writes_rules(diagnostic: Diagnostic) -> bool:
    return diagnostic.rule is RuleId.EXPECTATION_NOT_MET


def _blamed(found: Harm, suspects: list[Attempt]) -> Attempt | None:
    if found.attempt in suspects:
        return found.attempt
    return suspects[0] if len(suspects) == 1 else None


def _by_file(attempts: Iterable[Attempt]) -> dict[str, list[Attempt]]:
    by_file = defaultdict(list)
    for attempt in attempts:
        by_file[attempt.file].append(attempt)
    return by_file


def _is_at(draft: Draft, attempt: Attempt, spans: list[Span] | None) -> bool:
    """Whether the fix is the one at any of these places. A file's only fix is."""
    if not spans or attempt.fix.additions:
        return False
    here = draft.moved(attempt.file, attempt.diagnostic.defect.place.span)
    is_alone = not any(other.file == attempt.file for other in draft.attempts if other is not attempt)
    return is_alone or any(span.start <= here.end and here.start <= span.end for span in spans)


def _side_effects(draft: Draft, before: Result, after: Result) -> Iterable[Harm]:
    if not any(attempt.fix.additions for attempt in draft.attempts):
        return ()
    from engram_lint.engine.policy.neighbours import disturbed_neighbours

    return disturbed_neighbours(draft.attempts, before.loaded, after.loaded)
