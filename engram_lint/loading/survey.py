"""A first look at a repository: where the hosts' folders and plugins are, and what to pass over."""

import posixpath
import re
from collections.abc import Container, Iterable, Mapping, Sequence
from dataclasses import dataclass, field
from functools import cached_property

from engram_lint.model import Scope
from engram_lint.model.host import Host, Places
from engram_lint.repository import Kind, Repository, is_within, lineage
from engram_lint.text import lazy

# Folders whose files no host will load.
_NEVER_LOADED = lazy.pattern(
    r"(?i)(?:^|/)(?:(?:[^/]*[-_.])?(?:fixtures?|snapshots)_*|test[-_]?(?:data|cases)|_*templates?|vendor(?:ed)?"
    r"|third[-_]?party|node_modules|\{\{[^/]*|\.(?:\w+/)?worktrees)/"
)
# These may well have an AGENTS.md of their own, but host configuration inside them is a specimen.
_SPECIMENS = lazy.pattern(r"(?i)(?:^|/)(?:_*tests?_*|examples?|samples?)/")
# A host's folder below one of these is there to be copied into other projects.
_SHIPPED = lazy.pattern(r"(?i)(?:^|/)(?:assets|boilerplates?|scaffolds?|skeletons?)/")
_MANUAL = lazy.pattern("/docs/")
_SKILL_MATERIAL = lazy.pattern(r"/(?:evals?|assets|references?)/")

SHARED_FOLDER = ".agents"


def configuration_folders(hosts: Iterable[Host]) -> list[str]:
    """The names of the folders in which a project configures its agents."""
    return [SHARED_FOLDER, *(host.folder for host in hosts if host.folder)]


def is_users_folder(repository: Repository, host: Host, folder: str) -> bool:
    """Whether a host's folder in the repository serves as a user's own, or is a copy of one."""
    if host.user_folder is None or not is_within(folder, repository.root):
        return False
    return any(repository.kind(f"{folder}/{name}") is not Kind.MISSING for name in host.user_folder.traces)


