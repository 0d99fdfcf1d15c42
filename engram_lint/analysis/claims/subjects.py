"""Decides whether a phrase is said of the skill itself, as a whole and without condition."""

from collections.abc import Callable
from typing import NamedTuple

from engram_lint.analysis.claims.words import ACTIVITY, OTHER_THING, THIS_SKILL, any_of, compiled

_CLAUSE_START = (
    r"[;:(\[—–]|\s- |\b(?:since|because|as(?= (?:it|you|this)\b)|so|car|puisque|donc"
    r"|(?:mind|note|remember|aware)(?: that)?|(?:notez|sachez) que|qu'(?=il\b|elle\b))\b"
)
# A label or a heading under which a prompt speaks of itself.
_GENERAL = any_of(
    "important notes? warning safety security scope constraints? limit\\w+ restrictions? "
    "rules? guardrails? boundar\\w+ principles? guidelines? overview purpose role contract behaviou?r not attention "
    "guarantees? gotchas? instructions remarque sécurité contraintes? règles"
)
# One under which it speaks of a part of its work.
_PART = r"\b(?:modes?|phases?|steps?|stages?|options?|examples?|prompts?|templates?|dry.run|étapes?)\b|--\w"
_FILLER = any_of(
    "is are 're 's be has have having with runs? running operates? operating works? working stays? remains? must will "
    "can may should a an the all any in as also therefore now here strictly entirely purely fully completely always "
    "deliberately intentionally est es êtes sont a avez as fonctionne reste[sz]? opère[sz]? travaille[sz]? s'exécute "
    "agit en mode une? les? la l' des tous toute strictement entièrement toujours pouvez peut devez doit n'a n'as "
    "n'avez ne dispose[z]? d' technically techniquement guaranteed t'est performs? provides"
)
_PRONOUN = r"\b(?:it|il|elle|this)$"
_SELF = rf"(?:{THIS_SKILL}|\b(?:you|vous|tu|there|il n'y|the (?:agent|assistant|model)|l'agent|devin|claude|codex))"
_NAMED = r"\b(?:the|ce) skill|\bthis (?:is an? (?:\S+ ){1,2})?(?:skill|command|agent)|スキル"
# "Never edit files", as against "never edits files"
_ORDER = r"(?:do not|don't|never) (?!\w+s\b)"
_JOINER = r"(?: and| but| et| mais|,)$"
_SUBORDINATE = rf"(?<!skill)\s(?:that|whether|which|who|whose|where|why|que|qui|dont|où)\b|\b{OTHER_THING}\b"
_OTHER_AGENT = (
    r"\b(?:sub-?agents?|sous-agents?|workers?|child|children|profiles?|(?:other|another|each|every) (?:skill|agent))"
)
_OTHER_OWNER = (
    rf"{_OTHER_AGENT}|\b(?:mcp|servers?|api|cli|users?|guests?|customers?|third.party|serveur|utilisateurs?)\b"
    r"|\b(?:build|dev|developer|lint\w*|test\w*|external|design|browser|system) tools\b"
)
_CONDITION = (
    rf"\b(?:if|unless|whether|until|(?:when|whenever|lorsque|quand|during|pendant)(?! {THIS_SKILL})|si|e\.g|example)\b"
    r"|\b(?:not|isn't|pas|no longer) (?:an? |en )?$|\b(?:phase|step|stage|étape|exemple|unlike|contrairement)\b"
    r"|\b(?:spawn|launch|delegate|dispatch|lancez)\w*\b"
    r"|\b(?:default|modes|not for|(?:this|that|\w+-\w+) mode)\b|(?<!\S)--\w|\band an? $"
)
_EXCEPTION = (
    r"\b(?:default|until|unless|except|apart from|other than|yet|par défaut|sauf|jusqu|hormis"
    r"|(?:without|sans) (?:\w+ )?(?:asking|approval|confirm\w+|permission|demander)"
    r"|during (?:this )?(?:phase|step))|^:\W*$|^\) or\b"
)


class Context(NamedTuple):
    # The sentence, cut on either side of the phrase, and the text before the sentence.
    before: str
    words: str
    after: str
    earlier: str
    # The titles of the sections that it lies in, below the prompt's own title. None outside the prompt.
    # They cost a parse, so they are asked for last.
    sections: Callable[[], list[str]] | None
    skill_name: str


