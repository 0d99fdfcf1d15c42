"""The expectations that are about no single call: which MCP servers start, and whether commands are sandboxed."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from engram_lint.analysis.decisions import Asker
from engram_lint.analysis.holdings import holdings_of
from engram_lint.analysis.holdings.settings import settings_of
from engram_lint.analysis.summaries import server_target
from engram_lint.engine.policy.expectation import Expectation
from engram_lint.engine.policy.findings import Shortfall, advice_from
from engram_lint.loading.vocabulary import role_of
from engram_lint.model import Related, RuleId, Scope, Setup
from engram_lint.model.decisions import Question
from engram_lint.repository import is_within
from engram_lint.repository.file_kinds import is_prose
from engram_lint.syntax.document import Node, Place, first_line
from engram_lint.text import secrets
from engram_lint.text.wording import listed, quote


class _Server(NamedTuple):
    name: str
    # Its command line and its address. Each that it has must be on the list.
    lines: list[str]
    shown: str
    place: Place


def server_shortfall(setup: Setup, expectation: Expectation) -> Shortfall | None:
    patterns = [node.text for node in expectation.target.elements()]
    unlisted = [
        server
        for server in _servers(setup, expectation.folder)
        if not all(any(is_listed_as(pattern, line) for pattern in patterns) for line in server.lines)
    ]
    if unlisted:
        names = listed((f"{quote(server.name)} ({server.shown})" for server in unlisted), limit=3)
        related = tuple(Related(server.place, "also not on the list") for server in unlisted[1:])
        detail = "".join(sorted(f" {server.name} {server.shown}" for server in unlisted))
        advice = "Remove it, or have it approved and listed in servers"
        return Shortfall(f"uses {names}", unlisted[0].place, advice, related=related, detail=detail)
    too_large = [defect.place for defect in setup.defects.get(RuleId.LIMIT_EXCEEDED, ())]
    unread = [first_line(source) for source in setup.standing if source.withheld]
    for place in (*too_large, *unread):
        if not is_prose(place.source.path) and is_within(place.source.path, setup.repository.root):
            return Shortfall(
                "may find servers in this file, which engram-lint cannot read", place, "Make it a small, plain file"
            )
    return None


def _servers(setup: Setup, folder: str) -> Iterator[_Server]:
    for server in setup.running_servers():
        if server.scope.level != "project" or server.scope.meets(Scope("project", folder)):
            command = [node.text for node in (server.command, *server.arguments) if node]
            lines = [*([" ".join(command)] if server.command else []), *([server.url.text] if server.url else [])]
            yield _Server(
                server.name, lines or [""], server_target(server), (server.command or server.url or server.node).place
            )
    for holding in settings_of(setup, holdings_of(setup)).values():
        if not (holding.effect and isinstance(node := holding.origin, Node)):
            continue
        if holding.effect.enables_plugin and holding.grants:
            # Its files lie outside the repository, so its servers can only be approved all at once.
            name = str(node.path[1])
            yield _Server(f"plugin {name}", [f"plugin {name}"], "it may bring servers", node.key_place)
        elif holding.effect.is_server:
            words = [node.text, *(argument.text for argument in node.parent.elements("args"))]
            yield _Server(holding.key.name, [" ".join(words)], " ".join(secrets.mask_words(words)), node.place)


def is_listed_as(pattern: str, line: str) -> bool:
    """A * stands for any text. In an address's host it stays in the host, or a.example/.b.example would pass."""
    origin = re.match(r"\w+://[^/]*", pattern)
    head = origin[0] if origin else ""
    regex = r"[^/@?#\\]*".join(map(re.escape, head.split("*")))
    regex += ".*".join(map(re.escape, pattern[len(head) :].split("*")))
    forms = (line, f"{line}/") if origin else (line,)
    return any(re.fullmatch(regex, form, re.DOTALL) for form in forms)


def sandbox_shortfall(asker: Asker, question: Question) -> Shortfall | None:
    """An allow rule may let its own command out."""
    setup = asker.setup
    rules = (rule for rule in setup.permissions if rule.verdict == "allow" and "shell" in map(role_of, rule.tools))
    for command in dict.fromkeys([question.target, *(" ".join(rule.prefix) for rule in rules if rule.prefix)]):
        sandbox = asker.sandbox(question._replace(target=command))
        if not sandbox.is_on:
            what = "commands" if command == question.target else quote(command)
            outcome = f"runs {what} outside it" if sandbox.is_on is False else f"is not known to keep {what} in it"
            advice, fix = advice_from(asker.propose_sandbox(question.folder), setup, question)
            return Shortfall(f"{outcome} ({secrets.mask(sandbox.reason)})", sandbox.decided_by, advice, fix)
    return None
