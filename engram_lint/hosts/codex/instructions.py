"""The AGENTS.md chain, to the byte.

From the root down to the session's folder, each folder gives its first file among AGENTS.override.md, AGENTS.md and
the fallback names. Each file keeps as many raw bytes as remain of the budget; text that is only white space costs
nothing.
"""

import posixpath
from collections import defaultdict
from typing import NamedTuple

from engram_lint.hosts.codex import stray_instructions
from engram_lint.hosts.codex.config import Layers
from engram_lint.hosts.codex.facts import CHAIN_BYTES
from engram_lint.loading.loader import Loader
from engram_lint.model import InstructionChain, InstructionFile, Scope
from engram_lint.repository import Kind, Source, lineage
from engram_lint.syntax.document import Document, Node, Obstacle, reading_problem

_NAMES = ("AGENTS.override.md", "AGENTS.md")


class _Settings(NamedTuple):
    """What decides the chain of a session. Sessions with the same settings share their upper links."""

    limit: int
    names: tuple[str, ...]


def load(loader: Loader, layers: Layers) -> None:
    setup = loader.setup
    _load_users_file(loader)
    builder = _ChainBuilder(loader, layers)
    for folder in _folders_where_a_chain_changes(loader, layers):
        if any(scope.reaches(folder) for scope in layers.unreadable):
            # Without its limit there is no chain to measure, but the file is still checked.
            builder.file_of(folder, _NAMES)
        else:
            builder.build(folder)
    for source in dict.fromkeys(link.source for link in setup.chains):
        setup.instructions.append(InstructionFile(source, Scope("project", posixpath.dirname(source.path))))
    stray_instructions.report(loader)


def _load_users_file(loader: Loader) -> None:
    """The first that is not blank is read, and does not count against the limit."""
    for scope, home in loader.survey.homes(".codex", "codex"):
        if scope.level != "user":
            continue
        paths = [f"{home}/{name}" for name in _NAMES]
        sources = [loader.open(path) for path in paths if loader.repository.is_file(path)]
        filled = [source for source in sources if source.data.strip()]
        if filled:
            first, *others = filled
            loader.setup.instructions.append(InstructionFile(first, scope))
            loader.setup.hidden += [(source, first) for source in others]


def _folders_where_a_chain_changes(loader: Loader, layers: Layers) -> list[str]:
    names = list(_NAMES)
    folders = set()
    for scope, root in layers.roots:
        fallbacks = [node.text.strip() for node in root.elements("project_doc_fallback_filenames")]
        names += [name for name in fallbacks if name and "/" not in name]
        if scope.level == "project":
            folders.add(scope.base)
    folders |= {posixpath.dirname(path) for path in loader.survey.instruction_files(*names)}
    return sorted(folders)


class _ChainBuilder:
    def __init__(self, loader: Loader, layers: Layers) -> None:
        self._loader = loader
        self._layers = layers
        # For each set of settings, the last link at or above each folder.
        self._links: defaultdict[_Settings, dict[str, InstructionChain | None]] = defaultdict(dict)
        # For each list of names, the file that each folder gives.
        self._files: defaultdict[tuple[str, ...], dict[str, Source | None]] = defaultdict(dict)

    def build(self, session: str) -> None:
        """The chain of a session that starts in this folder."""
        # A nested checkout starts a chain of its own.
        top = self._loader.repository.checkout_of(session)
        limit_node = self._layers.setting(session, "project_doc_max_bytes", top=top)
        if limit_node and (type(limit_node.value) is not int or limit_node.value < 0):
            return
        settings = _Settings(limit_node.value if limit_node else CHAIN_BYTES, self._names_for(session, top))
        links = self._links[settings]
        last = None
        for folder in lineage(session, top):
            if folder not in links:
                if source := self.file_of(folder, settings.names):
                    last = _next_link(session, source, last, settings.limit, limit_node)
                    self._loader.setup.chains.append(last)
                links[folder] = last
            last = links[folder]
        self._loader.setup.sessions[session] = last

    def _names_for(self, session: str, top: str) -> tuple[str, ...]:
        fallbacks = self._layers.setting(session, "project_doc_fallback_filenames", top=top)
        if fallbacks is None:
            return _NAMES
        return (*_NAMES, *(node.text.strip() for node in fallbacks.elements()))

    def file_of(self, folder: str, names: tuple[str, ...]) -> Source | None:
        files = self._files[names]
        if folder not in files:
            files[folder] = _first_file(self._loader, folder, names)
        return files[folder]


def _next_link(
    session: str, source: Source, above: InstructionChain | None, limit: int, limit_node: Node | None
) -> InstructionChain:
    spent = above.spent if above else 0
    total = above.total if above else 0
    kept = min(source.size, limit - spent)
    is_blank = not source.withheld and not source.data[:kept].decode("utf-8", "replace").strip()
    if not is_blank:
        spent += kept
    if not is_blank or kept < source.size:
        total += source.size
    return InstructionChain(session, source, above, limit, limit_node, kept, spent, total)


def _first_file(loader: Loader, folder: str, names: tuple[str, ...]) -> Source | None:
    repository = loader.repository
    usual = f"{folder}/AGENTS.md"
    for name in names:
        path = f"{folder}/{name}"
        if not repository.has_file_entry(path):
            continue
        source = loader.open(path)
        _report_unreadable(loader, source, repository.kind(path))
        if repository.is_file(path):
            if path != usual and repository.is_file(usual):
                loader.setup.hidden.append((loader.open(usual), source))
            return source
    return None


def _report_unreadable(loader: Loader, source: Source, kind: Kind) -> None:
    problem = reading_problem(source)
    # A file past our read limit is past the chain's too, and the cut is what the author needs to hear.
    if problem is None or problem.obstacle is Obstacle.LIMIT:
        return
    document = Document(source, "yaml", problem=problem)
    if kind is Kind.LOOP:
        loader.parses(document, "loses the whole AGENTS.md chain")
    elif problem.obstacle is Obstacle.ENCODING:
        loader.parses(document, "sends it to the model as garbage", voids=False)
    else:
        loader.parses(document, "skips it")
