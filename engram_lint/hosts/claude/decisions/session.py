"""The rules and the mode that one Claude Code session works under."""

import fnmatch
import posixpath
import re
from collections.abc import Iterable
from dataclasses import dataclass
from enum import Enum
from functools import cached_property
from typing import NamedTuple

from engram_lint.hosts.claude.permissions import RULE
from engram_lint.loading.deciding import home_folder, resolve
from engram_lint.model import Permission, Setup
from engram_lint.model.decisions import Answer, Decision
from engram_lint.model.permissions import Verdict
from engram_lint.model.skills import Skill, Subagent
from engram_lint.repository import is_within
from engram_lint.syntax.document import Node, Place


class PermissionMode(Enum):
    DEFAULT = "default"
    ACCEPT_EDITS = "acceptEdits"
    DONT_ASK = "dontAsk"
    PLAN = "plan"
    AUTO = "auto"
    BYPASS = "bypassPermissions"


_MODES = {"manual": PermissionMode.DEFAULT} | {mode.value: mode for mode in PermissionMode}


class Rule(NamedTuple):
    permission: Permission
    tool: str
    # Empty for the whole tool.
    pattern: str


@dataclass
class Session:
    folder: str
    home: str
    # The settings files, weakest first.
    roots: list[Node]
    rules: list[Rule]
    mode: PermissionMode
    # None where nothing sets a mode.
    mode_setting: Node | None
    # The folders that count as the project.
    working_folders: list[str]
    # The setting that lets commands run in a sandbox without a question.
    sandbox: Node | None
    # The setting that refuses reads outside the working folders, and whether the user lists exceptions.
    blocks_outside_reads: Node | None
    has_exempt_reads: bool
    # The subagent that the `agent` setting runs as the main agent. Its tools count, and its mode does not.
    main_agent: Subagent | None

    def setting(self, *path: str) -> Node | None:
        return _last(self.roots, *path)

    def listed(self, *path: str) -> list[Node]:
        """The lists of all files add up."""
        return [node for root in self.roots for node in root.elements(*path)]

    def whole_tool_rule(self, list_name: Verdict, tool: str) -> Rule | None:
        rules = self._index.get((list_name, None), ())
        return next((rule for rule in rules if fnmatch.fnmatchcase(tool, rule.tool)), None)

    def pattern_rules(self, list_name: Verdict, tool: str) -> list[Rule]:
        return self._index.get((list_name, tool), [])

    def command_rules(self, list_name: Verdict, texts: Iterable[str]) -> list[Rule]:
        """Those of the Bash rules that may match one of the texts, in their order."""
        programs = {None, *(next(iter(text.split()), "") for text in texts)}
        found = (entry for program in programs for entry in self._by_program.get((list_name, program), ()))
        return [rule for _, rule in sorted(found)]

    @cached_property
    def _index(self) -> dict[tuple[Verdict, str | None], list[Rule]]:
        """By list and tool. The rules for a whole tool are under None."""
        index: dict[tuple[Verdict, str | None], list[Rule]] = {}
        for rule in self.rules:
            index.setdefault((rule.permission.verdict, rule.tool if rule.pattern else None), []).append(rule)
        return index

    @cached_property
    def _by_program(self) -> dict[tuple[Verdict, str | None], list[tuple[int, Rule]]]:
        """Rules that do not start with a plain word are under None."""
        index: dict[tuple[Verdict, str | None], list[tuple[int, Rule]]] = {}
        for number, rule in enumerate(self.rules):
            if rule.tool == "Bash" and rule.pattern:
                program = re.match(r"[\w./-]+(?= |:\*$|$)", rule.pattern)
                index.setdefault((rule.permission.verdict, program and program[0]), []).append((number, rule))
        return index

    def is_in_project(self, path: str) -> bool:
        return any(is_within(path, folder) for folder in self.working_folders)

    def by_mode(self, verdict: Answer, cause: str) -> Decision:
        if self.mode_setting is None:
            return Decision(verdict, f"{cause}; with no defaultMode, the terminal starts in auto mode")
        return Decision(verdict, f"{cause}; {self.mode.value} mode", self.mode_setting.place)

    def unsettled(self, cause: str) -> Decision:
        """What becomes of a call that nothing approves."""
        if self.mode is PermissionMode.AUTO:
            return self.by_mode(Answer.UNKNOWN, f"{cause}, so a classifier decides")
        return self.by_mode(Answer.ALLOWED if self.mode is PermissionMode.BYPASS else Answer.ASKS, cause)


