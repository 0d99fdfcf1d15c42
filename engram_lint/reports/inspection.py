"""`inspect` as text."""

from collections import defaultdict
from collections.abc import Iterator

from engram_lint.hosts import HOSTS
from engram_lint.reports.tables import Row, clean, table, tree, where
from engram_lint.reports.terminal import Terminal, cells
from engram_lint.reports.text import safe_path
from engram_lint.views.places import View

_COLOURS = {"pre-approved": "yellow", "asks": "cyan", "denied": "green", "available": ""}
_LONGEST_COMMAND = 160


def as_text(hosts: list[View], terminal: Terminal) -> str:
    lines: list[str] = []
    for view in hosts:
        lines += [terminal.paint(HOSTS[view["host"]].title, "bold", "cyan"), ""]
        sections = {
            "Skills": list(_skills(view["skills"], terminal)),
            "Subagents": list(table(list(map(_profile, view["profiles"])), terminal, "    ")),
            "Permissions for every skill": list(table(_rules(view["permissions"], "rule"), terminal, "    ")),
            "Hooks": list(table(list(map(_hook, view["hooks"])), terminal, "    ")),
            "MCP servers": list(table(list(map(_server, view["mcp_servers"])), terminal, "    ")),
            "Instructions": terminal.wrap(", ".join(map(safe_path, view["instructions"])), "    ")
            if view["instructions"]
            else [],
            "Found, but not loaded": list(_losses(view["not_loaded"], terminal)),
        }
        for title, body in sections.items():
            lines += [f"  {terminal.paint(title, 'bold')}", *body, ""] if body else []
    return "\n".join(lines)


def _skills(skills: list[View], terminal: Terminal) -> Iterator[str]:
    by_path = {skill["path"]: skill for skill in skills}
    for index, skill in enumerate(skills):
        command, path = clean(skill["command"]), safe_path(skill["path"])
        separator = "  " if terminal.width is None or cells(command + path) + 6 <= terminal.width else "\n      "
        yield "\n" * bool(index) + f"    {terminal.paint(command, 'bold')}{separator}{terminal.paint(path, 'dim')}"
        rows = [
            Row(
                "invoked by",
                " and ".join(skill["invoked_by"]) or "nobody",
                where(skill["invocation_decided_by"], skill["path"]),
            ),
            Row("runs", _runs(skill), where(skill["runs_decided_by"], skill["path"])),
            *_rules(
                [*skill["tools"], *({"tool": rule["rule"]} | rule for rule in skill["rules"])], "tool", skill["path"]
            ),
        ]
        yield from table(rows, terminal, "      ")
        yield from _calls(skill, by_path)


def _runs(skill: View) -> str:
    how = f"in a subagent, as {skill['profile']}" if skill["profile"] else "inline"
    return (
        how
        + (" (no such profile)" if skill["profile_found"] is False else "")
        + (f", on {skill['model']}" if skill["model"] else "")
    )


def _rules(entries: list[View], key: str, inside: str = "") -> list[Row]:
    """One row for each state and deciding file."""
    groups: defaultdict[tuple[str, str], list[View]] = defaultdict(list)
    for entry in sorted(entries, key=lambda entry: list(_COLOURS).index(entry["state"])):
        groups[entry["state"], entry["decided_by"]["path"] if entry["decided_by"] else ""].append(entry)
    rows = []
    for (state, path), group in groups.items():
        numbers = sorted(entry["decided_by"]["line"] for entry in group if path)
        span = f"{numbers[0]}-{numbers[-1]}" if numbers and numbers[0] < numbers[-1] else "".join(map(str, numbers[:1]))
        origin = where({"path": path, "line": span}, inside) if path else ""
        rows.append(Row(state, ", ".join(entry[key] for entry in group), origin, _COLOURS[state]))
    return rows


def _calls(skill: View, by_path: dict[str, View]) -> Iterator[str]:
    expanded = {skill["path"]}

    def below(call: View) -> list[View]:
        """Each skill is expanded once, which also ends a cycle."""
        if call["path"] in expanded or not call["can_invoke"]:
            return []
        expanded.add(call["path"])
        return list(by_path.get(call["path"], {}).get("calls", []))

    if skill["calls"]:
        yield "      calls"
    for branch, _, call in tree(skill["calls"], below, "      "):
        how = (
            "cannot be invoked"
            if not call["can_invoke"]
            else f"subagent {call['profile']}"
            if call["profile"]
            else "inline"
        )
        yield branch + clean(f"{call['command']} ({how})")


def _profile(profile: View) -> Row:
    tools = "every tool" if profile["tools"] is None else ", ".join(profile["tools"]) or "no tools"
    tools += f" but {', '.join(profile['without'])}" if profile["tools"] is None and profile["without"] else ""
    return Row(profile["name"], tools + (f"; on {profile['model']}" if profile["model"] else ""), where(profile["at"]))


def _hook(hook: View) -> Row:
    runs = hook["runs"] if len(hook["runs"]) <= _LONGEST_COMMAND else hook["runs"][:_LONGEST_COMMAND] + "..."
    conditions = [f"on {hook['matcher']}"] * (hook["matcher"] != "*") + [f"in {hook['only_in']}"] * bool(
        hook["only_in"]
    )
    kind = "" if hook["type"] == "command" else f"{hook['type']} "
    return Row(hook["event"], (f"[{', '.join(conditions)}] " if conditions else "") + kind + runs, where(hook["at"]))


def _server(server: View) -> Row:
    modes = ", ".join(mode if tool == "*" else f"{tool}: {mode}" for tool, mode in server["approval"].items())
    return Row(server["name"], f"{server['transport']} {server['target']}; approval: {modes}", where(server["at"]))


def _losses(losses: list[View], terminal: Terminal) -> Iterator[str]:
    for loss in losses:
        yield "    " + terminal.paint(where(loss["at"]), "red")
        yield from terminal.wrap(clean(loss["reason"]), "      ")
