"""Compares what a skill claims about its tools with the tools that it really has.

Structure leads and wording confirms: where the skill lies, what its list grants and what it is told to write all
count before any claim does.
"""

import re
from collections.abc import Iterator
from dataclasses import replace
from typing import NamedTuple

from engram_lint.analysis.access import access, read_only_setting
from engram_lint.analysis.claims import UNCHANGED, Claim, claims_of
from engram_lint.analysis.claims.words import SERVICE, compiled
from engram_lint.analysis.own_writes import orders_writes
from engram_lint.loading.vocabulary import role_of
from engram_lint.model import Setup, Skill
from engram_lint.model.facts import Moment
from engram_lint.syntax.document import Node
from engram_lint.text import lazy

_CAPABILITY_BY_ROLE = {"edit": "edit", "write": "edit", "shell": "shell", "fetch": "web", "search": "web"}
# .opencode/skills, but not skills/.curated
_TOOLS_OWN_FOLDER = lazy.pattern(r"(?:^|/)\.(?!agents/)[^/]+/(?:[^/]+/)?skills?/")
_NAMES_A_GUARD = lazy.pattern(r"\bhook (?:blocks|denies|enforces)\b|(?:blocked|enforced) by (?:\S+ ){1,3}hook\b")
_ABOUT_FILES = lazy.pattern(r"\b(?:files?|code|codebase|repo\w*|tree|disk|edit\w*|fichiers?|dépôt)\b")


class UnenforcedClaim(NamedTuple):
    claim: Claim
    # The tools that the claim rules out, and that the skill still has.
    remaining: list[str]
    # Whether the author evidently takes the claim to be enforced.
    is_evident: bool


def can_be_checked(setup: Setup, skill: Skill) -> bool:
    """No host of ours runs a skill in another tool's folder. One whose subagent is in doubt has its own finding."""
    if not skill.fields.value:
        return False
    if is_another_tools(setup, skill):
        return False
    if skill.conflict:
        # It runs inline. If the subagent that it names cannot edit, to settle the conflict is the whole cure.
        named = setup.subagent_of(replace(skill, subagent=skill.fields.text_at("agent")))
        would_edit = named is None or any(map(named.has, setup.host.tools.editing))
        return would_edit and not skill.subagent and skill.fields.get("allowed-tools") is not None
    if not skill.subagent:
        return True
    subagent = setup.subagent_of(skill)
    return subagent is not None and subagent.loaded


def tool_setting(setup: Setup, skill: Skill) -> Node | None:
    """The field with which the author has tried to set the skill's tools, if there is one."""
    tool_list = skill.fields.get("allowed-tools")
    if tool_list and tool_list.value is not None:
        return tool_list
    if skill.delegation:
        return skill.delegation
    deny_path = setup.host.skills.deny_path
    return skill.fields.get(*deny_path) if deny_path else None


def unenforced_claim(setup: Setup, skill: Skill) -> UnenforcedClaim | None:
    """The first evident claim, or else the first of any, with all the tools that such claims rule out."""
    if not can_be_checked(setup, skill):
        return None
    found = list(_unenforced_claims(setup, skill))
    strongest = [entry for entry in found if entry.is_evident] or found
    if not strongest or _relies_on_a_guard(setup, skill):
        return None
    tools = dict.fromkeys(tool for entry in strongest for tool in entry.remaining)
    return strongest[0]._replace(remaining=list(tools))


def _unenforced_claims(setup: Setup, skill: Skill) -> Iterator[UnenforcedClaim]:
    sets_tools = tool_setting(setup, skill) is not None
    if not sets_tools and not re.search(r"(?i)read-?only|lecture seule", skill.description):
        return
    has_list = skill.fields.get("allowed-tools") is not None
    if _granted(setup, skill) >= {"edit", "shell"}:
        return
    for claim in claims_of(skill.fields, search_body=sets_tools):
        rules_out = claim.rules_out
        if rules_out & UNCHANGED and not _leaves_files_alone(setup, skill, claim):
            rules_out -= UNCHANGED
        if remaining := remaining_tools(setup, skill, rules_out):
            yield UnenforcedClaim(claim, remaining, sets_tools and (claim.strength == "ability" or has_list))


def _leaves_files_alone(setup: Setup, skill: Skill, claim: Claim) -> bool:
    """Whether a claim to change nothing can be about the files, all of them."""
    if "edit" in _granted(setup, skill) or orders_writes(skill.fields):
        return False
    return not _is_client_of_a_service(skill) or bool(_ABOUT_FILES.search(claim.sentence))


def _relies_on_a_guard(setup: Setup, skill: Skill) -> bool:
    """Whether it has a guard of its own, or says that a hook stops it and there is one. That may enforce any claim."""
    guards = [hook for hook in setup.hooks if setup.meaning_of(hook) is Moment.BEFORE_TOOL]
    if any(hook.handler.source is skill.source for hook in guards):
        return True
    return bool(guards) and bool(_NAMES_A_GUARD.search(skill.source.text))


def _is_client_of_a_service(skill: Skill) -> bool:
    """Whether it can reach out, does not search the files, and either names a service or does not even read them."""
    names = _listed(skill)
    roles = set(map(role_of, names))
    if names and roles.isdisjoint({"shell", "fetch"}) and not any(name.startswith("mcp_") for name in names):
        return False
    if roles & {"grep", "glob"}:
        return False
    if compiled(rf"\b{SERVICE}\b").search(skill.description.lower()):
        return True
    return bool(names) and "read" not in roles


def _listed(skill: Skill) -> list[str]:
    """The tools that the skill approves, wholly or in part."""
    lists = filter(None, (skill.fields.get("allowed-tools"), skill.fields.get("permissions", "allow")))
    return [name for tool_list in lists for name in names_in(tool_list)]


def names_in(tool_list: Node) -> list[str]:
    """Without their patterns."""
    return [name for item in tool_list.strings() for name in re.findall(r"(\w++)(?:\s?\([^)]*+\))?", item.text)]


def _granted(setup: Setup, skill: Skill) -> frozenset[str]:
    """The capabilities that the author has listed on purpose."""
    names = _listed(skill)
    subagent = setup.subagent_of(skill)
    if subagent and (subagent.tools is not None or subagent.removed):
        names += filter(subagent.has, setup.host.tools.shell)
    return frozenset(_CAPABILITY_BY_ROLE.get(role_of(name) or "", "") for name in names)


def remaining_tools(setup: Setup, skill: Skill, rules_out: frozenset[str]) -> list[str]:
    """The tools that a claim rules out and that the skill still has, but for those that it is meant to have."""
    capabilities = set(rules_out)
    if rules_out & {"only-listed", "read-only"}:
        capabilities.add("edit")
    if "only-listed" in rules_out or ("read-only" in rules_out and not read_only_setting(setup, skill)):
        capabilities.add("shell")
    # A read-only skill that lists the shell means to run commands that only read.
    capabilities -= _granted(setup, skill)
    if "edit" in capabilities and orders_writes(skill.fields):
        capabilities.discard("edit")
    tools = setup.host.tools
    claimed: list[str] = []
    for capability, names in (("edit", tools.editing), ("shell", tools.shell), ("web", tools.web)):
        if capability in capabilities:
            claimed += names
    return [tool for tool in claimed if access(setup, skill, tool).state != "denied"]


def is_another_tools(setup: Setup, skill: Skill) -> bool:
    """Whether it lies where none of our hosts looks, and yet is not there to be installed."""
    return skill.scope.level == "loose" and bool(_TOOLS_OWN_FOLDER.search(setup.repository.relative(skill.source.path)))
