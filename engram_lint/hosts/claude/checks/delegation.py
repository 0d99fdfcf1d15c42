"""A subagent that is told to start other subagents, without the tool for that."""

import re
from collections.abc import Iterator

from engram_lint.model import Defect, Related, Setup
from engram_lint.repository import Source, Span
from engram_lint.syntax import markdown
from engram_lint.syntax.document import Place
from engram_lint.syntax.frontmatter import Frontmatter
from engram_lint.text import lazy

# At the start of a line or a step: "Spawn three Explore subagents", "Use the Task tool to".
_ORDER = lazy.pattern(
    r"(?m)^[-*\d.) ]{0,8}((?:Spawn|Launch|Dispatch) (?:[\w`*-]+ ){0,4}(?:sub-?)?agents?\b(?![-'])"
    r"|Use the [`*]*(?:Task|Agent)[`*]* tool\b)"
)
# It knows that it cannot, as in a list of what it must not do; or it has another way.
_KNOWS_BETTER = lazy.pattern(
    r"(?i)\b(?:not|never|cannot|can't|don't)\b\W+(?:\w+\W+){0,3}(?:spawn|launch|dispatch|delegate)"
    r"|\bclaude (?:-p|--print)\b|\bcodex exec\b|\btmux\b"
)
_OPENS_A_BAN = lazy.pattern(
    r"(?i)\b(?:not|never|no|cannot|forbidden|prohibited|avoid|anti-?patterns?|out of scope)\b|n't"
)


def without_agent_tool(setup: Setup) -> Iterator[Defect]:
    for subagent in setup.subagents:
        tools, document = subagent.tools, subagent.fields.document if subagent.fields else None
        if not subagent.loaded or not tools or not subagent.restriction or not isinstance(document, Frontmatter):
            continue
        if any(tool in ("Agent", "SendMessage") or (tool.startswith("mcp__") and "agent" in tool) for tool in tools):
            continue
        source, start = document.source, document.body_start
        orders = markdown.suspects(_ORDER, source, start)
        order = next((match for match in orders if _is_an_order(source, match.start(1), start)), None)
        if order and not _KNOWS_BETTER.search(source.text):
            yield Defect(
                subagent.restriction.key_place,
                "the prompt orders it to start subagents, but tools leaves out Agent",
                "gives it no way to start one",
                "Add Agent to tools",
                related=(Related(Place(source, Span(*order.span(1))), "the order"),),
            )


def _is_an_order(source: Source, offset: int, body_start: int) -> bool:
    """An item of a list is none if the line that opens the list forbids what follows."""
    lines = source.text[body_start:offset].split("\n")
    opening = next((line for line in reversed(lines) if line.strip() and not re.match(r"\s|[-*] |\d+[.)]", line)), "")
    is_banned = bool(lines[-1].strip()) and _OPENS_A_BAN.search(opening) is not None
    return not is_banned and markdown.is_prose(source, offset, body_start)
