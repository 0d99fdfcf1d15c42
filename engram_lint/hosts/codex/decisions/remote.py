"""Whether Codex may fetch a page or call an MCP tool."""

from engram_lint.hosts.codex.decisions.session import Session
from engram_lint.loading.remote_calls import McpCall
from engram_lint.model.decisions import Answer, Decision
from engram_lint.syntax.document import Node
from engram_lint.text.wording import quote


def decide_fetch(session: Session) -> Decision:
    """Codex has no tool that fetches. Its web search runs at the model's provider, and can open pages."""
    mode = session.setting("web_search")
    if mode and mode.text == "disabled":
        return Decision(Answer.DENIED, "it has no fetch tool, and web_search is disabled", mode.place, is_final=True)
    return Decision(
        Answer.UNKNOWN, "it has no fetch tool, but its web search may open the page", mode.place if mode else None
    )


def server_setting(session: Session, call: McpCall, *path: str) -> Node | None:
    """The files' entries for one server are merged. A plugin's entry is not in any of them."""
    of_plugins = (server.node.get(*path) for server in call.declared if server.scope.plugin)
    return session.setting("mcp_servers", call.server, *path) or next(filter(None, of_plugins), None)


def decide_call(session: Session, call: McpCall) -> Decision:
    if not call.declared:
        return call.undeclared()
    if refusal := _removal(session, call):
        return refusal._replace(is_final=True)
    mode = server_setting(session, call, "tools", call.tool, "approval_mode")
    mode = mode or server_setting(session, call, "default_tools_approval_mode")
    if mode and mode.text == "approve":
        return Decision(Answer.ALLOWED, f"{mode.key} approve", mode.place)
    policy = session.setting("approval_policy")
    if policy and policy.value == "never":
        if session.has_rival_sandboxes or session.sandbox is None:
            return session.by_sandbox(Answer.UNKNOWN, "approval_policy never approves it if the whole disk is writable")
        if session.sandbox == "danger-full-access":
            return session.by_sandbox(Answer.ALLOWED, "approval_policy never")
    if mode is None or mode.text != "prompt":
        reason = "it runs if the server calls the tool read-only, and needs approval otherwise"
        return Decision(Answer.UNKNOWN, reason, mode.place if mode else None)
    if policy and policy.get("granular"):
        return Decision(Answer.UNKNOWN, f"{mode.key} prompt, but approval_policy may refuse the question", policy.place)
    return session.or_refused(Decision(Answer.ASKS, f"{mode.key} prompt", mode.place), None)


def _removal(session: Session, call: McpCall) -> Decision | None:
    switch = server_setting(session, call, "enabled")
    if switch and switch.value is False:
        return Decision(Answer.DENIED, f"the server {quote(call.server)} is turned off", switch.place)
    removed = server_setting(session, call, "disabled_tools")
    for node in removed.elements() if removed else ():
        if node.text == call.tool:
            return Decision(Answer.DENIED, "disabled_tools lists it", node.place)
    kept = server_setting(session, call, "enabled_tools")
    if kept and isinstance(kept.value, list) and call.tool not in kept.value:
        return Decision(Answer.DENIED, "enabled_tools leaves it out", kept.key_place)
    return None
