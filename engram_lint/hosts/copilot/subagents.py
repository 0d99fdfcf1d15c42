"""Copilot's custom agents, and Claude Code's subagents, which it reads too."""

import posixpath
import re

from engram_lint.hosts.copilot import facts, hook_files, hooks, mcp, tools
from engram_lint.hosts.copilot.formats import FRONTMATTER, fields_load, is_guest
from engram_lint.hosts.copilot.roots import Root, claude_roots, own_roots
from engram_lint.loading.loader import Loader
from engram_lint.model import Defect, Excuse, Grade, Hook, RuleId, Scope, Standing, Subagent
from engram_lint.syntax import edits
from engram_lint.syntax.document import Node, first_line
from engram_lint.syntax.frontmatter import Frontmatter, read_frontmatter
from engram_lint.text.wording import listed, quote

_LOSS = "does not load this agent"
_BUILT_IN = ("general-purpose", "explore", "task", "code-review", "research", "security-review")
_CLAUDE_KEYS = ("permissionMode", "mcpServers", "maxTurns")


def file_name_of(path: str) -> str:
    return re.sub(r"(?:\.agent)?\.md$", "", posixpath.basename(path))


def load(loader: Loader) -> None:
    loader.setup.subagents += [Subagent(name) for name in _BUILT_IN]
    # The first root wins a name: projects keep a copy of an agent for each host on purpose.
    taken: dict[Scope, set[str]] = {}
    for root in own_roots(loader, "agents", "agentDirectories") + claude_roots(loader, "agents"):
        earlier = frozenset(taken.setdefault(root.scope, set()))
        for path in loader.repository.walk(root.path, enter=lambda name: not name.startswith(".")):
            if not path.endswith(".md") or file_name_of(path) in earlier or not _is_meant_as_agent(loader, path, root):
                continue
            subagent = _read(loader, path, root)
            loader.setup.subagents.append(subagent)
            if subagent.loaded:
                taken[root.scope].add(subagent.file_name)


def _is_meant_as_agent(loader: Loader, path: str, root: Root) -> bool:
    """A README or a guide fails to load too, and harms no agent."""
    repository = loader.repository
    if loader.has_read(path) or repository.is_file(f"{path.removesuffix('.md')}.agent.md"):
        return False
    document = read_frontmatter(repository.read(path), FRONTMATTER)
    if path.endswith(".agent.md") or document.problem:
        return True
    signs = (
        ("description", "tools") if path.count("/", len(root.path)) > 1 else ("name", "description", "tools", "model")
    )
    return document.root.first_of(signs) is not None


def _read(loader: Loader, path: str, root: Root) -> Subagent:
    document = read_frontmatter(loader.open(path, root.standing), FRONTMATTER)
    fields = document.root
    default_name = posixpath.join(posixpath.dirname(path), file_name_of(path))[len(root.path) + 1 :].replace("/", "--")
    subagent = Subagent(fields.text_at("name") or default_name, root.scope, fields, False, file_name_of(path))
    # An agent that is meant for VS Code alone loses nothing in the CLI.
    is_for_editor = re.search(r"""(?m)^target:[ "']*vscode""", document.source.text[:4000])
    # A plain file in a subfolder may be a step that an agent reads, whatever fields it has.
    may_be_a_step = "--" in default_name and not path.endswith(".agent.md") and not fields.get("description")
    severity: Grade = Excuse.MAY_BE_MEANT if is_for_editor or (may_be_a_step and not document.problem) else "warning"
    if not fields_load(loader, document, "copilot/agent", _LOSS, severity):
        return subagent
    own_hooks = _hooks(loader, fields, root.scope)
    if own_hooks is None:
        return subagent
    subagent.loaded = True
    subagent.model = fields.get("model")
    subagent.preloads = [(node.text, node) for node in fields.elements("skills")]
    for hook in own_hooks:
        hook.owner = subagent.name
        hook_files.apply_settings(loader, hook)
        loader.setup.hooks.append(hook)
    mcp.add_servers(loader, fields.members("mcp-servers"), root.scope)
    _read_tools(loader, subagent, fields)
    _report_other_hosts_keys(loader, subagent, fields)
    if root.standing is Standing.OWN and not is_for_editor:
        _report_long_body(loader, document)
    return subagent


def _hooks(loader: Loader, fields: Node, scope: Scope) -> list[Hook] | None:
    """Only here does an unknown event cost more than its own hooks."""
    for event in fields.members("hooks"):
        if event.key not in loader.host.hooks.events:
            severity: Grade = Excuse.FOR_ANOTHER_HOST if is_guest(loader, fields.source) else "warning"
            fault = f"{quote(event.key)} is not one of Copilot's events"
            defect = Defect(event.key_place, fault, _LOSS, "Remove it, or use an event such as preToolUse", severity)
            loader.record(RuleId.HOOK_UNKNOWN_EVENT, defect, voids=True)
            return None
    return hooks.read_inline(loader, fields, scope, _LOSS)


def _read_tools(loader: Loader, subagent: Subagent, fields: Node) -> None:
    field = fields.get("tools")
    if field is None:
        return
    entries = tools.entries_of(field)
    subagent.tools = tools.granted_by(entries)
    if subagent.tools is not None:
        subagent.restriction = field
        tools.report_dead_entries(loader, entries, subagent.tools)


def _report_other_hosts_keys(loader: Loader, subagent: Subagent, fields: Node) -> None:
    allowed = fields.first_of(("allowed-tools", "allowedTools", "allowed_tools"))
    if allowed and allowed.value not in ("*", ["*"]) and not fields.get("tools"):
        fault = f"an agent is limited by tools, not by {allowed.key}"
        fix = edits.rename_key(allowed, "tools", safe=False)
        defect = Defect(allowed.key_place, fault, "gives it every tool", "Rename the key to tools", "warning", fix)
        loader.record(RuleId.RESTRICTION_IGNORED, defect._replace(actor=loader.host.title))
    if denied := fields.first_of(("disallowedTools", "disallowed-tools")):
        meant_away = tools.granted_by(tools.entries_of(denied)) or frozenset()
        if kept := sorted(filter(subagent.has, meant_away)):
            effect = f"ignores it, so the agent still has {listed(kept)}"
            advice = "List in tools only what it may use"
            defect = Defect(denied.key_place, f"{denied.key} is Claude Code's key", effect, advice, "warning")
            loader.record(RuleId.RESTRICTION_IGNORED, defect)
    for key in _CLAUDE_KEYS:
        if node := fields.get(key):
            defect = Defect(
                node.key_place,
                f"{key} is Claude Code's key",
                "ignores it",
                "Do not rely on it there",
                Excuse.FOR_ANOTHER_HOST,
            )
            loader.record(RuleId.IGNORED_KEY, defect)


def _report_long_body(loader: Loader, document: Frontmatter) -> None:
    length = len(document.source.text[document.body_start :].strip())
    if length <= facts.CLOUD_AGENT_CHARACTERS:
        return
    defect = Defect(
        first_line(document.source),
        f"the prompt has {length:,} characters, more than {facts.CLOUD_AGENT_CHARACTERS:,}",
        "refuses this agent",
        "Move material into files that it links to",
        "warning" if document.root.value_at("target") == "github-copilot" else Excuse.UNVERIFIED,
        actor=facts.CLOUD,
        amount=length,
    )
    loader.record(RuleId.FILE_TOO_LARGE, defect)
