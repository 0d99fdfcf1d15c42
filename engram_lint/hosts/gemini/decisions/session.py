"""The settings and rules that one session has, and the rule that decides a call."""

import json
import re

from engram_lint.hosts.gemini.facts import EDITING_TOOLS, FETCH, READING_TOOLS
from engram_lint.hosts.gemini.policy_rules import PolicyRule
from engram_lint.hosts.gemini.values import approval_mode
from engram_lint.loading.deciding import by_rule
from engram_lint.loading.loader import one_or_many
from engram_lint.model import Defect, Setup
from engram_lint.model.decisions import Answer, Decision
from engram_lint.syntax.document import Node
from engram_lint.syntax.regex_dialects import matches_any
from engram_lint.text.wording import quote

# What rules call the modes of settings.json.
_MODES = {"auto_edit": "autoEdit", "plan": "plan"}


class CannotTellError(Exception):
    """The answer depends on something that is not known. The message says what."""


class Session:
    """A project's settings count only in a session that starts in their own folder."""

    def __init__(self, setup: Setup, folder: str, subagent: str | None = None) -> None:
        self.setup, self.folder, self.subagent = setup, folder, subagent
        self.files = [file for file in setup.settings if setup.reaches(file.root.source, file.scope, folder)]
        rules = [rule for rule in setup.permissions if isinstance(rule, PolicyRule)]
        rules = [rule for rule in rules if setup.reaches(rule.node.source, rule.scope, folder)]
        self.rules = sorted((rule for rule in rules if not self._is_replaced(rule)), key=lambda rule: -rule.priority)
        modes = [node for file in self.files if (node := approval_mode(file.root))]
        self.mode_node = modes[-1] if modes else None
        self.mode = _MODES.get(self.mode_node.text, "default") if self.mode_node else "default"

    def _is_replaced(self, rule: PolicyRule) -> bool:
        """A project's lists replace the user's, except for tools.exclude."""
        project = next((file.root for file in self.files if file.scope.level == "project"), None)
        if project is None or rule.scope.level != "user":
            return False
        if rule.node.document.syntax == "json":
            return rule.node.path[:2] != ("tools", "exclude") and project.get(*rule.node.path[:2]) is not None
        listed = [node.text for file in self.files for node in one_or_many(file.root.get("policyPaths"))]
        return bool(listed) and not any(text.startswith("~") for text in listed)

    def setting(self, *path: str) -> Node | None:
        found = [node for file in self.files if (node := file.root.get(*path))]
        return found[-1] if found else None

    def fatal_fault(self) -> Defect | None:
        paths = {f"{self.folder}/.gemini/settings.json", *(file.root.source.path for file in self.files)}
        return next((fault for fault in self.setup.fatal_faults() if fault.place.source.path in paths), None)

    def applies(self, rule: PolicyRule) -> bool:
        return rule.subagent in (None, self.subagent) and (not rule.modes or self.mode in rule.modes)

    def _rules_for(self, tool: str) -> list[PolicyRule]:
        return [rule for rule in self.rules if tool in rule.tools and self.applies(rule)]

    def rule_for_whole(self, tool: str) -> PolicyRule | None:
        """The rule for a call that no narrower one matches."""
        return next((rule for rule in self._rules_for(tool) if not rule.looks_at_arguments), None)

    def lacks(self, tool: str) -> bool:
        rule = self.rule_for_whole(tool)
        return rule is not None and rule.verdict == "deny"

    def rule_for(self, tool: str, arguments: dict[str, str]) -> PolicyRule | None:
        return next((rule for rule in self._rules_for(tool) if _matches(rule, arguments)), None)

    def require_rules_to_hold(self, tool: str, decision: Decision) -> None:
        """Under an editor, auto_edit mode runs an edit or a fetch before any rule is asked, if the tool is offered."""
        if self.mode == "autoEdit" and decision.verdict is not Answer.ALLOWED and not self._is_removed(tool):
            raise CannotTellError(f"under an editor, auto_edit mode skips the rule {decision.reason}")

    def _is_removed(self, tool: str) -> bool:
        first = next(
            (rule for rule in self._rules_for(tool) if rule.verdict != "deny" or not rule.looks_at_arguments), None
        )
        return first is not None and first.verdict == "deny"

    def decision_by(self, rule: PolicyRule | None, tool: str) -> Decision:
        """What the rule says, or without one, what Gemini CLI's own policy says."""
        if rule:
            return by_rule(rule)
        mode_place = self.mode_node.place if self.mode_node else None
        if tool in READING_TOOLS:
            return Decision(Answer.ALLOWED, "no rule; reading needs no approval")
        if self.mode == "plan" and tool != FETCH:
            return Decision(Answer.DENIED, "no rule; plan mode", mode_place)
        if self.mode == "autoEdit" and tool in (*EDITING_TOOLS, FETCH):
            return Decision(Answer.ALLOWED, "no rule; auto_edit mode", mode_place)
        return Decision(Answer.ASKS, "no rule")


def _matches(rule: PolicyRule, arguments: dict[str, str]) -> bool:
    if rule.command_prefix is not None:
        if rule.node.document.syntax == "json" and "$" in rule.command_prefix:
            raise CannotTellError(f"{quote(rule.text)} depends on a variable")
        # It compares the command as JSON, in which a tab or a new line is no white space.
        pattern = re.escape(rule.command_prefix) + r'(?:[ "]|\Z)'
        return re.match(pattern, arguments.get("command", "\0")) is not None
    if rule.pattern is None:
        return True
    pairs = [f"\0{json.dumps(key)}:{json.dumps(arguments[key], ensure_ascii=False)}\0" for key in sorted(arguments)]
    found = matches_any(rule.pattern, ["{" + ",".join(pairs) + "}"])
    if found is None:
        raise CannotTellError(f"the pattern of {quote(rule.text)} is too complex")
    return found
