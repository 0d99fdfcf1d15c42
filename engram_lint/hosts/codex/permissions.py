"""Codex's .codex/rules/*.rules: which commands are allowed, prompted for or forbidden."""

import itertools
import math
import posixpath
import re
import shlex
from collections.abc import Iterator
from typing import NamedTuple

from engram_lint.hosts.codex import rule_calls
from engram_lint.hosts.codex.rule_calls import PrefixRule
from engram_lint.loading.loader import Loader
from engram_lint.model import Defect, Excuse, Permission, RuleId, Scope
from engram_lint.model.permissions import PolicyFile, Verdict
from engram_lint.repository import Source, Span
from engram_lint.syntax.document import Document, Edit, Fix, KeyPath, Layout, Location, Place
from engram_lint.text.wording import quote

LIST_OF_DECISION: dict[str, Verdict] = {"allow": "allow", "prompt": "ask", "forbidden": "deny"}

_LOSS = "turns off every rules file, not only this one"
_LOST = {"allow": "approves nothing with it", "prompt": "asks nothing for it", "forbidden": "forbids nothing with it"}
_MOST_LISTED = 200
_BAN = (
    r"(?i)\b(?:never|forbid\w*|prohibit\w*|block(?:ed|s)?|den(?:y|ied)|not allowed|must not|do not|don't|dangerous)\b"
)
_QUESTION = (
    r"(?i)\b(?:(?:requires?|needs?) (?:\w+ ){0,3}(?:approval|confirmation)|(?:ask|confirm|prompt) (?:first|before))"
)
_PERMISSION = (
    r"(?i)(?<!not )\b(?:allow(?:s|ed|ing|list)?|safe\w*|without|read-only|no need)"
    r"|(?:not|never|n't) (?:ask|prompt|need|require)"
)
_DESTRUCTIVE = r"sudo|rm -[rf]+|git push (?:--force|-f)|git reset --hard"
_WITH_SUBCOMMANDS = "git gh npm pnpm yarn bun cargo go docker kubectl helm terraform pip uv aws gcloud az rm".split()


class _Flaw(NamedTuple):
    fault: str
    advice: str


_SEVERAL_WORDS = _Flaw("is several words, but each item of a pattern is one", "Give each word an item of its own")
_SEVERAL_COMMANDS = _Flaw(
    "is a whole command, but a pattern lists the words of one command",
    'Write one rule for each command, as in pattern = ["git", "push"]',
)


def paths_in(loader: Loader, home: str) -> list[str]:
    entries = loader.repository.entries(f"{home}/rules")
    paths = [f"{home}/rules/{name}" for name in sorted(entries) if posixpath.splitext(name)[1] == ".rules"]
    return [path for path in paths if loader.repository.has_file_entry(path) and not loader.repository.is_link(path)]


def load(loader: Loader) -> None:
    broken: list[Scope] = []
    permissions: list[Permission] = []
    for scope, home in loader.survey.homes(".codex", "codex"):
        paths = paths_in(loader, home)
        for path in paths:
            source = loader.open(path)
            loader.setup.policy_files.append(PolicyFile(scope, source, rule_calls.read(source).is_only_plain_rules))
            if _loads(loader, source):
                permissions += _permissions(source, scope)
            elif rule_calls.read(source).is_broken:
                broken.append(scope)
        _report_strays(loader, home, paths)
    loader.setup.permissions += [
        permission for permission in permissions if not any(scope.reaches(permission.scope.base) for scope in broken)
    ]


def _loads(loader: Loader, source: Source) -> bool:
    content = rule_calls.read(source)
    if not loader.parses(Document(source, "starlark", problem=content.problem), _LOSS):
        return False
    for error in dict.fromkeys(content.errors):
        defect = Defect(Place(source, error.span), error.fault, _LOSS, error.advice, fix=error.fix)
        loader.record(RuleId.INVALID_PERMISSION_RULE, defect, voids=True)
    for span in content.swallowed:
        fault, effect = "a lone carriage return does not end a comment", "takes the rules after it for the comment"
        defect = Defect(Place(source, span), fault, effect, "Save the file with LF or CRLF line ends")
        loader.record(RuleId.INVALID_PERMISSION_RULE, defect)
    for rule in content.rules:
        if dead := _dead_word(source, rule):
            loader.record(RuleId.PERMISSION_NEVER_MATCHES, dead)
    for defect in _without_decision(source, content.rules):
        loader.record(RuleId.PERMISSION_WITHOUT_DECISION, defect)
    return not content.errors


def _permissions(source: Source, scope: Scope) -> Iterator[Permission]:
    """One for each command that a pattern's alternatives spell."""
    rules = [rule for rule in rule_calls.read(source).rules if rule.is_known]
    locations: dict[KeyPath, Location] = {(index,): Location(None, rule.span) for index, rule in enumerate(rules)}
    data = [{"decision": rule.decision} for rule in rules]
    document = Document(source, "starlark", data, locate=lambda: Layout(locations, []))
    for rule, node in zip(rules, document.root.elements(), strict=True):
        verdict = LIST_OF_DECISION[rule.decision or "allow"]
        if math.prod(map(len, rule.pattern)) > _MOST_LISTED:
            words = tuple("|".join(alternatives) for alternatives in rule.pattern)
            yield Permission(node, " ".join(words), verdict, scope, ("Bash",), words)
            continue
        for words in itertools.product(*rule.pattern):
            yield Permission(node, shlex.join(words), verdict, scope, ("Bash",), words)


