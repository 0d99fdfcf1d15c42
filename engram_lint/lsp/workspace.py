"""What the server knows: the repositories that are open, the unsaved text, and the latest findings."""

import codecs
from typing import NamedTuple

from engram_lint.engine import fixer
from engram_lint.engine.diagnostic import Diagnostic
from engram_lint.engine.project import Options, Project, projects_for, root_of
from engram_lint.engine.result import Overlay, Result
from engram_lint.model import Setup
from engram_lint.repository import Span, is_within
from engram_lint.repository.source import BOM, decode
from engram_lint.syntax.document import Edit


class Found(NamedTuple):
    project: Project
    diagnostic: Diagnostic


class _Run(NamedTuple):
    project: Project
    result: Result
    overlay: Overlay


class Workspace:
    def __init__(self) -> None:
        self.options = Options()
        # The editor's text, by path.
        self.buffers: dict[str, str] = {}
        # The roots that must be checked again.
        self.stale: set[str] = set()
        self._runs: dict[str, _Run] = {}

    def touch(self, path: str) -> None:
        """Note that a file has changed, so that its repository is checked again."""
        known = {root for root in self._runs if is_within(path, root)}
        self.stale |= known or {root_of(path)}

    def forget(self, folder: str) -> None:
        """Drop the findings of a folder that has left the workspace."""
        for root in {*self._runs, *self.stale}:
            if is_within(root, folder) or root == root_of(folder):
                self._runs.pop(root, None)
                self.stale.discard(root)

    def refresh(self) -> None:
        """Raises CannotLintError for bad settings; the findings from before then stay."""
        while self.stale:
            root = self.stale.pop()
            (project,) = projects_for([root], self.options, unsaved=True)
            if root in self._runs:
                project.reuse_files_of(self._runs[root].project)
            overlay = {path: self._bytes(project, path) for path in self.buffers if is_within(path, root)}
            self._runs[root] = _Run(project, project.check(overlay), overlay)

    def _bytes(self, project: Project, path: str) -> bytes:
        """Editors hide a byte order mark and write it back on saving, so the host will still see it."""
        data = self.buffers[path].encode("utf-8", "replace")
        if project.read_saved(path).data.startswith(codecs.BOM_UTF8):
            return codecs.BOM_UTF8 + data.removeprefix(codecs.BOM_UTF8)
        return data

    def edits_for(self, found: Found) -> tuple[Edit, ...]:
        """What fixes this finding alone, if that does no harm and stays within its file."""
        run, source, fix = self._runs[found.project.root], found.diagnostic.source, found.diagnostic.defect.fix
        fixed = fixer.fix_one(run.project, run.result, found.diagnostic, run.overlay)
        if fix is None or list(fixed.after) != [source.real]:
            return ()
        if fix.edits and fixed.counts.total() == 1:
            return fix.edits
        return (Edit(Span(source.line(1).start, len(source.text)), decode(fixed.after[source.real]).removeprefix(BOM)),)

    def findings(self) -> list[Found]:
        return [Found(run.project, found) for run in self._runs.values() for found in run.result.diagnostics]

    def setups(self) -> list[Setup]:
        return [setup for run in self._runs.values() for setup in run.result.loaded.setups]

    def crashes(self) -> list[str]:
        return [crash for run in self._runs.values() for crash in run.result.crashes]
