"""What a host ends up with: skills and their tools, subagents, hooks, servers, and what does not load."""

from collections.abc import Callable, Sequence
from functools import partial
from typing import NamedTuple

from engram_lint.analysis.access import STATES, access
from engram_lint.analysis.calls import Call, CallFinder
from engram_lint.analysis.clashes import clashes_in
from engram_lint.analysis.cuts import KeptFile, first_lost, kept_bytes
from engram_lint.analysis.holdings.record import Holding
from engram_lint.analysis.holdings.settings import powers_in_settings
from engram_lint.analysis.summaries import server_address, server_target
from engram_lint.loading.handlers import matcher_text
from engram_lint.model import Hook, McpServer, Permission, Scope, Setup, Skill, Standing, Subagent
from engram_lint.model.permissions import Mode
from engram_lint.repository import Source
from engram_lint.repository.paths import shown_path
from engram_lint.syntax.document import Node
from engram_lint.text import secrets
from engram_lint.views.losses import losses_of, why_idle
from engram_lint.views.places import View, at


class Selection(NamedTuple):
    """What the user has asked to see."""

    covers: Callable[[Source], bool]
    # Folders where an agent may be started. All that it gets from their parents is shown too.
    folders: Sequence[str]
    # Whether to show skills that lie where the host does not look, as they would be once installed.
    with_loose: bool

    def shows(self, setup: Setup, source: Source, scope: Scope | None = None) -> bool:
        if setup.standing.get(source) is Standing.LOOSE and not self.with_loose:
            return False
        is_inherited = scope is not None and any(setup.reaches(source, scope, folder) for folder in self.folders)
        return is_inherited or self.covers(source)


def inspect_host(setup: Setup, selection: Selection) -> View:
    shows = partial(selection.shows, setup)
    outnamed = {clash.loser for clash in clashes_in(setup)}
    skills = [skill for skill in setup.skills if skill.loaded and shows(skill.source, skill.scope)]
    skills.sort(key=lambda skill: (skill.name, skill.source.path))
    subagents = [
        subagent
        for subagent in setup.subagents
        if subagent.loaded and subagent.fields and shows(subagent.fields.source, subagent.scope)
    ]
    events = list(setup.host.hooks.events)
    hooks = [hook for hook in setup.hooks if hook.fires and shows(hook.handler.source, hook.scope)]
    hooks.sort(key=lambda hook: events.index(hook.event))
    servers = [server for server in setup.servers if server.loaded and not why_idle(setup, server)]
    instructions = [
        entry for entry in kept_bytes(setup) if _arrives(entry) and shows(entry.file.source, entry.file.scope)
    ]
    modes = [_mode(mode) for mode in setup.modes if shows(mode.node.source, mode.scope)]
    scopes = {file.root.source: file.scope for file in setup.settings}
    modes += [_setting(each) for each in powers_in_settings(setup).values() if shows(each.source, scopes[each.source])]
    finder = CallFinder(setup)
    return {
        "host": setup.host.id,
        "modes": modes,
        "skills": [_skill(setup, skill, finder) for skill in skills if skill not in outnamed],
        "profiles": [_subagent(subagent) for subagent in subagents if subagent not in outnamed],
        "permissions": [
            _rule(rule) for rule in setup.permissions if rule.tools and shows(rule.node.source, rule.scope)
        ],
        "hooks": [_hook(hook) for hook in hooks],
        "mcp_servers": [_server(setup, server) for server in servers if shows(server.node.source, server.scope)],
        "instructions": [shown_path(entry.file.source.path) for entry in instructions],
        "instruction_files": [_instruction_file(entry) for entry in instructions],
        "not_loaded": [
            {"at": at(loss.place), "reason": loss.reason} for loss in losses_of(setup) if shows(loss.place.source)
        ],
    }


def _arrives(entry: KeptFile) -> bool:
    return entry.kept > 0 or entry.file.source.size == 0


