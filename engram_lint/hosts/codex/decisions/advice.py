"""The rules that would change Codex's answer."""

import json
import posixpath

from engram_lint.hosts.codex.decisions import commands, remote
from engram_lint.hosts.codex.decisions.session import Session, start
from engram_lint.loading import deciding, proposing
from engram_lint.loading.remote_calls import McpCall, mcp_call
from engram_lint.model import Setup
from engram_lint.model.decisions import Action, Answer, Demand, Proposal
from engram_lint.repository import is_within
from engram_lint.syntax.command_lines import parse
from engram_lint.syntax.document import Addition
from engram_lint.text.wording import quote

_DECISION_FOR_ANSWER = {Answer.DENIED: "forbidden", Answer.ASKS: "prompt", Answer.ALLOWED: "allow"}
_PARENTS = {"read-only": ":read-only", "workspace-write": ":workspace"}
_NEW_PROFILE = "project"


def propose(setup: Setup, demand: Demand) -> Proposal | str:
    question = demand.question
    session = start(setup, question.folder)
    if session.fatal:
        return "Correct the error that keeps Codex from starting"
    if question.actor and demand.wanted is not Answer.ALLOWED:
        return _for_actor(demand)
    if question.action is Action.RUN:
        return _for_command(session, demand)
    if question.action is Action.CALL:
        return _for_call(session, mcp_call(setup, question), demand.wanted)
    if question.action is Action.FETCH:
        if demand.wanted is Answer.ALLOWED:
            return "Codex has no fetch tool: leave it out of hosts"
        return Proposal((Addition(_config(session), ("web_search",), "disabled"),), "That turns off every web search")
    if demand.wanted is not Answer.ALLOWED:
        return _close_path(session, demand)
    if question.action is Action.READ:
        return "Remove the setting that keeps Codex from reading it"
    return _with_access(session, posixpath.dirname(question.target), "write")


def propose_sandbox(setup: Setup, folder: str) -> Proposal | str:
    session = start(setup, folder)
    if session.fatal:
        return "Correct the error that keeps Codex from starting"
    if session.has_rival_sandboxes:
        return "Keep only one of default_permissions and sandbox_mode"
    additions = []
    if (setting := session.sandbox_setting) and session.sandbox == "danger-full-access":
        value = "workspace-write" if setting.key == "sandbox_mode" else ":workspace"
        additions.append(Addition(_config(session), (setting.key,), value))
    if (reviewer := session.setting("approvals_reviewer")) and reviewer.value != "user":
        additions.append(Addition(_config(session), (reviewer.key,), "user"))
    if not additions:
        return "Remove what opens the sandbox. A command that needs no approval needs no allow rule either"
    return Proposal(tuple(additions))


def _for_actor(demand: Demand) -> Proposal | str:
    """Of all that restricts a session, an agent's own file can only turn off the shell."""
    subagent = proposing.limited_subagent(demand)
    has_own_file = subagent and subagent.fields and not subagent.fields.path
    if subagent and has_own_file and demand.question.action in (Action.RUN, Action.READ):
        return proposing.in_own_file(subagent, ("features", "shell_tool"), False)
    return "Codex gives a skill or an agent its session's sandbox and rules: restrict every agent, or rely on a guard"


def _for_call(session: Session, call: McpCall, wanted: Answer) -> Proposal | str:
    entries = [server.node for server in call.declared if server.scope.level == "project"]
    if not entries:
        # Codex does not start with an entry that has neither a command nor a URL.
        return f"Codex limits a tool only in its server's entry: declare {quote(call.server)}, or leave it out of hosts"
    path, server = entries[-1].source.path, ("mcp_servers", call.server)
    if wanted is Answer.DENIED:
        # The innermost file's list replaces the others.
        removed = remote.server_setting(session, call, "disabled_tools")
        inherited = [node.text for node in removed.elements() if node.source.path != path] if removed else []
        return Proposal((Addition(path, (*server, "disabled_tools"), items=(*inherited, call.tool)),))
    if remote.decide_call(session, call).is_final:
        return "Remove the setting that takes the tool away"
    mode = "prompt" if wanted is Answer.ASKS else "approve"
    return Proposal((Addition(path, (*server, "tools", call.tool, "approval_mode"), mode),))


