"""Seeded rules for fetches and MCP calls. Each server is the stand-in, and each fetch ends at the mock."""

import json
import random

from tests.builders import Json

from .generated_permissions import Trial
from .verdicts import Call

SERVERS = ["notes", "my-notes", "docs", "docs2", "wiki", "team_db"]
# The first says that it is read-only.
TOOLS = ["search", "engram_commit"]
CALLS = [Call("call", f"{server}/{tool}") for server in SERVERS for tool in TOOLS]
STAND_IN = {"command": "notes-mcp"}

URLS = [
    *("https://app.test/", "https://APP.test./a", "https://app.test:3000/a", "https://docs.app.test/a"),
    *("https://a.docs.app.test/", "https://other.test/?app.test", "https://myapp.test/", "http://other.test/a"),
]
DOMAINS = ["app.test", "*.app.test", "Docs.app.test", "app.test:3000", "other.test", "*.docs.app.test", "myapp.test"]
CLAUDE_FORMS = ["mcp__{0}", "mcp__{0}__*", "mcp__{0}__{1}", "mcp__{0}__{1}", "mcp__{0}__sea*", "mcp__*s__{1}"]


def for_claude(seed):
    chance = random.Random(seed)
    permissions = {"defaultMode": ["default", "acceptEdits", "dontAsk"][seed % 3]}
    for name, count in (("allow", 4), ("ask", 1), ("deny", 2)):
        forms = chance.sample(CLAUDE_FORMS, count)
        permissions[name] = [form.format(chance.choice(SERVERS), chance.choice(TOOLS)) for form in forms]
        permissions[name] += [f"WebFetch(domain:{domain})" for domain in chance.sample(DOMAINS, count)]
    if seed % 4 == 1:
        permissions[chance.choice(["allow", "ask", "deny"])].append(chance.choice(["WebFetch", "WebFetch(domain:*)"]))
    # Otherwise Claude Code asks its vendor about each domain.
    settings = {"permissions": permissions, "skipWebFetchPreflight": True}
    settings["disabledMcpjsonServers"] = [chance.choice(SERVERS)]
    files = {".mcp.json": Json({"mcpServers": dict.fromkeys([*SERVERS, "a.b"], STAND_IN)})}
    if seed % 3 == 1:
        settings["agent"] = "lead"
        key = ["disallowedTools", "tools"][seed % 2]
        fields = f"{key}: Read, WebFetch, mcp__notes, mcp__docs__*, mcp__wiki__search"
        files[".claude/agents/lead.md"] = f"---\nname: lead\ndescription: Leads\n{fields}\n---\nLead.\n"
    permissions["allow"].append("mcp__a_b__search")
    calls = [*(Call("fetch", url) for url in URLS), *CALLS, Call("call", "a.b/search")]
    return Trial(files | {".claude/settings.json": Json(settings)}, calls)


CODEX_SETTINGS = [
    'default_tools_approval_mode = "approve"\ntools.search.approval_mode = "prompt"',
    'default_tools_approval_mode = "prompt"\ntools.engram_commit.approval_mode = "approve"',
    'default_tools_approval_mode = "prompt"\ndisabled_tools = ["search"]',
    'default_tools_approval_mode = "approve"\nenabled_tools = ["search"]',
    'default_tools_approval_mode = "prompt"\nenabled_tools = []',
    'default_tools_approval_mode = "writes"',
    "enabled = false",
]


def for_codex(seed):
    chance = random.Random(seed)
    lines = [
        f'sandbox_mode = "{["workspace-write", "danger-full-access"][seed % 2]}"',
        f'approval_policy = "{"never" if seed % 4 > 1 else "on-request"}"',
        f'web_search = "{["disabled", "cached"][seed % 3 == 1]}"',
    ]
    for server, settings in zip(SERVERS, chance.sample(CODEX_SETTINGS, len(SERVERS)), strict=True):
        lines.append(f'[mcp_servers.{server}]\ncommand = "notes-mcp"\n{settings}')
    return Trial({".codex/config.toml": "\n".join(lines) + "\n"}, [Call("fetch", URLS[0]), *CALLS])


GEMINI_SERVERS = [{}, {}, {"trust": True}, {"trust": True}, {"excludeTools": ["search"]}, {"includeTools": ["search"]}]
GEMINI_FORMS = [
    'mcpName = "{0}"\ntoolName = "{1}"',
    'mcpName = "{0}"\ntoolName = "*"',
    'mcpName = "*"\ntoolName = "{1}"',
    'toolName = "mcp_{0}_*"',
    'toolName = "mcp_{0}_{1}"',
    'toolName = "{1}"',
]
LOOPBACK_URLS = [f"http://{host}/{page}" for host in ("localhost", "LOCALHOST", "127.0.0.1") for page in ("a", "b")]
# The first is what --fix writes to deny a domain.
ADDRESS_PATTERNS = [r"(?i)[/@]localhost\.?[^\w.-]", "localhost", r"127\.0\.0\.1", r"/a\b"]


def for_gemini(seed):
    chance = random.Random(seed)
    subjects = [form.format(chance.choice(SERVERS), chance.choice(TOOLS)) for form in GEMINI_FORMS]
    patterns = [ADDRESS_PATTERNS[0], chance.choice(ADDRESS_PATTERNS[1:])]
    subjects += [f"toolName = 'web_fetch'\nargsPattern = '{pattern}'" for pattern in patterns]
    # These lie between the places that the settings' own lists have.
    priorities = chance.sample([50, 60, 150, 160, 220, 230, 500, 600], len(subjects))
    rules = [
        f'[[rule]]\n{subject}\ndecision = "{chance.choice(["allow", "ask_user", "deny"])}"\npriority = {priority}\n'
        for subject, priority in zip(subjects, priorities, strict=True)
    ]
    servers = zip(SERVERS, chance.sample(GEMINI_SERVERS, len(SERVERS)), strict=True)
    settings = {"policyPaths": ["{root}/rules.toml"], "mcpServers": {name: STAND_IN | more for name, more in servers}}
    settings |= [
        {"tools": {"exclude": ["mcp_wiki_search"], "allowed": ["mcp_docs_*"]}, "mcp": {"excluded": ["docs2"]}},
        {"mcp": {"allowed": SERVERS[:4]}, "general": {"defaultApprovalMode": "auto_edit"}},
        {"tools": {"core": ["read_file", "mcp_notes_search", "mcp_docs_*"]}},
        {"tools": {"exclude": ["search", "web_fetch"]}},
    ][seed % 4]
    files = {".gemini/settings.json": json.dumps(settings), "rules.toml": "".join(rules)}
    return Trial(files, [*(Call("fetch", url) for url in LOOPBACK_URLS), *CALLS])


def for_copilot(seed):
    chance = random.Random(seed)
    lists = chance.sample([["*"], ["search"], ["engram_commit"], ["other"], [], TOOLS], len(SERVERS))
    servers = {name: STAND_IN | {"tools": tools} for name, tools in zip(SERVERS, lists, strict=True)}
    settings = {"disabledMcpServers": [chance.choice(SERVERS)]}
    return Trial({".mcp.json": Json({"mcpServers": servers}), ".github/copilot/settings.json": Json(settings)}, CALLS)
