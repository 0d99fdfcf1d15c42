"""What only VS Code reads: prompt files, and the handoffs and subagents of a custom agent. All name agents."""

import posixpath
import re
from typing import NamedTuple

from engram_lint.hosts.copilot import tools
from engram_lint.hosts.copilot.formats import FRONTMATTER, LENIENT_JSON, is_guest
from engram_lint.hosts.copilot.subagents import file_name_of
from engram_lint.loading.loader import Loader
from engram_lint.model import Defect, Related, RuleId, Scope
from engram_lint.repository import Source
from engram_lint.syntax import edits
from engram_lint.syntax.document import Node, Obstacle, first_line
from engram_lint.syntax.frontmatter import read_frontmatter
from engram_lint.syntax.json_file import read_json
from engram_lint.text.wording import closest, did_you_mean, listed, quote

# In lower case: some come from an extension, which has changed their spelling.
_BUILT_IN = ("agent", "ask", "edit", "plan", "explore", "*")
_FOLDER_SETTINGS = ("chat.agentFilesLocations", "chat.modeFilesLocations")
_HANDOFF_KEYS = ("label", "agent", "prompt")


class _Agent(NamedTuple):
    name: str
    file_name: str
    source: Source


def load(loader: Loader) -> None:
    for scope, home in loader.survey.homes(".github"):
        agents = _agents(loader, scope)
        for path in loader.repository.walk(f"{home}/prompts"):
            if path.endswith(".prompt.md"):
                _check_prompt(loader, path, agents)
        for subagent in loader.setup.subagents:
            if subagent.scope == scope and subagent.fields and not is_guest(loader, subagent.fields.source):
                _check_handoffs(loader, subagent.fields, agents)
                for node in subagent.fields.elements("agents"):
                    _check_name(loader, node, agents, "cannot delegate to it")


def _agents(loader: Loader, scope: Scope) -> list[_Agent]:
    """VS Code keeps files that the CLI refuses, and looks in more folders."""
    repository = loader.repository
    folders = [f"{scope.base}/{name}" for name in (".github/agents", ".github/chatmodes", ".claude/agents")]
    settings = read_json(repository.read(f"{scope.base}/.vscode/settings.json"), LENIENT_JSON).root
    for key in _FOLDER_SETTINGS:
        folders += [posixpath.normpath(f"{scope.base}/{member.key}") for member in settings.members(key)]
    sources = [subagent.fields.source for subagent in loader.setup.subagents_for(scope) if subagent.fields]
    for folder in folders:
        sources += [repository.read(path) for path in repository.walk(folder) if path.endswith(".md")]
    return [_agent_in(source) for source in dict.fromkeys(sources)]


def _agent_in(source: Source) -> _Agent:
    document = read_frontmatter(source, FRONTMATTER)
    name = document.root.text_at("name")
    if document.problem and (line := re.search(r"(?m)^name:(.*)", source.text[:4000])):
        name = line[1].strip(" \t\r\"'")
    file_name = file_name_of(source.path).removesuffix(".chatmode")
    return _Agent(name or file_name, file_name, source)


def _check_prompt(loader: Loader, path: str, agents: list[_Agent]) -> None:
    document = read_frontmatter(loader.open(path), FRONTMATTER)
    # VS Code's YAML parser forgives much, and what it makes of the rest is not known.
    if document.problem and document.problem.obstacle is Obstacle.SYNTAX:
        return
    if not loader.parses(document, "does not apply the prompt's fields", "warning"):
        return
    loader.check(document.root, "copilot/prompt", "ignores it")
    if node := document.root.first_of(("agent", "mode")):
        _check_name(loader, node, agents, "runs the prompt in whichever agent is selected")
    _check_tools(loader, document.root)


def _check_tools(loader: Loader, fields: Node) -> None:
    for entry in tools.entries_of(fields.get("tools")):
        if defect := tools.split_by_spaces(entry):
            loader.record(RuleId.UNKNOWN_TOOL, defect)
    allowed = fields.first_of(("allowed-tools", "allowedTools", "allowed_tools"))
    if allowed and allowed.value and allowed.value not in ("*", ["*"]) and not fields.get("tools"):
        fault = f"a prompt is limited by tools, not by {allowed.key}"
        advice = "Rename the key to tools, and list VS Code's tools in it"
        defect = Defect(allowed.key_place, fault, "runs it with all of the agent's tools", advice, "warning")
        loader.record(RuleId.RESTRICTION_IGNORED, defect)


def _check_handoffs(loader: Loader, fields: Node, agents: list[_Agent]) -> None:
    for handoff in fields.elements("handoffs"):
        missing = [key for key in _HANDOFF_KEYS if handoff.get(key) is None]
        if missing:
            advice = f"Give it the keys {listed(_HANDOFF_KEYS)}"
            defect = Defect(
                handoff.key_place, f"this handoff has no {listed(missing, 'or')}", "drops it", advice, "warning"
            )
            loader.record(RuleId.MISSING_KEY, defect, voids=True)
        elif target := handoff.get("agent"):
            _check_name(loader, target, agents, "cannot switch to it")


def _check_name(loader: Loader, node: Node, agents: list[_Agent], effect: str) -> None:
    name = node.text
    by_name = {agent.name: agent for agent in agents}
    if not name or name in by_name or name.lower() in _BUILT_IN or name in loader.setup.known_agents or ":" in name:
        return
    fault = f"no agent is called {quote(name)}"
    meant = next((agent for agent in agents if agent.file_name == name), None)
    if meant:
        fault += f", since the name field of {loader.repository.relative(meant.source.path)} replaces its file name"
    else:
        meant = by_name.get(closest(name, by_name) or "")
    advice = "Add it to .github/agents, or list it in known-agents if it is defined elsewhere"
    defect = Defect(node.place, fault, effect, advice)
    if meant:
        defect = defect._replace(
            advice=did_you_mean(meant.name),
            fix=edits.set_value(node, meant.name, safe=False),
            related=(Related(first_line(meant.source), "this agent"),),
        )
    loader.record(RuleId.UNKNOWN_AGENT_PROFILE, defect)
