"""How Copilot reads JSON and frontmatter."""

import re

from engram_lint.loading.loader import Loader
from engram_lint.model import Defect, Grade, RuleId, Standing
from engram_lint.repository import Source
from engram_lint.syntax.document import first_line
from engram_lint.syntax.frontmatter import Frontmatter, FrontmatterDialect
from engram_lint.syntax.json_file import JsonDialect
from engram_lint.syntax.schema import Violation
from engram_lint.text import lazy

STRICT_JSON = JsonDialect(bom=False)
# VS Code's files, and those in the user's own folder.
LENIENT_JSON = JsonDialect(comments=True, trailing_commas=True, empty=True)

# Nothing may come before the block, and nothing in it is repaired.
FRONTMATTER = FrontmatterDialect(lazy.pattern(r"---[ \t]*+\r?\n((?:.*+\n)*?)---[ \t]*+\r?(?:\n|\Z)"))


def is_guest(loader: Loader, source: Source) -> bool:
    return loader.setup.standing.get(source) is Standing.GUEST


def is_near_miss(violation: Violation) -> bool:
    """In another host's file, a key that resembles one of Copilot's is that host's own word."""
    return violation.keyword == "x-other-keys"


def fields_load(loader: Loader, document: Frontmatter, schema: str, loss: str, severity: Grade = "warning") -> bool:
    """Whether the CLI accepts the frontmatter of a skill or an agent. VS Code forgives more, hence only a warning."""
    if not loader.parses(document, loss, severity):
        return False
    if document.block is None:
        # The same words as the other hosts', so that a shared skill gets one finding.
        fault, advice = "there is no frontmatter", "Start the file with ---, a name, a description and ---"
        if re.search(r"(?m)^description:", document.source.text[:2000]):
            fault = "the file does not start with frontmatter"
        if re.match(r"\W{0,3}```", document.source.text):
            advice = "Remove the code fence around the file's text"
        defect = Defect(first_line(document.source), fault, loss, advice, severity)
        loader.record(RuleId.FRONTMATTER_NOT_READ, defect, voids=True)
        return False
    if loader.refuse_duplicates(document, lambda _: True, loss).void:
        return False
    skip = is_near_miss if is_guest(loader, document.source) else None
    return not loader.check(document.root, schema, loss, skip, severity).void
