"""Finds what a skill or subagent claims about its own tools, mostly in English or French.

The words "read-only" or "only" prove nothing: they are as often said of a database, a phase or another agent. So a
sentence is read in two steps. phrases.py knows the ways to say that something lacks a tool; subjects.py decides
whether it is said of the whole skill, with no condition or exception.
"""

import re
from collections import defaultdict
from collections.abc import Callable, Iterator
from functools import cache, partial
from itertools import islice
from typing import Literal, NamedTuple

from engram_lint.analysis.claims import phrases, subjects
from engram_lint.analysis.claims.words import compiled
from engram_lint.repository import Source, Span
from engram_lint.syntax import comments, markdown
from engram_lint.syntax.document import Node, Place
from engram_lint.syntax.frontmatter import Frontmatter

Origin = Literal["description", "body", "comment"]

# What a claim to leave the files alone rules out.
UNCHANGED = frozenset(["read-only", "edit"])

_SENTENCE_END = r"。|[.!?](?=[\s*_\"')]|$)|\n\s*\n|\n(?=\s*(?:[-+>#|]|\d+[.)]))|\n(?= {0,4}[A-ZÀ-Ý])|\|"
_REACH = 300
_MOST_SENTENCES = 100


class Claim(NamedTuple):
    place: Place
    origin: Origin
    # "read-only", "only-listed", or the capabilities that it rules out: "edit", "shell", "web".
    rules_out: frozenset[str]
    strength: phrases.Strength
    sentence: str


class _Cue(NamedTuple):
    pattern: str
    forms: list[phrases.Form]


def claims_of(fields: Node, *, search_body: bool) -> tuple[Claim, ...]:
    """The claims in the file of the skill or subagent that has these fields."""
    key = (fields.document, fields.path, search_body)
    return fields.source.derive(key, lambda: tuple(_all_claims(fields, search_body)))


def _all_claims(fields: Node, search_body: bool) -> Iterator[Claim]:
    source, document = fields.source, fields.document
    description, name = fields.get("description"), fields.text_at("name").lower()
    # Finding the description's place costs a parse, so look for a cue first.
    if description and _suspects(description.text, "description"):
        yield from _placed(description.value_place, "description", name)
    if not search_body or not isinstance(document, Frontmatter):
        return
    for comment in comments.yaml_comments(document):
        if not re.match(r"#\s*engram-lint:", comment.text):
            yield from _comment_claims(fields, comment)
    body_start = document.body_start
    body = Span(body_start, min(len(source.text), body_start + markdown.MAX_CHARACTERS))
    for claim in _placed(Place(source, body), "body", name, partial(_sections_at, source, body_start)):
        span = claim.place.span
        if markdown.is_prose(source, span.start, body_start) or markdown.is_prose(source, span.end - 1, body_start):
            yield claim


def _sections_at(source: Source, body_start: int, offset: int) -> list[str]:
    titles: dict[int, str] = {}
    for index, heading in enumerate(markdown.headings(source, body_start)):
        if heading.offset <= offset and (index or heading.level > 1):
            titles = {level: title for level, title in titles.items() if level < heading.level}
            titles[heading.level] = heading.title.lower()
    return list(titles.values())


def _placed(
    region: Place, origin: Origin, name: str = "", sections_at: Callable[[int], list[str]] | None = None
) -> Iterator[Claim]:
    text = region.text
    # Each replacement keeps the length, so that offsets hold. Lowering İ would not.
    for mark, plain in (("*", " "), ("`", " "), ("\u00a0", " "), ("’", "'"), ("İ", "I")):
        text = text.replace(mark, plain)
    for form, (start, end) in _suspects(text, origin):
        sentence = re.sub(r"[\r\n]|\b_+|_+\b", lambda mark: " " * len(mark[0]), text[start:end].lower())
        if not compiled(form.needs).search(sentence):
            continue
        offset, earlier = region.span.start + start, text[max(start - 200, 0) : start].lower()
        for match in compiled(form.pattern).finditer(sentence):
            first, last = match.span("claim" if match.groupdict().get("claim") else 0)
            sections = partial(sections_at, offset + first) if sections_at else None
            context = subjects.Context(sentence[:first], sentence[first:last], sentence[last:], earlier, sections, name)
            rules_out = phrases.ruled_out_by(form, match[0], context.after)
            if rules_out and subjects.is_said_of_skill(context, needs_subject=form.needs_subject):
                place = Place(region.source, Span(offset + first, offset + last))
                yield Claim(place, origin, rules_out, form.strength, sentence)
                break


def _suspects(text: str, origin: Origin) -> list[tuple[phrases.Form, Span]]:
    """Each form with each sentence that holds one of its cues, in the order of the text."""
    lowered = text.lower()
    # Each word once, which is much less to search through for a hundred literals.
    words = " ".join(set(lowered.split()))
    found = []
    for literal, cues in _cues_by_literal(origin == "body").items():
        if literal not in words:
            continue
        for cue in cues:
            for match in islice(_cue_pattern(cue.pattern).finditer(lowered), _MOST_SENTENCES):
                sentence = _sentence_around(text, match.start())
                found += [(form, sentence) for form in cue.forms]
    return sorted(dict.fromkeys(found), key=lambda suspect: suspect[1])


@cache
def _cues_by_literal(in_body: bool) -> dict[str, list[_Cue]]:
    """A cue is compiled only once some text holds the letters that it starts with."""
    forms_by_cue = defaultdict(list)
    for form in phrases.FORMS:
        if form.in_body or not in_body:
            for pattern in form.cues:
                forms_by_cue[pattern].append(form)
    index = defaultdict(list)
    for pattern, forms in forms_by_cue.items():
        literal = re.split(r"[^\w']|\w\?", pattern, maxsplit=1)[0]
        index[literal].append(_Cue(pattern, forms))
    return index


@cache
def _cue_pattern(cue: str) -> re.Pattern[str]:
    # Ignoring case would cost the fast search for the literal.
    return re.compile(cue.replace(" ", r"\s++"))


def _sentence_around(text: str, index: int) -> Span:
    boundary, floor = re.compile(_SENTENCE_END), max(index - _REACH, 0)
    start = max((match.end() for match in boundary.finditer(text, floor, index + 1)), default=floor)
    following = boundary.search(text, index + 1, index + _REACH)
    return Span(start, following.start() if following else index + _REACH)


def _comment_claims(fields: Node, comment: Place) -> Iterator[Claim]:
    """A comment on allowed-tools itself needs no subject: "restricted" or "only" can only be said of the list."""
    tool_list = fields.get("allowed-tools")
    attached = comments.attached_to(tool_list) if tool_list else []
    if comment not in attached:
        yield from _placed(comment, "comment")
    elif not any(compiled(phrases.CORRECT_ACCOUNT).search(other.text.lower()) for other in attached):
        specific = list(_placed(comment, "comment"))
        words = Span(comment.span.end - len(comment.text.lstrip("# ")), comment.span.end)
        if not specific and compiled(phrases.LIST_COMMENT).search(comment.text.lower()):
            specific = [Claim(comment._replace(span=words), "comment", frozenset(["only-listed"]), "ability", "")]
        yield from (claim._replace(strength="ability") for claim in specific)
