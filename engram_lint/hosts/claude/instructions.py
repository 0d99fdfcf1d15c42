"""CLAUDE.md, .claude/rules, and when AGENTS.md stands in for them."""

import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from engram_lint.hosts.claude import facts, imports, rule_paths
from engram_lint.hosts.claude.frontmatter import read_fields
from engram_lint.loading.loader import Loader, one_or_many
from engram_lint.model import Defect, Excuse, InstructionFile, RuleId, Scope
from engram_lint.repository import Source
from engram_lint.syntax import edits
from engram_lint.syntax.document import Document, Node, first_line, reading_problem

_FOREIGN_SCOPES = ("applyTo", "fileMatchPattern", "files", "glob")
_EVERY_FILE = frozenset({"*", "**", "**/*"})
_ENTRY_NAMES = ("CLAUDE.md", ".claude/CLAUDE.md", "CLAUDE.local.md")


class _Pending(NamedTuple):
    path: str
    # The number of imports that lead to it.
    hops: int


def load(loader: Loader) -> None:
    # The real paths of the files that are read.
    loaded: set[str] = set()
    for scope, home in loader.survey.homes(".claude", "claude"):
        _load_home(loader, loaded, scope, home)
    at_root = _entries(loader, loader.repository.root)
    for folder in _folders_with_instructions(loader):
        _load_folder(loader, loaded, folder, at_root)
    loader.setup.hidden[:] = [(source, hider) for source, hider in loader.setup.hidden if source.real not in loaded]
    if not at_root:
        _report_misspelt(loader, loaded)


def _load_home(loader: Loader, loaded: set[str], scope: Scope, home: str) -> None:
    if scope.level == "user" and loader.repository.is_file(f"{home}/CLAUDE.md"):
        _load_with_imports(loader, loaded, [f"{home}/CLAUDE.md"], scope)
    for path in _rule_files(loader, f"{home}/rules"):
        patterns = _patterns_of(loader, loader.open(path), scope)
        _load_with_imports(loader, loaded, [path], None if patterns else scope, patterns)


def _folders_with_instructions(loader: Loader) -> list[str]:
    files = loader.survey.instruction_files("CLAUDE.md", "CLAUDE.local.md", "AGENTS.md")
    folders = {posixpath.dirname(path) for path in files}
    return sorted(folders | {scope.base for scope, _ in loader.survey.homes(".claude")})


def _load_folder(loader: Loader, loaded: set[str], folder: str, at_root: list[str]) -> None:
    repository, scope = loader.repository, Scope("project", folder)
    own = [f"{folder}/{name}" for name in _ENTRY_NAMES]
    _load_with_imports(loader, loaded, list(filter(repository.has_file_entry, own)), scope)
    shared = list(filter(repository.is_file, (f"{folder}/AGENTS.md", f"{folder}/.claude/AGENTS.md")))
    if not shared:
        return
    if hiders := _entries(loader, folder) or at_root:
        loader.setup.hidden.append((loader.open(shared[0]), repository.read(hiders[0])))
    elif loader.setup.in_use:
        _load_with_imports(loader, loaded, shared, scope)


def _report_misspelt(loader: Loader, loaded: set[str]) -> None:
    repository = loader.repository
    for path in repository.files_named("CLAUDE.md"):
        folder, name = posixpath.split(path)
        is_at_root = folder in (repository.root, f"{repository.root}/.claude")
        if name != "CLAUDE.md" and is_at_root and repository.real(path) not in loaded:
            severity = Excuse.HOST_NOT_IN_USE if loader.ownership.only_others_are_set_up(loader.host) else None
            advice = _advice_for_misspelt(loader, path)
            loader.stray(path, f"the file is called {name}", advice, severity, "does not read it on Linux")


def _advice_for_misspelt(loader: Loader, path: str) -> str:
    repository = loader.repository
    if repository.has_file_entry(f"{posixpath.dirname(path)}/CLAUDE.md"):
        return "Move its text into CLAUDE.md"
    reads_agents_md = repository.is_file(f"{repository.root}/AGENTS.md") and not _entries(loader, repository.root)
    if reads_agents_md and not re.search(rb"@[./]*AGENTS\.md", repository.read(path).data):
        return "Rename it to CLAUDE.md, and import AGENTS.md in it, which a CLAUDE.md would otherwise hide"
    return "Rename it to CLAUDE.md"


