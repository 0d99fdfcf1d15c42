"""Whether Devin denies a call, asks about it or allows it. The sources are its docs and others' reports."""

import posixpath
import re
from enum import Enum
from fnmatch import fnmatchcase
from urllib.parse import urlsplit

from engram_lint.loading import deciding
from engram_lint.loading.deciding import Actor, by_rule, perhaps_by_rule
from engram_lint.loading.remote_calls import domain_of, mcp_call
from engram_lint.model import Permission, Setup
from engram_lint.model.decisions import Action, Answer, Decision, Question, Sandbox
from engram_lint.repository import is_within
from engram_lint.repository.patterns import Patterns, is_usable
from engram_lint.syntax.command_lines import CommandLine, Feature, parse, written
from engram_lint.text.wording import quote

TOOLS_FOR = {
    Action.RUN: ("exec",),
    Action.READ: ("read",),
    Action.WRITE: ("edit", "write"),
    Action.FETCH: ("webfetch",),
}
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

    return decision._replace(slips=deciding.variants_that(gets_past, question))


def sandbox(setup: Setup, question: Question) -> Sandbox:
    return Sandbox(None, "each user decides whether to start Devin with --sandbox")


def _decide(setup: Setup, question: Question, actor: Actor) -> Decision:
    rules = [rule for rule in setup.permissions if rule.scope.reaches(question.folder)]
    if actor.skill and actor.skill.permissions_apply:
        rules += actor.skill.permissions
    if question.action is Action.CALL:
        return _decide_call(setup, rules, question, actor)
    tools = [tool for tool in TOOLS_FOR[question.action] if actor.subagent is None or actor.subagent.has(tool)]
    if actor.subagent and not tools:
        return deciding.without_tool(actor.subagent, " or ".join(TOOLS_FOR[question.action]))
    decisions = [_decide_for_tool(rules, question, tool, actor) for tool in tools]
    # One tool that can do it is enough.
    order = (Answer.ALLOWED, Answer.UNKNOWN, Answer.ASKS, Answer.DENIED)
    return min(decisions, key=lambda decision: order.index(decision.verdict))


def _decide_call(setup: Setup, rules: list[Permission], question: Question, actor: Actor) -> Decision:
    call = mcp_call(setup, question)
    subagent = actor.subagent
    # mcp_call_tool reaches every server.
    if subagent and not subagent.has("mcp_call_tool"):
        listed = [name for name in subagent.tools or () if name.startswith(("mcp", "*"))]
        if not any(fnmatchcase(call.name, f"{name}*") for name in listed):
            return deciding.without_tool(subagent, call.name)
    return call.turned_off() or _decide_for_tool(rules, question, call.name, actor)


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
    if question.action is Action.CALL:
        return _match_mcp_tool(rule, tool)
    parts = re.fullmatch(r"(?s)(\w+)\((.*)\)", rule.text)
    if parts is None:
        if tool not in rule.tools:
            return _Match.NO
        # The docs do not list webfetch among the names that a rule may have.
        if question.action is Action.FETCH:
            return _Match.PERHAPS
        # That denying edit also stops write is not verified.
        return _Match.YES if rule.text.lower() == tool else _Match.PERHAPS
    scope, pattern = parts[1], parts[2].strip()
    if question.action is Action.RUN:
        match = _match_command(rule, pattern, parse(question.target))
        is_lookalike = scope in ("Bash", "Exec")
    elif question.action is Action.FETCH:
        match, is_lookalike = _match_address(pattern, question.target), False
    else:
        match = _match_path(pattern, question)
        is_lookalike = scope == "Edit" and question.action is Action.WRITE
    if tool in rule.tools:
        return match
    # Claude Code's scopes and a wildcard in Exec probably do nothing, but no source settles it.
    return _Match.PERHAPS if is_lookalike and match is not _Match.NO else _Match.NO


def _match_mcp_tool(rule: Permission, name: str) -> _Match:
    """The documented forms are one tool, `mcp__server__*` and `mcp__*`."""
    if "mcp" not in rule.tools:
        return _Match.PERHAPS if "mcp_call_tool" in rule.tools else _Match.NO
    if rule.text in (name, f"{name.rpartition('__')[0]}__*", "mcp__*"):
        return _Match.YES
    return _Match.PERHAPS if fnmatchcase(name, rule.text) or name.startswith(f"{rule.text}__") else _Match.NO


def _match_address(pattern: str, url: str) -> _Match:
    """`domain:x` is that host alone. Anything else is a URL pattern, of which only `*` is followed here."""
    domain, address = domain_of(url), urlsplit(url)
    if pattern.startswith("domain:"):
        named = pattern.removeprefix("domain:")
        if named == address.netloc.lower():
            return _Match.YES
        return _Match.PERHAPS if fnmatchcase(domain, named.lower().partition(":")[0]) else _Match.NO
    parts = re.fullmatch(r"([a-z*]+)://([\w.*-]+(?::[\d*]+)?)(/[\w./*~%@-]*)?", pattern)
    if parts is None:
        named = re.sub(r"[:/].*", "", pattern) if re.fullmatch(r"[\w.*/-]+", pattern) else "*"
        return _Match.PERHAPS if fnmatchcase(domain, named.lower()) else _Match.NO
    scheme, host, path = parts.groups()
    if not fnmatchcase(address.scheme, scheme) or not fnmatchcase(domain, host.lower().partition(":")[0]):
        return _Match.NO
    if path and not fnmatchcase(address.path or "/", path):
        return _Match.NO
    is_certain = fnmatchcase(address.netloc.lower(), host) and (":" in host) == (address.port is not None)
    return _Match.YES if is_certain and "/." not in address.path else _Match.PERHAPS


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
    is_inside = re.search(rf"(?<![\w.-]){re.escape(' '.join(prefix))}(?![\w-])", text)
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
