"""Each host's answer for a fetch and for an MCP call, and the rules that change it."""

import json

import pytest

from tests.builders import NOTES_SERVER, Json, claude, events, gemini, mcp_json, subagent
from tests.builders.codex import codex_config
from tests.decisions import Model

PAGE = "https://docs.example.com/guide"
TOOL = "notes/save"
CODEX_SERVER = '[mcp_servers.notes]\ncommand = "notes-mcp"\n'
COPILOT = {".github/copilot/settings.json": "{}"}


def in_claude(mode="default", **lists):
    return claude.settings(permissions={"defaultMode": mode} | lists)


def in_cursor(allow=(), deny=()):
    return {".cursor/cli.json": Json({"permissions": {"allow": list(allow), "deny": list(deny)}})}


def in_devin(**lists):
    return {".devin/config.json": Json({"permissions": lists})}


def in_gemini(condition, decision="deny"):
    return gemini.rule_file(f'[[rule]]\n{condition}\ndecision = "{decision}"\npriority = 100\n')


def gemini_server(server=None, **keys):
    return gemini.settings(mcpServers={"notes": {"command": "notes-mcp"} | (server or {})}, **keys)


FETCHES = [
    ("claude", in_claude(), PAGE, "asks"),
    ("claude", in_claude("dontAsk"), PAGE, "denied"),
    ("claude", in_claude("dontAsk"), "https://docs.python.org/3/", "unknown"),
    ("claude", in_claude(ask=["WebFetch"]), "https://docs.python.org/3/", "unknown"),
    ("claude", in_claude(ask=["WebFetch(domain:*)"]), "https://docs.python.org/3/", "asks"),
    ("claude", in_claude(allow=["WebFetch(domain:Docs.example.com)"]), "http://DOCS.example.com.:8080/", "allowed"),
    ("claude", in_claude(deny=["WebFetch(domain:example.com)"]), PAGE, "asks"),
    ("claude", in_claude(deny=["WebFetch(domain:*.example.com)"]), PAGE, "denied"),
    ("claude", in_claude(deny=["WebFetch(domain:*.example.com)"]), "https://example.com", "asks"),
    ("claude", in_claude(deny=["WebFetch(domain:docs.example.com)"]), "https://docs.example.com@a.test/", "asks"),
    ("claude", in_claude(deny=["WebFetch(domain:a.test:3000)"]), "http://a.test:3000/", "asks"),
    ("claude", in_claude(deny=["WebFetch(domain:docs.*.com)"]), PAGE, "unknown"),
    ("claude", in_claude(deny=["WebFetch(domain:*)"], allow=["WebFetch(domain:docs.example.com)"]), PAGE, "denied"),
    ("codex", codex_config(""), PAGE, "unknown"),
    ("codex", codex_config('web_search = "disabled"'), PAGE, "denied"),
    ("gemini", gemini.settings(), PAGE, "asks"),
    ("gemini", gemini.settings(general={"defaultApprovalMode": "auto_edit"}), PAGE, "allowed"),
    ("gemini", gemini.settings(general={"defaultApprovalMode": "plan"}), PAGE, "asks"),
    ("gemini", gemini.settings(tools={"exclude": ["web_fetch"]}), PAGE, "denied"),
    ("gemini", in_gemini("toolName = 'web_fetch'\nargsPattern = 'docs\\.example'"), PAGE, "denied"),
    ("gemini", in_gemini("toolName = 'web_fetch'\nargsPattern = 'docs\\.example'"), PAGE.upper(), "asks"),
    ("gemini", in_gemini("toolName = 'web_fetch'\nargsPattern = '\"https://docs'"), PAGE, "unknown"),
    ("copilot", COPILOT, PAGE, "asks"),
    ("copilot", {".github/copilot/settings.json": Json({"deniedUrls": ["*.example.com"]})}, PAGE, "unknown"),
    ("cursor", in_cursor(deny=["WebFetch(*.example.com)"]), PAGE, "denied"),
    ("cursor", in_cursor(deny=["WebFetch(example.com)"], allow=["WebFetch(*)"]), PAGE, "unknown"),
    ("cursor", in_cursor(deny=["WebFetch(a.test)"], allow=["WebFetch(*)"]), PAGE, "allowed"),
    ("devin", in_devin(), PAGE, "asks"),
    ("devin", in_devin(deny=["Fetch(domain:docs.example.com)"]), PAGE, "denied"),
    ("devin", in_devin(deny=["Fetch(domain:example.com)"]), PAGE, "asks"),
    ("devin", in_devin(allow=["Fetch(https://*.example.com/*)"]), PAGE, "allowed"),
    ("devin", in_devin(deny=["Fetch(https://docs.example.com/api/*)"]), PAGE, "asks"),
    ("devin", in_devin(deny=["Fetch(https://docs.example.com/:page)"]), PAGE, "unknown"),
    ("devin", in_devin(deny=["webfetch"]), PAGE, "unknown"),
]
CALLS = [
    ("claude", in_claude(), "asks"),
    ("claude", in_claude(allow=["mcp__notes"]), "allowed"),
    ("claude", in_claude(allow=["mcp__notes__sa*"]), "allowed"),
    ("claude", in_claude(allow=["mcp__*", "mcp__note", "mcp__notes__sav"]), "asks"),
    ("claude", in_claude(allow=["mcp__notes__*"], ask=["mcp__notes__save"]), "asks"),
    ("claude", in_claude(allow=["mcp__notes__save"], deny=["mcp__*__save"]), "denied"),
    ("claude", claude.settings(disabledMcpjsonServers=["notes"]) | mcp_json(command="notes-mcp"), "denied"),
    ("codex", codex_config(""), "unknown"),
    ("codex", codex_config(CODEX_SERVER), "unknown"),
    ("codex", codex_config(CODEX_SERVER + 'default_tools_approval_mode = "prompt"'), "asks"),
    ("codex", codex_config(f'approval_policy = "never"\n{CODEX_SERVER}tools.save.approval_mode = "prompt"'), "denied"),
    ("codex", codex_config(CODEX_SERVER + 'tools.save.approval_mode = "approve"'), "allowed"),
    ("codex", codex_config(CODEX_SERVER + 'disabled_tools = ["save"]'), "denied"),
    ("codex", codex_config(CODEX_SERVER + 'enabled_tools = ["search"]'), "denied"),
    ("codex", codex_config(CODEX_SERVER + "enabled = false"), "denied"),
    ("gemini", gemini_server(), "asks"),
    ("gemini", gemini_server({"trust": True}), "allowed"),
    ("gemini", gemini_server({"trust": True}, tools={"confirmationRequired": ["mcp_notes_save"]}), "allowed"),
    ("gemini", gemini_server(tools={"core": ["mcp_notes_save"]}), "allowed"),
    ("gemini", gemini_server(tools={"core": ["mcp_notes_*"]}), "unknown"),
    ("gemini", gemini_server(mcp={"allowed": ["notes"]}), "allowed"),
    ("gemini", gemini_server(mcp={"allowed": ["other"]}), "denied"),
    ("gemini", gemini_server({"trust": True}, tools={"core": ["read_file"]}), "denied"),
    ("gemini", gemini_server({"excludeTools": ["save"]}), "denied"),
    ("gemini", gemini_server({"includeTools": ["search"]}), "denied"),
    ("gemini", in_gemini('toolName = "*"\nmcpName = "notes"'), "denied"),
    ("gemini", in_gemini('toolName = "*"\nmcpName = "other"'), "asks"),
    ("gemini", in_gemini('toolName = "mcp_notes_*"', "allow"), "allowed"),
    ("gemini", in_gemini('toolName = "*"\ntoolAnnotations = {readOnlyHint = true}', "allow"), "unknown"),
    ("gemini", in_gemini('toolName = "mcp_notes_save"\nargsPattern = "secret"'), "unknown"),
    ("copilot", COPILOT | mcp_json(command="notes-mcp", tools=["*"]), "unknown"),
    ("copilot", COPILOT | mcp_json(command="notes-mcp", tools=["search"]), "denied"),
    ("cursor", in_cursor(deny=["Mcp(notes:*)"]), "denied"),
    ("cursor", in_cursor(deny=["Mcp(notes)"], allow=["Mcp(*:*)"]), "unknown"),
    ("cursor", in_cursor(deny=["Mcp(notes:search)"], allow=["Mcp(*:save)"]), "allowed"),
    ("devin", in_devin(), "asks"),
    ("devin", in_devin(deny=["mcp__*"]), "denied"),
    ("devin", in_devin(deny=["mcp__notes"]), "unknown"),
    ("devin", in_devin(ask=["mcp__notes__*"], allow=["mcp__notes__save"]), "allowed"),
]