def _entries(loader: Loader, folder: str) -> list[str]:
    """The files that keep Claude Code from falling back on AGENTS.md."""
    paths = (f"{folder}/{name}" for name in _ENTRY_NAMES)
    return [path for path in paths if loader.repository.is_file(path) and loader.repository.read(path).data.strip()]


def _rule_files(loader: Loader, folder: str) -> Iterator[str]:
    repository = loader.repository
    for path in repository.walk(folder):
        if path.endswith(".mdc") and not repository.is_file(path.removesuffix("c")):
            advice = "Rename it, and write paths in place of globs"
            if not repository.is_link(path) and repository.real(path) != path:
                # Through a linked folder the file is Cursor's too, which needs that name and that key.
                advice = "Add a link to it that ends in .md, and write paths beside globs"
            loader.stray(path, "a rule must end in .md", advice)
        elif path.endswith(".md"):
            yield path


def _patterns_of(loader: Loader, rule: Source, scope: Scope) -> tuple[str, ...]:
    """The patterns of the files whose use brings a rule in. Without any, it loads in every session."""
    if not re.search(rb"(?m)^(?:paths?|globs?|files|applyTo|fileMatchPattern):", rule.data[:2000]):
        return ()
    loss = "ignores its paths and loads the rule in every session"
    document, _ = read_fields(loader, rule, loss, facts.MEMORY_BYTES, voids=False)
    loader.check(document.root, "claude/rule", loss, lambda fault: _are_idle_globs(fault.node))
    _report_foreign_scope(loader, document.root)
    return rule_paths.read(loader, document.root.get("paths"), scope.base)


def _report_foreign_scope(loader: Loader, fields: Node) -> None:
    """Copilot's and Kiro's keys, and those that people guess. The schema has Cursor's."""
    field = None if fields.first_of(("paths", "globs")) else fields.first_of(_FOREIGN_SCOPES)
    patterns = [node.text for node in one_or_many(field)]
    if field and any("*" in text or "/" in text for text in patterns) and not _EVERY_FILE.intersection(patterns):
        loss = "ignores it and loads the rule in every session"
        # Copilot reads this folder too, and takes either key.
        fix = edits.rename_key(field, "paths", safe=False)
        defect = Defect(field.key_place, f"{field.key} has no effect here", loss, "Rename it to paths", "warning", fix)
        loader.record(RuleId.IGNORED_KEY, defect)


def _are_idle_globs(node: Node) -> bool:
    """Whether globs would not limit the rule in Cursor or Devin either, whose key it is."""
    if node.key != "globs":
        return False
    fields = node.parent
    return fields.value_at("alwaysApply") is True or fields.text_at("trigger") in ("always_on", "model_decision")


def _load_with_imports(
    loader: Loader, loaded: set[str], paths: list[str], scope: Scope | None, patterns: tuple[str, ...] = ()
) -> None:
    pending = [_Pending(path, hops=0) for path in paths]
    for file in pending:
        source = loader.open(file.path)
        if source.real in loaded or not _is_read(loader, source):
            continue
        loaded.add(source.real)
        loader.setup.instructions.append(InstructionFile(source, scope, paths=patterns))
        for imported in imports.in_file(loader, source):
            if file.hops < facts.IMPORT_HOPS:
                pending.append(_Pending(imported.target, file.hops + 1))
            elif loader.repository.real(imported.target) not in loaded:
                imports.report_too_deep(loader, imported)


def _is_read(loader: Loader, source: Source) -> bool:
    if source.size > facts.MEMORY_BYTES and not source.withheld:
        fault = f"the file has {source.size:,} bytes, more than {facts.MEMORY_BYTES:,}"
        loader.record(RuleId.FILE_TOO_LARGE, Defect(first_line(source), fault, "skips it", "Shorten it"), voids=True)
        return False
    loss = "skips it" if source.failure else "sends it to the model as garbage"
    return loader.parses(Document(source, "yaml", problem=reading_problem(source)), loss) or source.withheld
