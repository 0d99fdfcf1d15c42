"""The allow rule that nearly covers a call, which its author probably takes to cover it."""

from collections.abc import Sequence

from engram_lint.loading.remote_calls import domain_of, mcp_call
from engram_lint.loading.vocabulary import role_of
from engram_lint.model import Permission, Setup
from engram_lint.model.decisions import Action, Question
from engram_lint.syntax.command_lines import parse, written
from engram_lint.text.wording import near_miss

_ROLES = {Action.RUN: "shell", Action.READ: "read", Action.WRITE: "edit", Action.FETCH: "fetch"}


def nearest_allow(setup: Setup, question: Question) -> Permission | None:
    """For a call that no rule covers. In a line of several commands, ask about the one that lacks a rule."""
    rules = [rule for rule in setup.permissions if rule.verdict == "allow" and rule.prefix]
    rules = [rule for rule in rules if setup.reaches(rule.node.source, rule.scope, question.folder)]
    if question.action is Action.CALL:
        name = mcp_call(setup, question).name
        by_text = {rule.text: rule for rule in rules if "mcp" in rule.tools}
        # A rule for a whole server is compared with the start of the name.
        spellings = (name, name.removesuffix(question.target.rpartition("/")[2]) + "*")
        return next((by_text[meant] for each in spellings if (meant := near_miss(each, by_text))), None)
    rules = [rule for rule in rules if _ROLES[question.action] in map(role_of, rule.tools)]
    closeness = {rule: _closeness(rule, question) for rule in rules}
    return max((rule for rule in rules if closeness[rule]), key=closeness.__getitem__, default=None)


def _closeness(rule: Permission, question: Question) -> int:
    """The number of characters that they share, or 0 where the rule is about something else."""
    if question.action is Action.FETCH:
        named, domain = rule.prefix[0].removeprefix("domain:").lstrip("*."), domain_of(question.target)
        is_related = f".{domain}".endswith(f".{named.partition(':')[0]}") or named.endswith(f".{domain}")
        return len(named) if is_related else 0
    if question.action is Action.RUN:
        parts = [word for command in parse(question.target).commands[:1] for word in written(command.words).split()]
        prefix = list(rule.prefix)
    else:
        parts = question.target.removeprefix(f"{question.folder}/").split("/")
        prefix = [part for part in rule.prefix if part != "."]
    # `git status` is not near `git push`, as `npm run test` is near `npm run test:unit`.
    enough = min(len(parts), len(prefix), 2 if question.action is Action.RUN else 1)
    is_slip = near_miss(" ".join(parts[: len(prefix)]), [" ".join(prefix)]) is not None
    is_near = enough and (_shared_start(parts, prefix) >= enough or is_slip)
    return _shared_start(" ".join(parts), " ".join(prefix)) + 1 if is_near else 0


def _shared_start(first: Sequence[str], second: Sequence[str]) -> int:
    length = min(len(first), len(second))
    return next((index for index in range(length) if first[index] != second[index]), length)