@pytest.mark.parametrize(("host", "files", "url", "verdict"), FETCHES)
def test_fetch(repo, host, files, url, verdict):
    assert Model(repo(files), host).verdict("fetch", url) == verdict


@pytest.mark.parametrize(("host", "files", "verdict"), CALLS)
def test_call(repo, host, files, verdict):
    assert Model(repo(files), host).verdict("call", TOOL) == verdict


@pytest.mark.parametrize(
    ("host", "files", "fetch", "call"),
    [
        ("claude", in_claude() | subagent(".claude", "tools: Read"), "denied", "denied"),
        ("claude", in_claude() | subagent(".claude", "tools: WebFetch, mcp__notes"), "asks", "asks"),
        ("claude", in_claude() | subagent(".claude", "disallowedTools: mcp__notes__*"), "asks", "denied"),
        ("claude", in_claude() | subagent(".claude", "tools: Read, mcp__*"), "denied", "unknown"),
        ("gemini", gemini_server() | subagent(".gemini", "tools: [read_file]"), "denied", "denied"),
        ("gemini", gemini_server() | subagent(".gemini", "tools: [web_fetch, mcp_notes_*]"), "asks", "asks"),
        ("copilot", subagent(".github", "tools: [read]"), "denied", "denied"),
        ("copilot", subagent(".github", "tools: [web, notes/*]"), "asks", "unknown"),
        ("devin", subagent(".devin", "allowed-tools: [read]"), "denied", "denied"),
        ("devin", subagent(".devin", "allowed-tools: [read, mcp__notes__*]"), "denied", "asks"),
    ],
)
def test_a_subagent_has_only_its_own_tools(repo, host, files, fetch, call):
    model = Model(repo(files), host, actor="reviewer")
    assert (model.verdict("fetch", PAGE), model.verdict("call", TOOL)) == (fetch, call)


