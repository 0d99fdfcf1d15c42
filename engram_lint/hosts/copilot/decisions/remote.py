"""What Copilot CLI does with a fetch or an MCP call."""

import re
from fnmatch import fnmatchcase

from engram_lint.hosts.copilot import tools
from engram_lint.hosts.copilot.facts import CLI
from engram_lint.loading.deciding import without_tool
from engram_lint.loading.remote_calls import McpCall, domain_of
from engram_lint.model import Setup, Subagent
from engram_lint.model.decisions import Answer, Decision, Question
from engram_lint.text.wording import quote


def decide_fetch(setup: Setup, question: Question) -> Decision:
    domain = domain_of(question.target)
    for file in setup.settings:
        keys = ("deniedUrls", "allowedUrls") if file.scope.level == "user" else ("deniedUrls",)
        for node in (node for key in keys for node in file.root.elements(key)):
            listed = re.sub(r"^\w+://|[:/].*", "", node.text.lower())
            if file.scope.reaches(question.folder) and fnmatchcase(domain, listed):
                # A repository's list denied nothing in prompt mode, and other sessions have not been observed.
                return Decision(Answer.UNKNOWN, f"{node.key} names it, but is not known to hold", node.place)
    return Decision(Answer.ASKS, "no rule; Copilot CLI asks before it opens a URL")


def in_the_cli(call: McpCall) -> McpCall:
    return call._replace(declared=[server for server in call.declared if server.reader == CLI])


def decide_call(call: McpCall, agent: Subagent | None) -> Decision:
    call = in_the_cli(call)
    if agent and not _may_have(agent, call):
        return without_tool(agent, call.name)
    if not call.declared:
        return call.undeclared()
    if refusal := call.turned_off():
        return refusal
    lists = [server.node.get("tools") for server in call.declared]
    if lists[-1] and all(each and not _may_list(each.value, call.tool) for each in lists):
        reason = f"the tools of {quote(call.server)} leave it out"
        return Decision(Answer.DENIED, reason, lists[-1].key_place, is_final=True)
    return Decision(Answer.UNKNOWN, "it runs if the server calls the tool read-only, and asks otherwise")


def _may_list(names: object, tool: str) -> bool:
    return not isinstance(names, list) or any(fnmatchcase(tool.lower(), str(name).lower()) for name in names)


def _may_have(agent: Subagent, call: McpCall) -> bool:
    """With task, it can hand the call to another agent."""
    if agent.has("task") or (agent.fields and agent.fields.get("mcp-servers", call.server)):
        return True
    return any(may_grant(entry.name, call) for entry in tools.entries_of(agent.restriction))


def may_grant(entry: str, call: McpCall) -> bool:
    spellings = (call.name, call.server, call.tool, f"{call.server}/{call.tool}")
    return any(fnmatchcase(spelling.lower(), entry.lower()) for spelling in spellings)
