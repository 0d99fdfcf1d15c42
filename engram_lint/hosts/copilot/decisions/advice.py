"""The rules that would change Copilot's answer."""

from engram_lint.hosts.copilot import tools
from engram_lint.hosts.copilot.decisions import TOOLS_FOR, remote
from engram_lint.loading import proposing
from engram_lint.loading.remote_calls import McpCall, mcp_call
from engram_lint.model import Setup, Subagent
from engram_lint.model.decisions import Action, Answer, Demand, Proposal
from engram_lint.syntax.document import Addition

# These mean the same to Claude Code, whose subagents Copilot reads too.
_EVERYDAY_TOOLS = ("Read", "Grep", "Glob", "Edit", "Write", "Bash", "WebFetch")


def propose(setup: Setup, demand: Demand) -> Proposal | str:
    if demand.wanted is Answer.ALLOWED:
        return "Copilot has no allow rules for a repository: start it with --allow-tool, or leave it out of hosts"
    if agent := proposing.limited_subagent(demand):
        return _with_fewer_tools(setup, agent, demand)
    decision = "deny" if demand.wanted is Answer.DENIED else "ask"
    guard = f'add a preToolUse hook in .github/hooks that prints {{"permissionDecision": "{decision}"}} for this call'
    guard += ", and name its script with guard"
    if demand.question.action is Action.CALL and not demand.question.actor:
        call = remote.in_the_cli(mcp_call(setup, demand.question))
        return _out_of_the_list(call) or f"List in the server's tools only those that it may call, or {guard}"
    return f"Copilot has no deny rules for a repository: {guard}"


def _out_of_the_list(call: McpCall) -> Proposal | None:
    """Only the server knows its other tools, so a list can be shortened and not begun."""
    additions = []
    for server in call.declared:
        names = [node.text for node in server.node.elements("tools")]
        kept = [name for name in names if name != call.tool]
        if not kept or any("*" in name for name in kept) or server.node.document.syntax != "json":
            return None
        additions.append(Addition(server.node.source.path, (*map(str, server.node.path), "tools"), kept))
    return Proposal(tuple(additions)) if additions else None


def _with_fewer_tools(setup: Setup, agent: Subagent, demand: Demand) -> Proposal | str:
    """A shell or another agent could do the same job, and so could a tool that we do not know."""
    question = demand.question
    names = [entry.name for entry in tools.entries_of(agent.restriction)] if agent.restriction else _EVERYDAY_TOOLS
    if question.action is Action.CALL:
        call = mcp_call(setup, question)
        kept = [name for name in names if "task" not in tools.GRANTS.get(name.lower(), ())]
        kept = [name for name in kept if not remote.may_grant(name, call)]
    else:
        unwanted = {*TOOLS_FOR[question.action], "bash", "task"}
        kept = [name for name in names if unwanted.isdisjoint(tools.GRANTS.get(name.lower(), unwanted))]
    proposal = proposing.in_own_file(agent, ("tools",), kept)
    return proposal if isinstance(proposal, str) else proposal._replace(remark="The agent then has no other tool")


def propose_sandbox(setup: Setup, folder: str) -> Proposal | str:
    return "A repository cannot turn on Copilot's sandbox: leave it out of hosts"
