"""Settings from .engram-lint.toml or pyproject.toml, under the command line's flags."""

import posixpath
import re
from collections.abc import Mapping
from functools import cache
from types import MappingProxyType
from typing import Any, NamedTuple

from engram_lint.engine.settings_files import checked_table, read_anywhere, refuse
from engram_lint.errors import CannotLintError
from engram_lint.model import Severity
from engram_lint.repository import Repository, absolute, is_within
from engram_lint.repository.patterns import MOST_WILDCARDS, Patterns, is_usable
from engram_lint.rules import RULES
from engram_lint.syntax.document import Node, Place
from engram_lint.text.wording import closest, did_you_mean, quote

POLICY_KEYS = ("expect", "extend")


class Settings(NamedTuple):
    # The folder that patterns start from.
    base: str
    exclude: tuple[str, ...] = ()
    # None selects every rule.
    select: tuple[str, ...] | None = None
    ignore: tuple[str, ...] = ()
    per_file_ignores: Mapping[str, list[str]] = MappingProxyType({})
    severity: Mapping[str, Severity] = MappingProxyType({})
    fail_on: Severity = "warning"
    hosts: tuple[str, ...] = ()
    known_agents: tuple[str, ...] = ()
    # Where they come from. Its expectations are read apart.
    table: Node | None = None

    def selects(self, rule: str) -> bool:
        return rule not in self.ignore and (self.select is None or rule in self.select)

    def checks(self, rule: str, path: str) -> bool:
        if not self.selects(rule):
            return False
        if not is_within(path, self.base):
            return True
        relative = path.removeprefix(self.base).lstrip("/")
        if self.exclude and _patterns(*self.exclude).verdict(relative):
            return False
        for pattern, rules in self.per_file_ignores.items():
            if rule in rules and self._applies_to(pattern, relative):
                return False
        return True

    def _applies_to(self, pattern: str, relative_path: str) -> bool:
        matches = bool(_patterns(pattern.removeprefix("!")).verdict(relative_path))
        # As in ruff, a leading ! means every file but these.
        return not matches if pattern.startswith("!") else matches


@cache
def _patterns(*lines: str) -> Patterns:
    return Patterns(re.sub(r"^(!?)\./", r"\1/", line) for line in lines)


def load(repository: Repository, file: str | None, flags: Mapping[str, Any], *, named: bool = False) -> Settings:
    """`named` says that the user gave the file: it may then lie anywhere, and its patterns start at the root."""
    table = None
    if file:
        source = read_anywhere(repository, absolute(file)) if named else repository.read(file)
        if source is None:
            raise CannotLintError(f"{file}: no such settings file")
        table = checked_table(source)
    values = _values(table) if table else {}
    base = posixpath.dirname(file) if file and not named else repository.root
    fields: dict[str, Any] = {}
    for key, value in _under_flags(values, flags, base).items():
        fields[key.replace("-", "_")] = tuple(value) if isinstance(value, list) else value
    return Settings(base, table=table, **fields)


def _under_flags(values: dict[str, Any], flags: Mapping[str, Any], base: str) -> dict[str, Any]:
    merged = values | dict(flags)
    if "exclude" in flags:
        merged["exclude"] = [_from_here(pattern, base) for pattern in flags["exclude"]]
    if "per-file-ignores" in flags:
        merged["per-file-ignores"] = {_from_here(key, base): rules for key, rules in flags["per-file-ignores"].items()}
    # As in ruff: --select starts afresh, and --ignore adds to what is ignored.
    already_ignored = [] if "select" in flags else values.get("ignore", [])
    merged["ignore"] = [*already_ignored, *flags.get("ignore", [])]
    merged["severity"] = values.get("severity", {}) | flags.get("severity", {})
    return merged


def _from_here(pattern: str, base: str) -> str:
    """On the command line, a pattern with a folder in it starts at the working directory."""
    negation = "!" if pattern.startswith("!") else ""
    body = pattern.removeprefix("!")
    anchored = posixpath.normpath(f"{absolute('.')}/{body}")
    if "/" not in body.rstrip("/") or body.startswith("**/") or not is_within(anchored, base):
        return pattern
    return negation + anchored.removeprefix(base)


def _values(table: Node) -> dict[str, Any]:
    for node in (*table.elements("select"), *table.elements("ignore")):
        _require_rule(node.text, node.place)
    for node in table.members("severity"):
        _require_rule(node.key, node.key_place)
    for node in table.elements("exclude"):
        _require_pattern(node.text, node.place)
    for entry in table.members("per-file-ignores"):
        _require_pattern(entry.key, entry.key_place)
        for node in entry.elements():
            _require_rule(node.text, node.place)
    return {key: value for key, value in table.value.items() if key not in POLICY_KEYS}


def _require_rule(rule: str, place: Place) -> None:
    if rule not in RULES:
        refuse(place, *unknown_rule(rule))


def _require_pattern(pattern: str, place: Place) -> None:
    if not is_usable(pattern):
        refuse(place, *unusable_pattern(pattern))


def unknown_rule(rule: str) -> tuple[str, str]:
    meant = closest(rule, RULES)
    advice = did_you_mean(meant) if meant else "Run engram-lint explain for the list"
    return f"{quote(rule)} is not a rule", advice


def unusable_pattern(pattern: str) -> tuple[str, str]:
    return f"{quote(pattern)} is not a usable pattern", f"Use gitignore syntax, with at most {MOST_WILDCARDS} wildcards"