def is_said_of_skill(context: Context, *, needs_subject: bool) -> bool:
    # Only a sentence that names the skill speaks for the whole from within one step. From within a mode, none does.
    is_named = bool(compiled(_NAMED).search(context.before + context.words + context.after[:20]))
    if not _has_skill_as_subject(context, is_named=is_named, needs_subject=needs_subject):
        return False
    titles = " ".join(context.sections() if context.sections else ())
    return not compiled(r"\bmode\b|--\w|dry.run" if is_named else _PART).search(titles)


def _has_skill_as_subject(context: Context, *, is_named: bool, needs_subject: bool) -> bool:
    before, after, in_body = context.before, context.after, context.sections is not None
    is_quoted = compiled(r'\w.*["“«]').search(before) and compiled('["”»]').search(after)
    if is_quoted or compiled(_CONDITION).search(before) or compiled(_EXCEPTION).search(after):
        return False
    if not needs_subject:
        return not compiled(_OTHER_OWNER).search(before + after)
    *previous, clause = compiled(_CLAUSE_START).split(before)
    # What leads up to the phrase, without filler: "this skill" in "this skill is strictly read-only".
    lead = compiled(rf"^[\W\d]*|(?:(?:(?<![\w'])|(?=')){_FILLER}(?: |$|(?<=')))*\s*$").sub("", clause).strip()
    if in_body and compiled(_ORDER).match(context.words) and not lead.endswith("you"):
        return False
    if lead and lead == context.skill_name:
        return True
    if not lead:
        # After a label or a first clause, the subject is whatever that was about.
        label = previous[-1] if previous else ""
        return _is_implied_in_body(context, label) if in_body else not _is_other(label)
    if compiled(_PRONOUN).search(lead):
        antecedents = context.earlier + before if in_body else before
        has_rival = compiled(rf"{_OTHER_AGENT}|-\w+ agent|\b{OTHER_THING}\b|script").search(antecedents)
        return is_named or (not has_rival and _is_in_general_section(context))
    # "A service the agent cannot edit" is about the service.
    if compiled(rf"(?<!and)(?<!but)(?<=\w) {_SELF}$").search(lead) and context.words.startswith(
        ("can", "never", "does")
    ):
        return False
    if compiled(rf"{_SELF},?$").search(lead):
        # Under a heading of its own, "this check" is that section's.
        is_whole = is_named or not lead.startswith("this") or _is_in_general_section(context)
        return bool(is_whole) and not compiled(_OTHER_AGENT).search(before)
    # "This skill lists the licences and cannot edit files."
    goes_on = compiled(rf"^{_SELF}\b.*(?:{_JOINER}|\b{ACTIVITY}(?: that| which| qui)?$)").search(lead)
    # A description is about the skill, but for a clause with a subject of its own: "the findings are report-only".
    is_implied = not in_body and not compiled(r"\b(?:is|are) $").search(clause)
    return bool(goes_on or is_implied) and not _is_other(lead)


def _is_in_general_section(context: Context) -> bool:
    return all(
        compiled(rf"\b{_GENERAL}\b").search(title) for title in (context.sections() if context.sections else [])[-1:]
    )


def _is_implied_in_body(context: Context, label: str) -> bool:
    """For a phrase with no subject of its own: "Note: read-only", or "Read-only." alone."""
    if context.before.lstrip().startswith("#"):
        return not (context.sections and context.sections())
    if compiled(rf"^\W*{_SELF}\b").search(label):
        return not context.before.rstrip().endswith("(")
    # In a table's cell, or after another sentence of a list's item, it describes that row or item.
    if compiled(r"(?m)^ ?(?:\||(?:[-+>]|\d+[.)]).*\w).*\Z").search(context.earlier):
        return False
    return _is_in_general_section(context) and bool(
        compiled(
            rf"^\W*(?:(?:\w+ )?(?:{_GENERAL}|mode|access|tools|permissions|fixes|edits|accès|outils)\W*)?$"
        ).search(label)
    )


def _is_other(lead: str) -> bool:
    """Whether the words have brought in something other than the skill for the phrase to be about."""
    lead = compiled(rf"^(?:\S+ ){{0,5}}{ACTIVITY} (?:that|which|qui)$").sub("", lead)
    return bool(
        compiled(rf"{_SUBORDINATE}|{_OTHER_AGENT}|^\W*(?:make|mark|set|mount|turn|mett?|rend|pass)").search(lead)
    )
