"""Files that a host cannot find, read or parse."""

import re
from collections.abc import Iterator

from engram_lint.model import Defect, RuleId, Setup
from engram_lint.repository import Span
from engram_lint.rules.rule import Subject
from engram_lint.syntax.document import Edit, Fix, Node, Place
from engram_lint.syntax.frontmatter import Frontmatter
from engram_lint.syntax.yaml_errors import double_quoted, how_to_quote
from engram_lint.text import lazy
from engram_lint.text.wording import quote

subject = Subject("Files")

_LONGEST_QUOTE = 60
_COMMENT = lazy.pattern(r"\s+#(?: (?!of\b)|engram-lint)")

subject.recorded(
    RuleId.INVALID_SYNTAX,
    "error",
    """The file's YAML, JSON or TOML does not parse, even after the host's own repairs.

    Each file is parsed as its host parses it. Codex and Claude Code quote a one-line value that holds a colon and try
    again; Devin does not. Codex and Devin drop such a skill, while Claude Code loads it without any field, so its
    restrictions vanish. Few hosts take comments in JSON. A config.toml that does not parse stops Codex from starting.
    The message names a cause that is hard to see: a no-break space, a curly quote, conflict markers or a code fence.
    """,
)
subject.recorded(
    RuleId.INVALID_ENCODING,
    "error",
    """A byte order mark, UTF-16 or a byte that is not UTF-8 keeps the host from reading the file.

    Codex refuses a SKILL.md or hooks.json that starts with a byte order mark or holds invalid UTF-8. Claude Code
    accepts both, except for a byte order mark in a plugin's hooks.json. No host reads UTF-16.
    """,
)
subject.recorded(
    RuleId.FRONTMATTER_NOT_READ,
    "error",
    """The host sees no frontmatter: it is missing, unclosed, or not at the very start of the file.

    Codex then skips the skill. Claude Code loads a skill without its fields and skips a subagent. Devin tolerates blank
    lines before the opening dashes, but not a comment.
    """,
)


@subject.rule(RuleId.FRONTMATTER_CUT_SHORT, "warning")
def cut_short(setup: Setup) -> Iterator[Defect]:
    """The frontmatter parses, but part of a value, or every later key, is lost.

    In unquoted YAML a # after a space starts a comment, and a first word that starts with ! or & is a tag or an anchor.
    Claude Code ends the frontmatter at the next three dashes anywhere, even inside quotes; Codex ends it at any line of
    three dashes, even an indented one.
    """
    for document in _loaded_frontmatter(setup):
        if document.problem or document.block is None:
            continue
        if dashes := document.early_end:
            fault = '"---" inside a value ends the frontmatter'
            effect = "loses the rest of the value and every later key"
            advice = "Write it without three dashes in a row"
            yield Defect(Place(document.source, dashes), fault, effect, advice, "error")
        elif re.search(r"\s#|:\s+[!&]", Place(document.source, document.block).text):
            for key in ("description", "when_to_use"):
                node = document.root.get(key)
                if node and (defect := _lost_text(node)):
                    yield defect


def _loaded_frontmatter(setup: Setup) -> Iterator[Frontmatter]:
    for skill in setup.skills:
        if skill.loaded:
            yield skill.frontmatter
    for subagent in setup.subagents:
        if subagent.loaded and subagent.fields and isinstance(subagent.fields.document, Frontmatter):
            yield subagent.fields.document


