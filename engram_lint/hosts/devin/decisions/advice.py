"""The rule that would change an answer."""

import re

from engram_lint.hosts.devin.decisions import decide
from engram_lint.loading import deciding
from engram_lint.model import Setup
from engram_lint.model.decisions import Action, Answer, Question
from engram_lint.repository import is_within
from engram_lint.syntax.command_lines import parse, written
from engram_lint.text import secrets

_SCOPES = {Action.RUN: "Exec", Action.READ: "Read", Action.WRITE: "Write"}


def advise(setup: Setup, question: Question, wanted: Answer) -> str:
    current = decide(setup, question)
    if wanted is Answer.ALLOWED and current.decided_by and current.verdict in (Answer.DENIED, Answer.ASKS):
        return "Remove or narrow what restricts it there"
    if question.action is Action.RUN:
        commands = parse(question.target).commands
        if wanted is Answer.ALLOWED and len(commands) > 1:
            return "An allow rule does not cover a chain of commands: expect each one alone"
        subject = secrets.mask(written(commands[-1].words) if commands else question.target)
    else:
        path = question.target
        subject = path.removeprefix(question.folder + "/")
        if subject == path and is_within(path, deciding.home_folder()):
            subject = "~" + path.removeprefix(deciding.home_folder())
        subject = re.sub(r"[\[\]{}?]", "*", subject)
    list_name = deciding.LIST_FOR_ANSWER[wanted]
    return f"Add {_SCOPES[question.action]}({subject}) to permissions.{list_name} in .devin/config.json"
