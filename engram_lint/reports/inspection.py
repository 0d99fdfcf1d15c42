"""`inspect` as text."""

from collections import defaultdict
from collections.abc import Iterable, Iterator

from engram_lint.hosts import HOSTS
from engram_lint.reports import skill_listing
from engram_lint.reports.tables import Row, clean, rule_rows, table, where
from engram_lint.reports.terminal import Terminal
from engram_lint.reports.text import safe_path
from engram_lint.text.wording import counted
from engram_lint.views.places import View

_LONGEST_COMMAND = 160
# Even in a pipe, a list of hundreds of names is read by a person.
_WIDTH_IN_A_PIPE = 120
_NOUNS = {
    "skills": "skill",
    "profiles": "subagent",
    "permissions": "permission rule",
    "hooks": "hook",
    "mcp_servers": "MCP server",
    "instructions": "instruction file",
}


def as_text(hosts: list[View], terminal: Terminal, *, fold: bool) -> str:
    """`fold` lists skills and subagents that have only defaults by name alone."""
    terminal = terminal._replace(width=terminal.width or _WIDTH_IN_A_PIPE)
    summaries = [Row(HOSTS[view["host"]].title, _summary(view), colour="bold") for view in hosts]
    lines = list(table(summaries, terminal, ""))
    for view in hosts:
        lines += ["", terminal.paint(HOSTS[view["host"]].title, "bold", "cyan")]
        for title, body in _sections(view, terminal, fold).items():
            if body:
                lines += ["", f"  {terminal.paint(title, 'bold')}", *body]
    return "".join(f"{line}\n" for line in lines)


def _summary(view: View) -> str:
    held = [counted(len(view[key]), noun) for key, noun in _NOUNS.items() if view[key]]
    parts = [", ".join(held)] if held else []
    parts += [f"{mode['name']} {mode['value']}" for mode in view["modes"] if not mode["minor"]]
    if view["not_loaded"]:
        parts.append(f"{len(view['not_loaded']):,} not loaded")
    return "; ".join(parts) or counted(len(view["modes"]), "setting")


def _sections(view: View, terminal: Terminal, fold: bool) -> dict[str, list[str]]:
    def rows(found: Iterable[Row]) -> list[str]:
        return list(table(list(found), terminal, "    "))

    return {
        "Sandbox and approvals": rows(Row(mode["name"], mode["value"], where(mode["at"])) for mode in view["modes"]),
        "Permissions": rows(rule_rows(view["permissions"], "rule")),
        "Hooks": rows(map(_hook, view["hooks"])),
        "MCP servers": rows(map(_server, view["mcp_servers"])),
        "Instructions": rows(_instructions(view["instruction_files"])),
        "Subagents": rows(_subagents(view["profiles"], fold)),
        "Skills": skill_listing.lines(view["skills"], terminal, fold=fold),
        "Found, but not loaded": list(_losses(view["not_loaded"], terminal)),
    }


def _subagents(subagents: list[View], fold: bool) -> Iterator[Row]:
    unrestricted = []
    for subagent in subagents:
        if fold and len(subagents) > 1 and subagent["tools"] is None and not subagent["without"]:
            unrestricted.append(subagent["name"])
        else:
            yield _subagent(subagent)
    if unrestricted:
        yield Row("with every tool", ", ".join(unrestricted))


def _subagent(subagent: View) -> Row:
    if subagent["tools"] is not None:
        text = ", ".join(subagent["tools"]) or "no tools"
    elif subagent["without"]:
        text = f"every tool but {', '.join(subagent['without'])}"
    else:
        text = "every tool"
    if subagent["model"]:
        text += f"; on {subagent['model']}"
    return Row(subagent["name"], text, where(subagent["at"]))


def _hook(hook: View) -> Row:
    text = hook["runs"]
    if len(text) > _LONGEST_COMMAND:
        text = text[:_LONGEST_COMMAND] + "..."
    if hook["type"] != "command":
        text = f"{hook['type']} {text}"
    conditions = []
    if hook["matcher"] != "*":
        conditions.append(f"on {hook['matcher']}")
    if hook["only_in"]:
        conditions.append(f"in {hook['only_in']}")
    if conditions:
        text = f"[{', '.join(conditions)}] {text}"
    return Row(hook["event"], text, where(hook["at"]))


def _server(server: View) -> Row:
    modes = ", ".join(mode if tool == "*" else f"{tool}: {mode}" for tool, mode in server["approval"].items())
    target = server["command"] or f"{server['transport']} {server['target']}"
    return Row(server["name"], f"{target}; approval: {modes}", where(server["at"]))


def _instructions(files: list[View]) -> Iterator[Row]:
    by_condition: defaultdict[str, list[str]] = defaultdict(list)
    for file in files:
        name = safe_path(file["path"])
        if file["cut_at_line"]:
            name += f" (cut at line {file['cut_at_line']})"
        if file["paths"]:
            yield Row("for some files", f"{name}: {', '.join(file['paths'])}")
        else:
            by_condition[file["loads"]].append(name)
    for condition, names in by_condition.items():
        yield Row("in their folders" if condition == "always" else condition, ", ".join(names))


def _losses(losses: list[View], terminal: Terminal) -> Iterator[str]:
    """What is lost for one reason is listed together."""
    places: defaultdict[str, list[str]] = defaultdict(list)
    for loss in losses:
        places[loss["reason"]].append(where(loss["at"]))
    for reason, found in places.items():
        yield from (terminal.paint(line, "red") for line in terminal.wrap(", ".join(found), "    "))
        yield from terminal.wrap(clean(reason), "      ")
