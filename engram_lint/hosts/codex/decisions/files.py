"""Whether Codex's sandbox lets it read or edit a path."""

import os
import posixpath
import re
from collections.abc import Iterator
from typing import NamedTuple

from engram_lint.hosts.codex.decisions.session import Session
from engram_lint.loading.deciding import resolve
from engram_lint.model.decisions import Answer, Decision
from engram_lint.repository import is_within
from engram_lint.repository.paths import real
from engram_lint.repository.patterns import Patterns
from engram_lint.syntax.document import Node
from engram_lint.text.wording import quote

# Directly in a writable folder, these stay read-only.
_PROTECTED = (".git", ".codex", ".agents", ".aws")
_NO_ACCESS = ("deny", "none")


class _Entry(NamedTuple):
    """One line of a permission profile's filesystem table."""

    path: str
    access: Node


def decide_read(session: Session, path: str) -> Decision:
    if session.sandbox is not None:
        return Decision(Answer.ALLOWED, "the sandbox does not limit reading, and rules cover only commands")
    entries = [entry for entry in _entries(session) if _covers(entry, path)]
    denials = [entry for entry in entries if entry.access.value in _NO_ACCESS]
    for denial in denials:
        is_reopened = any(len(each.path) >= len(denial.path) and each not in denials for each in entries)
        reason = f"the permission profile denies {quote(denial.access.key)}"
        if not is_reopened and not _is_ambiguous(session):
            return Decision(Answer.DENIED, reason, denial.access.key_place)
    profile = session.sandbox_setting.text if session.sandbox_setting else ""
    base = session.setting("permissions", profile, "extends")
    if base and base.value in (":workspace", ":read-only") and not denials:
        return session.by_sandbox(Answer.ALLOWED, "the permission profile does not deny it")
    return session.by_sandbox(Answer.UNKNOWN, "engram-lint does not follow all of this permission profile")


def _is_ambiguous(session: Session) -> bool:
    """It is not known which of the two ways to choose a sandbox wins."""
    return session.setting("sandbox_mode") is not None and session.setting("default_permissions") is not None


def _entries(session: Session) -> Iterator[_Entry]:
    profile = session.sandbox_setting.text if session.sandbox_setting else ""
    for root in session.layers:
        for node in root.members("permissions", profile, "filesystem"):
            start = session.folder if node.key in (":workspace_roots", ":project_roots") else node.key
            if start.startswith(":"):
                continue
            if isinstance(node.value, str):
                yield _Entry(resolve(start, session.folder), node)
            for inner in node.members():
                yield _Entry(resolve(inner.key, resolve(start, session.folder)), inner)


def _covers(entry: _Entry, path: str) -> bool:
    if re.search(r"[*?\[]", entry.access.key):
        return bool(Patterns([entry.path]).verdict(path.lstrip("/")))
    return is_within(path, entry.path)


def decide_write(session: Session, path: str) -> Decision:
    if session.sandbox is None or _is_ambiguous(session):
        return session.by_sandbox(Answer.UNKNOWN, "engram-lint does not follow what a permission profile may write")
    if session.sandbox == "danger-full-access":
        return session.by_sandbox(Answer.ALLOWED, "nothing limits writing")
    if session.sandbox == "read-only":
        return session.or_refused(session.by_sandbox(Answer.ASKS, "every edit needs approval"), "sandbox_approval")
    if real(path) != path:
        return session.by_sandbox(Answer.UNKNOWN, "the path goes through a link")
    # The innermost writable folder decides.
    holders = sorted((folder for folder in _writable_folders(session) if is_within(path, folder)), key=len)
    if not holders:
        cause = "it is outside the writable folders"
    elif (name := posixpath.relpath(path, holders[-1]).partition("/")[0]) in _PROTECTED:
        cause = f"Codex protects {name}"
    else:
        return session.by_sandbox(Answer.ALLOWED, "it is in a writable folder")
    if holders[:-1] and holders[-1] != session.folder:
        return session.by_sandbox(Answer.UNKNOWN, f"{cause} in one writable folder, which lies inside another")
    return session.or_refused(session.by_sandbox(Answer.ASKS, cause), "sandbox_approval")


def _writable_folders(session: Session) -> set[str]:
    folders = {session.folder}
    if listed := session.setting("sandbox_workspace_write", "writable_roots"):
        folders |= {resolve(node.text, posixpath.dirname(listed.source.path)) for node in listed.elements()}
    for key, folder in (("exclude_slash_tmp", "/tmp"), ("exclude_tmpdir_env_var", os.environ.get("TMPDIR"))):
        excluded = session.setting("sandbox_workspace_write", key)
        if folder and not (excluded and excluded.value):
            folders.add(real(folder))
    return folders
