"""$0 to $9 in a skill or command, which Claude Code replaces by the words that follow its name."""

import re
from collections.abc import Iterator
from enum import Enum
from typing import NamedTuple

from engram_lint.model import Defect, Excuse, Related, Setup, Skill, Standing
from engram_lint.repository import Source, Span
from engram_lint.syntax import markdown
from engram_lint.syntax.document import Edit, Fix, Place
from engram_lint.text import lazy

_ORDINALS = ("first", "second", "third", "fourth", "fifth", "sixth", "seventh", "eighth", "ninth", "tenth")
_REACH = 2000

# Claude Code keeps \$1, US$1, $10, $1k, $1.50 and $2,000.
_REPLACED = lazy.pattern(r"(?a)\$(?<!\\\$)(?<!\b[A-Z]\$)(?<!\b[A-Z]{2}\$)(\d)(?!\w|\.\d|,\d{3})")
_INDEXED = lazy.pattern(r"(?a)\$(?<!\\\$)ARGUMENTS\[(\d)\]")
# It keeps the fields of awk -F: '{print $1, $2}' too, and of no other awk program.
_PLAIN_AWK_START = lazy.pattern(r"\b[gmn]?awk +(?:-F ?\S+ +)?'\{ *print +(?:\$\d+[ ,]*)*\Z")
_PLAIN_AWK_END = lazy.pattern(r"(?:\$\d+[ ,]*)+\}'")

_OPEN_AWK_PROGRAM = lazy.pattern(r"\b[gmn]?awk\b(?:[^'|\n]|-F ?'[^'\n]*')*+'[^']*\Z")
_OPEN_SUBSTITUTION = lazy.pattern(r"\b(?:sed|perl|rg|sd)\b[^'|\n]*'[^'\n]*\Z")
_OPEN_FUNCTION = lazy.pattern(r"(?:\w ?\(\)|\bfunction [\w-]+)\s*\{(?:[^{}]|\{[^{}]*\})*+\Z")
_OWN_PATH = lazy.pattern(r"(?:dirname|basename|readlink -f|realpath|[Uu]sage:) \"?\Z")
_SHELL_FENCE = lazy.pattern(r"[\s>]*(?:`{3,}|~{3,})\s*(?:sh|bash|zsh|shell|console|!)?\s*$")
_TEXT_FENCE = lazy.pattern(r"[\s>]*(?:`{3,}|~{3,})\s*(?:text|txt|md|markdown)\s*$")
_SQL_BEFORE = lazy.pattern(r"\b(?:WHERE|VALUES|SET|LIMIT)\b[^\n]*\Z")
_PRICE_BEFORE = lazy.pattern(r"(?i)(?:[~≈]|\$\d[\d.,]* ?[-–] ?|\b(?:costs?|pays?|spend|priced? at):? )\Z")
_PRICE_AFTER = lazy.pattern(
    r"(?i)\+| ?[-–] ?\$?\d|/(?:mo|month|year|yr|day|hour|hr|user|seat|m|mtok|gb|\d+[km]?)\b"
    r"| (?:per|an? (?:month|day|year)|million|billion|trillion|usd|budget|cost)\b"
)
_ALL_ARGUMENTS = lazy.pattern(r"(?<!\\)\$ARGUMENTS\b(?!\[)")
# $1 = the path. - `$1` (optional): the path.
_LEGEND = lazy.pattern(r"[-*+> \t`]*\$1[`*]* ?(?:\([^()\n]*\) ?)?(?:[=:–—]|- )")
_HINT_SLOT = lazy.pattern(r"<[^<>]*>|\[[^\[\]]*\]|[^\s<\[]+")
_ONE_WORD_SLOT = lazy.pattern(r"(?i)(?:number|\bid|path|file|url|name|branch|version|dir|slug|tag)\W?$")

# `$ARGUMENTS` - PR number (optional). Fix issue #$ARGUMENTS.
_ONE_WORD_ARGUMENTS = lazy.pattern(
    r"(?m)#\$ARGUMENTS\b|\$ARGUMENTS[` ]*[-:–—] (?:\w+ ){0,3}(?i:number|id|url|version)(?: \([^()\n]*\))?\.?\s*$"
)


class Meaning(Enum):
    """What the author meant by a `$N`."""

    ARGUMENT = "an argument of the skill"
    SHELL_PARAMETER = "a parameter of the shell code"
    AWK_FIELD = "an awk field"
    TEXT = "plain text"