def _for_command(session: Session, demand: Demand) -> Proposal | str:
    if session.broken_rules:
        return "Correct the error in the rules file, which turns every rule off"
    parts = commands.split(parse(demand.question.target))
    if not parts:
        way = "write it with plain words only" if demand.wanted is Answer.ALLOWED else "only a guard can stop it"
        return f"No rule sees a line like this one: {way}"
    decision = _DECISION_FOR_ANSWER[demand.wanted]
    left_out: list[str] = []
    remark = ""
    if demand.wanted is Answer.ALLOWED:
        if any(rule.decision != "allow" for words in parts for _, rule in commands.matching(session, words)):
            return "Remove or narrow the rule that covers it: the strictest one wins"
        prefixes = [words for words in parts if commands.forces_removal(words)]
        remark = "What such a rule allows runs outside the sandbox"
    else:

        def is_there(command: str) -> bool:
            words = proposing.plain_words(command)
            found = commands.matching(session, words) if words else []
            return any(rule.is_known and rule.decision in ("forbidden", decision) for _, rule in found)

        patterns, left_out = proposing.sort_out(demand.patterns, proposing.as_prefix, is_there)
        prefixes = [proposing.as_prefix(pattern) for pattern in patterns]
    if not prefixes:
        return proposing.beyond_rules(left_out, "match only a command's first words")
    rules = [f'prefix_rule(pattern = {json.dumps(words)}, decision = "{decision}")' for words in prefixes]
    return Proposal((Addition(f"{session.folder}/.codex/rules/default.rules", (), items=tuple(rules)),), remark)


def _close_path(session: Session, demand: Demand) -> Proposal | str:
    question = demand.question
    if question.action is Action.READ:
        return _with_access(session, question.target, "deny")
    proposal = _with_access(session, question.target, "read")
    if isinstance(proposal, str) or demand.wanted is Answer.ASKS:
        return proposal
    # An edit that the sandbox refuses becomes a question, unless Codex never asks.
    never = Addition(_config(session), ("approval_policy",), "never")
    return Proposal((never,) if session.sandbox == "read-only" else (*proposal.additions, never))


def _config(session: Session) -> str:
    return f"{session.folder}/.codex/config.toml"


def _with_access(session: Session, path: str, access: str) -> Proposal | str:
    """An entry in the permission profile. A new profile keeps all that the older sandbox keys say."""
    if session.sandbox and session.sandbox not in _PARENTS:
        return "Only the sandbox limits which files Codex touches: turn it on first"
    name = session.sandbox_setting.text if session.sandbox is None and session.sandbox_setting else _NEW_PROFILE
    values: dict[tuple[str, ...], object] = {}
    profile = ("permissions", name)
    if session.sandbox:
        values = {("default_permissions",): name, (*profile, "extends"): _PARENTS[session.sandbox]}
    if session.sandbox == "workspace-write":
        if (network := session.setting("sandbox_workspace_write", "network_access")) and network.value:
            values[*profile, "network", "enabled"] = True
        roots = session.setting("sandbox_workspace_write", "writable_roots")
        for root in roots.elements() if roots else ():
            folder = deciding.resolve(root.text, posixpath.dirname(root.source.path))
            values[*profile, *_entry(session, folder)] = "write"
    values[*profile, *_entry(session, path)] = access
    return Proposal(tuple(Addition(_config(session), keys, value) for keys, value in values.items()))


def _entry(session: Session, path: str) -> tuple[str, ...]:
    name = deciding.path_from(session.folder, path)
    return ("filesystem", ":workspace_roots", name) if is_within(path, session.folder) else ("filesystem", name)
