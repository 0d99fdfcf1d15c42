"""One thing that a policy demands, read from its table."""

import posixpath
from collections.abc import Iterator
from dataclasses import dataclass, replace

from engram_lint.analysis.decisions import question_about
from engram_lint.engine.settings_files import refuse
from engram_lint.errors import CannotLintError
from engram_lint.hosts import programs
from engram_lint.model import Setup
from engram_lint.model.decisions import ANY_ADDRESS, ANY_COMMAND, Action, Answer, Question
from engram_lint.syntax.document import Node
from engram_lint.text.wording import listed, quote

SERVERS, SANDBOX = "servers", "sandbox"
_SUBJECTS = (*(action.value for action in Action), SERVERS, SANDBOX)
_ONLY_FOR_CALLS = ("verdict", "as", "exact", "guard")


@dataclass(frozen=True, kw_only=True, eq=False)
class Expectation:
    # One command, path, address or tool, as it is written; or the value of `servers` or `sandbox`.
    target: Node
    question: Question
    verdict: Answer = Answer.DENIED
    # Empty for every host in use.
    hosts: tuple[str, ...]
    # The hosts that its file takes to be in use, whatever files they have.
    hosts_of_file: tuple[str, ...]
    actor: str = ""
    exact: bool = False
    # The absolute paths of the scripts that it relies on.
    guards: tuple[str, ...] = ()
    reason: str = ""

    @property
    def kind(self) -> str:
        return self.target.key

    @property
    def folder(self) -> str:
        return self.question.folder

    def is_for(self, setup: Setup) -> bool:
        if self.hosts:
            return setup.host.id in self.hosts
        starts_servers = self.kind == SERVERS and bool(setup.servers)
        return setup.host.is_program and (setup.in_use or setup.host.id in self.hosts_of_file or starts_servers)


def expectations_in(table: Node, folder: str, hosts_of_file: tuple[str, ...]) -> Iterator[Expectation]:
    """One for each item of a list. The table has passed the schema. Paths start at `folder`, and so does the agent."""
    subjects = [node for node in table.members() if node.key in _SUBJECTS]
    if len(subjects) != 1:
        place = subjects[1].key_place if subjects else table.key_place
        refuse(place, f"an expectation takes exactly one of {listed(_SUBJECTS)}", "Give it one")
    known = [host.id for host in programs()]
    for node in table.elements("hosts"):
        if node.text not in known:
            refuse(node.place, f"{quote(node.text)} is not a host", f"Use {listed(known, 'or')}")
    (subject,) = subjects
    whole = Expectation(
        target=subject,
        question=Question(Action.RUN, ANY_COMMAND, folder),
        hosts=tuple(node.text for node in table.elements("hosts")),
        hosts_of_file=hosts_of_file,
        reason=table.text_at("reason"),
    )
    if subject.key in (SERVERS, SANDBOX):
        if surplus := table.first_of(_ONLY_FOR_CALLS):
            refuse(surplus.key_place, f"{surplus.key} does not go with {subject.key}", "Remove it")
        yield whole
        return
    if not table.get("verdict"):
        refuse(table.key_place, "this expectation has no verdict", 'Add verdict = "denied", "asks" or "allowed"')
    verdict, guard = Answer(table.text_at("verdict")), table.get("guard")
    if guard and verdict is Answer.ALLOWED:
        refuse(guard.key_place, "a guard cannot make a call allowed", "Remove it, and use --run-guards")
    for target in subject.strings():
        yield replace(
            whole,
            target=target,
            question=_question(target, folder),
            verdict=verdict,
            actor=table.text_at("as"),
            exact=bool(table.value_at("exact")),
            guards=tuple(posixpath.normpath(f"{folder}/{node.text}") for node in (guard.strings() if guard else ())),
        )


def _question(target: Node, folder: str) -> Question:
    action = Action(target.key)
    try:
        return question_about(
            action, ANY_ADDRESS if (action, target.text) == (Action.FETCH, "*") else target.text, folder
        )
    except CannotLintError as error:
        refuse(target.place, str(error), "Correct it")