class Use(NamedTuple):
    place: Place
    number: int
    meaning: Meaning

    @property
    def protected(self) -> str:
        """A spelling that Claude Code leaves alone. Those for shell and awk mean the same to every other reader."""
        if self.meaning is Meaning.SHELL_PARAMETER:
            return f"${{{self.number}}}"
        if self.meaning is Meaning.AWK_FIELD:
            return f"$({self.number})"
        return f"\\${self.number}"


def off_by_one(setup: Setup) -> Iterator[Defect]:
    for skill in _skills_of(setup):
        uses = [use for use in _uses_in(skill) if use.meaning is Meaning.ARGUMENT] + _indexed_uses(skill)
        if not uses or min(use.number for use in uses) != 1:
            continue
        if skill.fields.get("arguments") or b"$ARGUMENTS[0]" in skill.source.data:
            continue
        first = next(use for use in uses if use.number == 1)
        # With the hint "create|drop name", $1 may well be meant for the second word.
        slots = _HINT_SLOT.findall(_hint(skill))
        if max(use.number for use in uses) < len(slots) and "|" in slots[0]:
            continue
        edits = tuple(
            Edit(use.place.span, use.place.text.replace(str(use.number), str(use.number - 1))) for use in uses
        )
        advice, title = "Write $0 for the first argument", "Count the arguments from $0"
        if any(use.number > 1 for use in uses):
            advice += ", $1 for the second, and so on"
        elif _takes_one_text(skill):
            advice, title = "Write $ARGUMENTS for all that the user types; $0 is its first word", "Write $ARGUMENTS"
            edits = tuple(Edit(use.place.span, "$ARGUMENTS") for use in uses)
        yield Defect(
            first.place,
            f"the prompt counts its arguments from {first.place.text}",
            f"counts from $0, so {first.place.text} gets the second argument, or stays as it is if there is only one",
            advice,
            severity=Excuse.THERE_ANYWAY if len(slots) <= 1 and _arrives_anyway(skill, uses) else None,
            fix=Fix(title, edits, safe=False),
        )


def _arrives_anyway(skill: Skill, uses: list[Use]) -> bool:
    """Whether $1 only names the one argument, which the model gets from $ARGUMENTS or at the end of the prompt."""
    source, body_start = skill.source, skill.frontmatter.body_start
    has_them_all = _ALL_ARGUMENTS.search(source.text, body_start) is not None
    for use in uses:
        start, end = use.place.span
        if use.number != 1 or markdown.in_code_block(source, start, body_start):
            return False
        is_in_no_command = markdown.is_prose(source, start, body_start) or source.text[start - 1 : end + 1] == "`$1`"
        if not (has_them_all and is_in_no_command) and not _LEGEND.match(source.text, source.line_at(start).start):
            return False
    return True


def _takes_one_text(skill: Skill) -> bool:
    """Whether its only argument may have several words. A hint without brackets describes it in prose."""
    if b"$ARGUMENTS" in skill.source.data:
        return False
    slots = [slot for slot in _HINT_SLOT.findall(_hint(skill)) if slot.startswith(("<", "["))]
    return not slots or (len(slots) == 1 and not _ONE_WORD_SLOT.search(slots[0]))


def _indexed_uses(skill: Skill) -> list[Use]:
    """$ARGUMENTS[1] is another way to write $1. Without a hint, it may be an example of that syntax."""
    if not _hint(skill):
        return []
    source = skill.source
    matches = markdown.suspects(_INDEXED, source, skill.frontmatter.body_start)
    return [Use(Place(source, Span(*match.span())), int(match[1]), Meaning.ARGUMENT) for match in matches]


def overwrites_text(setup: Setup) -> Iterator[Defect]:
    for skill in _skills_of(setup):
        uses = [use for use in _uses_in(skill) if use.meaning is not Meaning.ARGUMENT]
        if not uses:
            continue
        # The lowest number is the first to be overwritten.
        worst = min(uses, key=lambda use: use.number)
        edits = tuple(Edit(use.place.span, use.protected) for use in uses)
        yield Defect(
            worst.place,
            f"${worst.number} is meant as {worst.meaning.value}",
            f"replaces it by the {_ORDINALS[worst.number]} word of the arguments, if there is one",
            f"Write {worst.protected}",
            severity=None if worst.number < _likely_words(skill) else Excuse.NOT_YET,
            fix=Fix("Protect each $N from the arguments", edits, safe=False),
            related=tuple(Related(use.place, "replaced too") for use in uses[:10] if use is not worst),
        )