def _dead_word(source: Source, rule: PrefixRule) -> Defect | None:
    """The first word of a pattern that no command will have."""
    for index, alternatives in enumerate(rule.pattern):
        for word in alternatives:
            flaw = _flaw_in(word, rule.pattern[:index])
            if " " in word and _lists_commands(rule):
                flaw = _SEVERAL_COMMANDS
            if flaw is None:
                continue
            place = rule_calls.place_of(source, rule.pattern_span, word)
            fault = f"{quote(word)} {flaw.fault}"
            if len(alternatives) > 1:
                return Defect(place, fault, "never matches that alternative", "Give it a rule of its own, word by word")
            fix = _split_fix(place, word) if flaw is _SEVERAL_WORDS else None
            effect = _LOST[rule.decision] if rule.decision and rule.has_decision else "never applies this rule"
            return Defect(place, fault, effect, flaw.advice, fix=fix)
    return None


def _lists_commands(rule: PrefixRule) -> bool:
    """As in ["git push", "npm publish"], where the author took the items for alternatives."""
    if len(rule.pattern) < 2:
        return False
    first, second = rule.pattern[0][0], rule.pattern[1][0]
    if " " in first and "/" not in first and "\\" not in first:
        return not second.startswith("-")
    # A saved approval may well hold a quoted argument. A ban on one exact argument with a space is not meant.
    is_command = re.match(r"[a-z]+ \S", second) and first not in _WITH_SUBCOMMANDS
    return bool(is_command) and rule.decision != "allow" and len(rule.pattern) > 2


def _flaw_in(word: str, before: list[list[str]]) -> _Flaw | None:
    if word in ("|", "&&", "||", ";", ">", ">>"):
        return _Flaw("is never a word of a command", "Write one rule for each command")
    # A later word may well be a quoted script, message or glob, but not a program or its subcommand.
    is_leading = len(before) <= 1 and not any(each.startswith("-") for words in before for each in words)
    is_subcommand = is_leading and (not before or before[0][0] in _WITH_SUBCOMMANDS)
    is_path = word.startswith(("/", "./")) or "\\" in word or ":/" in word
    if " " in word.strip() and ((is_subcommand and not is_path) or re.fullmatch(r"-[\w-]+(?: -[\w-]+)+", word)):
        return _SEVERAL_WORDS
    after_option = bool(before) and before[-1][0].startswith("--")
    if word in ("*", "**", ".*") and not after_option and not (before and before[-1][0] in ("-name", "-g")):
        return _Flaw("is compared literally, since a pattern has no wildcards", "End the pattern before it")
    if is_subcommand and (prefix := re.fullmatch(r"([\w./-]+):\*", word)):
        advice = f"Write {quote(prefix[1])}: a pattern matches whatever follows its last word"
        return _Flaw("is compared literally, since a pattern has no wildcards", advice)
    if "*" in word and (is_subcommand or word.startswith("-")):
        return _Flaw("is compared literally, since a pattern has no wildcards", 'List the words, as in ["a", "b"]')
    return None


def _split_fix(place: Place, word: str) -> Fix | None:
    if place.text[1:-1] != word or not re.fullmatch(r"[\w ./=-]+", word):
        return None
    mark = place.text[0]
    text = ", ".join(f"{mark}{each}{mark}" for each in word.split())
    return Fix("Split it into words", (Edit(place.span, text),), safe=False)


def _without_decision(source: Source, rules: list[PrefixRule]) -> Iterator[Defect]:
    """A warning for each rule that is evidently meant to restrict, and one note for the rest of the file."""
    effect = "allows whatever it matches, with no question and outside the sandbox"
    is_noted = False
    for rule in rules:
        if rule.has_decision or rule.decision is None:
            continue
        place = Place(source, Span(rule.span.start, rule.span.start + len("prefix_rule")))
        if meant := _restriction_meant(source, rule):
            fault = "this rule has no decision, though it reads as a restriction"
            yield Defect(place, fault, effect, f'Add decision = "{meant}", or "allow" if that is meant')
        elif not is_noted:
            is_noted = True
            yield Defect(
                place,
                "this rule has no decision",
                effect,
                'Add decision = "allow" if that is meant',
                Excuse.MAY_BE_MEANT,
            )


def _restriction_meant(source: Source, rule: PrefixRule) -> str | None:
    """The decision that the justification, the comment above, the file's name or the command itself calls for."""
    above = source.line(max(source.position(rule.span.start)[0] - 1, 1))
    line_above = source.text[above.start : above.end].strip()
    comment = line_above if line_above.startswith("#") else ""
    words = f"{rule.justification} {comment} {posixpath.basename(source.path)}"
    if re.search(_PERMISSION, words):
        return None
    if re.search(_QUESTION, words):
        return "prompt"
    command = " ".join(alternatives[0] for alternatives in rule.pattern)
    return "forbidden" if re.search(_BAN, words) or re.fullmatch(_DESTRUCTIVE, command) else None


def _report_strays(loader: Loader, home: str, read: list[str]) -> None:
    beside = [f"{home}/{name}" for name in loader.repository.entries(home)]
    for path in (*beside, *loader.repository.walk(f"{home}/rules")):
        is_candidate = path.endswith(".rules") or path.startswith(f"{home}/rules/")
        is_sample = re.search(r"(?i)\.(?:md|txt|bak|old|orig|disabled|off)$|example|sample|template", path[len(home) :])
        if path in read or is_sample or not is_candidate or not loader.repository.is_file(path):
            continue
        if not re.search(rb"(?m)^[ \t]*prefix_rule\(", loader.repository.read(path).data) or loader.has_read(path):
            continue
        if posixpath.dirname(path) != f"{home}/rules":
            loader.stray(path, "rules are read only directly in .codex/rules", "Move the file there")
        elif not path.endswith(".rules"):
            loader.stray(path, "the name does not end in .rules", "Rename it")
        else:
            loader.stray(path, "the file is a link", "Replace the link with a copy")
