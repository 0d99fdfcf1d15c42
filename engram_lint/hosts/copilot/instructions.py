"""The instruction files that are always sent, with their imports."""

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from engram_lint.hosts.copilot import facts, scoped_instructions
from engram_lint.hosts.copilot.formats import LENIENT_JSON
from engram_lint.loading.loader import Loader
from engram_lint.model import Defect, InstructionFile, RuleId, Scope, Standing
from engram_lint.repository import Source, Span
from engram_lint.syntax import markdown
from engram_lint.syntax.document import Document, Edit, Fix, Place, reading_problem
from engram_lint.syntax.json_file import read_json
from engram_lint.text import lazy
from engram_lint.text.wording import did_you_mean, quote

_SHARED_NAMES = ("AGENTS.md", "CLAUDE.md", "GEMINI.md")
_IMPORT = lazy.pattern(r"(?<![\w`@/])@([\w./-]{1,300}\.\w{1,10})\b(?![/#@-])")


class _Text(NamedTuple):
    scope: Scope
    data: bytes


def load(loader: Loader) -> None:
    survey, repository = loader.survey, loader.repository
    sent: set[_Text] = set()
    for scope, home in survey.homes(".github", "copilot"):
        for name in repository.entries(home):
            if name.lower() == "copilot-instructions.md":
                source = loader.open(f"{home}/{name}")
                if loader.parses(Document(source, "yaml", problem=reading_problem(source)), "cannot use this file"):
                    _send(loader, source, scope, sent)
    for name in _SHARED_NAMES:
        for path in survey.instruction_files(name, name.lower()):
            if repository.is_file(path):
                _send(loader, loader.open(path, Standing.CONTEXT), Scope("project", posixpath.dirname(path)), sent)
    scoped_instructions.load(loader)


def report_missing_in_editor_settings(loader: Loader) -> None:
    """VS Code's settings may name files with instructions for one task, such as a commit message."""
    repository = loader.repository
    path = f"{repository.root}/.vscode/settings.json"
    if b'.instructions"' not in repository.read(path).data:
        return
    settings = read_json(repository.read(path), LENIENT_JSON).root
    lists = [node for node in settings.members() if re.fullmatch(r"github\.copilot\.chat\.\w+\.instructions", node.key)]
    for named in filter(None, (entry.get("file") for node in lists for entry in node.elements())):
        loader.open(path, Standing.SHARED)
        loader.require_file(named, repository.root, "goes on without these instructions", "warning")


def _send(loader: Loader, source: Source, scope: Scope, sent: set[_Text]) -> None:
    """Identical files are sent once. An import is pasted in, even if it is sent in its own right too."""
    if _Text(scope, source.data) in sent:
        return
    sent.add(_Text(scope, source.data))
    loader.setup.instructions.append(InstructionFile(source, scope))
    if source.path.lower().endswith("/gemini.md"):
        return
    seen, importers = {source.real}, [source]
    for _ in range(facts.IMPORT_HOPS):
        imported = []
        for importer in importers:
            for target in _imports(loader, importer):
                if target.real not in seen:
                    seen.add(target.real)
                    imported.append(target)
        loader.setup.instructions += [InstructionFile(target, scope) for target in imported]
        importers = [target for target in imported if target.path.endswith(".md")]


def _imports(loader: Loader, source: Source) -> Iterator[Source]:
    repository = loader.repository
    if b"@" not in source.data:
        return
    for match in markdown.suspects(_IMPORT, source):
        target = posixpath.normpath(posixpath.join(posixpath.dirname(source.path), match[1]))
        is_document = re.search(r"\.(?:md|txt)$", target) is not None
        if not (is_document or repository.is_file(target)) or not markdown.is_prose(source, match.start()):
            continue
        if repository.is_file(target):
            # The user's own folder holds credentials as well.
            if is_document or target.startswith(f"{repository.root}/"):
                yield repository.read(target) if loader.has_read(target) else loader.open(target, Standing.CONTEXT)
        elif repository.lacks(target) and "path/to/" not in target:
            loader.record(RuleId.IMPORT_NOT_LOADED, _missing(loader, Place(source, Span(*match.span())), match[1]))


def _missing(loader: Loader, place: Place, name: str) -> Defect:
    fault = f"{quote(place.text)} names no file, counting from this file's folder"
    advice = "Correct the path, or put it in backticks if it is no import"
    defect = Defect(place, fault, "imports nothing for it", advice, actor=facts.CLI)
    from_root = posixpath.normpath(f"{loader.repository.root}/{name}")
    if not loader.repository.is_file(from_root):
        return defect
    meant = "@" + posixpath.relpath(from_root, posixpath.dirname(place.source.path))
    return defect._replace(
        advice=did_you_mean(meant), fix=Fix(f"Write {meant}", (Edit(place.span, meant),), safe=False)
    )
