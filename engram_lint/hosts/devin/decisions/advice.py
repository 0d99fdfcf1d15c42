"""The rules that would change Devin's answer."""

import re
import shlex
from fnmatch import fnmatchcase
from urllib.parse import urlsplit

from engram_lint.hosts.devin.decisions import TOOLS_FOR, decide
from engram_lint.hosts.devin.permissions import list_entries
from engram_lint.loading import deciding, proposing
from engram_lint.loading.remote_calls import mcp_call
from engram_lint.model import Setup, Subagent
from engram_lint.model.decisions import ANY_ADDRESS, Action, Answer, Demand, Proposal, Question
from engram_lint.syntax.command_lines import parse
from engram_lint.syntax.document import Addition

_DOCUMENTED_TOOLS = ("read", "grep", "glob", "edit", "exec")


def propose(setup: Setup, demand: Demand) -> Proposal | str:
    question = demand.question
    if demand.wanted is Answer.ALLOWED:
        current = decide(setup, question)
        if current.decided_by and current.verdict in (Answer.DENIED, Answer.ASKS):
            return "Remove or narrow what restricts it there"
        if question.action is Action.RUN and len(parse(question.target).commands) > 1:
            return "An allow rule does not cover a chain of commands: expect each one alone"
    actor = deciding.actor_of(setup, question)
    if actor.subagent and demand.wanted is not Answer.ALLOWED:
        return _with_fewer_tools(setup, actor.subagent, demand)

    def is_there(command: str) -> bool:
        return proposing.is_settled(decide(setup, question._replace(action=Action.RUN, target=command)), demand.wanted)

    patterns, left_out = proposing.sort_out(demand.patterns, _command_rule, is_there)
    rules = [*filter(None, (_rule_for_target(setup, question), *map(_command_rule, patterns)))]
    if not rules:
        return proposing.beyond_rules(left_out, "match only a command's first plain words")
    keys = ("permissions", deciding.LIST_FOR_ANSWER[demand.wanted])
    if actor.skill and not actor.subagent:
        proposal = proposing.in_own_file(actor.skill, keys, items=rules)
        if isinstance(proposal, str) or demand.wanted is not Answer.DENIED or actor.skill.fields.get("allowed-tools"):
            return proposal
        # A skill's deny list is reported to need this key beside it. Reads need no approval anyway.
        beside = Addition(actor.skill.source.path, ("allowed-tools",), items=("glob",))
        return Proposal((*proposal.additions, beside))
    addition = Addition(f"{question.folder}/.devin/config.json", keys, items=tuple(rules))
    return Proposal((addition,), "That holds for every agent" if question.actor else "")


def propose_sandbox(setup: Setup, folder: str) -> Proposal | str:
    return "Devin ignores sandbox in a project's files: leave it out of hosts"


def _command_rule(pattern: str) -> str | None:
    is_exact = "*" not in pattern
    words = proposing.plain_words(pattern) if is_exact else proposing.as_prefix(pattern)
    # No source says how a rule spells a word that needs quotes.
    if not words or any(shlex.quote(word) != word for word in words):
        return None
    return f"{'ExecExact' if is_exact else 'Exec'}({' '.join(words)})"


def _rule_for_target(setup: Setup, question: Question) -> str | None:
    if question.action is Action.RUN:
        return None
    if question.action is Action.CALL:
        return mcp_call(setup, question).name
    if question.target == ANY_ADDRESS:
        return "Fetch(*://*/*)"
    if question.action is Action.FETCH:
        address = urlsplit(question.target)
        origin = f"{address.scheme}://{address.hostname}:{address.port}"
        return f"Fetch({origin}/*)" if address.port else f"Fetch(domain:{address.hostname})"
    pattern = re.sub(r"[\[\]{}?]", "*", deciding.path_from(question.folder, question.target))
    return f"{'Read' if question.action is Action.READ else 'Write'}({pattern})"


def _with_fewer_tools(setup: Setup, subagent: Subagent, demand: Demand) -> Proposal | str:
    """A subagent's own permissions are ignored, so only its list of tools can hold it back."""
    question, field = demand.question, subagent.restriction
    unwanted = {*TOOLS_FOR.get(question.action, ("mcp_call_tool",)), *(["exec"] if demand.patterns else [])}
    if question.action is Action.READ:
        unwanted.add("grep")
    names = [name for _, name in list_entries(field)] if field else _DOCUMENTED_TOOLS
    kept = [name for name in names if name.lower() not in unwanted]
    if question.action is Action.CALL:
        kept = [name for name in kept if not fnmatchcase(mcp_call(setup, question).name, name)]
    proposal = proposing.in_own_file(subagent, (field.key if field else "allowed-tools",), kept)
    return proposal if isinstance(proposal, str) else proposal._replace(remark="The subagent then has no other tool")
