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
        host = self._setup.host
        names = [host.folder, host.plugin_folder, *host.own.folders]
        if host.shares_folder:
            names[:1] = [posixpath.dirname(name) for name in host.own.files if name.count("/") > 1]
        if self._setup.in_use:
            names += host.own.folders_holding
        if SHARED_FOLDER in host.also_reads.folders and (self._setup.in_use or SHARED_FOLDER in host.default_for):
            names.append(SHARED_FOLDER)
        return sorted({folder for name in names if name for folder in self._repository.folders_named(name)})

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
    def _by_base(self) -> dict[str, list[tuple[str, Mapping[str, Any]]]]:
        setup, root = self._setup, self._repository.root
        opened = [source.path for source in setup.standing if is_within(source.path, root)]
        projects = {root, *_above(opened, setup.host.folder)}
        scopes = {each.scope for held in (setup.skills, setup.hooks, setup.servers) for each in held}
        plugins = {scope.base for scope in scopes if scope.level == "plugin"}
        plugins.update(_above([path for path in opened if path.endswith("/plugin.json")], setup.host.plugin_folder))
        by_base: dict[str, list[tuple[str, Mapping[str, Any]]]] = {}
        for glob, entry in known_files(setup.host.id).items():
            if setup.in_use or not entry.get("shared"):
                for base in sorted(plugins if glob.startswith(_PLUGIN) else projects):
                    by_base.setdefault(base, []).append((glob.removeprefix(_PLUGIN), entry))
        return by_base


def _above(paths: list[str], name: str | None) -> set[str]:
    """The folders that hold a folder of this name on the way to one of the paths."""
    return {path.rpartition(f"/{name}/")[0] for path in paths if name and f"/{name}/" in path}
