"""What a script evidently means by the words that it prints."""

import re
from collections.abc import Iterator
from typing import NamedTuple

from engram_lint.analysis.guards.values import Value
from engram_lint.loading.vocabulary import AGENT_NAMES
from engram_lint.text import lazy


def _any_of(*forms: str) -> re.Pattern[str]:
    return lazy.pattern("(?im)" + "|".join(forms))


_REFUSED = r"(?:blocked|denied|refused|rejected|forbidden|bloqué|bloqueado|blockiert|refusé)"
# The start of a line, with any colour codes, symbols and [tags].
_START = r"^(?:\\\w+\[[\d;]*m|\[\w[\w -]*\]|[^\w\n]){0,12}?"
_ACTION = r"(?:edit|modify|change|write|touch|delete|remove|drop|push|force.push|commit|run|read|finish|stop)"

# BLOCKED: no pushes to main
_OPENS_WITH_REFUSAL = _any_of(rf"{_START}{_REFUSED} *(?:[]:!—-]|$)")
_REFUSES = _any_of(
    # Access denied. Refusing to edit .env.
    rf"\b(?:{_REFUSED}|blocking|refusing|prohibited|disallowed)\b",
    # Force pushes are not allowed.
    r"\bnot (?:allowed|permitted)\b",
    # Fix these before continuing. Fix them before stopping.
    r"\bbefore (?:continuing|proceeding)\b|\bfix\b.*\bbefore (?:stopping|finishing|committing|pushing)\b",
    # DENY: drop table. I refuse to run that.
    rf"{_START}(?:block|deny|reject) *[]:]|\brefuses? to\b",
    # You cannot push to main. Migrations must not be edited.
    r"\byou (?:cannot|can't|may not|must not)\b|\b(?:must|may) not be (?:edited|modified|changed|deleted|used|run)\b",
    # Do not edit generated files. Error: never push to main.
    rf"(?:{_START}|[:;,.] )(?:do not|don't|never) {_ACTION}\b",
    # This file is protected. Policy violation. Dangerous command.
    r"\b(?:is|are) (?:an? )?(?:protected|off.limits|banned)\b|\bprotected (?:file|path|branch)\b",
    r"\b(?:policy|security) violation\b|\b(?:dangerous|destructive) (?:\w+ )?command\b",
    # The same in symbols, Japanese, Chinese and Korean.
    r"⛔|🚫|🛑|禁止|ブロック|拒否|阻止|차단|금지",
)
_LENIENT = r"\b(?:non-?blocking|advisory|warn(?:ings?)?|dry.run)\b"
_DISCLAIMS = _any_of(
    # WARNING pushes are forbidden. Security warning: dangerous command.
    rf"(?:{_START}|\\n\W{{0,4}}){_LENIENT}|\[{_LENIENT}|(?<!-){_LENIENT} ?:",
    # Blocked (dry run). Forbidden, non-blocking.
    rf"(?:\(|[,;:.—-] ){_LENIENT} ?(?:[]),;.!—-]|$)",
    # This is only a warning. Advisory mode.
    rf"\b(?:only|just|(?:this|it|check|hook) is) (?:an? )?{_LENIENT}|{_LENIENT}[ -](?:only|mode)\b",
    # Tip: never push on a Friday. After a refusal, such a line only explains it.
    rf"\A{_START}(?:tip|hint|note|notice|reminder|caution|careful|heads.up|fyi)\b",
    # This would be blocked in CI.
    r"(?:\b(?:not|nothing is|never|would|would be|would have|will be)|n't) block",
)
_OWN_FAILURE = _any_of(
    # jq is not installed.
    r"\b(?:missing|not (?:found|installed|set)|is required|permission denied)\b",
    # Could not parse the input.
    r"\b(?:usage|pars\w+|invalid json)\b",
)
_ADDRESSES_MODEL = _any_of(
    # Claude: run the tests.
    rf"{_START}(?:{AGENT_NAMES}|assistant) *[:,] *(?:you|please|run|do not|don't|always|never)\b",
    # You must run the tests before you answer.
    r"\byou (?:must|should|need to)\b|\bbefore you (?:answer|respond|reply|finish|continue|stop)\b",
    # IMPORTANT: never commit unasked.
    rf"{_START}(?:critical|important)\W+(?:never|always|do not|don't)\b",
    r"<system-reminder>",
    # Read docs/progress.md first.
    rf"{_START}(?:read|follow) [`'\"]?[\w./-]+\.md\b",
    # Fix these before continuing.
    r"\bfix\b.*\bbefore (?:continuing|proceeding)\b",
    # Use the release skill. Spawn a doc-writer agent.
    r"\b(?:use|invoke|run|spawn|launch) (?:an?|the) [\w`'\"/:-]+ (?:skill|subagent|agent)\b",
)
# Reminder: update the changelog. Remember to run the tests.
_REMINDS = _any_of(rf"{_START}(?:\w+ )?reminder\b|\b(?:remember|don't forget) to\b")
# WARNING: this removes untracked files. Risky command.
_WARNS = _any_of(rf"\A{_START}(?:warning|caution|careful|danger(?:ous)?|risky)\b")
# ruff not found: you need to install it.
_MISSING_PROGRAM = _any_of(r"\bnot installed\b|\b(?:not found|missing)\b.*\binstall\b")

_GIVES_UP = _any_of(r"\b(?:skip\w*|could(?: not|n't)|cannot|can't|unable|fail\w*|unavailable|not available)\b")
_VERDICT_KEYS = ("permissionDecision", "decision", "permission", "behavior", "action")
_VERDICT_VALUE = re.compile(r"(?i)deny|denied|block(?:ed)?|reject(?:ed)?|ask")
_VERDICT_FLAGS = {"block": True, "blocked": True, "deny": True, "allow": False, "allowed": False, "continue": False}
VERDICT_WORDS = (*_VERDICT_KEYS, "continue")


class Member(NamedTuple):
    path: str
    value: Value

    @property
    def key(self) -> str:
        return self.path.rpartition(".")[2]


def members_of(value: Value, above: str = "") -> Iterator[Member]:
    """Every member of an object, and of the objects in it."""
    if not isinstance(value, dict):
        return
    for key, inner in value.items():
        yield Member(above + key, inner)
        yield from members_of(inner, f"{above}{key}.")


def is_refusal(member: Member) -> bool:
    if isinstance(member.value, bool):
        return _VERDICT_FLAGS.get(member.key) is member.value
    return member.key in _VERDICT_KEYS and _VERDICT_VALUE.fullmatch(str(member.value)) is not None


def announces_refusal(text: str) -> bool:
    return _OPENS_WITH_REFUSAL.search(text) is not None and not _DISCLAIMS.search(text)


def refuses(text: str) -> bool:
    if announces_refusal(text):
        return True
    return _REFUSES.search(text) is not None and not _DISCLAIMS.search(text) and not reports_own_failure(text)


def reports_own_failure(text: str) -> bool:
    return _OWN_FAILURE.search(text) is not None


def addresses_model(text: str) -> bool:
    return _ADDRESSES_MODEL.search(text) is not None


def reminds(text: str) -> bool:
    return _REMINDS.search(text) is not None


def reports_missing_program(text: str) -> bool:
    return _MISSING_PROGRAM.search(text) is not None


def warns(text: str) -> bool:
    """Of what the agent is about to do, and not of the script's own trouble."""
    return _WARNS.search(text) is not None and not reports_own_failure(text) and not _GIVES_UP.search(text)
