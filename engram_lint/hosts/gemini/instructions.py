"""GEMINI.md, and the files that context.fileName adds to it."""

import posixpath
from collections.abc import Mapping

from engram_lint.hosts.gemini import imports
from engram_lint.hosts.gemini.facts import IMPORT_LEVELS
from engram_lint.loading.loader import Loader, one_or_many
from engram_lint.model import Defect, Excuse, InstructionFile, RuleId, Scope
from engram_lint.repository import is_within
from engram_lint.syntax import edits
from engram_lint.syntax.document import Document, Node, first_line, reading_problem
from engram_lint.text.wording import did_you_mean, quote

_NAME = "GEMINI.md"
_ADD_IT = "list it in context.fileName"


def load(loader: Loader, all_settings: Mapping[Scope, Node]) -> None:
    for scope, settings in all_settings.items():
        named = [node for node in one_or_many(settings.get("context", "fileName")) if node.text.isprintable()]
        for node in named:
            _check_name(loader, node, scope)
        names = [posixpath.normpath(node.text.strip()) for node in named]
        if scope.level == "user":
            load_files(loader, _existing(loader, scope.base, [*names, _NAME]), scope)
        else:
            load_files(loader, _existing(loader, scope.base, names), scope)
        below = loader.repository.root if scope.level == "user" else scope.base
        _load_in_every_folder(loader, below, [name for name in names if "/" not in name])
    _load_in_every_folder(loader, loader.repository.root, [_NAME])
    _report_misnamed(loader)
    _record_unread_agents_md(loader)


def _existing(loader: Loader, folder: str, names: list[str]) -> list[str]:
    paths = [posixpath.normpath(posixpath.join(folder, name)) for name in names]
    return [path for path in paths if loader.repository.has_file_entry(path)]


def _load_in_every_folder(loader: Loader, top: str, names: list[str]) -> None:
    for path in loader.survey.instruction_files(*names):
        if is_within(path, top):
            load_files(loader, [path], Scope("project", posixpath.dirname(path)))


def load_files(loader: Loader, paths: list[str], scope: Scope) -> None:
    """Load the files, and all that they import."""
    if not paths:
        return
    loaded = {entry.source.real for entry in loader.setup.instructions if entry.scope == scope}
    pending = [(path, 0) for path in paths]
    for path, level in pending:
        if loader.survey.may_be_private(path):
            continue
        source = loader.open(path)
        if source.real in loaded:
            continue
        loaded.add(source.real)
        loss = "skips it" if source.failure else "sends it to the model as garbage"
        if not loader.parses(Document(source, "yaml", problem=reading_problem(source)), loss) and not source.withheld:
            continue
        loader.setup.instructions.append(InstructionFile(source, scope))
        for found in imports.imports_of(loader, source, scope):
            if level < IMPORT_LEVELS:
                pending.append((found.target, level + 1))
            elif loader.repository.real(found.target) not in loaded:
                fault = f"this import is {level + 1} levels deep, more than {IMPORT_LEVELS}"
                defect = Defect(found.place, fault, "leaves it as text", "Import it from a file higher up")
                loader.record(RuleId.IMPORT_NOT_LOADED, defect)


def _check_name(loader: Loader, node: Node, scope: Scope) -> None:
    repository, name = loader.repository, node.text.strip()
    if "*" in name:
        advice = "List each file, or import them from GEMINI.md"
        defect = Defect(node.place, f"{quote(name)} is a glob", "reads no file for it", advice, "warning")
        loader.record(RuleId.INVALID_VALUE, defect)
    elif scope.level != "project" or not name:
        return
    elif "/" in name:
        loader.require_file(node, scope.base, "starts without it")
    else:
        # A bare name that no folder has is a harmless candidate, unless only its letter case is off.
        spellings = sorted({posixpath.basename(path) for path in repository.files_named(name)})
        listed_too = [other.text for other in one_or_many(node.document.root.get("context", "fileName"))]
        if spellings and not {name, _NAME, *listed_too}.intersection(spellings):
            fix = edits.set_value(node, spellings[0], safe=False)
            fault, effect = f"no file is called {quote(name)}", "does not find it on Linux"
            loader.record(RuleId.MISSING_FILE, Defect(node.place, fault, effect, did_you_mean(spellings[0]), fix=fix))