def hooks_for(cli, root, host, *question):
    (answer,) = json.loads(cli(root, "can", *question, "--host", host, "--format", "json").out)["answers"]
    return len(answer["hooks"])


@pytest.mark.parametrize(
    ("host", "path", "event", "matcher", "on_fetch", "on_call"),
    [
        ("claude", ".claude/settings.json", "PreToolUse", "WebFetch", 1, 0),
        ("claude", ".claude/settings.json", "PreToolUse", "mcp__my-notes__.*", 0, 1),
        ("claude", ".claude/settings.json", "PreToolUse", "Bash", 0, 0),
        ("codex", ".codex/hooks.json", "PreToolUse", "mcp__my_notes__save", 0, 1),
        ("codex", ".codex/hooks.json", "PreToolUse", ".*", 0, 1),
        ("gemini", ".gemini/settings.json", "BeforeTool", "web_fetch|mcp_my-notes_save", 1, 1),
    ],
)
def test_only_a_hook_for_that_tool_is_a_guard(repo, cli, host, path, event, matcher, on_fetch, on_call):
    root = repo({path: Json({"hooks": events(event, matcher, command="policy-check")})})
    assert hooks_for(cli, root, host, "fetch", PAGE) == on_fetch
    assert hooks_for(cli, root, host, "call", "my-notes/save") == on_call


@pytest.mark.parametrize(
    "question",
    [
        *(
            ("fetch", url)
            for url in ("example.com", "file:///a", "https://", "https://a.test:x", "https://[a", "https://a\\@b")
        ),
        *(("call", tool) for tool in ("notes", "notes/", "/save", "notes/*", "mcp__notes__save", PAGE)),
    ],
)
def test_a_bad_target_is_refused_with_an_example(repo, cli, question):
    result = cli(repo(in_claude()), "can", *question)
    assert result.code == 2
    assert "such as" in result.err


EMPTY = {
    "claude": in_claude(),
    "codex": codex_config(CODEX_SERVER + 'disabled_tools = ["drop"]'),
    "gemini": gemini.settings(**NOTES_SERVER),
    "cursor": in_cursor(),
    "devin": in_devin(),
}


@pytest.mark.parametrize("wanted", ["denied", "allowed"])
@pytest.mark.parametrize(
    ("action", "target", "neighbour"),
    [("fetch", PAGE, "https://docs.example.com.a.test/"), ("call", TOOL, "notes/save_all")],
)
@pytest.mark.parametrize("host", EMPTY)
def test_the_proposed_rule_changes_that_answer_alone(repo, host, action, target, neighbour, wanted):
    root = repo(EMPTY[host])
    before = Model(root, host)
    untouched = before.verdict(action, neighbour)
    proposal = before.propose(action, target, wanted)
    if (host, action, wanted) == ("codex", "fetch", "allowed"):
        assert "no fetch tool" in proposal
        return
    before.apply(proposal)
    after = Model(root, host)
    assert after.verdict(action, target) == wanted
    # Codex can only turn off all of its web search.
    assert after.verdict(action, neighbour) == ("denied" if (host, action) == ("codex", "fetch") else untouched)


@pytest.mark.parametrize(("action", "target"), [("fetch", PAGE), ("write", "src/a.py")])
def test_a_gemini_rule_holds_everywhere_only_outside_auto_edit_mode(repo, action, target):
    mode = gemini.settings(policyPaths=[".gemini/policies"], general={"defaultApprovalMode": "auto_edit"})
    root = repo(in_gemini('toolName = "*"\nargsPattern = "docs|src"') | mode)
    before = Model(root, "gemini")
    assert before.verdict(action, target) == "unknown"
    before.apply(before.propose(action, target, "denied"))
    assert Model(root, "gemini").verdict(action, target) == "denied"
