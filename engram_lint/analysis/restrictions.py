"""Compares what a skill claims about its tools with the tools that it really has."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from engram_lint.analysis.access import access, read_only_setting
from engram_lint.analysis.claims import Claim, claims_of
from engram_lint.loading.vocabulary import role_of
from engram_lint.model import Setup, Skill
from engram_lint.syntax.document import Node

_CAPABILITY_BY_ROLE = {"edit": "edit", "write": "edit", "shell": "shell", "fetch": "web", "search": "web"}


class UnenforcedClaim(NamedTuple):
    claim: Claim
    # The tools that the claim rules out, and that the skill still has.
    remaining: list[str]
    # Whether the author evidently takes the claim to be enforced.
    is_evident: bool


def can_be_checked(setup: Setup, skill: Skill) -> bool:
    """Where the subagent that it runs under is in doubt, so are its tools. That has a finding of its own."""
    if not skill.fields.value or skill.conflict:
        return False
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
    if not strongest:
        return None
    tools = dict.fromkeys(tool for entry in strongest for tool in entry.remaining)
    return strongest[0]._replace(remaining=list(tools))


def _unenforced_claims(setup: Setup, skill: Skill) -> Iterator[UnenforcedClaim]:
    sets_tools = tool_setting(setup, skill) is not None
    if not sets_tools and not re.search(r"(?i)read-?only|lecture seule", skill.description):
        return
    has_list = skill.fields.get("allowed-tools") is not None
    granted = _granted(setup, skill)
    for claim in claims_of(skill.fields, search_body=sets_tools):
        rules_out = claim.rules_out
        if claim.strength != "ability":
            # A mere account of what the skill does counts only where the list leaves that very capability out.
            rules_out -= granted
        if claim.origin == "body" and "edit" in granted and "read-only" in rules_out:
            # Deep in the prompt of a skill that lists a writing tool, "read-only" is about the code, not its reports.
            continue
        if remaining := remaining_tools(setup, skill, rules_out):
            yield UnenforcedClaim(claim, remaining, sets_tools and (claim.strength == "ability" or has_list))


def _granted(setup: Setup, skill: Skill) -> frozenset[str]:
    """The capabilities that the author has listed on purpose."""
    names: list[str] = []
    for tool_list in (skill.fields.get("allowed-tools"), skill.fields.get("permissions", "allow")):
        if tool_list is None:
            continue
        for item in tool_list.strings():
            names += re.findall(r"(\w++)(?:\s?\([^)]*+\))?", item.text)
    subagent = setup.subagent_of(skill)
    if subagent and (subagent.tools is not None or subagent.removed):
        names += filter(subagent.has, setup.host.tools.shell)
    return frozenset(_CAPABILITY_BY_ROLE.get(role_of(name) or "", "") for name in names)


def remaining_tools(setup: Setup, skill: Skill, rules_out: frozenset[str]) -> list[str]:
    """The tools that a claim rules out and that the skill still has."""
    granted = _granted(setup, skill)
    capabilities = set(rules_out)
    if "only-listed" in rules_out:
        capabilities |= {"edit", "shell"} - granted
    if "read-only" in rules_out:
        capabilities.add("edit")
        # A read-only skill that lists the shell means to run commands that only read.
        if "shell" not in granted and not read_only_setting(setup, skill):
            capabilities.add("shell")
    tools = setup.host.tools
    claimed: list[str] = []
    for capability, names in (("edit", tools.editing), ("shell", tools.shell), ("web", tools.web)):
        if capability in capabilities:
            claimed += names
    return [tool for tool in claimed if access(setup, skill, tool).state != "denied"]
