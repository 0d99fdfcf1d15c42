"""The rules that would change Codex's answer."""

import json
import posixpath

from engram_lint.hosts.codex.decisions import commands
from engram_lint.hosts.codex.decisions.session import Session, start
from engram_lint.loading import deciding
from engram_lint.model import Setup
from engram_lint.model.decisions import Action, Answer, Demand, Proposal
from engram_lint.repository import is_within
from engram_lint.syntax.command_lines import parse
from engram_lint.syntax.document import Addition

_DECISION_FOR_ANSWER = {Answer.DENIED: "forbidden", Answer.ASKS: "prompt", Answer.ALLOWED: "allow"}
_PARENTS = {"read-only": ":read-only", "workspace-write": ":workspace"}
_NEW_PROFILE = "project"


def propose(setup: Setup, demand: Demand) -> Proposal | str:
    question = demand.question
    session = start(setup, question.folder)
    if session.fatal:
        return "Correct the error that keeps Codex from starting"
    if question.action is Action.RUN:
        return _for_command(session, demand)
    if demand.wanted is not Answer.ALLOWED:
        return _close_path(session, demand)
    if question.action is Action.READ:
        return "Remove the setting that keeps Codex from reading it"
    return _with_access(session, posixpath.dirname(question.target), "write")


def _for_command(session: Session, demand: Demand) -> Proposal | str:
    if session.broken_rules:
        return "Correct the error in the rules file, which turns every rule off"
    parts = commands.split(parse(demand.question.target))
    if not parts:
        way = "write it with plain words only" if demand.wanted is Answer.ALLOWED else "only a guard can stop it"
        return f"No rule sees a line like this one: {way}"
    prefixes, remark = deciding.shortest_prefixes(demand.patterns), ""
    if demand.wanted is Answer.ALLOWED:
        if any(rule.decision != "allow" for words in parts for _, rule in commands.matching(session, words)):
            return "Remove or narrow the rule that covers it: the strictest one wins"
        prefixes = [words for words in parts if commands.forces_removal(words)]
        remark = "What such a rule allows runs outside the sandbox"
    decision = _DECISION_FOR_ANSWER[demand.wanted]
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
