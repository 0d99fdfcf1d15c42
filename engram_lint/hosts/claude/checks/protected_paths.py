"""An allow rule for a path that Claude Code protects, whatever the rules say."""

import posixpath
import re
from collections.abc import Iterator
from dataclasses import replace

from engram_lint.model import Defect, Setup
from engram_lint.text.wording import quote

# Every protected name that has been observed starts with a dot, but for one.
_FOR_A_HIDDEN_PATH = r"Edit\((?:\./|/(?!/))?((?:[^~/].*/)?(?:\.\w|lefthook).*)\)"


def still_asks(setup: Setup) -> Iterator[Defect]:
    rules = [*setup.permissions, *(rule for skill in setup.skills for rule in skill.permissions)]
    for rule in rules:
        pattern = re.fullmatch(_FOR_A_HIDDEN_PATH, rule.text)
        if pattern is None or rule.verdict != "allow" or rule.scope.level != "project":
            continue
        from engram_lint.hosts.claude.decisions.files import protection
        from engram_lint.hosts.claude.decisions.session import PermissionMode, start
        from engram_lint.model.decisions import Answer

        # In auto mode a classifier decides in the user's place, and the rule does no more there.
        session = replace(start(setup, rule.scope.base, None, None), mode=PermissionMode.DEFAULT, mode_setting=None)
        decision = protection(session, posixpath.join(rule.scope.base, _example_of(pattern[1])))
        if decision and decision.verdict is Answer.ASKS:
            yield Defect(
                rule.node.part(rule.text),
                f"{quote(rule.text)} names a protected path",
                "asks before an edit there all the same",
                "Remove the rule, or keep what the agent should edit in another place",
            )


def _example_of(pattern: str) -> str:
    """Notes in Markdown are what Claude Code protects least."""
    return re.sub(r"\*+", "any", re.sub(r"/\**$", "/any.md", pattern))
