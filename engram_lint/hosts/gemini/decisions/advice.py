"""The rules that would change Gemini CLI's answer."""

import json
import posixpath
import re
from urllib.parse import urlsplit

from engram_lint.hosts.gemini import policy_rules
from engram_lint.hosts.gemini.decisions import confinement, remote
from engram_lint.hosts.gemini.decisions.session import CannotTellError, Session
from engram_lint.hosts.gemini.facts import EDITING_TOOLS, FETCH, SHELL
from engram_lint.hosts.gemini.permissions import USER_POLICIES
from engram_lint.loading import deciding, proposing
from engram_lint.loading.loader import one_or_many
from engram_lint.loading.remote_calls import domain_of, mcp_call
from engram_lint.model import Setup, Subagent
from engram_lint.model.decisions import ANY_ADDRESS, Action, Answer, Demand, Proposal
from engram_lint.syntax.command_lines import parse, written
from engram_lint.syntax.document import Addition

_DECISIONS = {Answer.DENIED: "deny", Answer.ASKS: "ask_user", Answer.ALLOWED: "allow"}
# A denial outranks a question, and that an approval, as in the other hosts.
_PRIORITIES = {Answer.DENIED: 900, Answer.ASKS: 800, Answer.ALLOWED: 400}
_HIGHEST_PRIORITY = 999
_FOLDER = ".gemini/policies"
# Patterns are tried on the call's arguments as JSON, where a value ends at a quote.
_ANY_TEXT = r"[^\x00]*"

Rule = dict[str, object]


def propose(setup: Setup, demand: Demand) -> Proposal | str:
    question, wanted = demand.question, demand.wanted
    subagent = question.actor.name if isinstance(question.actor, Subagent) else None
    session = Session(setup, question.folder, subagent)
    if session.fatal_fault():
        return "Correct the error that keeps Gemini CLI from starting"
    if question.actor and not subagent:
        return "Gemini CLI has no rules for one skill: use a subagent, or expect it of every agent"
    remark = ""
    if question.action is Action.RUN:
        rules = _for_command(session, demand)
    elif question.target == ANY_ADDRESS:
        rules = [{"toolName": FETCH}]
    elif question.action is Action.FETCH:
        rules = [{"toolName": FETCH, "argsPattern": _address_pattern(question.target, wanted)}]
    elif question.action is Action.CALL:
        call = mcp_call(setup, question)
        if wanted is Answer.ASKS and remote.trust_in(call):
            return "Remove the server's trust: true, which skips every question"
        rules = [{"mcpName": call.server, "toolName": call.tool}]
    else:
        rules = _for_file(demand)
        if question.action is Action.READ and wanted is not Answer.ALLOWED:
            remark = "A search that names no file still prints it, unless tools.exclude has grep_search"
    if not rules:
        return proposing.NOTHING_TO_ADD
    decision: Rule = {"subagent": subagent} if subagent else {}
    decision |= {"decision": _DECISIONS[wanted], "priority": _priority(session, wanted)}
    policy = Addition(f"{question.folder}/{_FOLDER}/rules.toml", ("rule",), items=tuple(r | decision for r in rules))
    listed = [posixpath.normpath(node.text) for node in one_or_many(session.setting("policyPaths"))]
    settings, additions = f"{question.folder}/.gemini/settings.json", [policy]
    is_skipped = session.mode == "autoEdit" and question.action in (Action.WRITE, Action.FETCH)
    if is_skipped and wanted is not Answer.ALLOWED:
        additions.append(Addition(settings, ("general", "defaultApprovalMode"), "default"))
    if _FOLDER in listed or f"{_FOLDER}/rules.toml" in listed:
        return Proposal(tuple(additions), remark)
    # Once the key is set, the user's own policies count only if it lists them.
    folders = (_FOLDER,) if listed else (_FOLDER, USER_POLICIES)
    return Proposal((*additions, Addition(settings, ("policyPaths",), items=folders)), remark)


def propose_sandbox(setup: Setup, folder: str) -> Proposal | str:
    session = Session(setup, folder)
    if session.fatal_fault():
        return "Correct the error that keeps Gemini CLI from starting"
    if confinement.overriding_file(session):
        return "Remove GEMINI_SANDBOX from this file"
    setting = session.setting("tools", "sandbox")
    keys = ("tools", "sandbox", "enabled") if setting and isinstance(setting.value, dict) else ("tools", "sandbox")
    addition = Addition(f"{folder}/.gemini/settings.json", keys, True)
    return Proposal((addition,), "Outside macOS, Gemini CLI then needs Docker or Podman")


