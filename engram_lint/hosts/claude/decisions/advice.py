"""The rules that would change Claude Code's answer."""

import re

from engram_lint.hosts.claude import command_patterns, dead_patterns
from engram_lint.hosts.claude.decisions import commands, decide, files, remote
from engram_lint.hosts.claude.decisions.session import PermissionMode, Session, fault_in_settings, start
from engram_lint.loading import deciding, proposing
from engram_lint.loading.remote_calls import domain_of, mcp_call
from engram_lint.model import Setup, Skill, Subagent
from engram_lint.model.decisions import ANY_ADDRESS, Action, Answer, Demand, Proposal, Question
from engram_lint.model.permissions import Verdict
from engram_lint.syntax.command_lines import parse
from engram_lint.syntax.document import Addition
from engram_lint.text import secrets

_TOOLS = {
    Action.RUN: ("Bash",),
    Action.READ: ("Read", "Grep"),
    Action.WRITE: ("Write", "Edit", "NotebookEdit"),
    Action.FETCH: ("WebFetch",),
}

_REPAIR = "Correct the error that keeps .claude/settings.json from loading"


def propose(setup: Setup, demand: Demand) -> Proposal | str:
    question, wanted = demand.question, demand.wanted
    if subagent := proposing.limited_subagent(demand):
        return _without_tools(setup, subagent, demand)
    if fault_in_settings(setup, question.folder):
        return _REPAIR
    actor = deciding.actor_of(setup, question)
    session = start(setup, question.folder, actor.skill, actor.subagent)
    if wanted is Answer.ALLOWED and (obstacle := _obstacle(setup, session, actor.subagent, question)):
        return obstacle
    left_out: list[str] = []
    if question.target == ANY_ADDRESS:
        # Only a rule for domains comes before the sites that need none. In the other lists it also steers the sandbox.
        rules = ["WebFetch(domain:*)" if wanted is Answer.ASKS else "WebFetch"]
    elif question.action is Action.FETCH:
        rules = [f"WebFetch(domain:{domain_of(question.target)})"]
    elif question.action is Action.CALL:
        rules = [mcp_call(setup, question).name]
    elif question.action is not Action.RUN:
        rules = [_path_rule(session, question.action, question.target)]
        if (question.action, wanted) == (Action.READ, Answer.ASKS):
            # Only a deny rule for a file reaches the commands that read it.
            rules += _restrictions(session, demand)[0]
    elif wanted is Answer.ALLOWED:
        rules = [f"Bash({pattern})" for pattern in demand.patterns] + _rules_for_redirections(session, question.target)
    else:
        rules, left_out = _restrictions(session, demand)
    if not rules:
        return proposing.beyond_rules(left_out, "see one command at a time, without its redirections")
    if isinstance(question.actor, Skill):
        # A skill has no ask list, and a denial meets an expectation that it asks.
        key = "allowed-tools" if wanted is Answer.ALLOWED else "disallowed-tools"
        return proposing.in_own_file(question.actor, (key,), items=rules)
    keys = ("permissions", deciding.LIST_FOR_ANSWER[wanted])
    addition = Addition(f"{question.folder}/.claude/settings.json", keys, items=tuple(rules))
    return Proposal((addition,), "That holds for every agent" if question.actor else "")


def _without_tools(setup: Setup, subagent: Subagent, demand: Demand) -> Proposal | str:
    question = demand.question
    tools = _TOOLS.get(question.action) or (mcp_call(setup, question).name,)
    if demand.patterns and question.action is not Action.RUN:
        tools += _TOOLS[Action.RUN]
    if question.action is not Action.CALL:
        tools = tuple(filter(subagent.has, tools))
    proposal = proposing.in_own_file(subagent, ("disallowedTools",), items=tools) if tools else proposing.NOTHING_TO_ADD
    return proposal if isinstance(proposal, str) else proposal._replace(remark="A subagent can only lose whole tools")


