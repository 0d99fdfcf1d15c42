"""Finds what a skill's text claims about the skill's own tools, in English or French.

The words "read-only" or "only" prove nothing: they are as often said of a database, a phase or another agent. A claim
needs the skill as its subject (stated, or implied as in a description), and no condition or exception around it.
"""

import re
from collections.abc import Iterator
from functools import cache
from typing import Literal, NamedTuple

from engram_lint.model import Skill
from engram_lint.repository import Span
from engram_lint.rules import claim_phrases as phrases
from engram_lint.syntax import comments, markdown
from engram_lint.syntax.document import Place

Origin = Literal["description", "body", "comment"]

_SENTENCE_END = r"[.!?](?=[\s*_\"')]|$)|\n\s*\n|\n(?=\s*(?:[-*+>#|]|\d+[.)]))|\n(?=[A-ZÀ-Ý*])|\|"
_REACH = 300
_MOST_SENTENCES = 400


class Claim(NamedTuple):
    place: Place
    origin: Origin
    # "read-only", "only-listed", or the capabilities that it rules out: "edit", "shell", "web".
    rules_out: frozenset[str]
    strength: phrases.Strength


def claims_of(skill: Skill, *, search_body: bool) -> Iterator[Claim]:
    source, document = skill.source, skill.frontmatter
    description = skill.fields.get("description")
    if description and _has_cue(description.text):
        yield from _claims_in(description.value_place, "description")
    if not search_body:
        return
    for comment in comments.yaml_comments(document):
        if not re.match(r"#\s*engram-lint:", comment.text):
            yield from _list_comment(skill, comment) or _claims_in(comment, "comment")
    end = min(len(source.text), document.body_start + markdown.MAX_CHARACTERS)
    for claim in _claims_in(Place(source, Span(document.body_start, end)), "body"):
        if not markdown.in_code_block(source, claim.place.span.start, document.body_start):
            yield claim


def _has_cue(text: str) -> bool:
    return next(_cues(text), None) is not None


def _cues(text: str) -> Iterator[int]:
    """Where a claim could be. Most text has no cue, and is passed over at the speed of `str.find`."""
    # Lowering can lengthen a character, which would shift every offset after it.
    lowered = text.replace("İ", "I").lower()
    for cue in phrases.CUES:
        index = -1
        while (index := lowered.find(cue, index + 1)) >= 0:
            yield index


def _claims_in(region: Place, origin: Origin) -> Iterator[Claim]:
    text, reached, sentences = region.text, 0, 0
    for cue in sorted(_cues(text)):
        if cue < reached or (sentences := sentences + 1) > _MOST_SENTENCES:
            continue
        boundary = re.compile(_SENTENCE_END)
        start = max(
            (match.end() for match in boundary.finditer(text, max(cue - _REACH, 0), cue + 1)),
            default=max(cue - _REACH, 0),
        )
        reached = after.start() if (after := boundary.search(text, cue + 1, cue + _REACH)) else cue + _REACH
        sentence = re.sub(r"[*`\r\n\u00a0]|\b_+|_+\b", lambda mark: " " * len(mark[0]), text[start:reached]).replace(
            "’", "'"
        )
        if re.search(phrases.TOPIC, sentence.lower()):
            for span, rules_out, strength in _read(sentence, origin):
                offset = region.span.start + start
                yield Claim(
                    Place(region.source, Span(offset + span.start, offset + span.end)), origin, rules_out, strength
                )


def _read(sentence: str, origin: Origin) -> Iterator[tuple[Span, frozenset[str], phrases.Strength]]:
    for form in phrases.FORMS:
        if (form.in_body or origin != "body") and re.search(form.hint, sentence.lower()):
            match = _compiled(form.pattern).search(sentence)
            if match and not _is_hedged(sentence, match):
                rules_out = (
                    frozenset([form.rules_out])
                    if form.rules_out
                    else _capabilities_in(sentence[match.start("claim") :])
                )
                if rules_out:
                    yield Span(*match.span("claim")), rules_out, form.strength


def _is_hedged(sentence: str, match: re.Match[str]) -> bool:
    before, after = sentence[: match.start("claim")], sentence[match.end("claim") :]
    quoted = re.search(r'\w.*["“«]', before) and re.search(r'["”»]', after)
    return bool(quoted or _compiled(phrases.CONDITION).search(before) or _compiled(phrases.EXCEPTION).search(after))


def _capabilities_in(clause: str) -> frozenset[str]:
    """What a negated clause rules out. It may go on: "cannot edit files or run commands"."""
    clause = _compiled(phrases.CLAUSE_END).split(clause, maxsplit=1)[0]
    return frozenset(name for name, pattern in phrases.CAPABILITIES.items() if _compiled(pattern).search(clause))


def _list_comment(skill: Skill, comment: Place) -> list[Claim]:
    """A comment on allowed-tools itself needs no subject: "restricted" or "only" can only be said of the list."""
    tool_list = skill.fields.get("allowed-tools")
    word = _compiled(phrases.LIST_COMMENT).search(comment.text)
    if tool_list is None or word is None or comment not in comments.attached_to(tool_list):
        return []
    if any(_compiled(phrases.CORRECT_COMMENT).search(other.text) for other in comments.attached_to(tool_list)):
        return []
    words = Span(comment.span.end - len(comment.text.lstrip("# ")), comment.span.end)
    return [Claim(comment._replace(span=words), "comment", frozenset(["only-listed"]), "ability")]


@cache
def _compiled(pattern: str) -> re.Pattern[str]:
    """In a phrase, a space stands for any run of white space."""
    return re.compile(pattern.replace(" ?", r"\s*+").replace(" ", r"\s++"), re.IGNORECASE)
