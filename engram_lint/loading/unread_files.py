"""Accounts for what is left in a host's folder once the host has loaded: each file that has a definition's shape."""

import posixpath
from collections.abc import Iterator, Mapping
from fnmatch import fnmatchcase
from types import MappingProxyType
from typing import NamedTuple

from engram_lint.loading.companions import is_archive
from engram_lint.loading.loader import Loader
from engram_lint.loading.servers import is_server
from engram_lint.model import Excuse, Grade, Scope
from engram_lint.repository import Source
from engram_lint.repository.listing import DEPENDENCY_FOLDERS
from engram_lint.syntax.effects import known_files
from engram_lint.syntax.json_file import JsonDialect, read_json
from engram_lint.text import lazy

_DEPTH = 2
_MOST_FILES = 500
# Whole plugins and checkouts, and the material of skills, are not the folder's own definitions.
_HOLDS_OTHERS = ("skills", "plugins", "extensions", "worktrees", *DEPENDENCY_FOLDERS)
# There to be copied, or a variant of the settings that is named on a command line.
_SAMPLE = lazy.pattern(r"(?i)example|sample|template|default|backup|schema|(?:^|/)settings[._-]")


class Belongs(NamedTuple):
    """The advice for each kind of definition: where it belongs in this host."""

    servers: str
    hooks: str
    instructions: str
    # For each folder in which other hosts keep Markdown, and this one reads none.
    by_folder: Mapping[str, str] = MappingProxyType({})


def report_unread(loader: Loader, home: str, scope: Scope, belongs: Belongs) -> None:
    """Call it last. engine/excuses.py sees to the files that are copies, or that another file points to."""
    if scope.level != "project":
        return
    for path in _unaccounted_files(loader, home, scope):
        name = path.removeprefix(f"{home}/")
        folder = name.rpartition("/")[0].partition("/")[0]
        if name.endswith(".json"):
            _report_data(loader, loader.repository.read(path), name, scope, belongs)
        elif name.lower() == "instructions.md":
            loader.stray(path, f"instructions are in {path.removeprefix(f'{scope.base}/')}", belongs.instructions)
        elif name.endswith((".md", ".mdc")) and folder in belongs.by_folder:
            # Through a link, the folder is there for a host that does read it.
            severity = Excuse.FOR_ANOTHER_HOST if loader.repository.real(path) != path else None
            fault = f"{posixpath.basename(home)}/{folder} is not a place for Markdown"
            loader.stray(path, fault, belongs.by_folder[folder], severity)


def _unaccounted_files(loader: Loader, home: str, scope: Scope) -> Iterator[str]:
    repository = loader.repository
    opened = {source.path for source in loader.setup.standing} | {source.real for source in loader.setup.standing}
    walk = repository.walk(home, _DEPTH, lambda name: name not in _HOLDS_OTHERS and not is_archive([name]))
    candidates = [path for path in walk if path.endswith((".json", ".md", ".mdc")) and path not in opened]
    for path in candidates[:_MOST_FILES]:
        name = path.removeprefix(f"{scope.base}/")
        if _SAMPLE.search(name) or any(fnmatchcase(name, glob) for glob in known_files(loader.host.id)):
            continue
        if repository.is_file(path) and repository.real(path) not in opened:
            yield path


def _report_data(loader: Loader, source: Source, name: str, scope: Scope, belongs: Belongs) -> None:
    if b'"mcpServers"' not in source.data and b'"hooks"' not in source.data:
        return
    from engram_lint.loading.look_alikes import adds_nothing, is_named_by_a_launcher, with_further_repairs

    setup, root = loader.setup, read_json(source, JsonDialect()).root
    events = [event for event in root.members("hooks") if event.key in loader.host.hooks.events]
    if any(map(is_server, root.members("mcpServers"))):
        what, advice, has_some = "MCP servers", belongs.servers, bool(setup.servers)
    elif any(node.path[-1] == "command" for event in events for node in event.strings()):
        what, advice, has_some = "hooks", belongs.hooks, bool(setup.hooks)
    else:
        return
    if is_named_by_a_launcher(loader.repository, scope.base, source.path):
        return
    # An author who has some in the right place knows that place, and may keep these to choose from.
    severity: Grade | None = Excuse.MAY_BE_MEANT if has_some else None
    if adds_nothing(setup, source):
        severity = Excuse.COPY
    advice = with_further_repairs(advice, loader.repository, scope.base, source)
    loader.stray(source.path, f"{name} is not a place for {what}", advice, severity)
