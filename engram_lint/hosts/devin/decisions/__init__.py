"""Whether Devin denies a call, asks about it or allows it. The sources are its docs and others' reports."""

import posixpath
import re
from enum import Enum

from engram_lint.loading import deciding
from engram_lint.loading.deciding import Actor, by_rule, perhaps_by_rule
from engram_lint.model import Permission, Setup
from engram_lint.model.decisions import Action, Answer, Decision, Question
from engram_lint.repository import is_within
from engram_lint.repository.patterns import Patterns, is_usable
from engram_lint.syntax.command_lines import CommandLine, Feature, parse, written
from engram_lint.text.wording import quote

_TOOLS = {Action.RUN: ("exec",), Action.READ: ("read",), Action.WRITE: ("edit", "write")}
_CHAIN = (Feature.LIST, Feature.PIPE)


class _Match(Enum):
    YES = "yes"
    NO = "no"
    PERHAPS = "perhaps"


def decide(setup: Setup, question: Question) -> Decision:
    actor = deciding.actor_of(setup, question)
    decision = _decide(setup, question, actor)
    if question.action is not Action.RUN or decision.verdict is not Answer.DENIED:
        return decision

    def gets_past(variant: str) -> bool:
        return _decide(setup, question._replace(target=variant), actor).verdict in (Answer.ASKS, Answer.ALLOWED)

    return decision._replace(slips=deciding.variants_that(gets_past, question.target))


def _decide(setup: Setup, question: Question, actor: Actor) -> Decision:
    rules = [rule for rule in setup.permissions if rule.scope.reaches(question.folder)]
    if actor.skill and actor.skill.permissions_apply:
        rules += actor.skill.permissions
    tools = [tool for tool in _TOOLS[question.action] if actor.subagent is None or actor.subagent.has(tool)]
    if actor.subagent and not tools:
        return deciding.without_tool(actor.subagent, " or ".join(_TOOLS[question.action]))
    decisions = [_decide_for_tool(rules, question, tool, actor) for tool in tools]
    # One tool that can do it is enough.
    order = (Answer.ALLOWED, Answer.UNKNOWN, Answer.ASKS, Answer.DENIED)
    return min(decisions, key=lambda decision: order.index(decision.verdict))


def _decide_for_tool(rules: list[Permission], question: Question, tool: str, actor: Actor) -> Decision:
    matches = {rule: _match(rule, question, tool) for rule in rules}

    def found(list_name: str, match: _Match) -> list[Permission]:
        return [rule for rule in rules if rule.verdict == list_name and matches[rule] is match]

    allows = found("allow", _Match.YES)
    if denials := found("deny", _Match.YES):
        decisions = [_by_denial(rule, allows, actor) for rule in denials]
        return min(decisions, key=lambda decision: decision.verdict is Answer.UNKNOWN)
    if doubtful := found("deny", _Match.PERHAPS):
        return perhaps_by_rule(doubtful[0])
    for ask in found("ask", _Match.YES):
        # An equally or more specific allow of a command, at the same level, beats an ask.
        rivals = [rule for rule in allows if not ask.beats_allow and len(rule.prefix) >= len(ask.prefix)]
        if not rivals:
            return by_rule(ask)
        if all(rule.node.source is not ask.node.source for rule in rivals):
            return perhaps_by_rule(ask)
    if doubtful := found("ask", _Match.PERHAPS):
        return perhaps_by_rule(doubtful[0])
    if allows:
        return by_rule(allows[0])
    if question.action is Action.READ:
        if is_within(question.target, question.folder):
            return Decision(Answer.ALLOWED, "no rule; reads need no approval")
        return Decision(Answer.UNKNOWN, "no rule; it is not known whether Devin asks outside the working folder")
    if (doubtful := found("allow", _Match.PERHAPS)) and not _has_unapproved_part(doubtful, question):
        return perhaps_by_rule(doubtful[0])
    return Decision(Answer.ASKS, "no rule")


