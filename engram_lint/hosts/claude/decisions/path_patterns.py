"""How the patterns of Read(...) and Edit(...) rules are compared with a path."""

import posixpath
from functools import lru_cache
from typing import NamedTuple

from engram_lint.hosts.claude.decisions.session import Rule, Session
from engram_lint.repository import is_within
from engram_lint.repository.patterns import Patterns, is_usable


class Match(NamedTuple):
    rule: Rule
    is_certain: bool


class _Anchored(NamedTuple):
    folder: str
    # In gitignore syntax and in lower case.
    glob: str


def find(session: Session, rules: list[Rule], path: str) -> Match | None:
    """The first of the rules that covers the path. They all have a pattern, and all come from one kind of list."""
    doubtful = None
    for index, rule in enumerate(rules):
        if rule.pattern.startswith("!"):
            continue
        anchored = _anchor(session, rule, rule.pattern)
        if not is_usable(anchored.glob):
            doubtful = doubtful or Match(rule, is_certain=False)
            continue
        covered = _highest_match(anchored, path)
        if covered is None:
            continue
        exceptions = [later for later in rules[index + 1 :] if _takes_back(session, later, rule, covered)]
        if not exceptions:
            return Match(rule, is_certain=True)
        if covered != path or rule.pattern.startswith(("/", "~")):
            doubtful = doubtful or Match(rule, is_certain=False)
    return doubtful


def _takes_back(session: Session, later: Rule, rule: Rule, path: str) -> bool:
    """An exception counts only in the same file, and cannot take a file out of a covered folder."""
    if not later.pattern.startswith("!") or later.permission.node.source is not rule.permission.node.source:
        return False
    return _highest_match(_anchor(session, later, later.pattern[1:]), path) is not None


def _anchor(session: Session, rule: Rule, pattern: str) -> _Anchored:
    if pattern.startswith("//"):
        folder, glob = "/", pattern[1:]
    elif pattern.startswith("~/"):
        folder, glob = session.home, pattern[1:]
    elif pattern.startswith("/"):
        scope = rule.permission.scope
        folder, glob = scope.base if scope.level == "user" else session.folder, pattern
    else:
        folder, glob = session.folder, pattern.removeprefix("./")
    if glob.endswith("/**") and glob != "/**":
        # The rest names the folder, so `x/**` reaches any depth, except in an allow rule.
        glob = glob.removesuffix("/**")
        if rule.permission.verdict == "allow" and "/" not in glob:
            glob = "/" + glob
    if glob.startswith("#") and rule.permission.verdict != "allow":
        glob = "\\" + glob
    return _Anchored(folder, glob.lower())


def _highest_match(anchored: _Anchored, path: str) -> str | None:
    """The path, or the highest folder above it, that the pattern matches."""
    if path == anchored.folder or not is_within(path, anchored.folder):
        return None
    names = path.removeprefix(anchored.folder).lstrip("/").split("/")
    for length in range(1, len(names) + 1):
        relative = "/".join(names[:length])
        if _compiled(anchored.glob).verdict(relative.lower() + ("/" if length < len(names) else "")):
            return posixpath.join(anchored.folder, relative)
    return None


@lru_cache(maxsize=4096)
def _compiled(glob: str) -> Patterns:
    return Patterns([glob])
