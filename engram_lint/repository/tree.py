"""A repository as hosts see it: what exists, and what it holds."""

import os
import posixpath
import re
from collections import defaultdict
from collections.abc import Callable, Iterable, Iterator, Mapping
from functools import cached_property

from engram_lint.repository import paths
from engram_lint.repository.disk import DiskStore
from engram_lint.repository.inquiry import Inquiry
from engram_lint.repository.listing import DEPENDENCY_FOLDERS, FileNames
from engram_lint.repository.patterns import Patterns
from engram_lint.repository.source import Source
from engram_lint.repository.store import Entry, Kind, Store

READ_LIMIT = 4 * 1024 * 1024


class Repository:
    """One repository at one moment. Names are compared exactly, so that every file system gives the same result."""

    def __init__(
        self,
        root: str,
        store: Store | Inquiry | None = None,
        *,
        overlay: Mapping[str, bytes] | None = None,
        trusted: tuple[str, ...] = (),
        earlier: Mapping[str, Source] | None = None,
    ) -> None:
        """The store is the plain disk by default. `overlay` holds unsaved content.

        Links below a `trusted` folder may lead anywhere. An unchanged file keeps its Source from `earlier`, and with
        it everything that was parsed from it.
        """
        self.root = root
        self.sources: dict[str, Source] = {}
        # The paths, through linked folders, by which each source was reached.
        self.aliases: defaultdict[str, set[str]] = defaultdict(set)
        self.closed_folders: list[str] = []
        self._prefix = root.rstrip("/")
        self._ask = store if isinstance(store, Inquiry) else Inquiry(root, store or DiskStore(root))
        self._overlay: dict[str, bytes] = {}
        for path, data in (overlay or {}).items():
            # What an editor holds of such a link is the name of its target, not the target's content.
            if not self._ask.is_link_as_text(path):
                self._overlay[self._ask.real(path)] = data
        self._trusted = trusted
        self._earlier = earlier or {}
        self._entries: dict[str, dict[str, Kind]] = {}
        self._kinds: dict[str, Kind] = {}
        self._is_open: dict[str, bool] = {}
        self._links: set[str] = set()
        self._unlisted: set[str] = set()
        self._real: dict[str, str] = {root: root}
        self._ignore_files: dict[str, Patterns | None] = {}

    @cached_property
    def _unsaved(self) -> FileNames:
        names = (self.relative(path) for path in self._overlay if paths.is_within(path, self.root))
        return FileNames(b"".join(os.fsencode(name) + b"\0" for name in names), from_git=False)

    @cached_property
    def _unsaved_entries(self) -> dict[str, dict[str, Kind]]:
        """By real folder."""
        found: defaultdict[str, dict[str, Kind]] = defaultdict(dict)
        for path in self._overlay:
            for step in paths.lineage(path)[1:]:
                folder, name = posixpath.split(step)
                found[folder][name] = Kind.FILE if step == path else Kind.FOLDER
        return found

    @property
    def git_refusal(self) -> str:
        return self._ask.git_refusal()

    def relative(self, path: str) -> str:
        """The path as a message shows it."""
        return path.removeprefix(self._prefix + "/") if path != self.root else "."

    def files_named(self, name: str) -> list[str]:
        """Every entry with this name, in any letter case, that is not ignored."""
        return self._present({*self._ask.files_named(name), *self._unsaved.files_named(name)})

    def folders_named(self, name: str) -> list[str]:
        """Every folder with this name that is not ignored, and the one at the root even if it is."""
        listed = self._present({*self._ask.folders_named(name), *self._unsaved.folders_named(name)})
        found = {*listed, f"{self._prefix}/{name}"}
        return sorted(path for path in found if self.kind(path) is Kind.FOLDER)

    def files_below(self, folder: str) -> list[str]:
        """The listed files at any depth in a folder, by their paths from there. Globs are tried on these."""
        if not paths.is_within(folder, self.root):
            return []
        start = folder.removeprefix(self._prefix).rstrip("/") + "/"
        return list(dict.fromkeys([*self._ask.files_below(start), *self._unsaved.files_below(start)]))

    def has_file_below(self, folder: str, like: str) -> bool:
        """Whether the regular expression is found in the path, from the folder, of some listed file."""
        start = folder.removeprefix(self._prefix).rstrip("/") + "/"
        return paths.is_within(folder, self.root) and self._ask.has_file_below(start, like)

    def mentions(self, path: str, like: str) -> bool:
        """Whether the regular expression is found in a file. The cache outlives other edits to that file."""
        if not self.is_file(path) or not self.is_inside(path):
            return False
        if (unsaved := self._overlay.get(self.real(path))) is not None:
            return re.search(like.encode(errors="replace"), unsaved) is not None
        try:
            return self._ask.mentions(path, like, READ_LIMIT)
        except OSError:
            return False

    def _present(self, names: set[str]) -> list[str]:
        found = (self._prefix + name for name in sorted(names))
        existing = [path for path in found if self.kind(path) is not Kind.MISSING]
        return existing if self._ask.is_listed_by_git() else [path for path in existing if not self.is_ignored(path)]

    def entries(self, folder: str, like: str = "") -> Mapping[str, Kind]:
        """What a folder holds, with links followed; nothing if it lies outside the repository.

        `like` is a regular expression that a name must contain. Where it can be given, the cache outlives other names.
        """
        return self._listed(folder, like) if like else _Folder(self, folder)

    def _listed(self, folder: str, like: str = "") -> dict[str, Kind]:
        if not like and folder in self._entries:
            return self._entries[folder]
        found = {}
        if self._may_list(folder):
            entries = self._ask.entries(folder, like)
            unsaved = [name for name in self._unsaved_in(folder) if re.search(like, name)]
            found = {name: self._learn(folder, name, entries.get(name)) for name in sorted({*entries, *unsaved})}
        if not like:
            self._entries[folder] = found
        return found

    def _may_list(self, folder: str) -> bool:
        if folder not in self._is_open:
            self._is_open[folder] = self.is_inside(folder)
            if self._is_open[folder] and self._ask.is_closed(folder):
                self._unlisted.add(folder)
                # Below a closed folder every name is refused, whether it exists or not.
                if self.kind(folder) is Kind.FOLDER:
                    self.closed_folders.append(folder)
        return self._is_open[folder]

    def _unsaved_in(self, folder: str) -> dict[str, Kind]:
        return self._unsaved_entries.get(self.real(folder), {}) if self._overlay else {}

    def _learn(self, folder: str, name: str, entry: Entry | None) -> Kind:
        path = f"{folder.rstrip('/')}/{name}"
        if entry and entry.is_link:
            self._links.add(path)
        self._kinds[path] = self._unsaved_in(folder).get(name) or (entry.kind if entry else Kind.MISSING)
        return self._kinds[path]

    def kind(self, path: str) -> Kind:
        if path == self.root or path in self._trusted:
            return Kind.FOLDER if self._ask.is_folder(path) else Kind.MISSING
        if known := self._kinds.get(path):
            return known
        folder, _, name = path.rpartition("/")
        folder = folder or "/"
        if folder in self._entries or not self._may_list(folder):
            return Kind.MISSING
        return self._learn(folder, name, self._ask.entry(folder, name))

    def is_file(self, path: str) -> bool:
        return self.kind(path) is Kind.FILE

    def has_file_entry(self, path: str) -> bool:
        """Whether something other than a folder is there, readable or not."""
        return self.kind(path) not in (Kind.MISSING, Kind.FOLDER)

    def is_link(self, path: str) -> bool:
        return self.kind(path) is not Kind.MISSING and path in self._links

    def link_target(self, path: str) -> str:
        return self._ask.link_target(path)

    def real(self, path: str) -> str:
        if path not in self._real:
            folder, _, name = path.rpartition("/")
            # A scanned folder tells which of its entries are links, which saves a system call for each level.
            plain = self._kinds.get(path, Kind.MISSING) is not Kind.MISSING and path not in self._links
            self._real[path] = f"{self.real(folder)}/{name}" if plain else self._ask.real(path)
        return self._real[path]

    def checkout_of(self, folder: str) -> str:
        """The root, or the nested checkout that holds the folder."""
        nested = (path for path in reversed(paths.lineage(folder, self.root)) if ".git" in self.entries(path))
        return next(nested, self.root)

    def is_inside(self, path: str) -> bool:
        """Whether the path, with links resolved, is ours to read. git's own folder is not: it may hold credentials."""
        if any(paths.is_within(path, folder) for folder in self._trusted):
            return True
        target = self.real(path)
        return paths.is_within(target, self.root) and "/.git/" not in target.removeprefix(self._prefix) + "/"

    def walk(self, top: str, depth: int = 32, enter: Callable[[str], bool] | None = None) -> Iterator[str]:
        """Everything but folders, down to `depth` folders below `top`. A linked folder is entered once."""
        pending = [(top, 0)]
        seen = {self.real(top)}
        for folder, level in pending:
            for name, kind in self._listed(folder).items():
                path = f"{folder}/{name}"
                if kind is not Kind.FOLDER:
                    yield path
                    continue
                is_wanted = enter(name) if enter else name not in DEPENDENCY_FOLDERS
                if level >= depth or not is_wanted:
                    continue
                if path in self._links:
                    if self.real(path) in seen:
                        continue
                    seen.add(self.real(path))
                pending.append((path, level + 1))

    def read(self, path: str) -> Source:
        """The file as a host reads it. Through a linked folder it is known by where it really lives."""
        folder, _, name = path.rpartition("/")
        known_as = f"{self.real(folder or '/').rstrip('/')}/{name}"
        if known_as != path:
            self.aliases[known_as].add(path)
        if known_as not in self.sources:
            source = self._load(path, known_as)
            earlier = self._earlier.get(known_as)
            self.sources[known_as] = earlier if earlier and earlier.reads_the_same_as(source) else source
        return self.sources[known_as]

    def _load(self, path: str, known_as: str) -> Source:
        kind = self.kind(path)
        target = self.real(path)
        if kind is not Kind.FILE:
            return Source(known_as, known_as, failure=f"it is {kind.value}")
        if target in self._overlay:
            return Source(known_as, target, self._overlay[target][:READ_LIMIT], len(self._overlay[target]))
        try:
            size = self._ask.size(path)
            if not self.is_inside(path):
                return Source(known_as, known_as, size=size, withheld=True)
            data = self._ask.read(path, min(size, READ_LIMIT))
            return Source(known_as, target, data, size, is_checked_out=self._ask.is_checked_out(target))
        except FileNotFoundError:
            return Source(known_as, known_as, withheld=True)
        except OSError as error:
            return Source(known_as, known_as, failure=(error.strerror or "it cannot be opened").lower())

    def is_executable(self, path: str) -> bool:
        """The execute bit in git's index, which is what every other clone gets; on disk for an untracked file."""
        return self._ask.is_executable(self.real(path))

    def is_read_only(self, path: str) -> bool:
        return self._ask.is_read_only(self.real(path))

    def is_ignored(self, path: str) -> bool:
        """Whether a .gitignore covers the path, whether it exists or not."""
        for folder in reversed(paths.lineage(posixpath.dirname(path), self.root)):
            if folder not in self._ignore_files:
                present = self.is_file(f"{folder}/.gitignore")
                self._ignore_files[folder] = Patterns(self._lines(f"{folder}/.gitignore")) if present else None
            patterns = self._ignore_files[folder]
            if patterns and (verdict := patterns.verdict(path.removeprefix(folder + "/"))) is not None:
                return verdict
        return False

    def is_committed(self, path: str) -> bool:
        """Whether the file is in version control or on its way there."""
        if not paths.is_within(path, self.root):
            return False
        if self._ask.is_listed_by_git():
            name = path.removeprefix(self._prefix)
            return self._ask.is_listed(name) or self._unsaved.has_file(name)
        return not self.is_ignored(path)

    def lacks(self, path: str) -> bool:
        """Whether the path is certainly absent: not merely generated, in a submodule, out of reach or outside."""
        if self.kind(path) in (Kind.FILE, Kind.FOLDER, Kind.SPECIAL) or not self.is_inside(path):
            return False
        if posixpath.dirname(path) in self._unlisted:
            return False
        target = self.real(path)
        in_submodule = any(paths.is_within(target, folder) for folder in self._submodules)
        in_dependency = not DEPENDENCY_FOLDERS.isdisjoint(self.relative(target).split("/"))
        if self.is_ignored(target) or self.is_ignored(target + "/"):
            # An ignored file is taken to be generated, unless this commit removes it.
            return self._ask.is_being_removed(target)
        return not (in_submodule or in_dependency)

    def removed_paths(self, named_in: Iterable[Source]) -> dict[str, str | None]:
        """See Store. The files are searched as they are saved."""
        files = self._saved_here(named_in)
        return self._ask.removed_paths(files) if files else {}

    def removed_commands(self, named_in: Iterable[Source]) -> list[tuple[str, str, str | None]]:
        """See Store. The files are searched as they are saved."""
        files = self._saved_here(named_in)
        return self._ask.removed_commands(files) if files else []

    def _saved_here(self, sources: Iterable[Source]) -> tuple[str, ...]:
        return tuple(sorted({each.real for each in sources if each.data and paths.is_within(each.real, self.root)}))

    @cached_property
    def _submodules(self) -> list[str]:
        lines = self._lines(f"{self._prefix}/.gitmodules")
        return [f"{self._prefix}/{match[1].strip()}" for line in lines if (match := re.match(r"\s*path\s*=(.+)", line))]

    def _lines(self, path: str) -> list[str]:
        return self._load(path, path).text.splitlines()


class _Folder(Mapping[str, Kind]):
    """Asking it for one name asks the store about that name alone."""

    def __init__(self, repository: Repository, folder: str) -> None:
        self._repository, self._folder = repository, folder

    def __getitem__(self, name: str) -> Kind:
        kind = Kind.MISSING if "/" in name or not name else self._repository.kind(f"{self._folder.rstrip('/')}/{name}")
        if kind is Kind.MISSING:
            raise KeyError(name)
        return kind

    def __iter__(self) -> Iterator[str]:
        return iter(self._repository._listed(self._folder))

    def __len__(self) -> int:
        return len(self._repository._listed(self._folder))
