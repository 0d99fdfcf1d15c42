"""What every host does while it decides whether a call may go ahead."""

import os
import posixpath
from collections.abc import Callable
from typing import NamedTuple

from engram_lint.model import Permission, Setup, Skill, Subagent
from engram_lint.model.decisions import Answer, Decision, Question
from engram_lint.repository import is_within
from engram_lint.repository.paths import real, with_home
from engram_lint.syntax.wrappers import near_variants
from engram_lint.text import secrets
from engram_lint.text.wording import quote

ANSWER_OF_LIST = {"deny": Answer.DENIED, "ask": Answer.ASKS, "allow": Answer.ALLOWED}
LIST_FOR_ANSWER = {verdict: name for name, verdict in ANSWER_OF_LIST.items()}


class Actor(NamedTuple):
    """Who makes the call. With neither, the main agent."""

    skill: Skill | None = None
    subagent: Subagent | None = None


def by_rule(rule: Permission) -> Decision:
    return Decision(ANSWER_OF_LIST[rule.verdict], secrets.mask(rule.text), rule.node.part(rule.text))


def perhaps_by_rule(rule: Permission) -> Decision:
    reason = f"it is not known whether the {rule.verdict} rule {quote(rule.text)} covers this form"
    return Decision(Answer.UNKNOWN, reason, rule.node.part(rule.text))


def without_tool(subagent: Subagent, tool: str) -> Decision:
    place = subagent.restriction.key_place if subagent.restriction else None
    return Decision(Answer.DENIED, f"the subagent {quote(subagent.name)} has no {tool} tool", place, is_final=True)


def actor_of(setup: Setup, question: Question) -> Actor:
    """A skill that runs as a subagent is both."""
    if not isinstance(question.actor, Skill):
        return Actor(None, question.actor)
    subagent = setup.subagent_of(question.actor)
    return Actor(question.actor, subagent if subagent and subagent.loaded else None)


def home_folder() -> str:
    return real(with_home("~"))


def resolve(path: str, folder: str) -> str:
    """The absolute path that an agent in `folder` means. Links are not followed."""
    if path == "~" or path.startswith("~/"):
        path = home_folder() + path[1:]
    return posixpath.normpath(path if os.path.isabs(path) else posixpath.join(folder, path))


def variants_that(gets_past: Callable[[str], bool], question: Question) -> tuple[str, ...]:
    variants = near_variants(question.target) if question.wants_slips else ()
    return tuple(secrets.mask(variant) for variant in variants if gets_past(variant))


def path_from(folder: str, path: str) -> str:
    """As a rule writes it: from the folder, from ~, or else whole."""
    if is_within(path, folder):
        return posixpath.relpath(path, folder)
    return "~" + path.removeprefix(home_folder()) if is_within(path, home_folder()) else path
