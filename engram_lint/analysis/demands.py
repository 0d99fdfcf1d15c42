"""Works out what rules must cover to change an answer, and which nearby calls they must leave alone."""

import posixpath
import re
import shlex
from fnmatch import fnmatchcase

from engram_lint.model.decisions import Action, Answer, Demand, Question
from engram_lint.syntax.command_lines import Command, parse, written
from engram_lint.syntax.wrappers import program_of

# These only prepare for another command of their line, or pass on its output.
_BYSTANDERS = frozenset(
    "cat cd echo exit export grep head jq less ls printf pwd sleep sort tail tee test true wc".split()
)


def demand_for(question: Question, wanted: Answer) -> Demand:
    if question.action is not Action.RUN:
        return Demand(question, wanted)
    line = parse(question.target)
    if wanted is Answer.ALLOWED:
        return Demand(question, wanted, (line.text,))
    # Stopping one command stops the line, and the one to stop is the one that does something.
    acting = [command for command in line.commands if not _is_bystander(command)] or line.commands
    return Demand(question, wanted, tuple(f"{written(command.words)} *" for command in acting[-1:]))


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
    if question.action is Action.RUN:
        nearby = [run(line) for line in _nearby_commands(question.target, demand.wanted)]
    else:
        name = shlex.quote(posixpath.relpath(question.target, question.folder))
        nearby = [on_file(question.action, f"{question.target}.example")]
        if demand.wanted is Answer.ALLOWED:
            nearby.append(run(f"rm -rf {name}"))
        # A file that may not be read need not be writable, and one that may be written may as well be read.
        if (question.action is Action.READ) == (demand.wanted is Answer.ALLOWED):
            nearby.append(on_file(Action.WRITE if question.action is Action.READ else Action.READ, question.target))
    return [each for each in (*nearby, *everyday) if not _is_covered(demand, each)]


def _nearby_commands(text: str, wanted: Answer) -> list[str]:
    commands = parse(text).commands
    acting = [command for command in commands if not _is_bystander(command)]
    lines = [f"{command.words[0].written} --version" for command in acting if len(command.words) > 1]
    if wanted is not Answer.ALLOWED:
        return lines + [written(command.words) for command in commands if acting and command not in acting]
    # Further arguments make no other command of `npm test`, as they do of `rm -rf build`.
    with_operands = [written(each.words) for each in acting if re.search(r" (?:-|\S*[/.*])", written(each.words))]
    return lines + [f"{line.replace('*', 'a')} src" for line in with_operands]


def _is_covered(demand: Demand, other: Question) -> bool:
    if other.action is not Action.RUN:
        return other == demand.question
    return any(fnmatchcase(f"{other.target} ", pattern) or other.target == pattern for pattern in demand.patterns)
