"""Has each host load what it reads in a repository."""

import contextlib
import os
import posixpath
from collections.abc import Container, Iterator
from typing import NamedTuple

from engram_lint.errors import CannotLintError
from engram_lint.loading import parts
from engram_lint.loading.loader import Loader
from engram_lint.loading.ownership import Ownership
from engram_lint.loading.survey import Survey, configuration_folders
from engram_lint.model import Defect, RuleId, Scope, Setup, Standing
from engram_lint.model.host import Host
from engram_lint.syntax.document import Place


class Setups(NamedTuple):
    setups: list[Setup]
    # A line for each host that crashed. The others are loaded all the same.
    crashes: list[str]


def load_setups(survey: Survey, also: Container[str] = (), *, programs_only: bool = False) -> Setups:
    """The hosts whose ids are in `also` get a setup even if they have nothing to load."""
    session = _Session(Ownership(survey))
    programs = [host for host in survey.hosts if host.is_program]
    for host in programs:
        if host.id in also or session.ownership.has_something_to_load(host):
            session.load(host)
    session.load_unclaimed_skills()
    for host in survey.hosts:
        if not host.is_program and not programs_only:
            session.load(host)
    return Setups(session.setups(), session.crashes)


class _Session:
    def __init__(self, ownership: Ownership) -> None:
        self.ownership = ownership
        self.crashes: list[str] = []
        # None for a host that has crashed.
        self._loaders: dict[Host, Loader | None] = {}

    def setups(self) -> list[Setup]:
        loaders = [self._loaders.get(host) for host in self.ownership.survey.hosts]
        return [loader.setup for loader in loaders if loader]

    def load(self, host: Host) -> Loader | None:
        if host not in self._loaders:
            loader = self._loaders[host] = Loader(host, self.ownership, self.setups())
            with self._surviving_a_crash(host):
                parts.load_part(host).load(loader)
                _report_closed_folders(loader)
        return self._loaders[host]

    def load_unclaimed_skills(self) -> None:
        paths = self.ownership.unclaimed_skills(self.setups())
        if not paths:
            return
        for host, standing in self.ownership.for_unclaimed_skills().items():
            if loader := self.load(host):
                with self._surviving_a_crash(host):
                    for path in paths:
                        _load_unclaimed_skill(loader, path, standing)

    @contextlib.contextmanager
    def _surviving_a_crash(self, host: Host) -> Iterator[None]:
        try:
            yield
        except CannotLintError:
            raise
        except Exception as error:
            # What it has loaded so far is incomplete, and would give false findings.
            self._loaders[host] = None
            self.crashes.append(crash_line(f"loading {host.title}'s files crashed", error))


def crash_line(what: str, error: Exception) -> str:
    if os.environ.get("ENGRAM_LINT_DEBUG"):
        import traceback

        traceback.print_exception(error)
    return f"{what} ({type(error).__name__})"


def _load_unclaimed_skill(loader: Loader, path: str, standing: Standing) -> None:
    repository = loader.repository
    if repository.read(path) in loader.setup.standing:
        loader.open(path, standing)
        return
    collection = posixpath.dirname(posixpath.dirname(path))
    scope = Scope("loose", max(collection, repository.root, key=len))
    if skills := parts.skills_part(loader.host):
        skills.load_skill(loader, path, scope, standing)


def _report_closed_folders(loader: Loader) -> None:
    """The configuration folders that a host has just failed to list."""
    repository = loader.repository
    names = set(configuration_folders(loader.survey.hosts))
    while repository.closed_folders:
        folder = repository.closed_folders.pop()
        if names.isdisjoint(folder.removeprefix(repository.root).split("/")):
            continue
        fault = "the folder cannot be listed (permission denied)"
        defect = Defect(Place(loader.open(folder)), fault, "finds nothing in it", "Make it readable")
        loader.record(RuleId.UNREADABLE_FILE, defect, voids=True)
