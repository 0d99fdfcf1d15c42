"""One run over one repository: load the hosts' setups, run the rules, and apply what the user has configured."""

import os
import posixpath
from collections.abc import Iterable, Iterator, Mapping
from contextlib import contextmanager
from functools import partial
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, NamedTuple

from engram_lint.engine.baseline import Baseline
from engram_lint.engine.checking import run_rules
from engram_lint.engine.diagnostic import Diagnostic
from engram_lint.engine.excuses import is_idle
from engram_lint.engine.result import Loaded, Overlay, Result
from engram_lint.engine.settings import POLICY_KEYS, Settings
from engram_lint.engine.settings import load as load_settings
from engram_lint.engine.settings_files import checked_table, files_below, nearest_file
from engram_lint.engine.setups import load_setups
from engram_lint.engine.suppression import suppress
from engram_lint.errors import CannotLintError
from engram_lint.hosts import HOSTS
from engram_lint.loading.survey import Survey, configuration_folders
from engram_lint.loading.user import user_folders
from engram_lint.model import Excuse, RuleId
from engram_lint.repository import Kind, Repository, Source, Span, absolute, find_root, is_within
from engram_lint.repository.checkout import CheckoutStore, TrackedStore
from engram_lint.repository.inquiry import Inquiry
from engram_lint.repository.paths import exists, is_folder, real
from engram_lint.repository.store import Store
from engram_lint.rules import RULES

if TYPE_CHECKING:
    from engram_lint.engine.policy.expectation import Expectation

_MANY_LOOSE_SKILLS = 50


class Options(NamedTuple):
    # Settings given on the command line, under their keys in a settings file.
    flags: Mapping[str, Any] = MappingProxyType({})
    config: str | None = None
    user: bool = False
    tracked: bool = False
    baseline: bool = True
    run_guards: bool = False


