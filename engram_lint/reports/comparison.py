"""`inspect --compare` as text."""

from collections import defaultdict

from engram_lint.hosts import HOSTS
from engram_lint.reports.tables import Row, clean, columns, fit, table
from engram_lint.reports.terminal import Terminal
from engram_lint.views.places import View


def as_text(rows: list[View], terminal: Terminal) -> str:
    if not rows:
        return ""
    header = ["", "", *(HOSTS[host].title for host in rows[0]["hosts"])]
    body = [[row["kind"], clean(row["name"]), *map(clean, row["hosts"].values())] for row in rows]
    heading, *lines = ["  " + "  ".join(cells).rstrip() for cells in columns([header, *body])]
    if fit([[line] for line in (heading, *lines)], terminal):
        shown, blocks = [terminal.paint(heading, "bold", "cyan")], [[line] for line in lines]
    else:
        shown, blocks = [], [_stacked(row, terminal) for row in rows]
    differing = sum(not row["same"] for row in rows)
    sections = {"Different": blocks[:differing], "The same in each host": blocks[differing:]}
    for title, section in sections.items():
        if section:
            shown += [terminal.paint(title, "bold"), *(line for block in section for line in block), ""]
    return "\n".join(shown)


def _stacked(row: View, terminal: Terminal) -> list[str]:
    """For a terminal that has no room for a column for each host."""
    titles_by_state = defaultdict(list)
    for host, state in row["hosts"].items():
        titles_by_state[state].append(HOSTS[host].title)
    states = [Row(", ".join(titles), state, colour="cyan") for state, titles in titles_by_state.items()]
    name = " ".join(dict.fromkeys([row["kind"], clean(row["name"])]))
    return [*terminal.wrap(name, "  "), *table(states, terminal, "    ")]
