"""What every host does while it turns a demand into rules."""

import re
from collections.abc import Callable, Iterable

from engram_lint.model import Skill, Subagent
from engram_lint.model.decisions import Answer, Decision, Demand, Proposal
from engram_lint.syntax.command_lines import parse
from engram_lint.syntax.document import Addition
from engram_lint.text.wording import listed, quote

NOTHING_TO_ADD = "No further rule would help: remove or narrow what gets past those that are there, or rely on a guard"


def forms_of(pattern: str) -> list[str]:
    """The pattern, and without a final ` *` what it is with no further word.

    Taken as commands, these stand for all that it covers: only another wildcard matches the text `*`.
    """
    return list(dict.fromkeys((pattern.removesuffix(" *"), pattern)))


def _covers(wide: str, narrow: str) -> bool:
    regexes = [".*".join(map(re.escape, form.split("*"))) for form in forms_of(wide)]
    return all(any(re.fullmatch(regex, form, re.DOTALL) for regex in regexes) for form in forms_of(narrow))


def sort_out(
    patterns: Iterable[str], can_write: Callable[[str], object], is_there: Callable[[str], bool]
) -> tuple[list[str], list[str]]:
    """The fewest patterns to write, and those that stay uncovered. `is_there` gets each form of a pattern."""
    missing = [pattern for pattern in dict.fromkeys(patterns) if not all(map(is_there, forms_of(pattern)))]
    kept: list[str] = []
    for pattern in filter(can_write, missing):
        if not any(_covers(other, pattern) for other in kept):
            kept = [other for other in kept if not _covers(pattern, other)] + [pattern]
    return kept, [pattern for pattern in missing if not any(_covers(other, pattern) for other in kept)]


def is_settled(decision: Decision, wanted: Answer) -> bool:
    """Whether a line of some file already gives that answer, or a denial where a question would do."""
    is_enough = decision.verdict is wanted or (wanted, decision.verdict) == (Answer.ASKS, Answer.DENIED)
    return is_enough and decision.decided_by is not None


def plain_words(pattern: str) -> list[str]:
    """Empty unless it is one command, with no assignment, redirection or the like."""
    line = parse(pattern)
    if line.features or len(line.commands) != 1:
        return []
    return [word.value or word.written for word in line.commands[0].words]


def as_prefix(pattern: str) -> list[str]:
    """The first words of a pattern that says no more than those. Otherwise empty."""
    return plain_words(pattern[:-2]) if pattern.endswith(" *") and pattern.count("*") == 1 else []


def beyond_rules(patterns: list[str], limit: str) -> str:
    """Why nothing is proposed. `limit` completes "Its rules ..."."""
    if not patterns:
        return NOTHING_TO_ADD
    names = listed(map(quote, patterns), "or", 2)
    return f"Its rules {limit}, so none fits {names}: write a broader rule, or rely on a guard"


def in_own_file(
    actor: Skill | Subagent, keys: tuple[str, ...], value: object = None, items: Iterable[str] = ()
) -> Proposal | str:
    """Sets a field of a skill or a subagent, or adds to a list there."""
    if actor.fields is None or actor.scope is None or actor.scope.level == "user":
        return f"No file of this repository defines {quote(actor.name)}: write one, or expect it of every agent"
    return Proposal((Addition(actor.fields.source.path, keys, value, tuple(items)),))


def limited_subagent(demand: Demand) -> Subagent | None:
    """The subagent that a demand holds back, whose own file then has to say so."""
    actor = demand.question.actor
    return actor if isinstance(actor, Subagent) and demand.wanted is not Answer.ALLOWED else None
