"""What a rule is: an id, a severity, an explanation, and a generator of defects."""

import inspect
from collections.abc import Callable
from typing import NamedTuple

from engram_lint.model import RuleId, Severity
from engram_lint.model.defects import Grade, severity_of
from engram_lint.model.setup import Check


class Rule(NamedTuple):
    id: RuleId
    grade: Grade
    # One line that names the fault, a blank line, and what the hosts do.
    doc: str
    # None where each host reports it: while it loads, or in a check of its own.
    check: Check | None = None
    # In a file that is written for another host it gives only a note: this host's words and limits do not bind there.
    own_files_only: bool = False

    @property
    def severity(self) -> Severity:
        return severity_of(self.grade)

    @property
    def summary(self) -> str:
        return inspect.cleandoc(self.doc).partition("\n\n")[0]

    @property
    def explanation(self) -> str:
        paragraphs = inspect.cleandoc(self.doc).split("\n\n")[1:]
        return "\n\n".join(" ".join(paragraph.split()) for paragraph in paragraphs)


class Subject:
    """The rules of one module."""

    def __init__(self, title: str) -> None:
        self.title = title
        self.rules: list[Rule] = []

    def rule(self, id: RuleId, grade: Grade, *, own_files_only: bool = False) -> Callable[[Check], Check]:
        """Register a generator. Its docstring is the rule's documentation."""

        def register(check: Check) -> Check:
            self.rules.append(Rule(id, grade, check.__doc__ or "", check, own_files_only))
            return check

        return register

    def recorded(self, id: RuleId, grade: Grade, doc: str, *, own_files_only: bool = False) -> None:
        """Register a fault that each host reports: by a schema constraint, in its own reader, or in its own check."""
        self.rules.append(Rule(id, grade, doc, None, own_files_only))
