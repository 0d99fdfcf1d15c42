"""What a skill can really do with a tool, given its own rules, its profile and the project's permissions."""

from typing import Literal, NamedTuple

from engram_lint.model import Permission, Setup, Skill, Verdict
from engram_lint.syntax.document import Node

State = Literal["denied", "asks", "pre-approved", "available"]

STATES: dict[Verdict, State] = {"deny": "denied", "ask": "asks", "allow": "pre-approved"}


class Access(NamedTuple):
    state: State
    # The field that decides it, if any does.
    origin: Node | None = None


def rules_in_force(setup: Setup, skill: Skill) -> list[Permission]:
    own = skill.permissions if skill.permissions_apply else ()
    # Any session may bring an approval. A restriction counts only if the skill's own folder is under it.
    shared = [rule for rule in setup.permissions if rule.scope.meets(skill.scope)]
    return [*own, *(rule for rule in shared if rule.verdict == "allow" or setup.holds_in(rule, skill.scope))]


def read_only_setting(setup: Setup, skill: Skill) -> Node | None:
    return next((node for scope, node in setup.read_only if scope.meets(skill.scope)), None)


def access(setup: Setup, skill: Skill, tool: str) -> Access:
    """The state of the tool as a whole. Rules on single commands or paths make exceptions to it."""
    subagent = setup.subagent_of(skill)
    if subagent and subagent.loaded and not subagent.has(tool):
        return Access("denied", subagent.restriction or skill.delegation)
    if tool in setup.host.tools.editing and (sandbox := read_only_setting(setup, skill)):
        return Access("denied", sandbox)
    blanket = [rule for rule in rules_in_force(setup, skill) if tool in rule.tools and rule.is_blanket]
    allow = next((rule for rule in blanket if rule.verdict == "allow"), None)
    for rule in blanket:
        if rule.verdict == "deny":
            return Access("denied", rule.node)
    for rule in blanket:
        if rule.verdict == "ask" and (rule.beats_allow or allow is None):
            return Access("asks", rule.node)
    return Access("pre-approved", allow.node) if allow else Access("available")
