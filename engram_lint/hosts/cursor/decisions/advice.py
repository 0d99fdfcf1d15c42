"""The rule that would change an answer."""

import re

from engram_lint.hosts.cursor.decisions import decide
from engram_lint.model import Setup
from engram_lint.model.decisions import Action, Answer, Question
from engram_lint.syntax.command_lines import parse
from engram_lint.text import secrets

_TOOLS = {Action.RUN: "Shell", Action.READ: "Read", Action.WRITE: "Write"}


def advise(setup: Setup, question: Question, wanted: Answer) -> str:
    current = decide(setup, question)
    if wanted is Answer.ALLOWED and current.verdict is Answer.DENIED:
        return "Remove or narrow what restricts it there"
    if question.action is Action.RUN:
        line = parse(question.target)
        if line.features or len(line.commands) != 1:
            return "Only rules for one plain command are documented: expect each command alone"
        program, *arguments = line.commands[0].words
        pattern = program.value or program.written
        if arguments:
            pattern += ":" + " ".join(word.value or word.written for word in arguments) + "*"
    else:
        pattern = question.target.removeprefix(question.folder + "/")
        pattern = re.sub(r"[\[\]{}?~]", "*", pattern if pattern.startswith("/") else f"**/{pattern}")
    # There is no ask list, and a denial meets an expectation that it asks.
    list_name = "allow" if wanted is Answer.ALLOWED else "deny"
    entry = secrets.mask(f"{_TOOLS[question.action]}({pattern})")
    return f"Add {entry} to permissions.{list_name} in .cursor/cli.json, which only Cursor's CLI reads"