def _restrictions(session: Session, demand: Demand) -> tuple[list[str], list[str]]:
    """The rules to add, and the patterns that no rule can say."""
    list_name: Verdict = "deny" if demand.wanted is Answer.DENIED else "ask"
    present = [rule.pattern for name in {"deny", list_name} for rule in session.pattern_rules(name, "Bash")]

    def is_there(command: str) -> bool:
        is_outranked = list_name == "deny" and commands.literal_asks(session, parse(command))
        rivals = [each for each in present if command_patterns.literal_of(each)] if is_outranked else present
        return any(command_patterns.matches(pattern, command) for pattern in rivals)

    def can_write(pattern: str) -> bool:
        return not pattern.endswith(":*") and dead_patterns.in_command(pattern, list_name) is None

    patterns, left_out = proposing.sort_out(demand.patterns, can_write, is_there)
    rules = []
    for pattern in patterns:
        # A final " *" stands for no further word only where it is the sole wildcard.
        forms = proposing.forms_of(pattern) if pattern.count("*") > 1 else [pattern]
        rules += [_restriction(session, form) for form in forms if form == pattern or not is_there(form)]
    return rules, left_out


def propose_sandbox(setup: Setup, folder: str) -> Proposal | str:
    if fault_in_settings(setup, folder):
        return _REPAIR
    session = start(setup, folder, None, None)
    if session.listed("sandbox", "excludedCommands"):
        return "Remove sandbox.excludedCommands: what it lists runs outside the sandbox"
    additions = []
    for key, value in (("enabled", True), ("allowUnsandboxedCommands", False), ("failIfUnavailable", True)):
        node = session.setting("sandbox", key)
        if node is None or node.value is not value:
            is_overriding = node is not None and node.source.path == f"{folder}/.claude/settings.local.json"
            path = f"{folder}/.claude/settings{'.local' if is_overriding else ''}.json"
            additions.append(Addition(path, ("sandbox", key), value))
    if not additions:
        return "Remove the setting that opens the sandbox"
    return Proposal(tuple(additions), "On Linux the sandbox needs bubblewrap and socat")


def _obstacle(setup: Setup, session: Session, subagent: Subagent | None, question: Question) -> str | None:
    """What no allow rule overcomes."""
    if question.action is Action.CALL:
        call = mcp_call(setup, question)
        if call.turned_off():
            return "Take the server out of disabledMcpjsonServers"
        if subagent and not remote.has_tool(subagent, call):
            return f"Give the subagent the {call.name} tool"
    elif subagent and not subagent.has(tool := _TOOLS[question.action][0]):
        return f"Give the subagent the {tool} tool"
    place = decide(setup, question).decided_by
    for rule in session.rules:
        permission = rule.permission
        if permission.verdict != "allow" and place == permission.node.part(permission.text):
            return f"Remove or narrow the {permission.verdict} rule {secrets.mask(permission.text)}: it beats any allow"
    if question.action is Action.RUN:
        for feature in commands.NEVER_APPROVED_IN_PARTS:
            if feature in parse(question.target).features:
                return f"Put the line in a script and allow that: no pattern approves a line with {feature.value}"
    if question.action is not Action.WRITE:
        return None
    if session.mode is PermissionMode.PLAN:
        return "Choose another defaultMode: plan mode approves no edit"
    if files.protection(session, question.target):
        return "No rule approves an edit of a protected path, so expect a question there"
    return None


def _rules_for_redirections(session: Session, command: str) -> list[str]:
    targets = [each.target.value or each.target.written for each in parse(command).redirections if each.writes_file]
    paths = [deciding.resolve(target, session.folder) for target in targets]
    unapproved = [path for path in paths if commands.redirection_approval(session, path).verdict is not Answer.ALLOWED]
    return [_path_rule(session, Action.WRITE, path) for path in unapproved]


def _restriction(session: Session, pattern: str) -> str:
    command = pattern.removesuffix(" *")
    # Only this ending holds against an ask rule for the very command.
    if command != pattern and "*" not in command and commands.literal_asks(session, parse(command)):
        return f"Bash({command}:*)"
    return f"Bash({pattern})"


def _path_rule(session: Session, action: Action, path: str) -> str:
    name = deciding.path_from(session.folder, path)
    # One slash starts at the project, and two at the root. A bracket would start a class, and a ? matches it.
    pattern = re.sub(r"[\[\]]", "?", name if name.startswith("~") else "/**" if name == "." else f"/{name}")
    return f"{'Read' if action is Action.READ else 'Edit'}({pattern})"
