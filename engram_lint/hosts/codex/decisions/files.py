"""Whether Codex's sandbox lets it read or edit a path."""

import posixpath

from engram_lint.hosts.codex.decisions.profiles import Entry, Profile, profile_of
from engram_lint.hosts.codex.decisions.session import Session
from engram_lint.model.decisions import Answer, Decision
from engram_lint.repository import is_within
from engram_lint.repository.paths import real
from engram_lint.text.wording import quote

# Directly in a writable folder, these stay read-only.
_PROTECTED = (".git", ".codex", ".agents", ".aws")
_NOT_FOLLOWED = "engram-lint does not follow all of this permission profile"


def decide_read(session: Session, path: str) -> Decision:
    chosen = session.setting("default_permissions")
    if chosen is None or chosen.text.startswith(":"):
        return Decision(Answer.ALLOWED, "the sandbox does not limit reading, and rules cover only commands")
    profile = _profile_for(session, path)
    if profile is None:
        return session.by_sandbox(Answer.UNKNOWN, _NOT_FOLLOWED)
    entries = profile.covering(path)
    if entries and entries[-1].access == "deny":
        return _by_entry(Answer.DENIED, "denies", entries[-1])._replace(is_final=True)
    if hidden := _by_globs(profile, path):
        return hidden
    if not entries:
        return session.by_sandbox(Answer.UNKNOWN, _NOT_FOLLOWED)
    return session.by_sandbox(Answer.ALLOWED, "the permission profile does not deny it")


def decide_write(session: Session, path: str, exists: bool) -> Decision:
    if not session.has_rival_sandboxes:
        if session.sandbox == "danger-full-access":
            return session.by_sandbox(Answer.ALLOWED, "nothing limits writing")
        if session.sandbox == "read-only":
            return _asks(session, session.by_sandbox(Answer.ASKS, "every edit needs approval"))
    profile = _profile_for(session, path)
    if profile is None:
        return session.by_sandbox(Answer.UNKNOWN, _NOT_FOLLOWED if real(path) == path else "it goes through a link")
    *outer, entry = profile.covering(path) or [Entry("/", "read")]
    if entry.access != "write" and entry.node:
        return _asks(session, _by_entry(Answer.ASKS, "does not let it write", entry))
    if entry.access != "write":
        return _asks(session, session.by_sandbox(Answer.ASKS, "it is outside the writable folders"))
    if entry.path == path and entry.node:
        # Only a folder's entry is known to spare the question.
        return _by_entry(Answer.UNKNOWN, "opens no folder, but only", entry)
    if (name := posixpath.relpath(path, entry.path).partition("/")[0]) in _PROTECTED:
        cause = f"Codex protects {name}"
        if entry.path != session.folder and any(each.access == "write" for each in outer):
            return session.by_sandbox(Answer.UNKNOWN, f"{cause} in one writable folder, which lies inside another")
        return _asks(session, session.by_sandbox(Answer.ASKS, cause))
    # A glob raises no question. The edit starts, and fails on a file that the search has found.
    if exists and (hidden := _by_globs(profile, path)):
        return hidden
    return session.by_sandbox(Answer.ALLOWED, "it is in a writable folder")


def _profile_for(session: Session, path: str) -> Profile | None:
    """None where it cannot tell us about this path."""
    profile = None if session.has_rival_sandboxes or real(path) != path else profile_of(session)
    return None if profile and profile.is_partial and not is_within(path, session.folder) else profile


def _by_globs(profile: Profile, path: str) -> Decision | None:
    doubt = None
    for glob in profile.globs:
        hides = profile.hides(glob, path)
        if hides:
            return _by_entry(Answer.DENIED, "denies", glob)._replace(is_final=True)
        if hides is None:
            doubt = _by_entry(Answer.UNKNOWN, "may deny it with", glob)
    return doubt


def _by_entry(verdict: Answer, deed: str, entry: Entry) -> Decision:
    assert entry.node, "a built-in entry restricts nothing by name"
    return Decision(verdict, f"the permission profile {deed} {quote(entry.node.key)}", entry.node.key_place)


def _asks(session: Session, question: Decision) -> Decision:
    return session.or_refused(question, "sandbox_approval")