class Project:
    """The paths to lint in one repository, under one settings file."""

    def __init__(
        self, root: str, paths: list[str], settings_file: str | None, options: Options, store: Store | None = None
    ) -> None:
        """`store` serves the first load, so that git is not asked the same thing twice."""
        self.root, self.paths, self.settings_file, self.options = root, paths, settings_file, options
        self.user_folders = user_folders(HOSTS.values()) if options.user else {}
        self._folders = tuple(path for path in paths if is_folder(path))
        self._asked = {*paths, *map(real, paths)}
        self._latest = Repository(root)
        self._unused_store = store
        self._focus: set[str] | None = None
        self._inquiry: Inquiry | None = None

    def load(
        self, overlay: Overlay | None = None, store: Store | None = None, *, programs_only: bool = False
    ) -> Loaded:
        """Read the repository as it is now, or as a store holds it. An unchanged file is not parsed again."""
        trusted = tuple(self.user_folders.values())
        repository = Repository(
            self.root,
            store or self._inquiry or self.current_store(),
            overlay=overlay,
            trusted=trusted,
            earlier=self._latest.sources,
        )
        self._latest = repository
        settings = self.read_settings(repository)
        hosts = list(HOSTS.values())
        survey = Survey(
            repository, hosts, settings.hosts, settings.known_agents, self._folders, self.user_folders, self._focus
        )
        policy = [] if programs_only else self._policy(survey, settings)
        expected = {host for expectation in policy for host in expectation.hosts or expectation.hosts_of_file}
        setups, crashes = load_setups(survey, expected, programs_only=programs_only)
        return Loaded(repository, settings, setups, crashes, survey.skipped, policy)

    def _policy(self, survey: Survey, settings: Settings) -> list["Expectation"]:
        """The expectations of the settings, and of every other settings file in the folders that were asked for."""
        repository = survey.repository
        tables = [(settings.table, settings.base)]
        own = settings.table and settings.table.source.real
        for path in dict.fromkeys(path for folder in self._folders for path in files_below(repository, folder)):
            source = repository.read(path)
            has_policy = source.withheld or any(key.encode() in source.data for key in POLICY_KEYS)
            if source.real != own and has_policy and not survey.is_specimen(path):
                tables.append((checked_table(source), posixpath.dirname(path)))
        with_policy = [(table, folder) for table, folder in tables if table and table.first_of(POLICY_KEYS)]
        if not with_policy:
            return []
        from engram_lint.engine.policy.reading import policy_of

        found = (each for table, folder in with_policy for each in policy_of(repository, table, folder))
        return list({(each.target.source.real, each.target.path, each.folder): each for each in found}.values())

    def reuse_files_of(self, earlier: "Project") -> None:
        """What the earlier project has parsed is not parsed again, unless it has changed."""
        self._latest = earlier._latest

    def current_store(self) -> Store:
        store, self._unused_store = self._unused_store, None
        return store or _store_for(self.root, self.options)

    def read_settings(self, repository: Repository) -> Settings:
        return load_settings(repository, self.settings_file, self.options.flags, named=bool(self.options.config))

    def session_folders(self) -> list[str]:
        """The folders that were asked for, less those inside a host's own folder, where no agent is started."""
        return [folder for folder in self._folders if "/." not in folder.removeprefix(self.root)]

    def covers(self, path: str) -> bool:
        """Whether the user asked about this file. Asking about a folder takes in the user's own files too."""
        if path in self._asked or any(is_within(path, folder) for folder in self._folders):
            return True
        return bool(self.user_folders and self._folders) and not is_within(path, self.root)

    def covers_source(self, source: Source) -> bool:
        return any(map(self.covers, (source.path, source.real, *self._latest.aliases.get(source.path, ()))))

    def read_saved(self, path: str) -> Source:
        return Repository(self.root).read(path)

    def check(self, overlay: Overlay | None = None) -> Result:
        """The findings, with each piece of advice that is an edit tried out."""
        with self._one_inquiry():
            result = self.examine(overlay or {})
            if not any(found.defect.fix and found.severity != "note" for found in result.diagnostics):
                return result
            from engram_lint.engine import fixer

            try:
                return fixer.with_checked_advice(self, result, self._for_trials(result, overlay or {}), overlay or {})
            finally:
                self._focus = None

    def _for_trials(self, result: Result, overlay: Overlay) -> Result:
        """The state to try fixes on. Hundreds of published skills that no fix touches need not be loaded each time."""
        fixable = [found for found in result.diagnostics if found.defect.fix and found.severity != "note"]
        focus = {found.source.real for found in fixable}
        loose = {
            each.source.real for setup in result.loaded.setups for each in setup.skills if each.scope.level == "loose"
        }
        if len(loose - focus) < max(_MANY_LOOSE_SKILLS, 2 * result.files // 3):
            return result
        self._focus = focus
        focused = self.examine(overlay)
        if {found.lasting_identity for found in fixable} <= {found.lasting_identity for found in focused.diagnostics}:
            return focused
        self._focus = None
        return result

    @contextmanager
    def _one_inquiry(self) -> Iterator[None]:
        """Meanwhile each folder is listed once, however often the repository is loaded."""
        self._inquiry = Inquiry(self.root, self.current_store())
        try:
            yield
        finally:
            self._inquiry = None

    def examine(self, overlay: Overlay) -> Result:
        loaded = self.load(overlay)
        settings = loaded.settings
        unfiltered, crashes = run_rules(loaded.setups)
        checked = dict.fromkeys(source for setup in loaded.setups for source in setup.checked_files())
        with_comments = [*checked, *{expectation.target.source for expectation in loaded.policy}]
        found = suppress(unfiltered, with_comments, lambda rule, source: settings.checks(rule, source.path))
        found = [diagnostic for diagnostic in found if self._is_wanted(settings, diagnostic)]
        for diagnostic in found:
            # A rule's lesser findings, such as a chain at 80%, stay notes whatever its severity is set to.
            if diagnostic.severity != "note" or RULES[diagnostic.rule].severity == "note":
                diagnostic.severity = settings.severity.get(diagnostic.rule, diagnostic.severity)
        guards_not_run: frozenset[str] = frozenset()
        if loaded.policy:
            from engram_lint.engine.policy.checking import check_policy

            outcome = check_policy(loaded.policy, loaded.setups, run_guards=self.options.run_guards)
            unfiltered += [diagnostic for _, diagnostic in outcome.unmet]
            found += self._wanted_of_policy(loaded, outcome.unmet)
            crashes, guards_not_run = crashes + outcome.crashes, frozenset(outcome.guards_not_run)
        found.sort(key=_order)
        files = {source.real for source in checked if self.covers_source(source)}
        result = Result(loaded, found, unfiltered, len(files), loaded.crashes + crashes, guards_not_run=guards_not_run)
        if self.options.baseline:
            applied = Baseline(loaded.repository).apply(found, partial(self.looked_at, settings))
            result.diagnostics = sorted(applied.new, key=_order)
            result.baselined, result.stale, result.renames = applied.known, applied.stale, applied.renames
        # Only now, so that a comment or a baseline entry for such a note is neither unused nor stale.
        left_out = set(_left_out(settings, result.diagnostics))
        result.idle = [diagnostic for diagnostic in result.diagnostics if diagnostic in left_out]
        result.diagnostics = [diagnostic for diagnostic in result.diagnostics if diagnostic not in left_out]
        return result

    def may_change(self, repository: Repository, path: str) -> bool:
        """Whether --fix may write this file, which need not exist."""
        source = repository.read(path)
        is_ours = any(is_within(repository.real(path), folder) for folder in (self.root, *self.user_folders.values()))
        is_plain = repository.kind(path) is Kind.MISSING or not (source.failure or source.withheld)
        is_there = source.is_checked_out and len(source.data) == source.size
        return is_ours and is_plain and is_there and self.covers_source(source) and not repository.is_read_only(path)

    def looked_at(self, settings: Settings, rule: str, path: str) -> bool:
        is_policy = rule == RuleId.EXPECTATION_NOT_MET
        return self.covers(path) and (settings.selects(rule) if is_policy else settings.checks(rule, path))

    def _is_wanted(self, settings: Settings, diagnostic: Diagnostic) -> bool:
        """Whether its rule is on, and one of the paths that were asked for takes part in it."""
        return settings.checks(diagnostic.rule, diagnostic.source.path) and self._takes_part(diagnostic)

    def _wanted_of_policy(self, loaded: Loaded, unmet: list[tuple["Expectation", Diagnostic]]) -> Iterator[Diagnostic]:
        """No pattern or comment hides these. A settings file may turn off only the expectations that it holds."""
        rule, table = RuleId.EXPECTATION_NOT_MET, loaded.settings.table
        by_flags = load_settings(loaded.repository, None, self.options.flags)
        for expectation, diagnostic in unmet:
            settings = loaded.settings if table and expectation.target.source is table.source else by_flags
            if settings.selects(rule) and (self.covers(expectation.folder) or self._takes_part(diagnostic)):
                diagnostic.severity = settings.severity.get(rule, diagnostic.severity)
                yield diagnostic

    def _takes_part(self, diagnostic: Diagnostic) -> bool:
        related = [related.place.source for related in diagnostic.defect.related]
        return any(map(self.covers_source, (diagnostic.source, *related)))


def _left_out(settings: Settings, diagnostics: list[Diagnostic]) -> Iterator[Diagnostic]:
    """Idle notes, and each repeat of a doubt about a habit."""
    doubts: set[str] = set()
    for diagnostic in diagnostics:
        if diagnostic.rule in settings.severity or diagnostic.rule in (settings.select or ()):
            continue
        if is_idle(RULES[diagnostic.rule], diagnostic.defect, diagnostic.excuse):
            yield diagnostic
        elif diagnostic.excuse is Excuse.UNVERIFIED:
            if diagnostic.message in doubts:
                yield diagnostic
            doubts.add(diagnostic.message)


def _store_for(root: str, options: Options) -> Store:
    return TrackedStore(root) if options.tracked else CheckoutStore(root)


def root_of(path: str) -> str:
    return find_root(path, tuple(configuration_folders(HOSTS.values())))


def projects_for(paths: Iterable[str | os.PathLike[str]], options: Options, *, unsaved: bool = False) -> list[Project]:
    """Group paths by repository and settings file. An `unsaved` path need not exist."""
    groups: dict[tuple[str, str | None], list[str]] = {}
    stores: dict[str, Store] = {}
    repositories: dict[str, Repository] = {}
    for given in (os.fspath(path) for path in paths):
        if not unsaved and not exists(given):
            raise CannotLintError(f"{given}: no such file or folder")
        path = absolute(given)
        root = root_of(path)
        if root not in stores:
            stores[root] = _store_for(root, options)
            repositories[root] = Repository(root, stores[root])
        repository = repositories[root]
        groups.setdefault((root, options.config or nearest_file(repository, path)), []).append(path)
    return [Project(root, members, file, options, stores[root]) for (root, file), members in groups.items()]


def _order(diagnostic: Diagnostic) -> tuple[str, Span, str, str, str]:
    defect = diagnostic.defect
    return diagnostic.source.path, defect.place.span, diagnostic.rule, diagnostic.host, defect.fault


def distinct(results: Iterable[Result]) -> list[Diagnostic]:
    """The findings of several projects, which may overlap, in a stable order."""
    found = {_order(d): d for r in results for d in r.diagnostics}
    return [found[key] for key in sorted(found)]
