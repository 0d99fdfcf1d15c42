"""`can` as text."""

from engram_lint.hosts import HOSTS
from engram_lint.reports.tables import beside, clean, columns, fit, where
from engram_lint.reports.terminal import Terminal
from engram_lint.text.wording import listed
from engram_lint.views.places import View

_COLOURS = {"denied": "green", "asks": "cyan", "allowed": "yellow", "unknown": "dim"}


def as_text(answers: list[View], terminal: Terminal) -> str:
    rows = columns([[HOSTS[answer["host"]].title, answer["verdict"], clean(answer["reason"])] for answer in answers])
    origins = [where(answer["decided_by"]) for answer in answers]
    is_table = fit([[*row, origin] for row, origin in zip(rows, origins, strict=True)], terminal)
    lines = []
    for answer, (host, verdict, reason), origin in zip(answers, rows, origins, strict=True):
        lead = f"{terminal.paint(host, 'bold')}  {terminal.paint(verdict, _COLOURS[answer['verdict']])}  "
        if is_table:
            lines.append(f"{lead}{reason}  {terminal.paint(origin, 'dim')}".rstrip())
        else:
            lines += beside(lead, reason.rstrip(), origin, terminal)
        indent = " " * (len(host) + 2)
        if answer["slips"]:
            variants = listed(f"`{clean(variant)}`" for variant in answer["slips"])
            lines += terminal.wrap(f"This rule does not stop {variants}", indent)
        if near := answer["nearly"]:
            lines += terminal.wrap(f"`{clean(near['rule'])}` nearly matches: {where(near['at'])}", indent)
        if answer["to_allow"]:
            lines += terminal.wrap(f"To allow it, {clean(answer['to_allow'])}", indent)
        if answer["hooks"]:
            lines += terminal.wrap(f"A guard may still block it: {listed(map(where, answer['hooks']))}", indent)
    return "".join(f"{line}\n" for line in lines)