@dataclass(eq=False, repr=False)
class Survey:
    repository: Repository
    hosts: Sequence[Host]
    # Hosts that the settings name.
    named: tuple[str, ...] = ()
    known_agents: tuple[str, ...] = ()
    # Folders that the user asked for: they are linted whatever they are called.
    asked: tuple[str, ...] = ()
    # The user's configuration folders, by host id and "agents" for the shared one; empty unless asked for.
    user_folders: Mapping[str, str] = field(default_factory=dict)
    # If given, the only real paths at which a skill is read where no host looks.
    only_loose_skills: Container[str] | None = None
    # The folders whose agent files were passed over because of their names.
    skipped: set[str] = field(default_factory=set)
    _folders: dict[str, list[str]] = field(default_factory=dict)

    def is_specimen(self, path: str, *, instructions: bool = False) -> bool:
        """Whether the path lies in a fixture, a template or a vendored tree."""
        if self._is_skipped(path, _NEVER_LOADED) or self._is_installed(path):
            return True
        return not instructions and self._is_skipped(path, _SPECIMENS)

    def _is_installed(self, path: str) -> bool:
        """Whether a host fetched it into a user's folder, which was then committed."""
        for host in self.hosts:
            for name in host.user_folder.installs if host.user_folder else ():
                above, inside, _ = path.partition(f"/{host.folder}/{name}/")
                home = f"{above}/{host.folder}"
                if inside and is_users_folder(self.repository, host, home) and not self._was_asked_for(path, home):
                    self.skipped.add(f"{home}/{name}")
                    return True
        return False

    def _is_skipped(self, path: str, names: re.Pattern[str]) -> bool:
        found = names.search(self._location(path))
        if found:
            self.skipped.add(path[: len(self._start_of(path)) + found.end()].rstrip("/"))
        return found is not None

    def is_sample_in_skill(self, path: str) -> bool:
        """Whether the path lies among the fixtures, templates or examples that another skill bundles."""
        for folder in lineage(posixpath.dirname(path), self.repository.root)[:-1]:
            if self.repository.has_file_entry(f"{folder}/SKILL.md") and not self._was_asked_for(path, folder):
                below = posixpath.dirname(posixpath.dirname(path)).removeprefix(folder) + "/"
                return any(pattern.search(below) for pattern in (_NEVER_LOADED, _SPECIMENS, _SKILL_MATERIAL))
        return False

    def _was_asked_for(self, path: str, outer: str) -> bool:
        """Whether the user named a folder that holds the path, inside the outer one."""
        return any(folder != outer and is_within(folder, outer) and is_within(path, folder) for folder in self.asked)

    def is_documentation(self, path: str) -> bool:
        """Whether a skill that no host finds is a page of a manual, such as a translation."""
        return self._is_skipped(path, _MANUAL)

    def _location(self, path: str) -> str:
        """The folders between the one that was asked for and the first that belongs to a host or holds skills."""
        return self._named_by_author.split(path[len(self._start_of(path)) :], maxsplit=1)[0] + "/"

    def _start_of(self, path: str) -> str:
        return max((folder for folder in self.asked if is_within(path, folder)), key=len, default=self.repository.root)

    @cached_property
    def _named_by_author(self) -> re.Pattern[str]:
        """From here on, folder names are those of skills and agents, which may be called anything."""
        names = "|".join(map(re.escape, configuration_folders(self.hosts)))
        return re.compile(rf"(?:^|/)(?:skills|(?:{names})(?!/worktrees/))/")

    def is_bundled(self, path: str) -> bool:
        """Whether the path lies inside a skill or a host's folder, where no session starts."""
        repository = self.repository
        if re.search(r"(?:^|/)\.[^/]+/", repository.relative(path)) and not any(
            is_within(path, folder) and "/." in folder.removeprefix(repository.root) for folder in self.asked
        ):
            return True
        folders = lineage(posixpath.dirname(path), repository.root)[1:]
        return any(repository.has_file_entry(f"{folder}/SKILL.md") for folder in folders)

    def folders(self, name: str) -> list[str]:
        """The folders with this name that a host could load."""
        if name not in self._folders:
            found = self.repository.folders_named(name)
            self._folders[name] = [path for path in found if self._could_be_loaded(path)]
        return self._folders[name]

    def _could_be_loaded(self, folder: str) -> bool:
        if not folder.endswith("-plugin") and self._is_skipped(folder + "/", _SHIPPED):
            return False
        return not self.is_specimen(folder + "/") and not self._is_in_skill(folder)

    def _is_in_skill(self, folder: str) -> bool:
        # A manifest makes a skill's folder a plugin; anything else there is an asset of the skill.
        top = posixpath.dirname(folder) if folder.endswith("-plugin") else folder
        above = lineage(top, self.repository.root)[1:-1]
        return any(self.repository.has_file_entry(f"{path}/SKILL.md") for path in above)

    def homes(self, name: str, user_key: str | None = None) -> list[tuple[Scope, str]]:
        """Each configuration folder with this name, with its scope. The user's comes first."""
        user = self.user_folders.get(user_key or "")
        found = [(Scope("project", posixpath.dirname(path)), path) for path in self.folders(name) if path != user]
        if user and self.repository.kind(user) is Kind.FOLDER:
            found.insert(0, (Scope("user", user), user))
        return found

    def instruction_files(self, *names: str) -> list[str]:
        """Files with exactly one of these names, in folders where a session could start."""
        found = {path for name in names for path in self.repository.files_named(name)}
        found |= {path for name in names if self.repository.has_file_entry(path := f"{self.repository.root}/{name}")}
        return sorted(
            path
            for path in found
            if posixpath.basename(path) in names
            and not self.is_specimen(path, instructions=True)
            and not self.is_bundled(path)
        )

    def files(self, name: str) -> list[str]:
        """The files with exactly this name that a host could load. The name may hold a slash."""
        found = {*self.repository.files_named(name), f"{self.repository.root}/{name}"}
        return sorted(
            path
            for path in found
            if path.endswith(f"/{name}") and self.repository.has_file_entry(path) and not self.is_specimen(path)
        )

    def has_any(self, places: Places) -> bool:
        """Whether one of the folders or files exists. Instruction files are not looked for."""
        for name, ending in places.folders_holding.items():
            for folder in self.folders(name):
                if any(path.endswith(ending) for path in self.repository.walk(folder)):
                    return True
        return any(map(self.folders, places.folders)) or any(map(self.files, places.files))

    def has_user_folder(self, key: str) -> bool:
        return key in self.user_folders and self.repository.kind(self.user_folders[key]) is Kind.FOLDER

    def may_be_private(self, path: str) -> bool:
        """The user's own folders hold credentials and history as well."""
        return not path.endswith(".md") and any(is_within(path, folder) for folder in self.user_folders.values())

    def plugin_roots(self, manifest_folder: str) -> list[str]:
        found = self.folders(manifest_folder)
        return [posixpath.dirname(path) for path in found if self.repository.has_file_entry(f"{path}/plugin.json")]

    def project_mcp_files(self) -> list[str]:
        """Each `.mcp.json` that belongs to a project, and not to some host's plugin or folder."""
        paths = self.files(".mcp.json")
        return [path for path in paths if not self.is_bundled(path) and not self._is_plugin(posixpath.dirname(path))]

    def _is_plugin(self, folder: str) -> bool:
        names = list(self.repository.entries(folder, r"^\.(?:[\w-]+-)?plugin$"))
        if folder != self.repository.root:
            names += [".", *(f"{name}/plugin" for name in configuration_folders(self.hosts))]
        return any(self.repository.is_file(posixpath.normpath(f"{folder}/{name}/plugin.json")) for name in names)