def _has_unapproved_part(allows: list[Permission], question: Question) -> bool:
    if question.action is not Action.RUN:
        return False
    for command in parse(question.target).commands:
        part = question._replace(target=written(command.words))
        if all(_match(rule, part, "exec") is _Match.NO for rule in allows):
            return True
    return False


def _by_denial(denial: Permission, allows: list[Permission], actor: Actor) -> Decision:
    decision = by_rule(denial)
    for allow in allows:
        is_personal = allow.scope.level == "user" or allow.node.source.path.endswith(".local.json")
        if is_personal and allow.node.source is not denial.node.source:
            reason = f"the personal allow rule {quote(allow.text)} may override {quote(denial.text)}"
            return decision._replace(verdict=Answer.UNKNOWN, reason=reason)
    skill = actor.skill
    if skill and denial in skill.permissions and not skill.fields.value_at("allowed-tools"):
        reason = f"{quote(denial.text)} should deny it, but is reported to need allowed-tools beside it"
        return decision._replace(verdict=Answer.UNKNOWN, reason=reason)
    return decision


def _match(rule: Permission, question: Question, tool: str) -> _Match:
    parts = re.fullmatch(r"(?s)(\w+)\((.*)\)", rule.text)
    if parts is None:
        if tool not in rule.tools:
            return _Match.NO
        # That denying edit also stops write is not verified.
        return _Match.YES if rule.text.lower() == tool else _Match.PERHAPS
    scope, pattern = parts[1], parts[2].strip()
    if question.action is Action.RUN:
        match = _match_command(rule, pattern, parse(question.target))
        is_lookalike = scope in ("Bash", "Exec")
    else:
        match = _match_path(pattern, question)
        is_lookalike = scope == "Edit" and question.action is Action.WRITE
    if tool in rule.tools:
        return match
    # Claude Code's scopes and a wildcard in Exec probably do nothing, but no source settles it.
    return _Match.PERHAPS if is_lookalike and match is not _Match.NO else _Match.NO


def _match_command(rule: Permission, pattern: str, line: CommandLine) -> _Match:
    if pattern == "*":
        return _Match.YES
    prefix = pattern.removesuffix("*").removesuffix(":").split()
    is_plain = not line.beyond(*_CHAIN)
    starts = []
    for command in line.commands:
        words = [word.written for word in command.words]
        starts.append((words if rule.exact else words[: len(prefix)]) == prefix)
    if rule.verdict == "allow":
        if len(line.commands) == 1 and is_plain:
            return _Match.YES if all(starts) else _Match.NO
        return _Match.PERHAPS if any(starts) else _Match.NO
    if is_plain and any(starts):
        return _Match.YES
    # Nothing says whether Devin sees through wrappers, quotes, paths or a nested shell.
    text = " ".join(re.sub(r"""["'\\]""", "", line.text).split())
    is_inside = re.search(rf"(?<![\w-]){re.escape(' '.join(prefix))}(?![\w-])", text)
    is_longer = rule.exact and is_plain and text.startswith(" ".join(prefix) + " ")
    return _Match.PERHAPS if is_inside and not is_longer else _Match.NO


def _match_path(pattern: str, question: Question) -> _Match:
    path = question.target
    if pattern.startswith(("/", "~")):
        start, glob = "/", deciding.resolve(pattern, "/")
    else:
        start, glob = question.folder, "/" + pattern.removeprefix("./")
    if not is_usable(glob) or "../" in glob:
        return _Match.PERHAPS
    if not is_within(path, start):
        return _Match.NO
    relative = posixpath.relpath(path, start)
    # Only * and ** are documented.
    widest = re.sub(r"\{.*\}|\[.*\]|\?", "*", glob)
    if widest != glob:
        return _Match.PERHAPS if Patterns([widest]).verdict(relative) else _Match.NO
    if not Patterns([glob]).verdict(relative):
        return _Match.NO
    # A folder covers its contents, but `*` is one segment: `src/*` may or may not reach `src/a/b`.
    is_deeper = glob.endswith("*") and "**" not in glob and relative.count("/") >= glob.count("/")
    return _Match.PERHAPS if is_deeper else _Match.YES
