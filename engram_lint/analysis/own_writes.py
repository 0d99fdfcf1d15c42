"""Whether a skill or subagent is meant to write files. If so, its "read-only" is about something less than itself."""

from engram_lint.syntax import markdown
from engram_lint.syntax.document import Node
from engram_lint.syntax.frontmatter import Frontmatter
from engram_lint.text import lazy

_PATH = r"[\w>}\]*-]\.(?:md|json|ya?ml|html|txt|csv|log)\b|[\s`][\w.~$-]+/[`\s]"
_VERB = r"(?:write|save|append|persist|create|update|edit)"
# An order opens its clause. An account has the skill for its subject, or none.
_OPENING = r"(?:^|[.:;,—] |\b(?:and|then|but|only|must|always|it|you|skill|command|agent) )[-+*\d.) \t]{0,12}"
_WRITES = lazy.pattern(
    # "Save the report to reports/audit.md", "appends new terms to wanted.md", "write your findings to a file"
    rf"(?im){_OPENING}(?P<verb>{_VERB})s?\b(?![\s*]+(?:no|nothing|access)\b|[,/])"
    rf"(?:[^.\n]|\.\w){{0,80}}?(?:{_PATH}|\b(?:report|findings|results|plan) (?:to|in|into) (?:\w+ ){{0,3}}file\b)"
    # "writes only the plan", "the only file that you write", "use the Edit tool"
    rf"|{_OPENING}(?:writes? only|use (?:the )?`?(?-i:Write|Edit))\b|\bonly files? (?:\w+ ){{1,3}}writes?\b"
    # "delegate all code changes"
    r"|\bdelegates? (?:\w+ ){0,3}(?:changes|edits|updates|fixes|implementation)\b"
)
_NEGATED = lazy.pattern(r"(?i)\b(?:not|never|cannot|no|without)\b[^.;:—\n]*\Z|n't\b[^.;:—\n]*\Z")
# "Suggest: update README.md" is for the user to do.
_ADVISED = lazy.pattern(r"(?i)\b(?:suggest\w*|recommend\w*|fix\W*:)[^.\n]*\Z")
# "Do not write anything except the report"
_EXCEPTION = lazy.pattern(r"(?i)\b(?:write|edit|modify)\b[^.\n]{0,60}\b(?:except|other than)\b[^.\n]{0,40}\breport\b")
# A description needs no path: "then writes a digest"
_DESCRIBED_WRITES = lazy.pattern(r"(?i)(?:^|[.;,] |\b(?:and|then) )(?:writes|saves|persists|appends) (?!no)\w")
_MEMORY = lazy.pattern(r"MEMORY\.md|agent-memory")
_WRITING_OPTION = lazy.pattern(r"--(?:fix|apply|write|save|update)\b")


def orders_writes(fields: Node) -> bool:
    """Whether it takes an option such as --fix, or its description or its prose says what it writes."""
    source, document = fields.source, fields.document
    if _WRITING_OPTION.search(str(fields.value_at("argument-hint"))) or _EXCEPTION.search(source.text):
        return True
    if _DESCRIBED_WRITES.search(fields.text_at("description")):
        return True
    body_start = document.body_start if isinstance(document, Frontmatter) else len(source.text)
    for match in markdown.suspects(_WRITES, source):
        verb = max(match.start("verb"), match.start())
        if any(lead.search(source.text, max(verb - 80, 0), verb) for lead in (_NEGATED, _ADVISED)):
            continue
        # To keep notes for its next run is not to change the project.
        if fields.get("memory") and _MEMORY.search(match[0]):
            continue
        if verb < body_start or (markdown.is_prose(source, verb, body_start) and not _is_quoted(source.text, verb)):
            return True
    return False


def _is_quoted(text: str, offset: int) -> bool:
    """Such words are for the skill to print, or to pass on."""
    return text.count('"', text.rfind("\n", 0, offset) + 1, offset) % 2 == 1
