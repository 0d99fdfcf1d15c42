"""The rules that would change Cursor's answer."""

import re

from engram_lint.hosts.cursor.decisions import decide
from engram_lint.loading import deciding
from engram_lint.loading.remote_calls import domain_of
from engram_lint.model import Setup
from engram_lint.model.decisions import Action, Answer, Demand, Proposal
from engram_lint.syntax.command_lines import parse
from engram_lint.syntax.document import Addition


def propose(setup: Setup, demand: Demand) -> Proposal | str:
    question = demand.question
    if demand.wanted is Answer.ALLOWED and decide(setup, question).verdict is Answer.DENIED:
        return "Remove or narrow what restricts it there"
    if question.action is Action.RUN and parse(question.target).features:
        return "Only rules for one plain command are documented: expect each command alone"
    rules = [rule for pattern in demand.patterns for rule in _command_rules(pattern)]
    if question.action is Action.FETCH:
        rules.insert(0, f"WebFetch({domain_of(question.target)})")
    elif question.action is Action.CALL:
        rules.insert(0, f"Mcp({':'.join(question.target.rsplit('/', 1))})")
    elif question.action is not Action.RUN:
        name = question.target.removeprefix(question.folder + "/")
        pattern = re.sub(r"[\[\]{}?~]", "*", name if name.startswith("/") else f"**/{name}")
        rules.insert(0, f"{'Read' if question.action is Action.READ else 'Write'}({pattern})")
    # There is no ask list, and a denial meets an expectation that it asks.
    name, other = ("allow", "deny") if demand.wanted is Answer.ALLOWED else ("deny", "allow")
    path = f"{question.folder}/.cursor/cli.json"
    additions = [Addition(path, ("permissions", name), items=tuple(rules))]
    if not any(file.root.source.path == path and file.root.get("permissions", other) for file in setup.settings):
        # The CLI does not start without both lists.
        additions.insert(0, Addition(path, ("permissions", other), []))
    return Proposal(tuple(additions), "Only Cursor's CLI reads that file")


def propose_sandbox(setup: Setup, folder: str) -> Proposal | str:
    return "A project cannot make Cursor use its sandbox: leave it out of hosts"


def _command_rules(pattern: str) -> list[str]:
    program, *arguments = deciding.words_of(pattern) or [pattern]
    if arguments in ([], ["*"]):
        return [f"Shell({program})"]
    forms = [arguments[:-1], arguments] if arguments[-1] == "*" else [arguments]
    return [f"Shell({program}:{' '.join(words)})" for words in forms]