def _report_misnamed(loader: Loader) -> None:
    root = loader.repository.root
    names = loader.repository.entries(root, "(?i)gemini")
    for name in names:
        path = f"{root}/{name}"
        if name.lower() == "gemini.local.md" and not loader.has_read(path):
            loader.stray(path, f"{name} is not an instruction file", f"Import it from GEMINI.md, or {_ADD_IT}")
        elif name.lower() == "gemini.md" and _NAME not in names and not loader.has_read(path):
            # Without any other sign of Gemini CLI, it may be a page about the model.
            severity = None if loader.setup.in_use or name != "gemini.md" else Excuse.HOST_NOT_IN_USE
            effect = "does not read it on Linux"
            loader.stray(path, f"the file is called {name}", "Rename it to GEMINI.md", severity, effect)


def _record_unread_agents_md(loader: Loader) -> None:
    repository = loader.repository
    path, own_path = f"{repository.root}/AGENTS.md", f"{repository.root}/{_NAME}"
    if not loader.setup.in_use or not repository.is_file(path) or loader.has_read(path):
        return
    if repository.is_file(own_path) and repository.read(own_path).data.strip():
        loader.setup.hidden.append((loader.open(path), repository.read(own_path)))
    elif _has_project_configuration(loader):
        fault = "AGENTS.md is not in context.fileName"
        advice = "Add it in .gemini/settings.json, or write @AGENTS.md in a GEMINI.md"
        defect = Defect(first_line(loader.open(path)), fault, "does not read this file", advice, Excuse.MAY_BE_MEANT)
        loader.record(RuleId.AGENTS_MD_HIDDEN, defect)


def _has_project_configuration(loader: Loader) -> bool:
    """Where the settings do not parse, they may well name AGENTS.md. An extension alone is for other projects."""
    home = f"{loader.repository.root}/.gemini"
    if loader.repository.has_file_entry(f"{home}/settings.json"):
        return any(file.scope.base == loader.repository.root for file in loader.setup.settings)
    return any(loader.repository.entries(f"{home}/{name}") for name in ("skills", "agents", "commands"))


def report_unread(loader: Loader, home: str, scope: Scope) -> None:
    """Record instructions and extensions in a project's .gemini, where Gemini CLI does not look for them."""
    repository = loader.repository
    move = "Move it one folder up"
    if repository.has_file_entry(f"{scope.base}/{_NAME}"):
        move = "Import it from the GEMINI.md one folder up"
    unread = {f"{home}/{_NAME}": ("GEMINI.md is read from .gemini only in the home folder", move)}
    for path in repository.walk(f"{home}/rules"):
        if path.endswith((".md", ".mdc")):
            unread[path] = (".gemini/rules is not a place for instructions", "Import the file from GEMINI.md")
    named_by_old_key = [
        posixpath.normpath(f"{scope.base}/{node.text}")
        for file in loader.setup.settings
        for node in one_or_many(file.root.get("contextFileName"))
    ]
    for path, (fault, advice) in unread.items():
        # Where an old key names the file, the finding on that key is the one to act on.
        if repository.is_file(path) and not loader.has_read(path) and path not in named_by_old_key:
            is_for_others = repository.is_link(posixpath.dirname(path))
            loader.stray(path, fault, f"{advice}, or {_ADD_IT}", Excuse.FOR_ANOTHER_HOST if is_for_others else None)
    for name in repository.entries(f"{home}/extensions"):
        manifest = f"{home}/extensions/{name}/gemini-extension.json"
        if repository.is_file(manifest):
            advice = "Have each user run gemini extensions link on its folder"
            loader.stray(
                manifest, "a project's extensions folder is not read", advice, effect="does not load it from here"
            )
