"""The rules that would change Devin's answer."""

import re
import shlex
from itertools import takewhile
from urllib.parse import urlsplit

from engram_lint.hosts.devin.decisions import decide
from engram_lint.loading import deciding
from engram_lint.loading.remote_calls import mcp_call
from engram_lint.model import Setup
from engram_lint.model.decisions import Action, Answer, Demand, Proposal
from engram_lint.syntax.command_lines import parse
from engram_lint.syntax.document import Addition


def propose(setup: Setup, demand: Demand) -> Proposal | str:
    question = demand.question
    if demand.wanted is Answer.ALLOWED:
        current = decide(setup, question)
        if current.decided_by and current.verdict in (Answer.DENIED, Answer.ASKS):
            return "Remove or narrow what restricts it there"
        if question.action is Action.RUN and len(parse(question.target).commands) > 1:
            return "An allow rule does not cover a chain of commands: expect each one alone"
    # No source says how a rule spells a word that needs quotes, so the prefix ends before it.
    prefixes = deciding.shortest_prefixes(demand.patterns)
    rules = [f"Exec({' '.join(takewhile(lambda word: shlex.quote(word) == word, words))})" for words in prefixes]
    if question.action is Action.FETCH:
        address = urlsplit(question.target)
        origin = f"{address.scheme}://{address.hostname}:{address.port}"
        rules.insert(0, f"Fetch({origin}/*)" if address.port else f"Fetch(domain:{address.hostname})")
    elif question.action is Action.CALL:
        rules.insert(0, mcp_call(setup, question).name)
    elif question.action is not Action.RUN:
        pattern = re.sub(r"[\[\]{}?]", "*", deciding.path_from(question.folder, question.target))
        rules.insert(0, f"{'Read' if question.action is Action.READ else 'Write'}({pattern})")
    keys = ("permissions", deciding.LIST_FOR_ANSWER[demand.wanted])
    return Proposal((Addition(f"{question.folder}/.devin/config.json", keys, items=tuple(rules)),))


def propose_sandbox(setup: Setup, folder: str) -> Proposal | str:
    return "Devin ignores sandbox in a project's files: leave it out of hosts"
