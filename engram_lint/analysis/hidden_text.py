"""Hidden text in the files that a host gives to its model."""

from itertools import islice

from engram_lint.model import Setup
from engram_lint.repository import Source, Span
from engram_lint.syntax.document import Place
from engram_lint.text.hidden import hidden_runs, may_hold_hidden_text

_MOST_RUNS = 100


def prompts_of(setup: Setup) -> list[Source]:
    """Those in which hidden text would reach the model."""
    sources = [skill.source for skill in setup.skills if skill.loaded]
    sources += [subagent.fields.source for subagent in setup.subagents if subagent.loaded and subagent.fields]
    if setup.host.passes_hidden_text is not False:
        sources += [file.source for file in setup.instructions]
    return list(dict.fromkeys(sources))


def hidden_in(source: Source) -> list[tuple[Place, str]]:
    """Each run, with words for it."""
    if not may_hold_hidden_text(source.data):
        return []
    runs = islice(hidden_runs(source.text), _MOST_RUNS)
    return [(Place(source, Span(run.start, run.end)), run.description) for run in runs]
