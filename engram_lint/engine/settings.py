"""Settings from .engram-lint.toml or pyproject.toml, under the command line's flags."""

import os
import posixpath
import re
from collections.abc import Mapping
from functools import cache
from types import MappingProxyType
from typing import TYPE_CHECKING, Any, NamedTuple

from engram_lint.engine.settings_files import refuse, table_in
from engram_lint.errors import CannotLintError
from engram_lint.hosts import selectable_ids
from engram_lint.model import Severity
from engram_lint.repository import Repository, Source, absolute, is_within
from engram_lint.repository.patterns import MOST_WILDCARDS, Patterns, is_usable
from engram_lint.rules import RULES
from engram_lint.syntax.document import Node, Place
from engram_lint.syntax.schema import validate
from engram_lint.syntax.schema_messages import describe
from engram_lint.text.wording import closest, did_you_mean, listed, quote

if TYPE_CHECKING:
    from engram_lint.engine.expectations import Expectation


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
    expect: tuple["Expectation", ...] = ()

    def checks(self, rule: str, path: str) -> bool:
        if rule in self.ignore or (self.select is not None and rule not in self.select):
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
    values: dict[str, Any] = {}
    if file and named:
        if not os.path.isfile(file):
            raise CannotLintError(f"{file}: no such settings file")
        folder = posixpath.dirname(absolute(file))
        values = _read(Repository(folder, trusted=(folder,)).read(absolute(file)))
    elif file:
        values = _read(repository.read(file))
    base = posixpath.dirname(file) if file and not named else repository.root
    if "expect" in values:
        values["expect"] = [_expectation(table, base) for table in values["expect"]]
    fields: dict[str, Any] = {}
    for key, value in _under_flags(values, flags, base).items():
        fields[key.replace("-", "_")] = tuple(value) if isinstance(value, list) else value
    return Settings(base, **fields)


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


def _read(source: Source) -> dict[str, Any]:
    table = table_in(source)
    if table is None:
        return {}
    for violation in validate(table, "engram-lint/settings"):
        wording = describe(violation)
        refuse(wording.place, wording.fault, wording.advice)
    for node in table.elements("hosts"):
        if node.text not in selectable_ids():
            meant = closest(node.text, selectable_ids())
            advice = did_you_mean(meant) if meant else f"Use {listed(selectable_ids(), 'or')}"
            refuse(node.place, f"an entry of hosts is {quote(node.text)}, which is not a known value", advice)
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
    # An expectation keeps its place in the file, where its findings go.
    return {**table.value, "expect": table.elements("expect")}


def _require_rule(rule: str, place: Place) -> None:
    if rule not in RULES:
        refuse(place, *unknown_rule(rule))


def _require_pattern(pattern: str, place: Place) -> None:
    if not is_usable(pattern):
        refuse(place, *unusable_pattern(pattern))


def _expectation(table: Node, base: str) -> "Expectation":
    from engram_lint.engine.expectations import MalformedExpectation, read_expectation

    try:
        return read_expectation(table, base)
    except MalformedExpectation as error:
        refuse(error.place, error.fault, error.advice)


def unknown_rule(rule: str) -> tuple[str, str]:
    meant = closest(rule, RULES)
    advice = did_you_mean(meant) if meant else "Run engram-lint explain for the list"
    return f"{quote(rule)} is not a rule", advice


def unusable_pattern(pattern: str) -> tuple[str, str]:
    return f"{quote(pattern)} is not a usable pattern", f"Use gitignore syntax, with at most {MOST_WILDCARDS} wildcards"
