"""The paths that a session's sandbox opens and closes, whether a profile or the older keys describe it."""

import posixpath
from collections.abc import Iterator
from typing import NamedTuple

from engram_lint.hosts.codex import profile_globs
from engram_lint.hosts.codex.decisions.session import Session
from engram_lint.hosts.codex.modes import BUILT_IN_PROFILES
from engram_lint.loading.deciding import resolve
from engram_lint.repository import is_within
from engram_lint.repository.paths import real, variable
from engram_lint.syntax.document import Node


class Entry(NamedTuple):
    path: str
    # read, write or deny.
    access: str
    # None for an entry of a built-in profile.
    node: Node | None = None


class Profile(NamedTuple):
    # By path. Each covers all below it, and the innermost decides.
    paths: dict[str, Entry]
    # These all deny, whatever `paths` says.
    globs: list[Entry]
    scan_depth: int | None
    # Whether it also speaks of folders that are not known here, outside the session's own.
    is_partial: bool

    def covering(self, path: str) -> list[Entry]:
        """The innermost comes last."""
        return [self.paths[each] for each in sorted(self.paths, key=len) if is_within(path, each)]

    def hides(self, glob: Entry, file: str) -> bool | None:
        """None where that cannot be told."""
        start = profile_globs.search_folder(glob.path)
        if self.scan_depth is not None and file.count("/") - start.count("/") > self.scan_depth:
            return False
        matches = profile_globs.matches(glob.path, file)
        # Whether Codex searches the whole disk is not known.
        return None if matches and not start else matches


def profile_of(session: Session) -> Profile | None:
    """None where a profile is not defined in the files that were read."""
    tables: list[Node] = []
    base = session.sandbox
    name = session.sandbox_setting.text if session.sandbox_setting else ""
    seen = set()
    while base is None and name:
        own = [table for root in session.layers if (table := root.get("permissions", name))]
        if not own or name in seen:
            return None
        seen.add(name)
        tables = own + tables
        parent = session.setting("permissions", name, "extends")
        name = parent.text if parent else ""
        base = BUILT_IN_PROFILES.get(name)
    entries = {entry.path: entry for entry in _built_in(session, base)}
    depth, is_partial = None, any(table.get("workspace_roots") for table in tables)
    for node in (node for table in tables for node in table.members("filesystem")):
        if node.key == "glob_scan_max_depth":
            depth = node.value if isinstance(node.value, int) else None
        elif start := _folder_of(session, node.key):
            entries |= {entry.path: entry for entry in _entries(start, node)}
        else:
            is_partial = True
    globs = [entry for entry in entries.values() if entry.node and _is_glob(entry.node)]
    for glob in globs:
        del entries[glob.path]
    return Profile(entries, globs, depth, is_partial)


def _is_glob(node: Node) -> bool:
    return node.text in ("deny", "none") and profile_globs.is_glob(node.key)


def _folder_of(session: Session, key: str) -> str | None:
    special = {":root": "/", ":slash_tmp": real("/tmp"), ":tmpdir": variable("TMPDIR")}
    special |= dict.fromkeys((":workspace_roots", ":project_roots"), session.folder)
    return special.get(key) if key.startswith(":") else resolve(key, session.folder)


def _entries(start: str, table: Node) -> Iterator[Entry]:
    for node in [table] if table.text else table.members():
        path = start if node is table else resolve(node.key, start)
        if node.text in ("read", "write"):
            yield Entry(path.removesuffix("/**") or "/", node.text, node)
        else:
            yield Entry(path, "deny", node)


def _built_in(session: Session, sandbox: str | None) -> Iterator[Entry]:
    if sandbox:
        yield Entry("/", "read")
    if sandbox != "workspace-write":
        return
    yield Entry(session.folder, "write")

    def older_key(key: str) -> Node | None:
        is_replaced = session.sandbox_setting is not None and session.sandbox_setting.key == "default_permissions"
        return None if is_replaced else session.setting("sandbox_workspace_write", key)

    if listed := older_key("writable_roots"):
        start = posixpath.dirname(listed.source.path)
        yield from (Entry(resolve(node.text, start), "write") for node in listed.elements())
    for key, folder in (("exclude_slash_tmp", "/tmp"), ("exclude_tmpdir_env_var", variable("TMPDIR"))):
        excluded = older_key(key)
        if folder and not (excluded and excluded.value):
            yield Entry(real(folder), "write")
