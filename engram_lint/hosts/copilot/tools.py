"""The names in an agent's tools and a skill's allowed-tools, and what Copilot CLI makes of each."""

import re
from typing import NamedTuple

from engram_lint.loading.loader import Loader, one_or_many
from engram_lint.loading.vocabulary import role_of
from engram_lint.model import Defect, Excuse, RuleId
from engram_lint.syntax import edits
from engram_lint.syntax.document import Node
from engram_lint.text.wording import did_you_mean, quote

# The CLI's own names, its aliases, and VS Code's and Claude Code's names, in lower case.
_NAMES_BY_GRANT = {
    "view": "read view readfile read/readfile",
    "create edit": "edit write multiedit notebookedit",
    "edit": "editfiles edit/editfiles",
    "create": "create createfile edit/createfile",
    "grep glob": "search codebase search/codebase",
    "grep": "grep search/textsearch",
    "glob": "glob",
    "bash": "execute shell bash runcommands runinterminal execute/runinterminal runcommands/runinterminal",
    "task": "agent task custom-agent runsubagent agent/runsubagent",
    "skill": "skill",
    "web_fetch": "web fetch webfetch web_fetch web/fetch",
    "": "todo changes usages problems read/problems search/changes search/usages",
}
GRANTS = {name: frozenset(grant.split()) for grant, names in _NAMES_BY_GRANT.items() for name in names.split()}

_ALIAS_BY_ROLE = {"shell": "execute", "read": "read", "edit": "edit", "write": "edit", "grep": "search"}
# What VS Code's tools are called in a request to the model. Models write these into tool lists.
_INTERNAL_NAMES = {"run_in_terminal": "shell", "replace_string_in_file": "edit", "insert_edit_into_file": "edit"}
_LEFT_OUT = "gives the agent no tool for it"


class Entry(NamedTuple):
    node: Node
    name: str


def entries_of(field: Node | None) -> list[Entry]:
    """A list's items, or the pieces of a text between its commas."""
    if field is None or not isinstance(field.value, str):
        return [Entry(node, node.text.strip()) for node in one_or_many(field)]
    pieces = re.findall(r"(?:\([^()]*+\)|[^,])++", field.text)
    return [Entry(field, piece.strip()) for piece in pieces if piece.strip()]


def granted_by(entries: list[Entry]) -> frozenset[str] | None:
    """The CLI's tools that a list gives. None for all."""
    granted: set[str] = set()
    for entry in entries:
        if entry.name == "*":
            return None
        granted |= GRANTS.get(entry.name.lower(), frozenset())
    return frozenset(granted)


def report_dead_entries(loader: Loader, entries: list[Entry], granted: frozenset[str]) -> None:
    """Extensions and servers add names, so only a name of a form that never works is a warning."""
    for entry in entries:
        if entry.name.lower() not in GRANTS and (defect := _dead_entry(entry, granted)):
            loader.record(RuleId.UNKNOWN_TOOL, defect)


def split_by_spaces(entry: Entry) -> Defect | None:
    name, place = entry.name, entry.node.part(entry.name)
    words = re.findall(r"(?:\([^()]*+\)|\S)++", name)
    if sum(word.lower() in GRANTS for word in words) > 1:
        fix = None
        if entry.node.path[-1] == "tools":
            fix = edits.replace_part(entry.node, name, ", ".join(words), safe=False)
        fault = f"the tools in {quote(name)} are separated by spaces"
        return Defect(place, fault, "reads them as one unknown name", "List each name, with commas between", fix=fix)
    return None


def _dead_entry(entry: Entry, granted: frozenset[str]) -> Defect | None:
    name, place = entry.name, entry.node.part(entry.name)
    if defect := split_by_spaces(entry):
        return defect
    if pattern := re.fullmatch(r"(\w+)\(.*\)", name):
        if GRANTS.get(pattern[1].lower(), frozenset()) <= granted:
            return None
        advice = f"Write {pattern[1]} for the whole tool, and narrow it with a preToolUse hook"
        return Defect(place, f"tools takes whole tools, not {quote(name)}", _LEFT_OUT, advice)
    if mcp := re.fullmatch(r"mcp__(.+?)(?:__(.+))?", name):
        meant = f"{mcp[1]}/{mcp[2] or '*'}"
        return Defect(place, f"{quote(name)} is Claude Code's name for an MCP tool", _LEFT_OUT, f"Add {quote(meant)}")
    alias = _ALIAS_BY_ROLE.get(_INTERNAL_NAMES.get(name) or role_of(name) or "")
    if alias and GRANTS[alias].isdisjoint(granted):
        return Defect(
            place, f"no built-in tool is called {quote(name)}", _LEFT_OUT, did_you_mean(alias), Excuse.MAY_BE_ELSEWHERE
        )
    return None