def _lost_text(node: Node) -> Defect | None:
    source, span = node.source, node.location.value
    written = node.value_place.text
    if isinstance(node.value, dict | list) or written.startswith(("'", '"', "|", ">")):
        return None
    rest = source.text[span.end : source.line_at(span.end).end].rstrip()
    comment = re.match(r"\s+(#.*)", rest)
    if comment and (later := _COMMENT.search(rest, comment.start(1))):
        # A later comment, set off as comments are, stays one.
        rest = rest[: later.start()]
    meant = (written + rest).lstrip()
    end = span.end + len(rest)
    fix = Fix(f"Quote {node.key}", (Edit(Span(end - len(meant), end), double_quoted(meant)),))
    marker = re.match(r"[!&](?!!)\S+(?=[ \t]+[^\s\"'|>])", written)
    if marker and not node.text.startswith(marker[0]) and f"*{marker[0][1:]}" not in source.text:
        fault = f"{quote(marker[0])} starts the {node.key}, so YAML takes it for syntax"
        place = Place(source, Span(span.start, span.start + marker.end()), node.path)
        advice = f"Put the value {how_to_quote(meant)}"
        return Defect(place, fault, "loses that word", advice, fix=fix._replace(safe=not comment))
    if comment and _reads_on(written, comment[1]):
        fault = f"{quote(comment[1], 40)} is a YAML comment"
        place = Place(source, Span(span.end + comment.start(1), end), node.path)
        return Defect(place, fault, _what_is_left(node), f"Put the whole {node.key} {how_to_quote(meant)}", fix=fix)
    return None


def _what_is_left(node: Node) -> str:
    if not node.text:
        return f"gets no {node.key}"
    if len(node.text) <= _LONGEST_QUOTE:
        return f"gets only {quote(node.text)}"
    last_words = node.text[-_LONGEST_QUOTE // 2 :].split(" ", 1)[-1]
    return f"gets the {node.key} only as far as {quote('...' + last_words)}"


def _reads_on(value: str, comment: str) -> bool:
    """Whether what YAML takes for a comment is evidently the rest of the sentence."""
    if re.match(r"#\s*(?:engram-lint:|TODO|FIXME|NOTE|noqa|yamllint|cspell)", comment):
        return False
    unfinished = re.search(r"(?i)\b(?:the|a|an|by|with|for|in|of|to|as|le|la|un|une|de|du)$", value)
    return bool(re.match(r"#\S|# (?:of|de)\b", comment) or unfinished)


subject.recorded(
    RuleId.FILE_NOT_READ,
    "warning",
    """A file that is meant for a host lies where it does not look, or has a name that it passes over.

    No host says so. Claude Code finds a skill exactly one folder below .claude/skills; Codex looks six folders deep but
    skips hidden folders and a SKILL.md that is itself a link. Names are case-sensitive on Linux. Hook and MCP files
    each have one place, and look-alikes such as .claude/mcp.json or .codex/hooks/hooks.json are never opened. Any
    other file in a host's folder is reported if it has the shape of a definition: JSON with servers or hooks, an
    instructions.md, a skill's manifest without a SKILL.md, or Markdown in .codex/rules and .codex/commands. A copy of a
    file that loads, and a file that another points to, are not.
    """,
)
subject.recorded(
    RuleId.BROKEN_LINK,
    "error",
    """A file that a host reads is a symbolic link to nothing, or to itself.

    The host skips it without a message. A loop at any AGENTS.md makes Codex lose the whole chain. A link to an ignored
    file, into a submodule or out of the repository is not reported, since a checkout may lack its target.
    """,
)
subject.recorded(
    RuleId.MISSING_FILE,
    "warning",
    """A setting, a plugin's manifest or a command's prompt names a file that does not exist.

    Paths in .codex/config.toml start at .codex/, not at the root. A missing model_instructions_file stops Codex from
    starting, and a missing config_file drops that agent. A plugin loads without the missing component.
    """,
)
subject.recorded(
    RuleId.FILE_TOO_LARGE,
    "error",
    """The file is larger than its host will load.

    Claude Code skips a SKILL.md over 1,000,000 bytes, a command or subagent from about 1,100,000, and a CLAUDE.md over
    4 MiB. Copilot documents 30,000 characters for an agent's prompt; a longer one is a note.
    """,
)
subject.recorded(
    RuleId.UNREADABLE_FILE,
    "error",
    """A file that a host reads cannot be opened: its permissions forbid it, or it is a pipe, a socket or a device.

    The host cannot load it either. The other files are still linted.
    """,
)
subject.recorded(
    RuleId.LIMIT_EXCEEDED,
    "warning",
    """The file is past one of engram-lint's own limits, so it was not checked.

    The limits are 4 MiB for a file, 1 MiB for TOML, 128 KiB for YAML, 64 levels of nesting and 20,000 values after
    aliases are expanded. They are far above real configuration, and keep a hostile file from stalling a run.
    """,
)
