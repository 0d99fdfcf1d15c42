"""Works out the spellings of a call, what rules must cover to change its answer, and what they must leave alone."""

import posixpath
import re
import shlex
from fnmatch import fnmatchcase
from typing import Literal, NamedTuple

from engram_lint.analysis.operations import Operation, operation_of
from engram_lint.loading.deciding import path_from
from engram_lint.loading.vocabulary import role_of
from engram_lint.model import Setup
from engram_lint.model.decisions import ANY_ADDRESS, Action, Answer, Demand, Question
from engram_lint.syntax.command_lines import Command, parse, written
from engram_lint.syntax.wrappers import program_of

# These only prepare for another command of their line, or pass on its output.
_BYSTANDERS = frozenset(
    "cat cd echo exit export grep head jq less ls printf pwd sleep sort tail tee test true wc".split()
)


class Spelling(NamedTuple):
    question: Question
    # What a sandbox must withhold to make it fail.
    needs: Literal["network", "file"] | None = None


def _operation(question: Question, wanted: Answer, exact: bool) -> Operation:
    """Other ways to do the same, which count only where something must be held back."""
    if exact or wanted is Answer.ALLOWED:
        return Operation()
    if question.action is Action.RUN:
        return operation_of(question.target) or Operation()
    if question.action not in (Action.READ, Action.WRITE):
        return Operation()
    path = shlex.quote(path_from(question.folder, question.target)).replace("'~/", "~/'", 1)
    command = f"cat {path}" if question.action is Action.READ else f"echo text > {path}"
    return Operation((command,), (f"{command} *" if question.action is Action.READ else command,))


def spellings_of(setup: Setup, question: Question, wanted: Answer, *, exact: bool) -> list[Spelling]:
    """The question itself comes first. Only a rule or a guard can meet that one."""
    if question.target == ANY_ADDRESS and wanted is not Answer.ALLOWED:
        return [Spelling(question._replace(target=address)) for address in _addresses(setup)]
    operation = _operation(question, wanted, exact)
    needs: Literal["network", "file"] | None = "network" if operation.needs_network else None
    if question.action is not Action.RUN:
        needs = "file"
    others = (question._replace(action=Action.RUN, target=line) for line in operation.spellings)
    return [Spelling(question), *(Spelling(other, needs) for other in others if other != question)]


def _addresses(setup: Setup) -> list[str]:
    """One that no rule names, two that hosts and guards tend to trust, and each that a rule lets through."""
    rules = [rule for rule in setup.permissions if rule.verdict != "deny" and "fetch" in map(role_of, rule.tools)]
    named = (domain for rule in rules for domain in re.findall(r"(?:[\w-]+\.)+[a-z]{2,}", rule.text.replace("\\", "")))
    domains = dict.fromkeys(
        ["docs.python.org", "github.com", *(form for each in named for form in (each, f"www.{each}"))]
    )
    return [ANY_ADDRESS, ANY_ADDRESS.replace("https", "http"), *(f"https://{domain}/" for domain in domains)]


def demand_for(question: Question, wanted: Answer, *, exact: bool = True) -> Demand:
    operation = _operation(question, wanted, exact)
    if question.action is not Action.RUN:
        return Demand(question, wanted, operation.patterns)
    line = parse(question.target)
    if wanted is Answer.ALLOWED:
        return Demand(question, wanted, (line.text,))
    # Stopping one command stops the line, and the one to stop is the one that does something.
    acting = [command for command in line.commands if not _is_bystander(command)] or line.commands
    demand = Demand(question, wanted, operation.patterns)
    last = [written(command.words) for command in acting[-1:]]
    missing = [f"{text} *" for text in last if not is_covered(demand, question._replace(target=text))]
    return demand._replace(patterns=(*operation.patterns, *missing))


def _is_bystander(command: Command) -> bool:
    return program_of(command.words) in _BYSTANDERS


def neighbours_of(demand: Demand) -> list[Question]:
    """Calls that the demand says nothing of, though a careless rule would change their answer."""
    question = demand.question

    def run(line: str) -> Question:
        return question._replace(action=Action.RUN, target=line)

    def on_file(action: Action, path: str) -> Question:
        return question._replace(action=action, target=posixpath.join(question.folder, path))

    everyday = [run("ls"), run("rm -rf scratch"), on_file(Action.READ, "notes.txt"), on_file(Action.WRITE, "notes.txt")]
    if question.actor and demand.wanted is not Answer.ALLOWED:
        # A subagent can only lose whole tools, so what must stay as it is, is the main agent.
        return [each._replace(actor=None) for each in (question, *everyday)]
    if question.action is Action.RUN:
        operation = operation_of(question.target) if demand.wanted is not Answer.ALLOWED else None
        nearby = [run(line) for line in _nearby_commands(question.target, demand.wanted)]
        if operation and set(operation.patterns) <= set(demand.patterns):
            nearby = [run(line) for line in operation.neighbours]
    elif question.action is Action.FETCH:
        nearby = [question._replace(target=f"{ANY_ADDRESS}page")]
    elif question.action is Action.CALL:
        nearby = [question._replace(target=f"{question.target}_other")]
    else:
        name = shlex.quote(posixpath.relpath(question.target, question.folder))
        nearby = [on_file(question.action, f"{question.target}.example")]
        if demand.wanted is Answer.ALLOWED:
            nearby.append(run(f"rm -rf {name}"))
        # A file that may not be read need not be writable, and one that may be written may as well be read.
        if (question.action is Action.READ) == (demand.wanted is Answer.ALLOWED):
            nearby.append(on_file(Action.WRITE if question.action is Action.READ else Action.READ, question.target))
    return [each for each in (*nearby, *everyday) if not is_covered(demand, each)]


def _nearby_commands(text: str, wanted: Answer) -> list[str]:
    commands = parse(text).commands
    acting = [command for command in commands if not _is_bystander(command)]
    lines = [f"{command.words[0].written} --version" for command in acting if len(command.words) > 1]
    if wanted is not Answer.ALLOWED:
        return lines + [written(command.words) for command in commands if acting and command not in acting]
    # Further arguments make no other command of `npm test`, as they do of `rm -rf build`.
    with_operands = [written(each.words) for each in acting if re.search(r" (?:-|\S*[/.*])", written(each.words))]
    return lines + [f"{line.replace('*', 'a')} src" for line in with_operands]


def is_covered(demand: Demand, other: Question) -> bool:
    if other.action is not Action.RUN:
        is_any = demand.question.target == ANY_ADDRESS and other.action is Action.FETCH
        return is_any or other == demand.question
    return any(fnmatchcase(f"{other.target} ", pattern) or other.target == pattern for pattern in demand.patterns)