def _setting(holding: Holding) -> View:
    return {"name": secrets.mask(holding.key.name), "value": holding.state, "minor": True, "at": at(holding.place)}


def _mode(mode: Mode) -> View:
    return {
        "name": secrets.mask(mode.name),
        "value": secrets.mask(mode.value),
        "minor": mode.is_minor,
        "at": at(mode.node),
    }


def _model_name(node: Node | None) -> str | None:
    return node.text if node and node.text else None


def _skill(setup: Setup, skill: Skill, finder: CallFinder) -> View:
    subagent = setup.subagent_of(skill)
    subagent_found = None
    if skill.subagent:
        subagent_found = subagent is not None and subagent.loaded
    own = [rule for rule in skill.permissions if skill.permissions_apply and rule.tools]
    calls = {call.name: call for call in finder.calls_of(skill)}
    return {
        "command": setup.host.skills.sigil + skill.name,
        "path": shown_path(skill.source.path),
        "invoked_by": [who for who, can in (("user", skill.by_user), ("model", skill.by_model)) if can],
        "invocation_decided_by": at(skill.invocation),
        "runs": "subagent" if skill.subagent else "inline",
        "profile": skill.subagent,
        "profile_found": subagent_found,
        "runs_decided_by": at(skill.delegation),
        "model": _model_name(skill.model or (subagent.model if subagent else None)),
        "tools": _tools(setup, skill, own),
        "rules": [_rule(rule) for rule in own if not rule.is_blanket or rule.tools == ("mcp",)],
        "calls": [_call(setup, skill, call) for call in calls.values()],
    }


def _tools(setup: Setup, skill: Skill, own: list[Permission]) -> list[View]:
    """The host's main tools, and any other that the skill names as a whole."""
    named = [tool for rule in own if rule.is_blanket for tool in rule.tools if tool in setup.host.tools.names]
    views = []
    for tool in dict.fromkeys([*setup.host.tools.shown, *named]):
        found = access(setup, skill, tool)
        views.append({"tool": tool, "state": found.state, "decided_by": at(found.origin)})
    return views


def _call(setup: Setup, caller: Skill, call: Call) -> View:
    return {
        "command": setup.host.skills.sigil + call.name,
        "path": shown_path(call.target.source.path),
        "can_invoke": call.target.by_model and call.target.loaded and not call.by_display_name,
        "profile": None if caller.calls_run_inline else call.target.subagent,
    }


def _rule(rule: Permission) -> View:
    return {"rule": secrets.mask(rule.text), "state": STATES[rule.verdict], "decided_by": at(rule.node)}


def _subagent(subagent: Subagent) -> View:
    return {
        "name": subagent.name,
        "at": at(subagent.place),
        "model": _model_name(subagent.model),
        "tools": None if subagent.tools is None else sorted(subagent.tools - subagent.removed),
        "without": sorted(subagent.removed),
    }


def _hook(hook: Hook) -> View:
    matcher = matcher_text(hook.matcher)
    return {
        "event": hook.event,
        "matcher": matcher if matcher and hook.matching.state != "ignored" else "*",
        "type": hook.kind,
        "runs": hook.masked_summary,
        "only_in": hook.owner or hook.scope.plugin or None,
        "at": at(hook.handler),
    }


def _server(setup: Setup, server: McpServer) -> View:
    approvals = {"*": setup.host.mcp.default_approval} | {tool: mode.text for tool, mode in server.approvals.items()}
    return {
        "name": f"{server.scope.plugin}:{server.name}" if server.scope.plugin else server.name,
        "transport": server.transport,
        "target": server_address(server),
        "command": server_target(server) if server.transport == "stdio" else None,
        "approval": approvals,
        "at": at(server.node),
    }


def _instruction_file(entry: KeptFile) -> View:
    file = entry.file
    return {
        "path": shown_path(file.source.path),
        "loads": "always" if file.scope else "on demand",
        "paths": list(file.paths),
        "cut_at_line": first_lost(file.source, entry.kept).line if entry.kept < file.source.size else None,
    }
