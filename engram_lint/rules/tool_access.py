"""What a skill or subagent can really do, against what its author evidently meant."""

import re
from collections.abc import Iterator

from engram_lint.analysis.claims import Claim
from engram_lint.analysis.restrictions import (
    UnenforcedClaim,
    can_be_checked,
    remaining_tools,
    tool_setting,
    unenforced_claim,
)
from engram_lint.analysis.subagent_claims import BrokenClaim, broken_claims
from engram_lint.model import Defect, Excuse, Related, RuleId, Setup, Skill, Subagent
from engram_lint.rules.rule import Subject
from engram_lint.syntax import edits
from engram_lint.syntax.document import Node, Place
from engram_lint.text import lazy
from engram_lint.text.wording import listed, quote

_SHOWS_A_COMMAND = lazy.pattern(r"```(?:sh|bash|shell|console)\b|`(?:git|gh|npm|npx|pnpm|make|uv|python3?|cargo) ")

subject = Subject("Tool access")

_SPEAKER = {"description": "the description", "body": "the prompt", "comment": "a comment"}


@subject.rule(RuleId.ALLOWED_TOOLS_NOT_A_RESTRICTION, "warning")
def not_a_restriction(setup: Setup) -> Iterator[Defect]:
    """A skill is presented as restricted, but nothing takes the other tools away.

    On a skill, allowed-tools only skips permission prompts in Devin and Claude Code, and Codex ignores it. Every other
    tool stays available. The rule fires on an empty list, or on a claim that no deny rule, subagent or project setting
    enforces, such as "read-only" or "this skill never edits files" in the description, the prompt or a YAML comment.

    A tool that the list grants is never reported, and the fix never denies it. A skill that lists Edit or Write, says
    what it writes or takes an option such as --fix is not read-only, whatever it calls itself. The claim must be about
    the whole skill: not one mode or step, nor a service that it queries. An order in the prompt ("do not edit files")
    is no claim, and a list with no claim is correct use. Skills in another tool's folder are left alone, and so are
    those that rely on a hook. On a skill that makes no attempt to set its tools, "read-only" in the description is a
    note.

    On Devin, add permissions.deny and keep allowed-tools: a published run found that the two block only together.
    """
    for skill in setup.skills:
        if not skill.loaded or not can_be_checked(setup, skill):
            continue
        tool_list = skill.fields.get("allowed-tools")
        if tool_list and tool_list.value in ([], "") and skill.permissions_apply:
            if remaining := remaining_tools(setup, skill, frozenset(["only-listed"])):
                yield _empty_list_defect(setup, skill, tool_list, remaining)
        elif found := unenforced_claim(setup, skill):
            yield _claim_defect(setup, skill, found)


def _empty_list_defect(setup: Setup, skill: Skill, tool_list: Node, remaining: list[str]) -> Defect:
    facts = setup.host.skills
    fault = f"allowed-tools is empty, but it {facts.tool_list_effect}"
    defect = _defect(setup, skill, tool_list.key_place, fault, remaining)
    if facts.deny_path:
        return defect
    return defect._replace(advice="Remove it: no field of a skill takes tools away")


def _claim_defect(setup: Setup, skill: Skill, found: UnenforcedClaim) -> Defect:
    claim, setting = found.claim, tool_setting(setup, skill)
    if not skill.permissions_apply:
        reason = f"the skill runs with the tools of the subagent {skill.subagent}"
    elif setting and setting.key == "allowed-tools":
        reason = f"allowed-tools {setup.host.skills.tool_list_effect}"
    else:
        reason = "nothing enforces that"
    fault = f"{_quoted(claim)}, but {reason}"
    defect = _defect(setup, skill, claim.place, fault, found.remaining)._replace(amount=len(found.remaining))
    if setting:
        defect = defect._replace(place=setting.key_place, related=(Related(claim.place, "the claim"),))
    if not found.is_evident:
        defect = defect._replace(severity=Excuse.MAY_BE_MEANT, fix=None)
    return defect