def _skills_of(setup: Setup) -> Iterator[Skill]:
    for skill in setup.skills:
        if skill.loaded and b"$" in skill.source.data and setup.standing.get(skill.source) is Standing.OWN:
            yield skill


def _hint(skill: Skill) -> str:
    """As written: YAML reads the usual `[file]` as a list."""
    hint = skill.fields.get("argument-hint")
    return hint.text or hint.value_place.text if hint and hint.value else ""


def _likely_words(skill: Skill) -> int:
    """How many words of arguments the skill can expect. Free text is taken to have three."""
    slots = _HINT_SLOT.findall(_hint(skill))
    if slots and all(map(_ONE_WORD_SLOT.search, slots)):
        return len(slots)
    if not slots and _ONE_WORD_ARGUMENTS.search(skill.source.text, skill.frontmatter.body_start):
        return 1
    if slots or skill.fields.get("arguments") or _takes_free_text(skill):
        return max(len(slots), 3)
    return _words_in_usage(skill)


def _words_in_usage(skill: Skill) -> int:
    """The most words after its name on a line such as /review <folder> quick. Claude Code appends what is typed."""
    usage = re.compile(rf"(?m)^[-*> \t`]*/{re.escape(skill.name)} +([<\[][^#`\n]*)")
    lines = markdown.suspects(usage, skill.source, skill.frontmatter.body_start)
    return max((len(_HINT_SLOT.findall(re.split(r"  | [-–—] ", line[1])[0])) for line in lines), default=0)


def _takes_free_text(skill: Skill) -> bool:
    """A skill that explains how to write commands has $ARGUMENTS only as an example."""
    source, body_start = skill.source, skill.frontmatter.body_start
    if source.text.find("argument-hint", body_start) >= 0:
        return False
    mentions = markdown.suspects(re.compile(r"\$ARGUMENTS"), source, body_start)
    return any(skill.is_command or markdown.is_prose(source, mention.start(), body_start) for mention in mentions)


def _uses_in(skill: Skill) -> list[Use]:
    return skill.source.derive(("arguments", skill.is_command), lambda: list(_scan(skill)))


def _scan(skill: Skill) -> Iterator[Use]:
    source = skill.source
    for match in markdown.suspects(_REPLACED, source, skill.frontmatter.body_start):
        before = source.text[max(match.start() - 200, 0) : match.start()]
        if _PLAIN_AWK_END.match(source.text, match.start()) and _PLAIN_AWK_START.search(before):
            continue
        span = Span(*match.span())
        yield Use(Place(source, span), int(match[1]), _meaning(skill, span))


def _meaning(skill: Skill, span: Span) -> Meaning:
    source, body_start = skill.source, skill.frontmatter.body_start
    block = markdown.code_block_at(source, span.start, body_start)
    start = block.start if block else source.line_at(span.start).start
    before = source.text[max(start, span.start - _REACH) : span.start]
    if _OPEN_AWK_PROGRAM.search(before):
        return Meaning.AWK_FIELD
    if _PRICE_BEFORE.search(before[-30:]) or _PRICE_AFTER.match(source.text, span.end):
        return Meaning.TEXT
    if _OPEN_SUBSTITUTION.search(before) or _SQL_BEFORE.search(before):
        return Meaning.TEXT
    if _OWN_PATH.search(before[-30:]):
        return Meaning.SHELL_PARAMETER
    if block:
        return _meaning_in_block(skill, block, before)
    if _hint(skill) or "!`" in before:
        return Meaning.ARGUMENT
    # Without a hint, only a command's plain prose is evidently about its arguments.
    is_plain = skill.is_command and markdown.is_prose(source, span.start, body_start)
    return Meaning.ARGUMENT if is_plain else Meaning.TEXT


def _meaning_in_block(skill: Skill, block: Span, before: str) -> Meaning:
    fence = _first_line(skill.source, block)
    is_shell = bool(_SHELL_FENCE.match(fence))
    if is_shell and ("\n#!" in before or _OPEN_FUNCTION.search(before)):
        return Meaning.SHELL_PARAMETER
    if _hint(skill) and (is_shell or _TEXT_FENCE.match(fence) or not re.search("```|~~~", fence)):
        return Meaning.ARGUMENT
    return Meaning.SHELL_PARAMETER if is_shell and "sh" in fence else Meaning.TEXT


def _first_line(source: Source, block: Span) -> str:
    return Place(source, source.line_at(block.start)).text
