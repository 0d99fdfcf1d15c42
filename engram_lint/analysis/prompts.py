"""Every text that a host sends to the model as instructions."""

from collections.abc import Iterator
from typing import NamedTuple

from engram_lint.model import Scope, Setup
from engram_lint.repository import Source
from engram_lint.syntax.frontmatter import Frontmatter


class Prompt(NamedTuple):
    source: Source
    # Where the text starts, after any frontmatter.
    start: int
    scope: Scope | None


def prompts_of(setup: Setup) -> Iterator[Prompt]:
    """The bodies of skills, commands and Markdown subagents, and the instruction files."""
    for skill in setup.skills:
        if skill.loaded:
            yield Prompt(skill.source, skill.frontmatter.body_start, skill.scope)
    for subagent in setup.subagents:
        if subagent.loaded and subagent.fields and isinstance(subagent.fields.document, Frontmatter):
            yield Prompt(subagent.fields.source, subagent.fields.document.body_start, subagent.scope)
    for file in setup.instructions:
        yield Prompt(file.source, 0, file.scope)