def _priority(session: Session, wanted: Answer) -> int:
    """A denial comes above the project's other rules, however high they are."""
    others = [rule.priority - policy_rules.USER_TIER for rule in session.rules if rule.verdict != "deny"]
    above = [round(each * 1000) + 1 for each in others if each < 1] if wanted is Answer.DENIED else []
    return min(max([_PRIORITIES[wanted], *above]), _HIGHEST_PRIORITY)


def _address_pattern(url: str, wanted: Answer) -> str:
    if wanted is not Answer.ALLOWED:
        return rf"(?i)[/@]{_literal(domain_of(url))}\.?[^\w.-]"
    # One prompt may hold many addresses. With no other colon in it, this is the only one.
    parts = urlsplit(url)
    origin = _literal(f"{parts.scheme}://{parts.netloc.rpartition('@')[2]}")
    return rf'\x00"(?:prompt|url)":"[^:\x00]*{origin}(?:[/ ][^:\x00]*|)"\x00'


def _literal(text: str) -> str:
    return re.sub(r"[\\.+*?()|\[\]{}^$]", lambda mark: f"\\{mark[0]}", json.dumps(text, ensure_ascii=False)[1:-1])


def _for_command(session: Session, demand: Demand) -> list[Rule]:
    if demand.wanted is Answer.ALLOWED:
        line = parse(demand.question.target)
        # The whole line is judged, and then each of its commands.
        texts = dict.fromkeys([line.text, *(written(command.words) for command in line.commands)])
        rule: Rule = {"toolName": SHELL, "commandRegex": "|".join(f'{_literal(text)}"' for text in texts)}
        return [rule | {"allowRedirection": True} if line.redirections else rule]
    patterns, _ = proposing.sort_out(demand.patterns, bool, lambda line: _is_held(session, line, demand.wanted))
    prefixes = [each.removesuffix(" *") for each in patterns if each.endswith(" *") and each.count("*") == 1]
    others = [_as_regex(pattern) for pattern in patterns if pattern.removesuffix(" *") not in prefixes]
    rules: list[Rule] = [{"toolName": SHELL, "commandPrefix": prefixes}] if prefixes else []
    return [*rules, {"toolName": SHELL, "commandRegex": "|".join(others)}] if others else rules


def _is_held(session: Session, command: str, wanted: Answer) -> bool:
    """By a rule that no looser one outranks, since that might take some of the commands that it stands for."""
    try:
        rule = session.rule_for(SHELL, {"command": command})
    except CannotTellError:
        return False
    enough = ("deny", deciding.LIST_FOR_ANSWER[wanted])
    if rule is None or rule.verdict not in enough:
        return False
    rivals = [other for other in session.rules if SHELL in other.tools and other.verdict not in enough]
    return all(other.priority < rule.priority for other in rivals)


def _as_regex(pattern: str) -> str:
    ending = '[ "]' if pattern.endswith(" *") else '"'
    return _ANY_TEXT.join(map(_literal, pattern.removesuffix(" *").split("*"))) + ending


def _for_file(demand: Demand) -> list[Rule]:
    """The model writes a path from the session's folder, or whole."""
    question = demand.question
    is_read = question.action is Action.READ
    name = _literal(deciding.path_from(question.folder, question.target).removeprefix("~/").lstrip("/"))
    # Gemini CLI drops a pattern with ? after a group. An approval does not reach a namesake in a subfolder.
    above = rf"(?:\./|/{_ANY_TEXT}/|)" if demand.wanted is Answer.ALLOWED else f"(?:{_ANY_TEXT}/|)"
    tools = ["read_file", "grep_search"] if is_read else list(EDITING_TOOLS)
    rules: list[Rule] = [{"toolName": tools, "argsPattern": rf'\x00"(?:file_path|include_pattern)":"{above}{name}"'}]
    if demand.wanted is not Answer.ALLOWED:
        before = f"{_ANY_TEXT}[ <]" if is_read else f"{_ANY_TEXT}(?:>|tee)[ a-]*"
        rules.append({"toolName": SHELL, "commandRegex": rf"""{before}(?:[^ \x00]*/|'|){name}[ '";|&]"""})
    return rules