def _defect(setup: Setup, skill: Skill, place: Place, fault: str, tools: list[str]) -> Defect:
    facts = setup.host.skills
    effect = _can_still(tools)
    if not facts.deny_path or not skill.permissions_apply:
        return Defect(place, fault, effect, facts.confinement)
    deny_path = (skill.deny_key,) if skill.deny_key else facts.deny_path
    advice = f"Add {_pronoun(tools)} to {'.'.join(deny_path)}"
    shell = [tool for tool in tools if tool in setup.host.tools.shell]
    if shell and _SHOWS_A_COMMAND.search(skill.source.text, skill.frontmatter.body_start):
        advice += f". If it must run commands, allow just those, and do not deny {listed(shell, 'or')}"
    return Defect(place, fault, effect, advice, fix=edits.extend_list(skill.fields, deny_path, tools))


def _quoted(claim: Claim) -> str:
    words = re.sub(r"[\s*`]+", " ", claim.place.text).strip()
    return f"{_SPEAKER[claim.origin]} says {quote(words, 50)}"


def _can_still(tools: list[str]) -> str:
    are_verbs = {"edit", "write", "exec"}.issuperset(tools)
    return f"can still {listed(tools)}" if are_verbs else f"can still use {listed(tools)}"


def _pronoun(tools: list[str]) -> str:
    return "them" if len(tools) > 1 else "it"


@subject.rule(RuleId.SUBAGENT_NOT_READ_ONLY, "warning", own_files_only=True)
def subagent_not_read_only(setup: Setup) -> Iterator[Defect]:
    """A subagent is presented as read-only, and has a tool that edits files.

    A subagent without a list of tools has them all. In Claude Code the memory field adds Write and Edit to any list.
    A subagent that has only a shell left is not reported, nor one whose edits a hook, its permission mode or a deny
    rule stops, nor one that says what it writes or was given Write alone, for its report. A mere account of its
    habits, such as "never modifies code", is a claim only where memory undoes a list without editing tools. In Codex,
    where no field of a subagent takes editing away, the finding is a note. So is a claim that only the prompt makes,
    if it also tells a subagent with a shell to keep its memory, or one without a list of tools to run commands.
    """
    for subagent, broken in broken_claims(setup).items():
        yield _subagent_defect(setup, subagent, broken)


def _subagent_defect(setup: Setup, subagent: Subagent, broken: BrokenClaim) -> Defect:
    facts, tools, restriction = setup.host.skills, broken.remaining, subagent.restriction
    deny_key, fix = subagent.deny_key, None
    is_listed = restriction is not None and subagent.tools is not None
    if subagent.edit_grant:
        reason, advice = f"{subagent.edit_grant.key} adds tools for writing", f"Remove {subagent.edit_grant.key}"
    elif restriction and is_listed:
        reason, advice = f"{restriction.key} lets it edit", f"Remove {_pronoun(tools)} from {restriction.key}"
    elif deny_key and subagent.fields:
        reason, advice = "nothing limits it to reading", f"Add {_pronoun(tools)} to {deny_key}"
        fix = edits.extend_list(subagent.fields, (deny_key,), tools)
    else:
        reason, advice = "nothing limits it to reading", facts.read_only_advice or "Start the whole session read-only"
    if is_listed:
        advice += ", or reword the claim"
    cause = subagent.edit_grant or restriction
    is_minor = facts.read_only_advice is None or broken.is_only_an_order
    return Defect(
        broken.claim.place,
        f"{_quoted(broken.claim)}, but {reason}",
        _can_still(tools),
        advice,
        severity=Excuse.LITTLE_LOST if is_minor else None,
        fix=None if is_minor else fix,
        related=(Related(cause.key_place, "its tools"),) if cause else (),
    )


subject.recorded(
    RuleId.SUBAGENT_IGNORES_PERMISSIONS,
    "error",
    """A Devin skill that runs as a subagent sets allowed-tools or permissions.

    With subagent: true or agent, Devin applies neither field. The subagent has the tools of its profile, and
    subagent_general has them all. On a profile, allowed-tools is a real restriction.
    """,
    own_files_only=True,
)


subject.recorded(
    RuleId.SKILL_COMMAND_NOT_APPROVED,
    "warning",
    """The prompt of a skill or a command runs a shell command that the host does not let it run.

    Claude Code runs these commands when the skill is invoked, even inside a code block, and cannot ask for approval
    then. The invocation aborts before the model is called. Commands that only read need no approval.
    """,
)
