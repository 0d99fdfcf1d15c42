"""Compares a subagent's claim to be read-only with the tools that it has."""

from typing import NamedTuple

from engram_lint.analysis.claims import UNCHANGED, Claim, claims_of
from engram_lint.analysis.own_writes import orders_writes
from engram_lint.analysis.restrictions import names_in
from engram_lint.loading.vocabulary import role_of
from engram_lint.model import RuleId, Scope, Setup, Standing, Subagent
from engram_lint.model.facts import Moment
from engram_lint.repository import Source
from engram_lint.syntax.document import Node
from engram_lint.text import lazy

_READ_ONLY_WORDS = (b"read-only", b"readonly", b"lecture seule")
_DESCRIPTION_WORDS = lazy.pattern(r"(?i)only|modif|edit|writ|chang|lecture")
_KEEPS_ITS_MEMORY = lazy.pattern(
    r"(?i)\b(?:update|save|record|write|add|store)\b[^.\n]{0,60}\byour (?:\w+ ){0,2}memory\b"
)
_RUNS_COMMANDS = lazy.pattern(r"(?i)\b(?:run|execute):? `|```(?:bash|sh|shell|powershell)\b")


class BrokenClaim(NamedTuple):
    claim: Claim
    # The tools that edit files, and that the subagent still has.
    remaining: list[str]
    # The claim is one of the prompt's orders, and others there need a tool that can write.
    is_only_an_order: bool


def broken_claims(setup: Setup) -> dict[Subagent, BrokenClaim]:
    passed_over = _files_passed_over(setup)
    found = {}
    for subagent in setup.subagents:
        if subagent.fields and subagent.fields.source not in passed_over and (broken := _broken_claim(setup, subagent)):
            found[subagent] = broken
    return found


def _files_passed_over(setup: Setup) -> set[Source]:
    """Another host's files, those with a guard of their own, and those whose failed restriction has a finding."""
    files = {source for source, standing in setup.standing.items() if standing is Standing.GUEST}
    files.update(hook.handler.source for hook in setup.hooks if setup.meaning_of(hook) is Moment.BEFORE_TOOL)
    for rule in (RuleId.RESTRICTION_IGNORED, RuleId.UNKNOWN_KEY):
        files.update(defect.place.source for defect in setup.defects.get(rule, ()))
    return files


def _broken_claim(setup: Setup, subagent: Subagent) -> BrokenClaim | None:
    fields, scope = subagent.fields, subagent.scope
    editing = [tool for tool in setup.host.tools.editing if subagent.has(tool)]
    if not editing or not subagent.loaded or subagent.edit_guard or fields is None or scope is None:
        return None
    remaining = [tool for tool in editing if not _is_denied(setup, scope, tool)]
    if not remaining or _knows_that_it_writes(subagent, remaining):
        return None
    # Beside a list that leaves editing out, even "never modifies code" shows that the author counts on the list.
    claim = _read_only_claim(fields, habits_too=subagent.edit_grant is not None)
    if claim is None or orders_writes(fields):
        return None
    return BrokenClaim(claim, remaining, claim.origin == "body" and _needs_to_write(subagent, fields.source))


def _needs_to_write(subagent: Subagent, prompt: Source) -> bool:
    """Whether it is told to keep its memory and was given a shell, or to run commands and was given no limit."""
    if subagent.edit_grant:
        has_shell = subagent.restriction and any(role_of(name) == "shell" for name in names_in(subagent.restriction))
        return bool(has_shell and _KEEPS_ITS_MEMORY.search(prompt.text))
    return subagent.restriction is None and _RUNS_COMMANDS.search(prompt.text) is not None


def _knows_that_it_writes(subagent: Subagent, remaining: list[str]) -> bool:
    """Whether the author has left it a tool for new files and none for editing, or listed one for its notes."""
    if subagent.edit_grant and subagent.restriction:
        return any(role_of(name) in ("edit", "write") for name in names_in(subagent.restriction))
    was_chosen = subagent.tools is not None or bool(subagent.removed)
    return was_chosen and all(role_of(tool) == "write" for tool in remaining)


def _read_only_claim(fields: Node, *, habits_too: bool) -> Claim | None:
    search_body = habits_too or _has_read_only_words(fields.source)
    if not search_body and not _DESCRIPTION_WORDS.search(fields.text_at("description")):
        return None
    claims = (claim for claim in claims_of(fields, search_body=search_body) if claim.rules_out & UNCHANGED)
    return next((claim for claim in claims if habits_too or claim.strength == "ability"), None)


def _has_read_only_words(source: Source) -> bool:
    lowered = source.data.lower()
    return any(word in lowered for word in _READ_ONLY_WORDS)


def _is_denied(setup: Setup, scope: Scope, tool: str) -> bool:
    """Whether the project's settings keep every agent from using the tool."""
    if any(other.meets(scope) for other, _ in setup.read_only):
        return True
    return any(
        rule.verdict == "deny" and rule.is_blanket and tool in rule.tools and rule.scope.meets(scope)
        for rule in setup.permissions
    )
