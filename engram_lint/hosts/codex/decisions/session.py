"""The sandbox, the approval policy and the rules that one Codex session works under."""

from dataclasses import dataclass

from engram_lint.hosts.codex import rule_calls
from engram_lint.hosts.codex.modes import BUILT_IN_PROFILES
from engram_lint.model import Setup
from engram_lint.model.decisions import Answer, Decision
from engram_lint.repository import Source, is_within
from engram_lint.syntax.document import Node, Place


@dataclass
class Session:
    folder: str
    # The weakest first.
    layers: list[Node]
    rules_files: list[Source]
    # A fault that keeps Codex from starting.
    fatal: Place | None

    def setting(self, *path: str) -> Node | None:
        return next((node for root in reversed(self.layers) if (node := root.get(*path))), None)

    @property
    def sandbox_setting(self) -> Node | None:
        for root in reversed(self.layers):
            if node := root.get("default_permissions") or root.get("sandbox_mode"):
                return node
        return None

    @property
    def sandbox(self) -> str | None:
        """None under a permission profile that the configuration defines."""
        node = self.sandbox_setting
        if node is None:
            return "workspace-write"
        return node.text if node.key == "sandbox_mode" else BUILT_IN_PROFILES.get(node.text)

    @property
    def has_rival_sandboxes(self) -> bool:
        """In one file default_permissions beats sandbox_mode. Which wins from different files is not known."""
        profile, mode = self.setting("default_permissions"), self.setting("sandbox_mode")
        return profile is not None and mode is not None and profile.document is not mode.document

    @property
    def broken_rules(self) -> Place | None:
        """The error that turns every rules file off."""
        for source in self.rules_files:
            content = rule_calls.read(source)
            if content.is_broken:
                return Place(source, (content.problem or content.errors[0]).span)
        return None

    @property
    def unfollowed_code(self) -> Place | None:
        spans = ((source, rule_calls.read(source).unfollowed) for source in self.rules_files)
        return next((Place(source, span) for source, span in spans if span), None)

    def by_sandbox(self, verdict: Answer, cause: str) -> Decision:
        node = self.sandbox_setting
        if node is None:
            return Decision(verdict, f"{cause}; the default sandbox, workspace-write")
        return Decision(verdict, f"{cause}; {node.key} {node.text}", node.place)

    def or_refused(self, question: Decision, category: str | None) -> Decision:
        """A question, unless the approval policy refuses those of this category of its granular form."""
        policy = self.setting("approval_policy")
        if policy and policy.value == "never":
            reason = f"{question.reason}; approval_policy never refuses what would ask"
            return Decision(Answer.DENIED, reason, question.decided_by or policy.place)
        switch = policy.get("granular", category) if policy and category else None
        if switch and switch.value is False:
            return Decision(Answer.DENIED, f"{question.reason}; {category} is false in approval_policy", switch.place)
        reviewer = self.setting("approvals_reviewer")
        if reviewer and reviewer.value != "user":
            return Decision(Answer.UNKNOWN, f"{question.reason}; a model answers the question", reviewer.place)
        return question


def start(setup: Setup, folder: str) -> Session:
    layers = [each.root for each in setup.settings if each.scope.reaches(folder)]
    rules_files = [each.source for each in setup.policy_files if each.scope.reaches(folder)]
    fatal = [defect.place for defect in setup.fatal_faults() if _applies(defect.place, folder)]
    return Session(folder, layers, rules_files, next(iter(fatal), None))


def _applies(place: Place, folder: str) -> bool:
    base, separator, _ = place.source.path.rpartition("/.codex/")
    return not separator or is_within(folder, base)
