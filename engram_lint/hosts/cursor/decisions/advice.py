"""The rules that would change Cursor's answer."""

import re

from engram_lint.hosts.cursor.decisions import decide
from engram_lint.loading import proposing
from engram_lint.loading.remote_calls import domain_of
from engram_lint.model import Setup
from engram_lint.model.decisions import ANY_ADDRESS, Action, Answer, Demand, Proposal
from engram_lint.syntax.command_lines import parse
from engram_lint.syntax.document import Addition


def propose(setup: Setup, demand: Demand) -> Proposal | str:
    question = demand.question
    if demand.wanted is Answer.ALLOWED and decide(setup, question).verdict is Answer.DENIED:
        return "Remove or narrow what restricts it there"
    if question.actor and demand.wanted is not Answer.ALLOWED:
        subagent = proposing.limited_subagent(demand)
        if subagent and question.action is Action.WRITE:
            return proposing.in_own_file(subagent, ("readonly",), True)
        return "Cursor can only make a subagent read-only: restrict every agent, or rely on a guard"
    if question.action is Action.RUN and parse(question.target).features:
        return "Only rules for one plain command are documented: write a broader rule, or rely on a guard"

    def is_there(command: str) -> bool:
        return proposing.is_settled(decide(setup, question._replace(action=Action.RUN, target=command)), demand.wanted)

    patterns, left_out = proposing.sort_out(demand.patterns, lambda each: _command_rules(each, demand.wanted), is_there)
    rules = [rule for pattern in patterns for rule in _command_rules(pattern, demand.wanted)]
    if question.action is Action.FETCH:
        rules.insert(0, f"WebFetch({'*' if question.target == ANY_ADDRESS else domain_of(question.target)})")
    elif question.action is Action.CALL:
        rules.insert(0, f"Mcp({':'.join(question.target.rsplit('/', 1))})")
    elif question.action is not Action.RUN:
        name = question.target.removeprefix(question.folder + "/")
        pattern = re.sub(r"[\[\]{}?~]", "*", name if name.startswith("/") else f"**/{name}")
        rules.insert(0, f"{'Read' if question.action is Action.READ else 'Write'}({pattern})")
    if not rules:
        return proposing.beyond_rules(left_out, "name a program, with some arguments or with any")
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


def _command_rules(pattern: str, wanted: Answer) -> list[str]:
    program, *arguments = proposing.plain_words(pattern) or ["*"]
    # No rule is documented for a program without arguments. One that approves more is left to the engine's check.
    if "*" in program or (not arguments and wanted is not Answer.ALLOWED):
        return []
    if arguments in ([], ["*"]):
        return [f"Shell({program})"]
    forms = [arguments[:-1], arguments] if arguments[-1] == "*" else [arguments]
    return [f"Shell({program}:{' '.join(words)})" for words in forms]
