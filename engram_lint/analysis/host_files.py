"""Where a host keeps files, and what its files.json says of those that it does not check against a schema."""

import posixpath
import re
from collections.abc import Iterator, Mapping
from fnmatch import fnmatchcase
from functools import cached_property
from typing import Any

from engram_lint.loading.survey import SHARED_FOLDER
from engram_lint.model import Setup
from engram_lint.repository import is_within, lineage
from engram_lint.syntax.effects import known_files

_PLUGIN = "<plugin>/"


class HostFiles:
    def __init__(self, setup: Setup) -> None:
        self._setup, self._repository = setup, setup.repository

    @classmethod
    def of(cls, setup: Setup) -> "HostFiles":
        return setup.derive("host files", lambda: cls(setup))

    @cached_property
    def folders(self) -> list[str]:
        """The host's own folders, wherever they lie, and the shared one if it reads that."""
        host, root = self._setup.host, self._repository.root
        names = [host.folder, host.plugin_folder, *host.own.folders]
        if host.shares_folder:
            names[:1] = [posixpath.dirname(name) for name in host.own.files if name.count("/") > 1]
        if self._setup.in_use:
            names += host.own.folders_holding
        if SHARED_FOLDER in host.also_reads.folders and (self._setup.in_use or SHARED_FOLDER in host.default_for):
            names.append(SHARED_FOLDER)
        found = {folder for name in names if name for folder in self._repository.folders_named(name)}
        linked = {self._repository.real(folder) for folder in found if self._repository.is_link(folder)}
        found.update(filter(self._repository.is_inside, linked - {root}))
        # macOS and Windows open these under the right name.
        right = {name.partition("/")[0] for name in (*names, *host.own.files, *host.default_for) if name}
        miscased = (name for name in self._repository.entries(root) if name not in right and name.lower() in right)
        return sorted(found.union(f"{root}/{name}" for name in miscased))

    @cached_property
    def known(self) -> dict[str, Mapping[str, Any]]:
        """The files that exist and have an effect, each with its entry."""
        found = {}
        for base, glob, entry in self._entries:
            if entry.get("whole") == "none":
                continue
            start = re.sub(r"/[^/]*\*.*", "", f"{base}/{glob}")
            for path in self._repository.walk(start) if "*" in glob else [start]:
                if self._repository.has_file_entry(path) and self.entry_for(path) is entry:
                    found[path] = entry
        return found

    def entry_for(self, path: str) -> Mapping[str, Any] | None:
        for base in reversed(lineage(posixpath.dirname(path), self._repository.root)):
            name = path.removeprefix(f"{base}/")
            for glob, entry in self._by_base.get(base, ()):
                if fnmatchcase(name, glob) or fnmatchcase(name, glob.replace("**/", "")):
                    return entry
        return None

    @property
    def _entries(self) -> Iterator[tuple[str, str, Mapping[str, Any]]]:
        return ((base, glob, entry) for base, entries in self._by_base.items() for glob, entry in entries)

    @cached_property
    def plugins(self) -> set[str]:
        """The folders of those that the host has loaded."""
        setup = self._setup
        scopes = {each.scope for held in (setup.skills, setup.hooks, setup.servers) for each in held}
        manifests = [path for path in self._opened if path.endswith("/plugin.json")]
        return {scope.base for scope in scopes if scope.level == "plugin"} | _above(manifests, setup.host.plugin_folder)

    @cached_property
    def _opened(self) -> list[str]:
        return [source.path for source in self._setup.standing if is_within(source.path, self._repository.root)]

    @cached_property
    def _by_base(self) -> dict[str, list[tuple[str, Mapping[str, Any]]]]:
        setup = self._setup
        projects = {self._repository.root, *_above(self._opened, setup.host.folder)}
        settings = {file.root.source.path for file in setup.settings}
        by_base: dict[str, list[tuple[str, Mapping[str, Any]]]] = {}
        for glob, entry in known_files(setup.host.id).items():
            if setup.in_use or not entry.get("shared"):
                for base in sorted(self.plugins if glob.startswith(_PLUGIN) else projects):
                    name = glob.removeprefix(_PLUGIN)
                    # A host's own folder may be published as a plugin. Its settings are still the project's.
                    if name == glob or f"{base}/{name}" not in settings:
                        by_base.setdefault(base, []).append((name, entry))
        return by_base


def _above(paths: list[str], name: str | None) -> set[str]:
    """The folders that hold a folder of this name on the way to one of the paths."""
    return {path.rpartition(f"/{name}/")[0] for path in paths if name and f"/{name}/" in path}