def fault_in_settings(setup: Setup, folder: str) -> Place | None:
    """What keeps the folder's settings.json from loading."""
    path = f"{folder}/.claude/settings.json"
    if any(file.root.source.path == path for file in setup.settings):
        return None
    return next((defect.place for defect in setup.unloaded if defect.place.source.path == path), None)


def start(setup: Setup, folder: str, skill: Skill | None, subagent: Subagent | None) -> Session:
    return setup.derive((start, folder, skill, subagent), lambda: _start(setup, folder, skill, subagent))


def _start(setup: Setup, folder: str, skill: Skill | None, subagent: Subagent | None) -> Session:
    roots = [each.root for each in setup.settings if setup.reaches(each.root.source, each.scope, folder)]
    permissions = [each for each in setup.permissions if setup.reaches(each.node.source, each.scope, folder)]
    rules = [_rule(each) for each in permissions]
    if skill:
        rules += [_with_folders(_rule(each), skill, folder) for each in skill.permissions]
    mode, mode_setting = _mode(setup, folder, subagent)
    added = [node.text for root in roots for node in root.elements("permissions", "additionalDirectories")]
    working_folders = [folder, *(resolve(path, folder) for path in added)]
    sandbox = _last(roots, "sandbox", "enabled")
    approves = _last(roots, "sandbox", "autoAllowBashIfSandboxed")
    if sandbox and (sandbox.value is not True or (approves and approves.value is False)):
        sandbox = None
    block = _last(roots, "permissions", "blockReadsOutsideWorkingDirectories")
    own = [each.root for each in setup.settings if each.scope.level == "user"]
    return Session(
        folder=folder,
        home=home_folder(),
        roots=roots,
        rules=rules,
        mode=mode,
        mode_setting=mode_setting,
        working_folders=working_folders,
        sandbox=sandbox,
        blocks_outside_reads=block if block and block.value is True else None,
        has_exempt_reads=_last(own, "permissions", "blockReadsExemptPaths") is not None,
        main_agent=_main_agent(setup, _last(roots, "agent"), folder),
    )


def _main_agent(setup: Setup, name: Node | None, folder: str) -> Subagent | None:
    """A name that no subagent has is ignored. One of the project's replaces the user's, and that a built-in one."""
    namesakes = [each for each in setup.subagents if name and each.name == name.text and each.loaded]
    visible = [each for each in namesakes if each.scope is None or each.scope.reaches(folder)]
    return max(
        visible,
        key=lambda each: (each.scope.level == "project", len(each.scope.base)) if each.scope else (False, 0),
        default=None,
    )


def _last(roots: list[Node], *path: str) -> Node | None:
    return next((node for root in reversed(roots) if (node := root.get(*path))), None)


def _rule(permission: Permission) -> Rule:
    parts = RULE.fullmatch(permission.text)
    assert parts, "only rules of this form are loaded"
    pattern = re.sub(r"\\([()\\])", r"\1", parts[2] or "")
    return Rule(permission, parts[1], "" if pattern == "*" else pattern)


def _with_folders(rule: Rule, skill: Skill, folder: str) -> Rule:
    """These variables are filled in inside a skill's allowed-tools, and not inside its disallowed-tools."""
    if rule.permission.verdict != "allow":
        return rule
    folders = {"CLAUDE_SKILL_DIR": posixpath.dirname(skill.source.path), "CLAUDE_PROJECT_DIR": folder}
    if skill.scope.plugin:
        folders["CLAUDE_PLUGIN_ROOT"] = skill.scope.base
    return rule._replace(pattern=re.sub(r"\$\{(\w+)\}", lambda name: folders.get(name[1], name[0]), rule.pattern))


def _mode(setup: Setup, folder: str, subagent: Subagent | None) -> tuple[PermissionMode, Node | None]:
    mode, setting = PermissionMode.AUTO, None
    for each in setup.settings:
        node = each.root.get("permissions", "defaultMode")
        if node is None or node.text not in _MODES or not setup.reaches(each.root.source, each.scope, folder):
            continue
        mode, setting = _MODES[node.text], node
        if mode is PermissionMode.BYPASS and each.scope.level != "user":
            mode = PermissionMode.DEFAULT
    # A subagent's own mode gives way to a session that already edits freely, and cannot bypass permissions.
    own = subagent.fields.get("permissionMode") if subagent and subagent.fields else None
    is_from_plugin = subagent and subagent.scope and subagent.scope.plugin
    if (
        own is None
        or is_from_plugin
        or mode in (PermissionMode.ACCEPT_EDITS, PermissionMode.AUTO, PermissionMode.BYPASS)
    ):
        return mode, setting
    if _MODES.get(own.text, PermissionMode.BYPASS) is PermissionMode.BYPASS:
        return mode, setting
    return _MODES[own.text], own
